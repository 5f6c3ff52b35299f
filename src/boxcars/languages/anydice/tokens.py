"""AnyDice text as tokens."""

from __future__ import annotations

import re

from boxcars.languages.scanner import Token, scan

NAME_IN_LABEL = re.compile(r"\[([A-Z_]+)\]")

KEYWORDS = frozenset(
    ["output", "named", "set", "to", "function", "result", "if", "else", "loop", "over"]
)

_DASHES = frozenset("−–—‐‑")  # what word processors make of a minus sign
_TOKEN = re.compile(
    r"""(?P<space>[\s\u200b\ufeff]+)
    |(?P<comment>\\[^\\]*\\)
    |(?P<string>"[^"]*")
    |(?P<number>[0-9]+)
    |(?P<name>[A-Z_]+)
    |(?P<dice>d(?![a-z]))
    |(?P<word>[a-z]+)
    |(?P<range>\.\s*\.)
    |(?P<operator>[!<>]=|[-−–—‐‑+*/^@\#!&|=<>(){}\[\],:?])
    |(?P<error>[\\"].*|.)""",
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> list[Token]:
    """The tokens that mean something."""
    found = [token for token in scan(_TOKEN, text) if token.kind not in ("space", "comment")]
    if not text.isascii():
        found = [token._replace(text="-") if token.text in _DASHES else token for token in found]
    return found


def highlight(text: str) -> list[Token]:
    """Tokens of any text, with the kinds that an editor colours."""
    return [_coloured(token) for token in scan(_TOKEN, text) if token.kind != "space"]


def _coloured(token: Token) -> Token:
    if token.kind == "word":
        return token._replace(kind="keyword" if token.text in KEYWORDS else "name")
    return token._replace(kind="operator") if token.kind == "range" else token
