"""Which language a text is in, and what to say when it could be in two.

Cheap looks at the text come first, so that plain notation never loads another language.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from boxcars.errors import DiceError
from boxcars.languages.text import Text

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


def language_of(text: Text, names: Collection[str]) -> str:
    """The language of the text or, if none parses it, the one whose error will help most."""
    written = text.written
    if "output" in written and _is_anydice(text):
        return "anydice"
    if "#" in written and _is_troll(text, names):
        return "troll"
    if _is_notation(text):
        return "notation"
    if _is_troll(text, names):
        return "troll"
    if re.search(_ANYDICE_SIGNS, written):
        return "anydice"
    return "troll" if re.search(_TROLL_SIGNS, written) else "notation"


def notes(text: Text, names: Collection[str], detected: str) -> list[str]:
    """A note on the language that was taken, if notation and Troll disagree about the text."""
    if detected == "troll" and "#" in text.written and _is_notation(text):
        return ["Read as Troll, where # repeats. For # as a comment, choose the language notation."]
    difference = _what_troll_would_do(text.written) if detected == "notation" else None
    if difference and _is_troll(text, names):
        return [f"Read as notation. In Troll, {difference}; for that, choose the language troll."]
    return []


def _is_notation(text: Text) -> bool:
    """Whether the syntax is right. An unknown name is no fault of syntax here."""
    found = text.attempt("notation")
    return not isinstance(found, DiceError) or found.kind != "syntax"


def _is_anydice(text: Text) -> bool:
    found = text.attempt("anydice")
    return not isinstance(found, DiceError) and found.has_output


def _is_troll(text: Text, names: Collection[str]) -> bool:
    """Whether this is a Troll program that uses no outside variables but these."""
    from boxcars.languages.troll.syntax import free_names

    found = text.attempt("troll")
    return not isinstance(found, DiceError) and all(x in names for x in free_names(found.main))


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
