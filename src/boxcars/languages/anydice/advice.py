"""What to tell someone who has made one of the common slips."""

from __future__ import annotations

import re
from collections.abc import Iterable

from boxcars.advice import Advice, Edit, remedies
from boxcars.errors import DiceError, Span
from boxcars.languages.anydice.syntax import Call
from boxcars.languages.anydice.tokens import KEYWORDS
from boxcars.languages.scanner import Token

_CAPITAL_D = "dice are written with a small d, as in 2d6"
_COMMENT = "a comment is written between two backslashes: \\ like this \\"
_REMAINDER = "there is no remainder operator: write X - X / N * N; for percentile dice, d100"

_CHARACTERS = {
    "“”„‘’'`«»": 'use straight double quotes, as in named "attack"',
    "×·∗": "multiply with *",
    "÷": "divide with /",
    "≥≤≠": "write comparisons as >=, <= and !=",
    "…": "write a range with two dots, as in {1..6}",
    "%": _REMAINDER,
    ";": "statements need nothing between them: leave out the ;",
    ".": "numbers are whole: in place of X * 1.5 write X * 3 / 2; a range is {1..6}",
}

_PAIRS = {
    "==": "test for equality with a single =",
    "=>": "write 'at least' as >=",
    "=<": "write 'at most' as <=",
    "<>": "write 'is not' as !=",
    "&&": "write 'and' as a single &",
    "||": "write 'or' as a single |",
    "**": "write a power with ^",
    "//": _COMMENT,
    "/*": _COMMENT,
    ":=": "assign with a colon alone, as in X: 2d6",
    ",}": "leave out the comma after the last item",
}

_WORDS = {
    "and": "write 'and' as &, and 'or' as |",
    "or": "write 'and' as &, and 'or' as |",
    "not": "write 'not' as !",
    "return": "a function gives its value with result:",
    "then": "the statements of an if go in braces: if X > 3 { ... }",
    "elif": "write it as two words: else if",
    "elseif": "write it as two words: else if",
    "for": "a loop is written loop N over {1..5} { ... }",
    "while": "a loop is written loop N over {1..5} { ... }",
    "print": "show a roll with output, as in output 2d6",
}

_NOTATION = {
    "!": "an exploding die is written [explode d6]",
    **dict.fromkeys(["k", "kh", "kl", "dl", "dh"], "keep dice as in [highest 3 of 4d6]"),
}
"""What everyday notation puts after dice."""


def stray(token: Token) -> DiceError:
    """The error for text that is no token at all."""
    first, span = token.text[0], Span(token.start, token.start + 1)
    if first == "\\":
        return DiceError("syntax", "this comment is never closed", _COMMENT, span)
    if first == '"':
        return DiceError("syntax", "this text is never closed", 'end it with a straight "', span)
    hint = next((hint for signs, hint in _CHARACTERS.items() if first in signs), _COMMENT)
    shown = f"'{first}'" if first.isprintable() else f"the character U+{ord(first):04X}"
    return DiceError("syntax", f"{shown} has no meaning in AnyDice", hint, span)


def slip_near(tokens: list[Token], place: int, text: str) -> str | None:
    """The fix for a well-known slip at the token where parsing failed, or just before it."""
    token, before = tokens[place], tokens[max(place - 1, 0)]
    if pair := _PAIRS.get(before.text + token.text if place else text[token.start :][:2]):
        return pair
    if token.text in _WORDS:
        return _WORDS[token.text]
    if before.kind == "number" and before.end == token.start and token.text in _NOTATION:
        return _NOTATION[token.text]
    for start in (before.start, token.start):
        word = re.match(r"[A-Za-z]*", text[start : start + 20])
        if word and not word[0].islower() and word[0].lower() in KEYWORDS:
            return f"keywords are in small letters: write {word[0].lower()}"
    if before.text.endswith("D") or token.text == "D":
        return _capital_d(text[before.start : token.end + 1])
    return None


def _capital_d(text: str) -> str | None:
    """The fix, if this text seems to spell dice as in 2D6."""
    return _CAPITAL_D if re.search(r"D[0-9{(]|[0-9)]D", text) else None


def for_unbound(span: Span, text: str) -> str | None:
    """The fix, if what was read as a variable was hardly meant as one."""
    name, after = text[slice(*span)], text[span.end : span.end + 2]
    if name == "F" and text[: span.start].endswith("d"):
        return "a Fudge die is written d{-1..1}"
    if len(name) == 1 and re.fullmatch("[a-z]{2}", after):
        return "a function's words are in small letters, and variables are all in capitals"
    from boxcars.languages.repairs import misspelt

    assigned = re.findall(r"([A-Z_]{3,}) *:", text)
    return _capital_d(name[-1] + after[:1]) or misspelt(text, span, assigned)


def for_assignment(name: Token, after: Token) -> str:
    """The fix for a variable that starts a statement but has no colon after it."""
    if after.text == "=":
        return f"assign with a colon, as in {name.text[:30]}: 2d6"
    if after.start == name.end and after.kind in ("word", "dice", "number"):
        return "a variable's name has only capitals and underscores: no small letters or digits"
    return "to show a value, put output in front of it"


def for_statement(token: Token, after: Token, follows_a_value: bool, inner: bool) -> str | None:
    """The fix for a token that cannot start a statement."""
    if token.text == "#":
        return _COMMENT
    if token.text in (")", "]", "}"):
        return "this bracket closes nothing"
    if token.kind == "string":
        return 'give an output its name with named, as in output 2d6 named "attack"'
    if token.kind == "word" and after.text in (":", "="):
        return f"variables are written in capitals, as in {token.text[:30].upper()}: 2d6"
    if token.text == "x":
        return "multiply with *"
    if token.kind == "word":
        return "functions are called in square brackets, as in output [highest 3 of 4d6]"
    if inner:
        return "to give a value back, put result: in front of it"
    if follows_a_value:
        return "join values with an operator, or put output in front of each"
    return "put output in front of it, as in output 2d6"


def for_value(token: Token) -> str | None:
    """The fix for a token that cannot start a value."""
    if token.text == ":":
        return "only function: and result: take a colon; write output 2d6"
    if token.kind == "string":
        return 'a text can only name an output, as in output 2d6 named "attack"'
    if token.kind == "word" and token.text not in KEYWORDS:
        return "variables are in capitals, and functions are called in square brackets"
    return None


def unknown_function(call: Call, text: str, patterns: Iterable[str]) -> DiceError:
    from difflib import get_close_matches

    from boxcars.languages.repairs import misspelt

    pattern, edits = call.pattern[:200], []
    hint = "define it with function: before the statement that calls it runs"
    for close in get_close_matches(pattern, patterns, 1, 0.75):
        hint = f"did you mean [{close}]?"
        for word in re.compile("[a-z]+").finditer(text, *call.span):
            if word[0] in pattern.split() and word[0] not in close.split():
                edits += remedies(misspelt(text, Span(*word.span()), close.split()), Edit)
    hint = _capital_d(text[slice(*call.span)]) or Advice(hint, *edits)
    return DiceError("value", f"there is no function [{pattern}]", hint, call.span)
