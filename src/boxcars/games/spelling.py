"""The forms that parameters come in: text, other names, paths, and layers of changes."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from boxcars.advice import Name, part_of, phrase
from boxcars.errors import DiceError, Kind
from boxcars.games.parameters import Parameter
from boxcars.games.values import switch
from boxcars.languages.numbers import plain_signs

if TYPE_CHECKING:
    from boxcars.games.settings import Settings

Params = Mapping[str, object]

_LIKE = "write it like 'attacks=2 damage=1d6+3', with no spaces inside a value"
_REPEATABLE = ("then", "groups")


def params_in(text: str) -> dict[str, Any]:
    """The parameters in text such as a `then` profile. Only a list of profiles may be repeated.

    >>> params_in("attacks=2 lethal-hits no-half-range all.no-torrent")
    {'attacks': '2', 'lethal_hits': True, 'half_range': False, 'all.torrent': False}
    """
    try:
        words = shlex.split(plain_signs(text))
    except ValueError:
        raise DiceError("usage", "a quotation mark is not closed", _LIKE) from None
    params: dict[str, Any] = {}
    for word in words:
        flag, equals, value = word.partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        key = name if equals else name.removeprefix("no_").replace(".no_", ".")
        if not key.replace(".", "_").isidentifier():
            raise DiceError("usage", f"expected a parameter's name, but got {word[:40]!r}", _LIKE)
        if key.rpartition(".")[2] in _REPEATABLE:
            params.setdefault(key, []).append(value)
        elif key in params:
            raise refusal(key[:40], "is given twice", "leave one out")
        else:
            params[key] = value if equals else key == name
    return params


def merged(settings: type[Settings], *layers: Params) -> dict[str, object]:
    """Each layer laid over the last, under the usual names. A path changes part of a profile."""
    params: dict[str, object] = {}
    for layer in layers:
        params |= _usually_named(settings, layer)
        for path, value in layer.items():
            name, dot, rest = str(path).partition(".")
            if dot and (parameter := settings.PARAMETERS.get(name)) and parameter.holds:
                del params[path]
                params[name] = _changed(parameter, params.get(name), rest, value)
    return params


def without(settings: type[Settings], params: Params, paths: Iterable[str]) -> dict[str, Any]:
    """Parameters as an answer gives them, less those at these paths."""

    def kept(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: kept(x) for name, x in value.items() if x is not None}
        return [*map(kept, value)] if isinstance(value, list) else value

    left: dict[str, Any] = kept(merged(settings, params, dict.fromkeys(paths)))
    return left


def profile_in(given: object) -> Params:
    params = params_in(given) if isinstance(given, str) else given
    if not isinstance(params, Mapping):
        raise DiceError("usage", "expected a profile's parameters", _LIKE)
    return params


def profiles_in(given: object) -> list[object]:
    return [*given] if isinstance(given, list | tuple) else [] if given is None else [given]


def refusal(name: str, says: str, hint: str | None = None, kind: Kind = "usage") -> DiceError:
    """A mistake in how a parameter is used. Its name is the subject of what is said."""
    return DiceError(kind, phrase("{} {}", Name(name), says), hint, field=name)


def misfit(name: str, problem: str, hint: str, kind: Kind = "value") -> DiceError:
    """A value that does not go with the others."""
    return part_of(Name(name), DiceError(kind, problem, hint), name)


@contextmanager
def within(path: str, name: object = None) -> Iterator[None]:
    """Say that any refusal comes from this part of the parameters, such as `then.1`."""
    try:
        yield
    except DiceError as error:
        field = f"{path}.{error.field}" if error.field else path
        raise part_of(place(path, name), error, field) from None


def place(path: str, name: object = None) -> str:
    """
    >>> place("then.1"), place("then.2", "Meltagun")
    ('then 1', 'then 2 (Meltagun)')
    """
    called = f" ({plain_signs(name)[:40]})" if name and isinstance(name, str) else ""
    return phrase("{}{}", Name(path.replace(".", " ")), called)


def _usually_named(settings: type[Settings], layer: Params) -> dict[str, object]:
    params: dict[str, object] = {}
    written_as: dict[str, str] = {}
    switched_off: dict[str, object] = {}
    for word, given in layer.items():
        name, value = settings.ALIASES.get(word, word), given
        if word in settings.SHORTHANDS and given is not None:
            name, value = settings.SHORTHANDS[word]
            with within(word):
                if not switch(given):
                    switched_off[name] = settings.PARAMETERS[name].default
                    continue
        if value is None:
            params.setdefault(name, None)
        elif written_as.setdefault(name, word) == word:
            params[name] = value
        else:
            message = phrase("{} and {} are two names for one thing", Name(word), written_as[name])
            raise DiceError("usage", message, "leave one out", field=name)
    return switched_off | params


def _changed(parameter: Parameter, given: object, path: str, value: object) -> object:
    """A profile, or a list of them, with one value changed."""
    assert parameter.holds
    if parameter.kind == "profile":
        with within(parameter.name):
            return merged(parameter.holds, profile_in(given or {}), {path: value})
    listed = profiles_in(given)
    number, _, rest = path.partition(".")
    if not rest or number not in map(str, range(1, len(listed) + 1)):
        hint = f"they count from 1, as in {parameter.name}.1.NAME"
        raise refusal(parameter.name, f"has no part {path[:40]!r}", hint)
    with within(f"{parameter.name}.{number}"):
        index = int(number) - 1
        listed[index] = merged(parameter.holds, profile_in(listed[index]), {rest: value})
    return listed
