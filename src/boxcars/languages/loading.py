"""From text in any language to a program. A language is imported only when it is needed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import structs

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages import detection, notation
from boxcars.tree.program import Program
from boxcars.tree.values import Number, simplest

if TYPE_CHECKING:
    from boxcars.languages.scanner import Token

LANGUAGES = ("notation", "troll", "anydice")
DIALECTS = tuple(notation.DIALECTS)

_LONG = 100_000
_SECONDS_A_TOKEN = 5e-6


def load(
    text: str,
    *,
    language: str = "auto",
    dialect: str = "default",
    params: Mapping[str, Number] | None = None,
    budget: Budget,
) -> Program:
    """The program that the text spells, with `params` for its outside variables."""
    _check_choice("language", language, ("auto", *LANGUAGES))
    _check_choice("dialect", dialect, DIALECTS)
    _check_size(text, budget)
    given = {name: simplest(value) for name, value in (params or {}).items()}
    notes = []
    try:
        if language == "auto" and dialect == "default":
            program = _load_any(text, given, budget)
            notes = detection.notes(text, given, program.language)
        elif language in ("auto", "notation"):
            program = notation.load(text, given, budget, dialect)
        else:
            program = _load_as(language, text, given, budget)
    except DiceError as error:
        raise error.at(source=text) from None
    notes += [
        f"The parameter {name} had no effect: the program does not use it."
        for name in given
        if name not in program.parameters
    ]
    return structs.replace(program, notes=(*notes, *program.notes)) if notes else program


def parses(text: str, language: str = "auto", dialect: str = "default") -> bool:
    """Whether the text is free of syntax errors. Names without a value are not such errors."""
    if language == "auto" and dialect == "default":
        language = detection.detect(text, ())
    try:
        if language in ("auto", "notation"):
            notation.load(text, {}, Budget(), dialect)
        elif language == "troll":
            detection.package(language).parse(text, Budget())
        else:
            detection.package(language).parse(text)
    except DiceError as error:
        return error.kind != "syntax"
    return True


def highlight(text: str, language: str = "auto") -> tuple[str, list[Token]]:
    """The language of any text, and its tokens for an editor to colour."""
    if len(text) > limits.PROGRAM_BYTES:
        return language if language in LANGUAGES else "notation", []
    if language not in LANGUAGES:
        language = detection.detect(text, ())
    return language, detection.package(language).highlight(text)


def _load_any(text: str, params: Mapping[str, Number], budget: Budget) -> Program:
    """The same as detecting and then loading, but notation is parsed only once."""
    if language := detection.ahead_of_notation(text, params):
        return _load_as(language, text, params, budget)
    try:
        return notation.load(text, params, budget)
    except DiceError as error:
        if error.kind != "syntax":
            raise
    return _load_as(detection.instead_of_notation(text, params), text, params, budget)


def _load_as(language: str, text: str, params: Mapping[str, Number], budget: Budget) -> Program:
    program: Program = detection.package(language).load(text, params, budget)
    return program


def _check_choice(what: str, choice: str, choices: tuple[str, ...]) -> None:
    if choice not in choices:
        hint = f"choose from {', '.join(choices)}"
        raise DiceError("usage", f"there is no {what} called {choice!r:.40}", hint)


def _check_size(text: str, budget: Budget) -> None:
    if len(text.encode(errors="replace")) > limits.PROGRAM_BYTES:
        message = f"the program is longer than the limit of {limits.PROGRAM_BYTES:,} bytes"
        raise DiceError("limit", message, "this limit is fixed; split the program")
    if len(text) > _LONG:  # scanning it and finding its language do not watch the clock
        tokens = len(re.findall(r"[^\W\d]+|\d+|\S", text))
        budget.charge("the program", seconds=tokens * _SECONDS_A_TOKEN)
