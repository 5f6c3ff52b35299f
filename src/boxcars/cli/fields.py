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
_FRAGMENT = r"[-+*/<>=]+|vs|and|or|[-+][0-9]+|[*/<>=].*|\+[0-9]*d[0-9]+"
_MERGED = ("params", "builds")


def from_options(options: dict[str, Any], fields: Fields) -> Fields:
    """The fields, with whatever the options say laid over them."""
    given = {name: options.get(name) for name in Question.__struct_fields__}
    is_program = "game" not in fields  # a name from a sheet may hold a hyphen
    given |= {
        "mode": "simulate" if options.get("simulate") else None,
        "params": _assignments(options.get("set", ()), "--set N=5", is_program),
        "sweep": _assignments(options.get("sweep", ()), "--sweep N=1..10", is_program),
        "builds": _builds(options.get("build", ())),
        "measure": _one_or_list(options.get("measure", ())),
        "outputs": list(options.get("output", ())),
    }
    if "programs" in options:
        programs = _programs(options["programs"], options.get("file", ()), options.get("language"))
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
    if any(re.fullmatch(_FRAGMENT, text) for text in texts[1:]):
        hint = f'put it all in double quotes: "{" ".join(texts)}"'
        raise DiceError("usage", "the shell has split this program at its spaces", hint)
    named = [(text, {"program": _typed(text)}) for text in texts]
    named += [(path, _in_file(path, language)) for path in paths]
    if not named:
        raise DiceError("usage", "there is no program to run", "try 4d6kh3, or -f FILE")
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
    if any("\udc80" <= char <= "\udcff" for char in text):  # the locale could not read it
        text = files.decode(os.fsencode(text), "this program")
    return files.tidy(text)


def _in_file(path: str, language: str | None) -> Fields:
    implied = _LANGUAGE_OF_SUFFIX.get(os.path.splitext(path)[1].lower())
    is_open = language in (None, "auto")
    return {"program": files.read_program(path), "language": implied if is_open else language}


def _assignments(texts: Iterable[str], example: str, is_program: bool) -> Fields:
    assigned: Fields = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise DiceError("usage", f"expected NAME=VALUE, not '{text}'", f"as in {example}")
        _assign(
            assigned,
            name if is_program and "." in name else name.replace("-", "_"),
            plain_value(value),
        )
    return assigned


def _builds(texts: Iterable[str]) -> Fields:
    builds: Fields = {}
    for text in texts:
        name, colon, changes = text.partition(":")
        if not colon and "=" in text:
            changes = text  # a build with no name goes by its settings
        _assign(builds, name.strip(), {"params": settings(changes)})
    return builds


def settings(text: str) -> Fields:
    """The parameters in the text of a `--build` or a `--then`.

    >>> settings("attacks=2 damage='2d6 + 4' lethal-hits no-half-range")
    {'attacks': 2, 'damage': '2d6 + 4', 'lethal_hits': True, 'half_range': False}
    """
    from boxcars.games.spelling import params_in

    return {name: plain_value(value) for name, value in params_in(text).items()}


def plain_value(given: object) -> object:
    """A whole number as one, so that it is saved without quotes."""
    return int(given) if isinstance(given, str) and re.fullmatch("-?[0-9]{1,15}", given) else given


def _assign(mapping: Fields, name: str, value: object) -> None:
    if name in mapping:
        raise DiceError("usage", f"'{name}' is given twice")
    mapping[name] = value
