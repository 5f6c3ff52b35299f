"""The parameters of one question to a calculator: read, checked and given their defaults."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from msgspec import structs

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.games import values
from boxcars.games.catalogue import suggestion
from boxcars.games.odds_cache import OddsCache
from boxcars.games.parameters import Parameter
from boxcars.languages.numbers import plain_signs

Idle = Iterator[tuple[str, str]]
"""Names of parameters, with spaces between them, and the reason that they change nothing."""

_LIKE = "write it like 'attacks=2 damage=1d6+3', with no spaces inside a value"


class Settings:
    """A subclass declares its parameters as attributes, and an instance holds their values.

    One that takes `then` inherits from its `PROFILE`, since it is itself the first profile.
    """

    PARAMETERS: ClassVar[dict[str, Parameter]] = {}
    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    PROFILE: ClassVar[type[Settings] | None] = None

    def __init_subclass__(cls) -> None:
        inherited = {
            name: structs.replace(parameter, in_profile=cls.PROFILE is not None)
            for name, parameter in cls.PARAMETERS.items()
        }
        cls.PARAMETERS = inherited | {
            name: structs.replace(declared, name=name)
            for name, declared in vars(cls).items()
            if isinstance(declared, Parameter)
        }

    def __init__(self, params: Mapping[str, object], cache: OddsCache) -> None:
        self.given = {name: value for name, value in params.items() if value is not None}
        for name in params:
            if name not in self.PARAMETERS:
                hint = suggestion(str(name), self.PARAMETERS)
                raise DiceError("usage", f"there is no parameter called {str(name)[:40]!r}", hint)
        preset = self._read("preset", self.given.get("preset"), cache) or ""
        self._defaults = {name: each.default for name, each in self.PARAMETERS.items()} | {
            **self.PRESETS.get(preset, {})
        }
        self._unused = dict(self._ruled_out(preset))
        for name, parameter in self.PARAMETERS.items():
            if name in self._unused and name in self.given:
                raise DiceError("value", f"{name} {self._unused[name]}", "leave it out")
            value = self.given.get(name, self._defaults[name])
            setattr(self, name, self._read(name, value, cache))
            if parameter.required and name not in self._unused:
                self.require(name)
        self.check()

    def check(self) -> None:
        """Refuse values that do not fit together."""

    def idle(self) -> Idle:
        """The parameters that change nothing, given the others."""
        return iter(())

    def require(self, name: str, because: str = "") -> None:
        if getattr(self, name) is None:
            message = f"{name} is required {because}".strip()
            raise DiceError("usage", message, f"it is {self.PARAMETERS[name].help}")

    def as_used(self) -> dict[str, Any]:
        """Every parameter that has a value, as JSON."""
        return {
            name: self._written(name)
            for name in self.PARAMETERS
            if name not in self._unused and getattr(self, name) not in (None, ())
        }

    def changed(self) -> dict[str, Any]:
        """The part of `as_used` that differs from the defaults with no preset."""
        used = self.as_used()
        if "then" in used:
            used["then"] = [profile.changed() for profile in vars(self)["then"]]
        return {name: used[name] for name in used if used[name] != self.PARAMETERS[name].default}

    def warnings(self, idle: Idle, place: str = "") -> list[str]:
        """A sentence for each idle parameter that the user set to something of their own."""
        reasons: dict[str, str] = {}
        for names, reason in idle:
            for name in names.split():
                if name in self.given and self._written(name) != self._defaults[name]:
                    reasons.setdefault(name, reason)
        return [f"{name}{place} has no effect: {reason}." for name, reason in reasons.items()]

    def _ruled_out(self, preset: str) -> Iterator[tuple[str, str]]:
        for name, parameter in self.PARAMETERS.items():
            if parameter.replaces and name in self.given:
                yield parameter.replaces, f"cannot be given together with {name}"
            if parameter.presets is None or preset in parameter.presets:
                continue
            if "" in parameter.presets:
                yield name, f"does not go with the preset {preset}"
            else:
                yield name, f"needs the preset {' or '.join(parameter.presets)}"

    def _read(self, name: str, given: object, cache: OddsCache) -> Any:
        if name == "then":
            return tuple(self._profiles(given, cache))
        return None if given is None else values.read(self.PARAMETERS[name], given, cache)

    def _written(self, name: str) -> Any:
        if name == "then":
            return [profile.as_used() for profile in vars(self)["then"]]
        return values.written(self.PARAMETERS[name], getattr(self, name))

    def _profiles(self, given: object, cache: OddsCache) -> Iterator[Settings]:
        assert self.PROFILE is not None
        listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
        if len(listed) > limits.PROFILES:
            message = f"then holds more than the limit of {limits.PROFILES} profiles"
            raise DiceError("limit", message, "this limit is fixed; merge those that are alike")
        for number, entry in enumerate(listed, start=1):
            try:
                params = params_in(entry) if isinstance(entry, str) else entry
                if not isinstance(params, Mapping):
                    raise DiceError("usage", "expected a profile's parameters", _LIKE)
                for name in params:
                    if name in self.PARAMETERS and not self.PARAMETERS[name].in_profile:
                        message = f"{name} is shared by all the profiles"
                        raise DiceError("usage", message, "give it once, outside then")
                yield self.PROFILE(params, cache)
            except DiceError as error:
                message = f"then {number}: {error.message}"
                raise DiceError(error.kind, message, error.hint, error.span, error.source) from None


def params_in(text: str) -> dict[str, Any]:
    """The parameters in text such as a `then` profile. Only `then` itself may be repeated.

    >>> params_in("attacks=2 lethal-hits no-half-range")
    {'attacks': '2', 'lethal_hits': True, 'half_range': False}
    """
    try:
        words = shlex.split(plain_signs(text))
    except ValueError:
        raise DiceError("usage", "a quotation mark is not closed", _LIKE) from None
    params: dict[str, Any] = {}
    for word in words:
        flag, equals, value = word.partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        key = name if equals else name.removeprefix("no_")
        if not key.isidentifier():
            raise DiceError("usage", f"expected a parameter's name, but got {word[:40]!r}", _LIKE)
        if key == "then":
            params.setdefault(key, []).append(value)
        elif key in params:
            raise DiceError("usage", f"{key[:40]} is given twice", "leave one out")
        else:
            params[key] = value if equals else key == name
    return params
