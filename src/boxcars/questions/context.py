"""The language, settings and notes of several builds, told as those of one answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from boxcars.core import words
from boxcars.errors import DiceError


def language(languages: Iterable[str | None]) -> str | None:
    return ", ".join(dict.fromkeys(filter(None, languages))) or None


def settings(of: Mapping[str | None, dict[str, Any]]) -> tuple[dict[str, Any], list[str]]:
    """The settings that the builds agree on, and a note of each build's own."""
    if len(of) == 1:
        return next(iter(of.values())), []
    first, *rest = of.values()
    shared = {
        name: value
        for name, value in first.items()
        if all(name in other and other[name] == value for other in rest)
    }
    own = {
        build: shown({name: value for name, value in each.items() if name not in shared})
        for build, each in of.items()
    }
    return shared, [f"{build} has {listed}." for build, listed in own.items() if listed]


def notes(of: Mapping[str | None, Sequence[str]]) -> list[str]:
    """Each note once, with its build's name unless all the builds have it."""
    shared = set.intersection(*map(set, of.values()))
    named = (
        note if note in shared else f"{build}: {note}"
        for build, each in of.items()
        for note in each
    )
    return list(dict.fromkeys(named))


def steps(of: Sequence[tuple[str | None, list[str]]]) -> list[str]:
    """Several workings as one, in which the first step of each says whose it is."""
    if len(of) == 1:
        return of[0][1]
    return [
        step if place else f"{name}: {step}" for name, each in of for place, step in enumerate(each)
    ]


def blame(build: str | None, error: DiceError) -> DiceError:
    """The error, saying which build it arose in unless it shows that already."""
    if build is not None and build != error.source:
        error.message = f"in '{build}': {error.message}"
    return error


def shown(setting: Any) -> str:
    """A setting in words.

    >>> shown({"bonus": 2, "advantage": True, "then": [{"damage": "d4"}]})
    'bonus 2, advantage on, then (damage d4)'
    """
    match setting:
        case bool():
            return "on" if setting else "off"
        case int() | Fraction():
            return words.number(setting, places=4)
        case dict():
            return ", ".join(f"{name} {shown(value)}" for name, value in setting.items())
        case list() | tuple():
            return " ".join(f"({shown(each)})" for each in setting)
    return str(setting)
