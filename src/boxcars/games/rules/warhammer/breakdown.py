"""The table of what each weapon adds."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from boxcars.core import words
from boxcars.report.answer import Exhibit
from boxcars.report.blocks import Paragraph, Section, Table


class Share(NamedTuple):
    profile: int
    """Its place among the profiles as they were given, from 0."""
    name: str
    damage: Fraction
    """The mean that it adds to those that fire before it."""


class Breakdown(Exhibit):
    def __init__(self, build: str | None, shares: Sequence[Share], points: int | None) -> None:
        self._build, self._shares, self._points = build, shares, points
        self._total = sum((share.damage for share in shares), Fraction(0))

    def sections(self) -> list[Section]:
        if len(self._shares) < 2:
            return []
        rows = [
            [name, words.decimal(damage), words.column_percent(damage / (self._total or 1), 1, 0)]
            for _, name, damage in self._shares
        ]
        heading = f"{self._build}: damage by weapon" if self._build else "Damage by weapon"
        return [[Paragraph(heading, "heading"), Table(["Weapon", "Adds", "Share"], rows, "<")]]

    def fields(self) -> dict[str, Any]:
        weapons = [share._asdict() | {"damage": float(share.damage)} for share in self._shares]
        worth = float(100 * self._total / self._points) if self._points else None
        found = {"build": self._build, "weapons": weapons, "damage_per_100_points": worth}
        return {"breakdown": [found]}
