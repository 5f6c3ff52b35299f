"""From text in any language to a program. A language is imported only when it is needed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import structs

from boxcars import limits
from boxcars.advice import naming
from boxcars.core import speeds
from boxcars.core.budget import Budget, OverBudget
from boxcars.errors import DiceError
from boxcars.languages import detection, notation
from boxcars.languages.text import Text, package
from boxcars.tree.program import Given, Program, Rolled, Wanted
from boxcars.tree.values import Number

if TYPE_CHECKING:
    from boxcars.languages.scanner import Token

LANGUAGES = ("notation", "troll", "anydice")
DIALECTS = tuple(notation.DIALECTS)

_LONG = 100_000
_A_ROLL = r'(?<![A-Za-z])[dDz][0-9%{(F]|\w\(|deck\{|^\s*"'


class Loader:
    """Loads the programs of one question, and parses each text once however often it is asked."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._texts: dict[str, Text] = {}

    def load(
        self,
        written: str,
        *,
        language: str = "auto",
        dialect: str = "default",
        params: Mapping[str, object] | None = None,
        wanted: Wanted = lambda label: True,
    ) -> Program:
        """The program that the text spells, with `params` for its outside variables."""
        given = _values(params or {}, written)
        try:
            taken, script = self._explained(written, language, dialect, given)
            if taken != "notation":
                given = {name: _number(name, value) for name, value in given.items()}
            program: Program = package(taken).lower(script, given, self.budget, wanted)
        except DiceError as error:
            raise error.at(source=written) from None
        is_detected = language == "auto" and dialect == "default"
        notes = detection.notes(self._texts[written], given, taken) if is_detected else []
        notes += [
            f"The parameter {name} had no effect: the program does not use it."
            for name in given
            if name not in program.parameters
        ]
        return structs.replace(program, notes=(*notes, *program.notes)) if notes else program

    def reader_of(
        self, written: str, language: str, dialect: str, params: Mapping[str, object]
    ) -> str | None:
        """The language that parses the text, if any. A name without a value does not stop it."""
        try:
            return self._script(written, language, dialect, _values(params, written))[0]
        except OverBudget:
            raise
        except DiceError:
            return None

    def _explained(
        self, written: str, language: str, dialect: str, params: Mapping[str, Given]
    ) -> tuple[str, Any]:
        try:
            return self._script(written, language, dialect, params)
        except DiceError as error:
            if error.kind != "syntax":
                raise
            from boxcars.languages import repairs

            tried = LANGUAGES if (language, dialect) == ("auto", "default") else ("notation",)
            reader_of = partial(self.reader_of, language=language, dialect=dialect, params=params)
            languages = tried if language == "auto" else (language,)
            raise repairs.explained(error, written, languages, reader_of) from None

    def _script(
        self, written: str, language: str, dialect: str, params: Mapping[str, Given]
    ) -> tuple[str, Any]:
        _check_choice("language", language, ("auto", *LANGUAGES))
        _check_choice("dialect", dialect, DIALECTS)
        if written not in self._texts:
            _check_size(written, self.budget)
            self._texts[written] = Text(written, self.budget)
        text = self._texts[written]
        if language == "auto":
            language = detection.language_of(text, params) if dialect == "default" else "notation"
        return language, text.script(language, *text.options(language, dialect, params))


def _values(params: Mapping[str, object], written: str) -> dict[str, Given]:
    """Each is a number, unless it is a roll or may be the label of a query's option."""

    def is_text(value: str) -> bool:
        return "?{" in written or bool(re.search(_A_ROLL, value))

    values: dict[str, Given] = {}
    for name, value in params.items():
        try:
            values[name] = value if isinstance(value, Rolled) else _number(name, value)
        except DiceError as error:
            if error.kind != "value" or not (isinstance(value, str) and is_text(value)):
                raise
            values[name] = value.strip()
    return values


def _number(name: str, given: object) -> Number:
    if type(given) is int and given.bit_length() < 64:
        return given
    from boxcars.languages.numbers import read_number

    with naming(name):
        return read_number(given.text if isinstance(given, Rolled) else given)


def load(
    text: str,
    *,
    language: str = "auto",
    dialect: str = "default",
    params: Mapping[str, object] | None = None,
    budget: Budget,
) -> Program:
    """One program, with `params` for its outside variables."""
    return Loader(budget).load(text, language=language, dialect=dialect, params=params)


def highlight(text: str, language: str, budget: Budget) -> tuple[str, list[Token]]:
    """The language of any text, and its tokens for an editor to colour."""
    if len(text) > limits.PROGRAM_BYTES:
        return language if language in LANGUAGES else "notation", []
    if language not in LANGUAGES:
        language = detection.language_of(Text(text, budget), {})
    return language, package(language).highlight(text)


def _check_choice(what: str, choice: str, choices: tuple[str, ...]) -> None:
    if choice not in choices:
        hint = f"choose from {', '.join(choices)}"
        raise DiceError("usage", f"there is no {what} called {choice!r:.40}", hint)


def _check_size(text: str, budget: Budget) -> None:
    size, message = len(text.encode(errors="replace")), "the program is longer than {} bytes"
    limits.check(size, limits.PROGRAM_BYTES, message, "split the program")
    if len(text) > _LONG:  # scanning it does not watch the clock
        tokens = len(re.findall(r"[^\W\d]+|\d+|\S", text))
        budget.charge("the program", seconds=tokens * speeds.NODE / 2)
