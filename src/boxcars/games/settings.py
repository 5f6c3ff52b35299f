"""The parameters of one question to a calculator: read, checked and given their defaults."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from msgspec import structs

from boxcars import limits
from boxcars.advice import Name, phrase, suggestion
from boxcars.errors import DiceError
from boxcars.games import spelling, values
from boxcars.games.odds_cache import OddsCache
from boxcars.games.parameters import Parameter
from boxcars.games.spelling import Params, refusal, within

Idle = Iterator[tuple[str, str]]
"""Names of parameters, with spaces between them, and the reason that they change nothing."""


class Settings:
    """A subclass declares its parameters as attributes, and an instance holds their values.

    One that takes `then` and `all` inherits from its `PROFILE`, since it is itself the first.
    """

    PARAMETERS: ClassVar[dict[str, Parameter]] = {}
    ALIASES: ClassVar[dict[str, str]] = {}
    SHORTHANDS: ClassVar[Mapping[str, tuple[str, object]]] = {}
    """Flags that stand for one value of a parameter."""
    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    PROFILE: ClassVar[type[Settings] | None] = None

    def __init_subclass__(cls, without: str = "") -> None:
        every = cls.PARAMETERS | {
            name: declared
            for name, declared in vars(cls).items()
            if isinstance(declared, Parameter)
        }
        own = cls.PROFILE.PARAMETERS if cls.PROFILE else {}
        cls.PARAMETERS = {
            name: structs.replace(parameter, name=name, in_profile=name in own)
            for name, parameter in every.items()
            if name not in without.split()
        }
        cls.ALIASES = {word: name for name, each in every.items() for word in each.aliases}

    def __init__(self, params: Params, cache: OddsCache, owner: Settings | None = None) -> None:
        """The `owner` is the settings that hold these, if they are a profile."""
        self.given = self._checked(params, owner)
        self.for_all: Params = self._read_all(cache) if self.PROFILE else {}
        self.supplied = self.completed(self if self.PROFILE else owner or self)
        """What was given, with what `all` and any keywords add to it."""
        preset = self._read("preset", self.given["preset"], cache) if "preset" in self.given else ""
        self._preset = self.PRESETS.get(preset, {})
        self._unused = dict(self.ruled_out(preset))
        for name, parameter in self.PARAMETERS.items():
            if name in self._unused and name in self.given:
                raise refusal(name, self._unused[name], "leave it out", "value")
            source = self._preset if name in self._unused else self.supplied
            value = source[name] if name in source else self._default(name)
            setattr(self, name, self._read(name, value, cache))
            if parameter.required and name not in self._unused:
                self.require(name)
        self.check()

    def completed(self, owner: Settings) -> Params:
        """The given parameters, and those that the owner has for all of its profiles."""
        if not owner.for_all or not isinstance(self, owner.PROFILE or ()):
            return self.given
        return self.yielding(owner.for_all) | self.given

    def yielding(self, params: Params) -> dict[str, object]:
        """Those of these parameters that no given one takes the place of."""
        known = self.PARAMETERS
        return {x: params[x] for x in params if x in known and known[x].replaces not in self.given}

    def ruled_out(self, preset: str) -> Iterator[tuple[str, str]]:
        """The parameters that cannot be given, each with the reason."""
        for name, parameter in self.PARAMETERS.items():
            if parameter.replaces and name in self.supplied:
                yield parameter.replaces, phrase("cannot be given together with {}", Name(name))
            if parameter.presets is None or preset in parameter.presets:
                continue
            if "" in parameter.presets:
                yield name, f"does not go with the preset {preset}"
            else:
                yield name, f"needs the preset {' or '.join(parameter.presets)}"

    def check(self) -> None:
        """Refuse values that do not fit together."""

    def idle(self) -> Idle:
        """The parameters that change nothing, given the others."""
        return iter(())

    def require(self, name: str, because: str = "") -> None:
        """The reason is a template for `phrase`."""
        if getattr(self, name) is None:
            hint = f"it is {self.PARAMETERS[name].help}"
            raise refusal(name, phrase(f"is required {because}".strip()), hint)

    def as_used(self) -> dict[str, Any]:
        """Every parameter that has a value, as JSON."""
        return {name: self._written(name, "as_used") for name in self._in_use()}

    def changed(self) -> dict[str, Any]:
        """What was given or preset, where it differs from the defaults with no preset."""
        names = (name for name in self._in_use() if name in self.given or name in self._preset)
        said = {name: self._written(name, "changed") for name in names}
        return {name: said[name] for name in said if said[name] != self.PARAMETERS[name].default}

    def is_set(self, name: str) -> bool:
        """Whether the user gave it a value of their own."""
        return name in self.given and self._written(name, "as_used") != self._default(name)

    def warnings(self, idle: Idle, place: str = "") -> list[str]:
        """A sentence for each idle parameter that the user set to something of their own."""
        reasons: dict[str, str] = {}
        for names, reason in idle:
            for name in filter(self.is_set, names.split()):
                reasons.setdefault(name, reason)
        return [phrase("{}{} has no effect: {}.", Name(x), place, reasons[x]) for x in reasons]

    @classmethod
    def _checked(cls, params: Params, owner: Settings | None) -> dict[str, object]:
        named = spelling.merged(cls, params)
        for name in named:
            if name in cls.PARAMETERS or name in cls.SHORTHANDS:
                continue
            outer = owner.PARAMETERS.get(owner.ALIASES.get(name, name)) if owner else None
            if outer and outer.in_profile:
                raise refusal(name, "cannot be given here", "leave it out")
            if outer:
                hint = "give it once, beside the first profile"
                raise refusal(name, "is shared by all the profiles", hint)
            message = f"there is no parameter called {str(name)[:40]!r}"
            hint = suggestion(str(name).lower(), map(Name, cls.PARAMETERS))
            raise DiceError("usage", message, hint, field=str(name)[:40])
        return {name: value for name, value in named.items() if value is not None}

    def _default(self, name: str) -> object:
        return self._preset.get(name, self.PARAMETERS[name].default)

    def _in_use(self) -> list[str]:
        usable = (name for name in self.PARAMETERS if name not in self._unused)
        return [name for name in usable if getattr(self, name) not in (None, (), {}, "")]

    def _read(self, name: str, given: object, cache: OddsCache) -> Any:
        parameter = self.PARAMETERS[name]
        if name == "all":
            return self.for_all
        if parameter.kind == "profiles":
            listed = spelling.profiles_in(given)
            with within(name):
                message = "it holds more than {} profiles"
                limits.check(len(listed), limits.PROFILES, message, "merge those that are alike")
            numbered = enumerate(listed, start=1)
            return tuple(self._profile(parameter, f"{name}.{n}", x, cache) for n, x in numbered)
        if given is None:
            return None
        if parameter.kind == "profile":
            return self._profile(parameter, name, given, cache)
        return values.read(parameter, given, cache)

    def _profile(
        self, parameter: Parameter, path: str, given: object, cache: OddsCache
    ) -> Settings:
        assert parameter.holds
        with within(path):
            params = spelling.profile_in(given)
        with within(path, params.get("name")):
            return parameter.holds(params, cache, self)

    def _read_all(self, cache: OddsCache) -> Params:
        """Each value is checked here, so that a mistake is not blamed on a profile."""
        holds = self.PARAMETERS["all"].holds
        assert holds
        with within("all"):
            given = holds._checked(spelling.profile_in(self.given.get("all", {})), self)
            read = {x: values.read(holds.PARAMETERS[x], given[x], cache) for x in given}
        return {
            name: given[name] if value is None else values.written(holds.PARAMETERS[name], value)
            for name, value in read.items()
            if value != ""
        }

    def _written(self, name: str, view: str) -> Any:
        parameter, value = self.PARAMETERS[name], getattr(self, name)
        if parameter.kind == "profiles":
            return [getattr(profile, view)() for profile in value]
        if isinstance(value, Settings):
            return getattr(value, view)()
        return None if value is None else values.written(parameter, value)
