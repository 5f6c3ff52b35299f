"""Troll's tokens, for the parser and for the editor's colours."""

from __future__ import annotations

import re

from boxcars.errors import DiceError
from boxcars.languages.scanner import Token, scan

_CONTROL = r"\x00-\x1f\x7f-\x9f\u2028\u2029"
_KEYWORDS = (
    "U|sum|count|sgn|mod|min|max|minimal|maximal|median|least|largest|choose|pick|different|drop"
    "|keep|if|then|else|foreach|in|do|repeat|accumulate|while|until|function|compositional|call|let"
)
KEYWORDS = frozenset(_KEYWORDS.split("|"))
_TOKEN = re.compile(
    rf"""(?P<space>[\t\n\r\f \xa0\u2002-\u200b\u202f\u3000\ufeff]+)
    |(?P<comment>\\[^\r\n]*)
    |(?P<number>0\.[0-9]+|[0-9]+)
    |(?P<dice>[dDzZ](?![A-Za-z]))
    |(?P<keyword>(?:{_KEYWORDS})(?![A-Za-z]))
    |(?P<name>[A-Za-z]+)
    |(?P<string>"[^"{_CONTROL}]*"|[“”„][^"“”{_CONTROL}]*["“”])
    |(?P<operator>=/=|--|\.\.|:=|[<>]=|%[12]|\|[|>]|<[|>]|[-+*/@&\#?!~';,(){{}}\[\]=<>−×≤≥≠‘’])
    |(?P<error>.)""",
    re.VERBOSE | re.DOTALL,
)

_PASTED = {"−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "=/=", "‘": "'", "’": "'"}
_SPELLINGS = {"D": "d", "Z": "z", "@": "U", **_PASTED}

_DASH = "an editor may have made it from '-' or from '--'; type the one you mean"
_STRAY_HINTS = {
    '"': "a string must close on the same line, and cannot hold tabs",
    ".": "numbers are whole; a chance is written ?0.25 and a range 1..6",
    "%": "a remainder is 'a mod b', and the parts of a pair are '%1 p' and '%2 p'",
    "_": "names hold letters only",
    "|": "'or' is written U",
    ":": "a name is bound with :=",
    "–": _DASH,
    "—": _DASH,
}


def highlight(text: str) -> list[Token]:
    """Everything but white space, each with the kind that gives it its colour."""
    return [token for token in scan(_TOKEN, text) if token.kind != "space"]


def tokenize(text: str) -> list[Token]:
    """The tokens that matter, each operator in its one spelling."""
    tokens = []
    for token in highlight(text):
        if token.kind == "error":
            raise _stray(token)
        if spelling := _SPELLINGS.get(token.text):
            token = token._replace(text=spelling)
        if token.kind != "comment":
            tokens.append(token)
    return tokens


def _stray(token: Token) -> DiceError:
    if token.text in '"“”„':
        return DiceError("syntax", "this string is not closed", _STRAY_HINTS['"'], token.span)
    shown = f"'{token.text}'" if token.text.isprintable() else f"U+{ord(token.text):04X}"
    message = f"the character {shown} has no meaning in Troll"
    return DiceError("syntax", message, _STRAY_HINTS.get(token.text), token.span)
