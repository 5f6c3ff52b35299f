"""A text on its way to being notation, and what there is to say about that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from boxcars.errors import DiceError
from boxcars.languages.notation.dialects import Dialect
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import Part
from boxcars.tree.program import Setting

DICE = r"(?<![A-Za-z@.])(?:[0-9]{1,30}|[A-Z])?(?!DC\b)[dD](?:[0-9]+|[%F]|[A-Z]\b)"
"""Plain dice, without their modifiers."""


class Piece(Struct, frozen=True):
    """A roll amid other text."""

    start: int
    end: int
    label: str | None = None
    before: str = ""
    """What its wrapper adds in front of it."""


class Paste(Struct):
    source: Source
    dialect: Dialect
    notes: list[str] = []
    prose: list[str] = []
    """What was left out."""
    parameters: dict[str, Setting] = {}
    menus: dict[str, dict[str, Setting]] = {}
    has_phrases: bool = False

    def __post_init__(self) -> None:
        # Many patterns start with spaces, and would try a long run from each of its places.
        self.source.substitute(" {13,}", " " * 12)

    def outside_texts(self, pattern: str) -> Iterator[re.Match[str]]:
        """The matches that are in no text, tag or comment, in small or capital letters."""
        hidden = re.sub(r'"[^"\n]*"|#.*|(?<!\[)\[[^][\n]*\](?!\])', _blank, self.source.text)
        return re.finditer(pattern, hidden, re.IGNORECASE)

    def keep_only(
        self, pieces: Sequence[Piece], start: int = 0, end: int | None = None
    ) -> list[tuple[int, int, str]]:
        """The rewrites that make each piece an output, and leave out all else in a stretch."""
        text, rewrites = self.source.text, []
        for piece in pieces:
            label = " ".join(piece.label.replace('"', "'").split()) if piece.label else ""
            rewrites.append(
                (start, piece.start, "\n" + f'"{label}": ' * bool(label) + piece.before)
            )
            start = piece.end
        rewrites.append((start, len(text) if end is None else end, "\n"))
        for first, last, _ in rewrites:
            layout = r"[&$^%]\{[^{}]*\}|\{\{[^{}=]*=|\]\]\{[^{}]*\}|(?<!\S)[/!]\w+|\[\[/\w+|[][{}]"
            words = " ".join(re.sub(layout, " ", text[first:last]).split()).strip(",.;:() ")
            self.prose += [words] * any(map(str.isalnum, words))
        return rewrites

    def refusal(self, found: re.Match[str], what: str, hint: str) -> DiceError:
        message = f"{found[0].strip()[:60]!r} is {what}"
        return self.source.error("value", message, hint, Part(*found.span()))


def closing(text: str, start: int, opener: str, closer: str) -> int | None:
    """The place after the bracket that closes the first one from here."""
    depth = 0
    for found in re.compile(f"[{re.escape(opener + closer)}]").finditer(text, start):
        depth += 1 if found[0] == opener else -1
        if depth == 0:
            return found.end()
    return None


def _blank(found: re.Match[str]) -> str:
    return "\0" * len(found[0])
