"""The language, settings and notes of several builds, told as those of one answer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from boxcars.advice import prefixed
from boxcars.errors import DiceError
from boxcars.report import phrases
from boxcars.report.answer import Answer
from boxcars.report.captions import Captions


class Context(Struct, frozen=True):
    """What an answer says about one build, beside its figures."""

    build: str | None
    language: str | None
    dialect: str | None
    settings: dict[str, Any]
    brief_settings: dict[str, Any]
    notes: list[str]
    captions: Captions | None = None
    menus: Mapping[str, Mapping[str, Any]] = {}


def answer(contexts: Sequence[Context], notes: Sequence[str] = (), **parts: Any) -> Answer:
    """An answer of these parts. Its settings are those that the builds agree on."""
    first = contexts[0]
    shared = {
        name: value
        for name, value in first.settings.items()
        if all(name in each.settings and each.settings[name] == value for each in contexts)
    }
    languages = dict.fromkeys(each.language for each in contexts if each.language)
    return Answer(
        ", ".join(languages) or None,
        dialect=next((each.dialect for each in contexts if each.dialect), None),
        settings=shared,
        brief_settings={name: x for name, x in first.brief_settings.items() if name in shared},
        captions=first.captions,
        menus=first.menus,
        notes=[*_differences(contexts, shared), *_notes(contexts), *notes],
        **parts,
    )


def _differences(contexts: Sequence[Context], shared: dict[str, Any]) -> Iterator[str]:
    first, *others = (_by_path(each.settings) for each in contexts)
    agreed = {path for path, x in first.items() if all(each.get(path) == x for each in others)}
    for each in contexts:
        own = {name: x for name, x in each.brief_settings.items() if name not in shared}
        if own := {path: x for path, x in _by_path(own).items() if path not in agreed}:
            said = phrases.settings(own, each.captions)
            if said and _words_of(said) != _words_of(each.build or ""):  # as in "ap=1 has ap=1"
                yield f"{each.build} has {said}."


def _words_of(text: str) -> list[str]:
    return sorted(re.findall(r"\w+", text.lower()))


def _by_path(settings: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """With what is inside a calculator's profiles under paths such as `then.1.ap`."""
    found: dict[str, Any] = {}
    for name, value in settings.items():
        is_profiles = value and isinstance(value, list) and isinstance(value[0], Mapping)
        if is_profiles or isinstance(value, Mapping):
            inside = dict(enumerate(value, start=1)) if is_profiles else value
            found |= _by_path(inside, f"{prefix}{name}.")
        else:
            found[f"{prefix}{name}"] = value
    return found


def _notes(contexts: Sequence[Context]) -> Iterable[str]:
    """Each note once, with its build's name unless all the builds have it."""
    shared = set.intersection(*(set(each.notes) for each in contexts))
    return dict.fromkeys(
        note if note in shared else prefixed(f"{each.build}: ", note)
        for each in contexts
        for note in each.notes
    )


def steps(of: Sequence[tuple[str | None, list[str]]]) -> list[str]:
    """Several workings as one, in which the first step of each says whose it is."""
    if len(of) == 1:
        return of[0][1]
    return [
        step if place else f"{phrases.brief(name or '')}: {step}"
        for name, each in of
        for place, step in enumerate(each)
    ]


def blame(build: str | None, error: DiceError) -> DiceError:
    """The error, saying which build it arose in unless it shows that already."""
    if build is not None and build != error.source:
        error._in_build = build, error.message
        error.message = prefixed(f"in '{build}': ", error.message)
    return error
