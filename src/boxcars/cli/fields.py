"""Command-line options as the fields of a question."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

from boxcars.errors import DiceError
from boxcars.questions import files
from boxcars.questions.question import Question

Fields = dict[str, Any]

_LANGUAGE_OF_SUFFIX = {".t": "troll", ".troll": "troll", ".anydice": "anydice"}
_MERGED = ("params", "builds")


def from_options(options: dict[str, Any], fields: Fields) -> Fields:
    """The fields, with whatever the options say laid over them."""
    is_game = bool(fields.get("game"))
    given = {name: options.get(name) for name in Question.__struct_fields__}
    given |= {
        "mode": "simulate" if options.get("simulate") else None,
        "params": _assignments(options.get("set", ()), "--set N=5", is_game),
        "sweep": _assignments(options.get("sweep", ()), "--sweep N=1..10", is_game),
        "builds": _builds(options.get("build", ()), is_game),
        "measure": _one_or_list(options.get("measure", ())),
        "outputs": list(options.get("output", ())),
    }
    if "programs" in options:
        programs = _programs(options["programs"], options["file"], options["language"])
        if given["builds"] and "builds" in programs:
            hint = "compare several programs, or builds of one"
            raise DiceError("usage", "--build takes a single program", hint)
        given |= programs
    given = {name: value for name, value in given.items() if not _is_left_out(value)}
    for name in _MERGED:
        if name in given and isinstance(fields.get(name), dict):
            given[name] = fields[name] | given[name]
    return fields | given


def _is_left_out(value: object) -> bool:
    return value is None or value is False or value in ({}, [])


def _one_or_list(texts: tuple[str, ...]) -> str | list[str]:
    return texts[0] if len(texts) == 1 else list(texts)


def _programs(texts: tuple[str, ...], paths: tuple[str, ...], language: str | None) -> Fields:
    """One program is the question's own; several are builds."""
    named = [(text, {"program": _typed(text)}) for text in texts]
    named += [(path, _in_file(path, language)) for path in paths]
    if not named:
        raise DiceError("usage", "there is no program to run", "try '4d6kh3', or -f FILE")
    if len(named) == 1:
        return named[0][1]
    builds: Fields = {}
    for place, (name, build) in enumerate(named, 1):
        builds[f"{name} ({place})" if name in builds else name] = build
    return {"builds": builds}


def _typed(text: str) -> str:
    if re.fullmatch(r"[^\n]+\.[a-z]+", text) and os.path.isfile(text):
        command = "boxcars ask" if text.endswith((".toml", ".json")) else "boxcars odds -f"
        raise DiceError("usage", f"'{text}' is a file, not a program", f"try: {command} {text}")
    return files.tidy(text)


def _in_file(path: str, language: str | None) -> Fields:
    implied = _LANGUAGE_OF_SUFFIX.get(os.path.splitext(path)[1].lower())
    is_open = language in (None, "auto")
    return {"program": files.read_text(path), "language": implied if is_open else language}


def _assignments(texts: Iterable[str], example: str, is_game: bool) -> Fields:
    assigned: Fields = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise DiceError("usage", f"expected NAME=VALUE, not '{text}'", f"as in {example}")
        _assign(assigned, _parameter(name, is_game), plain_value(value))
    return assigned


def _builds(texts: Iterable[str], is_game: bool) -> Fields:
    builds: Fields = {}
    for text in texts:
        name, colon, changes = text.partition(":")
        if not colon and "=" in text:
            changes = text  # a build with no name goes by its settings
        _assign(builds, name.strip(), {"params": settings(changes, is_game)})
    return builds


def settings(text: str, is_game: bool = True) -> Fields:
    """The parameters in the text of a `--build` or a `--then`.

    >>> settings("damage='2d6 + 4' lethal-hits no-half-range then='attacks=2'")
    {'damage': '2d6 + 4', 'lethal_hits': True, 'half_range': False, 'then': [{'attacks': 2}]}
    """
    import shlex

    try:
        words = shlex.split(re.sub(r"\s+=\s+", "=", files.tidy(text)))
    except ValueError:
        raise DiceError("usage", f"a quote is left open in: {text}") from None
    found: Fields = {}
    for word in words:
        name, equals, value = word.removeprefix("--").removesuffix(",").partition("=")
        name = _parameter(name, is_game)
        if is_game and name == "then":
            found.setdefault(name, []).append(settings(value))
        elif name and equals:
            _assign(found, name, plain_value(value))
        elif is_game and name.isidentifier():
            _assign(found, name.removeprefix("no_"), not name.startswith("no_"))
        else:
            hint = "write each setting as NAME=VALUE, with no spaces in the value"
            raise DiceError("usage", f"cannot make sense of '{word}' in: {text}", hint)
    return found


def plain_value(text: str) -> str | int:
    """A whole number as one, so that it is saved without quotes."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,15}", text) else text


def _parameter(name: str, is_game: bool) -> str:
    return name.replace("-", "_") if is_game else name


def _assign(mapping: Fields, name: str, value: object) -> None:
    if name in mapping:
        raise DiceError("usage", f"'{name}' is given twice")
    mapping[name] = value
