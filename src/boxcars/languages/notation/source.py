"""The text with its typography made plain, and the way back to what the user wrote."""

from __future__ import annotations

import re
from bisect import bisect_right

from boxcars.errors import DiceError, Kind, Span
from boxcars.languages.notation.syntax import Part

_PLAIN = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("×·", "*"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("\t\f\v\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("\r\x85\u2028\u2029", "\n"),
    "÷": "/",
}
_RESIZED = {
    **dict.fromkeys("\ufeff\u200b\u2060", ""),
    "\r\n": "\n",
    "≥": ">=",
    "≤": "<=",
    "≠": " != ",
}
_LONGEST_QUOTE = 60


class Source:
    """All positions in the syntax tree are in `text`; `span` turns them into the user's."""

    def __init__(self, original: str) -> None:
        # For each replacement: where it starts and ends in `text`, then in the original.
        self._replacements = [(0, 0, 0, 0)]
        self.text = original
        if not (original.isascii() and original.replace("\n", "").isprintable()):
            resized = re.sub("|".join(_RESIZED), self._replace, original)
            self.text = resized.translate(str.maketrans(_PLAIN))

    def _replace(self, found: re.Match[str]) -> str:
        plain = _RESIZED[found.group()]
        _, last_end, _, last_original_end = self._replacements[-1]
        start = last_end + found.start() - last_original_end
        self._replacements.append((start, start + len(plain), *found.span()))
        return plain

    def _original(self, place: int) -> int:
        index = bisect_right(self._replacements, place, key=lambda replacement: replacement[0])
        _, end, original_start, original_end = self._replacements[index - 1]
        return original_start if place < end else original_end + place - end

    def span(self, start: int, end: int) -> Span:
        if len(self._replacements) == 1:
            return Span(start, end)
        first = self._original(start)
        return Span(first, self._original(end - 1) + 1 if end > start else first)

    def words(self, part: Part) -> str:
        """What the user wrote for this part, on one line."""
        return one_line(self.text[part.start : part.end]).strip()

    def quote(self, part: Part) -> str:
        """The same, cut to a length that suits a message."""
        if part.end - part.start <= _LONGEST_QUOTE:
            return self.words(part)
        return self.words(Part(part.start, part.start + _LONGEST_QUOTE)) + "..."

    def error(self, kind: Kind, message: str, hint: str | None, part: Part) -> DiceError:
        return DiceError(kind, message, hint, self.span(part.start, part.end))


def one_line(text: str) -> str:
    """The text without its line breaks and the comments before them."""
    if "\n" not in text:
        return text
    *broken, last = text.split("\n")
    return " ".join([*(line.partition("#")[0].strip() for line in broken), last.lstrip()])
