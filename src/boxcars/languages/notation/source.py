"""The text with its typography made plain, and the way back to what the user wrote."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from boxcars.advice import Edit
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


Rewrite = tuple[int, int, str]
"""A stretch of the text, and what takes its place."""


class Source:
    """All positions in the syntax tree are in `text`; `span` turns them into the user's."""

    def __init__(self, original: str, place: Span | None = None) -> None:
        """A text that is not part of the program has one `place` there, which stands for it all."""
        self.text, self._place = original, place
        # For each replacement in each rewriting: where it starts and ends after it, then before.
        self._layers: list[list[tuple[int, int, int, int]]] = []
        if not (original.isascii() and original.replace("\n", "").isprintable()):
            self.substitute("|".join(_RESIZED), lambda found: _RESIZED[found[0]])
            self.text = self.text.translate(str.maketrans(_PLAIN))

    def rewrite(self, rewrites: Iterable[Rewrite]) -> None:
        """Change stretches that do not overlap."""
        pieces, layer = list[str](), [(0, 0, 0, 0)]
        for start, end, new in sorted(rewrites):
            _, last_end, _, last_old_end = layer[-1]
            if new != self.text[start:end]:
                pieces += self.text[last_old_end:start], new
                new_start = last_end + start - last_old_end
                layer.append((new_start, new_start + len(new), start, end))
        if pieces:
            self.text = "".join([*pieces, self.text[layer[-1][3] :]])
            self._layers.append(layer)

    def substitute(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> None:
        self.rewrite(
            (*found.span(), found.expand(new) if isinstance(new, str) else new(found))
            for found in re.finditer(pattern, self.text)
        )

    def span(self, start: int, end: int) -> Span:
        for layer in reversed(self._layers):
            first = _before(layer, start).start
            start, end = first, _before(layer, end - 1).end if end > start else first
        return self._place or Span(start, end)

    def edit(self, label: str, part: Part, replacement: str) -> Edit | None:
        """An edit to offer, unless the user wrote something else than stands there now."""
        span = self.span(part.start, part.end)
        is_as_written = span.end - span.start == part.end - part.start and not self._place
        return Edit(label, span, replacement) if is_as_written else None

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


def _before(layer: list[tuple[int, int, int, int]], place: int) -> Span:
    """What the character at this place came from."""
    index = bisect_right(layer, place, key=lambda replacement: replacement[0])
    _, end, old_start, old_end = layer[index - 1]
    old = old_end + place - end
    return Span(old_start, old_end) if place < end else Span(old, old + 1)


def one_line(text: str) -> str:
    """The text without its line breaks and the comments before them."""
    if "\n" not in text:
        return text
    *broken, last = text.split("\n")
    bare = (re.sub(r'("[^"]*")|#.*', r"\1", line).strip() for line in broken)
    return " ".join([*bare, last.lstrip()])
