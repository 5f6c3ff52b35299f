"""A program's text, which each language parses at most once."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from boxcars.core.budget import Budget, OverBudget
from boxcars.errors import DiceError
from boxcars.tree.program import Given

TITLES = {"notation": "notation", "troll": "Troll", "anydice": "AnyDice"}


def package(language: str) -> ModuleType:
    """A language's package, imported on first use. It has `parse`, `lower` and `highlight`."""
    return import_module(f"boxcars.languages.{language}")


class Text:
    """Detection, its notes and every point of a sweep read one of these."""

    def __init__(self, written: str, budget: Budget) -> None:
        self.written, self._budget = written, budget
        self._parsed: dict[tuple[object, ...], Any] = {}

    def options(
        self, language: str, dialect: str, params: Mapping[str, Given]
    ) -> tuple[object, ...]:
        """What else the language's `parse` takes."""
        if language != "notation":
            return ()
        return dialect, package(language).bearing(self.written, params)

    def script(self, language: str, *options: object) -> Any:
        """What the language's `parse` gives or raises."""
        found = self.attempt(language, *options)
        if isinstance(found, DiceError):  # a copy, since its catchers add to it
            raise DiceError(found.kind, found.message, found.hint, found.span, self.written)
        return found

    def attempt(self, language: str, *options: object) -> Any:
        """The script, or the error that says why there is none."""
        key = (language, *options)
        if key not in self._parsed:
            try:
                self._parsed[key] = package(language).parse(self.written, self._budget, *options)
            except OverBudget:
                raise
            except DiceError as error:
                self._parsed[key] = error.with_traceback(None)
        return self._parsed[key]
