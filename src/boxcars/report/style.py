"""What a terminal can show, and how to keep users' text harmless in it."""

from __future__ import annotations

import os
from typing import Self, TextIO

from msgspec import Struct

INKS = {"bold": "1", "dim": "2", "red": "1;31", "yellow": "33", "cyan": "36"}

# Control characters, line separators, and the marks that reverse the direction of text.
_UNSAFE = (
    *range(0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
)
_SPELT_OUT = {code: ascii(chr(code))[1:-1] for code in _UNSAFE} | {ord("\t"): " "}


class Style(Struct, frozen=True):
    color: bool = False
    encoding: str = "utf-8"
    width: int = 100

    @classmethod
    def of(cls, stream: TextIO) -> Self:
        """The style that suits a stream: no colour in a pipe, or if NO_COLOR is set."""
        encoding = getattr(stream, "encoding", None) or "utf-8"
        if not stream.isatty():
            return cls(encoding=encoding)
        color = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        try:
            columns = os.get_terminal_size(stream.fileno()).columns
        except (OSError, ValueError):
            columns = 0
        return cls(color, encoding, max(columns, 40) if columns else 80)

    @property
    def unicode(self) -> bool:
        return self.encoding.lower().startswith("utf")

    def paint(self, text: str, ink: str | None) -> str:
        return f"\x1b[{INKS[ink]}m{text}\x1b[0m" if self.color and ink and text else text

    def encodable(self, text: str) -> str:
        """The text, with an escape for each character that the stream could not take."""
        if text.isascii():
            return text
        return text.encode(self.encoding, "backslashreplace").decode(self.encoding)


def harmless(text: str) -> str:
    r"""One line of text, with its control characters spelt out.

    >>> print(harmless("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    return text if text.isprintable() else text.translate(_SPELT_OUT)


def columns(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    visible = (char for char in text if category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in visible)


def shortened(text: str, most: int) -> str:
    """The text, without its middle if it is too long.

    >>> shortened("damage against armour 15", 16)
    'damage a...ur 15'
    """
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}...{text[most // 2 + 3 - most :]}"
