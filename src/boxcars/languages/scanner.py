"""Tokens, and a cursor over them, for all three languages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from boxcars import limits
from boxcars.errors import DiceError, Span

_DIGITS_AT_ONCE = 4000  # int() refuses more than 4,300


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def scan(pattern: re.Pattern[str], text: str) -> list[Token]:
    """Cut text into tokens, each of the kind of the named group that matched it.

    The pattern must match every character, so that any text can be highlighted.
    """
    new = tuple.__new__  # twice as fast as calling Token
    return [new(Token, (m.lastgroup, m[0], m.start(), m.end())) for m in pattern.finditer(text)]


def integer(digits: str, span: Span | None = None) -> int:
    """The number that these digits spell, however many there are."""
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits)
    limits.check_number_bits(len(digits) * 3.32, span)
    half = len(digits) // 2
    return integer(digits[:-half]) * 10**half + integer(digits[-half:])  # type: ignore[no-any-return]


class Cursor:
    """A parser's place in its tokens, which are followed by one of the kind "end"."""

    def __init__(self, tokens: list[Token], text: str) -> None:
        end = len(text.rstrip())
        self.tokens = [*tokens, Token("end", "", end, end)]
        self.text = text
        self.place = 0
        self.next = self.tokens[0]
        self._nesting = 0

    def take(self) -> Token:
        token = self.next
        if token.kind != "end":
            self.place += 1
            self.next = self.tokens[self.place]
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.next.text in texts else None

    def expect(self, text: str, hint: str | None = None) -> Token:
        if self.next.text != text:
            raise self.unexpected(f"'{text}'", hint)
        return self.take()

    def span_from(self, first: Token) -> Span:
        """From this token to the last one taken."""
        return Span(first.start, max(self.tokens[self.place - 1].end, first.start))

    def unexpected(self, wanted: str, hint: str | None = None) -> DiceError:
        token = self.next
        found = "the end of the program" if token.kind == "end" else f"'{token.text[:30]}'"
        return DiceError("syntax", f"expected {wanted}, but found {found}", hint, token.span)

    @contextmanager
    def nested(self) -> Iterator[None]:
        """One more level of brackets or blocks."""
        limits.check_nesting(self._nesting + 1, self.next.span)
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1
