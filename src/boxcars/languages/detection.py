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
_ANYDICE_SIGNS = (  # on a line, and not after a lone backslash, which starts a comment in Troll
    r"(?im)^(?:[^\\\n]|\\[^\\\n]*+\\)*?(?:\boutput(?![a-z_])|\b(?:function|result) *:(?!=))"
)
_TROLL_SIGNS = (
    r":=|\\|\A\s*(?:[dDzZU]|sum|count|sgn|mod|min|max|minimal|maximal|median|least|largest|choose"
    r"|pick|different|drop|keep|if|then|else|foreach|in|do|repeat|accumulate|while|until|function"
    r"|compositional|call|let)\s"
)
_FILTER = r"(?:\A|\() *(?:\w++ *[<>=]=? *[0-9]++ *d|[0-9]++ *[<>=]=? *d)"
_SEVERAL_DICE = r"(?<![\w(])(?:[2-9]|[0-9]{2,}+) *d"
"""Where Troll wants one number, it refuses these."""
_ROLLED_SIDES = r"[0-9)] *[dz]\([^()dz]*+[dz]"


def package(language: str) -> ModuleType:
    """A language's package, which has `load`, `parses` and `highlight`."""
    return import_module(f"boxcars.languages.{language}")


def detect(text: str, names: Collection[str]) -> str:
    """The language of the text or, if none parses it, the one whose error will help most.

    >>> detect("3d6", ()), detect("sum largest 3 4d6", ()), detect("output 3d6", ())
    ('notation', 'troll', 'anydice')
    """
    if claimant := ahead_of_notation(text, names):
        return claimant
    return "notation" if notation.parses(text, names) else instead_of_notation(text, names)


def ahead_of_notation(text: str, names: Collection[str]) -> str | None:
    """The language that takes the text even if it is notation too."""
    if "output" in text and package("anydice").parses(text, names):
        return "anydice"
    return "troll" if "#" in text and package("troll").parses(text, names) else None


def instead_of_notation(text: str, names: Collection[str]) -> str:
    """The language of a text that does not parse as notation."""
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
    if any(sign in text for sign in "<>=") and (found := re.search(_FILTER, text)):
        is_filter = not re.match(_SEVERAL_DICE, found.group().lstrip("( "))
        return "a comparison keeps those dice on its right that pass" if is_filter else None
    if "(" in text and re.search(_ROLLED_SIDES, text):
        return "rolled sides are rolled again for each die"
    if "/" in text and not re.search(_SEVERAL_DICE, text):
        return "/ rounds down"
    return "-- takes values out of a collection" if "--" in text else None
