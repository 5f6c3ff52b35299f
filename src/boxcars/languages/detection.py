"""Which language a text is in, and what to say when it could be in two.

Cheap looks at the text come first, so that plain notation never loads another language.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from boxcars.advice import Advice, Edit
from boxcars.errors import DiceError, Fix, Span
from boxcars.languages.notation import Parsed
from boxcars.languages.text import Text
from boxcars.tree.program import Given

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
_TEST_OF_TOTALS = r"\bif\b(?! *\w+ *[<>=]=? *\w+ +then)|\bif\b[^\"]*?[<>=] *(?:[2-9]|[0-9]{2,}+) *d"
_AS_TROLL = (
    "Read as Troll, since this is not notation. There, 3d6 is three dice and not their total."
)
_IN_SINGLE_QUOTES = (
    "Read as Troll, where ' makes text. If that was meant as a quote, use double quotes: "
    "the Windows command prompt passes single ones on."
)
_PICK_BY_NUMBER = r"\s*([0-9]+[dD][0-9]+) +(keep|drop) +([0-9]+)\s*"
_ROLLED_SIDES = r"[0-9)] *[dz]\([^()dz]*+[dz]"


def language_of(text: Text, params: Mapping[str, Given]) -> str:
    """The language of the text or, if none parses it, the one whose error will help most."""
    written = text.written
    if "output" in written and _is_anydice(text):
        return "anydice"
    if _has_troll_marks(written) and _is_troll(text, params):
        return "troll"
    found = _as_notation(text, params)
    is_notation = not isinstance(found, DiceError) or found.kind != "syntax"
    if is_notation and not isinstance(found, DiceError) and not found.is_last_resort:
        return "notation"
    if _is_troll(text, params) and not (is_notation and isinstance(found, DiceError)):
        return "troll"
    if re.search(_ANYDICE_SIGNS, written):
        return "anydice"
    is_troll = ":=" in written if is_notation else re.search(_TROLL_SIGNS, written)
    return "troll" if is_troll else "notation"


def notes(text: Text, params: Mapping[str, Given], detected: str) -> list[str]:
    """A note on the language that was taken, unless there was no doubt."""
    if detected == "troll":
        found = _as_notation(text, params)
        if "#" in text.written and not isinstance(found, DiceError) and not found.is_last_resort:
            lead = (
                "Read as Troll, where # repeats. For # as a comment, choose the language notation."
            )
            return [Advice(Fix("Read it as notation", {"language": "notation"}), lead=lead)]
        if text.written.startswith("'"):
            return [_IN_SINGLE_QUOTES]
        if found_pick := re.fullmatch(_PICK_BY_NUMBER, text.written):
            dice, verb, number = found_pick.groups()
            meant = f"{dice}{'kh' if verb == 'keep' else 'dl'}{number}"
            lead = (
                f"Read as Troll, where this {verb}s the dice that show {number}. To {verb} the "
                f"{'highest' if verb == 'keep' else 'lowest'} {number}, write {meant}."
            )
            return [Advice(Edit(f"Write {meant}", Span(*found_pick.span()), meant), lead=lead)]
        return [_AS_TROLL]
    difference = _what_troll_would_do(text.written) if detected == "notation" else None
    if difference and _is_troll(text, params):
        lead = f"Read as notation. In Troll, {difference}; for that, choose the language troll."
        return [Advice(Fix("Read it as Troll", {"language": "troll"}), lead=lead)]
    return []


def _as_notation(text: Text, params: Mapping[str, Given]) -> Parsed | DiceError:
    found: Parsed | DiceError = text.attempt(
        "notation", *text.options("notation", "default", params)
    )
    return found


def _has_troll_marks(written: str) -> bool:
    """A # outside the texts, or Troll's layout inside one."""
    if '"' not in written:
        return "#" in written
    parts = written.split('"')
    texts = " ".join(parts[1::2])
    return "#" in "".join(parts[::2]) or any(mark in texts for mark in ("||", "|>", "<|", "<>"))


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
    if '"' in text and "if" in text and re.search(_TEST_OF_TOTALS, text):
        return "a comparison filters dice, binds tighter than arithmetic, and 0 is true"
    if "(" in text and re.search(_ROLLED_SIDES, text):
        return "rolled sides are rolled again for each die"
    if "/" in text and not re.search(_SEVERAL_DICE, text):
        return "/ rounds down"
    return "-- takes values out of a collection" if "--" in text else None
