"""Which language a text is in, and what to say when it could be in two.

Cheap looks at the text come first, so that plain notation never loads another language.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from importlib import import_module
from types import ModuleType

from boxcars.languages import notation

# Patterns stay uncompiled until they are needed, which is seldom.
_ANYDICE_SIGNS = r"\boutput\b|\bfunction:"
_TROLL_SIGNS = (
    r":=|\\|\A\s*(?:[dDzZU]|sum|count|sgn|mod|min|max|minimal|maximal|median|least|largest|choose"
    r"|pick|different|drop|keep|if|then|else|foreach|in|do|repeat|accumulate|while|until|function"
    r"|compositional|call|let)\s"
)
_TROLL_FILTER = r"(?<![\w.])(?:[0-9]+|[A-Za-z]+|d[0-9]+)\s*[<>=]=?\s*[0-9]+\s*d"
_TROLL_FILTER_OF_ONE = r"(?<![\w.])[0-9]+\s*[<>=]=?\s*d"


def package(language: str) -> ModuleType:
    """A language's package, which has `load`, `parses` and `highlight`."""
    return import_module(f"boxcars.languages.{language}")


def detect(text: str, names: Collection[str]) -> str:
    """The language of the text or, if none parses it, the one whose error will help most.

    >>> detect("3d6", ()), detect("sum largest 3 4d6", ()), detect("output 3d6", ())
    ('notation', 'troll', 'anydice')
    """
    if "output" in text and package("anydice").parses(text, names):
        return "anydice"
    if "#" in text and package("troll").parses(text, names):
        return "troll"
    if notation.parses(text, names):
        return "notation"
    if package("troll").parses(text, names):
        return "troll"
    if re.search(_ANYDICE_SIGNS, text):
        return "anydice"
    return "troll" if re.search(_TROLL_SIGNS, text) else "notation"


def notes(text: str, names: Collection[str], detected: str) -> list[str]:
    """A note on the language that was taken, if notation and Troll disagree about the text."""
    if detected == "troll" and "#" in text and notation.parses(text, names):
        return ["Read as Troll, where # repeats. For # as a comment, choose the language notation."]
    difference = _what_troll_would_do(text) if detected == "notation" else None
    if difference and package("troll").parses(text, names):
        return [f"Read as notation. In Troll, {difference}; for that, choose the language troll."]
    return []


def _what_troll_would_do(text: str) -> str | None:
    """Differences that could go unnoticed. That `3d6` is a total is said by its reading."""
    compares = "<" in text or ">" in text or "=" in text
    if compares and re.search(f"{_TROLL_FILTER}|{_TROLL_FILTER_OF_ONE}", text):
        return "a comparison keeps those dice on its right that pass"
    if "/" in text:
        return "/ rounds down"
    if "--" in text:
        return "-- takes values out of a collection"
    if "(" in text and re.search(r"[0-9)]\s*[dz]\([^()dz]*[dz]", text):
        return "rolled sides are rolled again for each die"
    return None
