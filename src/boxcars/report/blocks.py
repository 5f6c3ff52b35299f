"""The pieces of a laid-out answer. A terminal, Markdown and HTML each draw them their own way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct


class Paragraph(Struct, frozen=True, tag="paragraph"):
    text: str
    role: Literal["lead", "heading", "plain", "aside", "note"] = "plain"


class Table(Struct, frozen=True, tag="table"):
    header: Sequence[str]
    """Empty if the columns need no names."""
    rows: Sequence[Sequence[str]]
    align: str = ""
    """A < or > for each of the first columns. The others are aligned right."""
    bars: Sequence[float] = ()
    """For each row, the length of its bar, from 0 to 1."""
    footer: Sequence[Sequence[str]] = ()

    @classmethod
    def of_cells(cls, rows: Mapping[str, Mapping[str, str]]) -> Table:
        """From each row's name to its cells, by the titles of their columns."""
        header = list(dict.fromkeys(title for cells in rows.values() for title in cells))
        body = [[name, *(cells.get(title, "") for title in header)] for name, cells in rows.items()]
        return cls(["", *header], body, "<")

    def aligns_left(self, column: int) -> bool:
        return self.align[column : column + 1] == "<"


class Steps(Struct, frozen=True, tag="steps"):
    """A numbered list. A step may go on over several lines, whose spacing matters."""

    steps: Sequence[str]


class Verbatim(Struct, frozen=True, tag="verbatim"):
    """Lines whose spacing matters."""

    text: str


Block = Paragraph | Table | Steps | Verbatim
Section = list[Block]
"""Blocks that belong together, with no gap between them in a terminal."""
