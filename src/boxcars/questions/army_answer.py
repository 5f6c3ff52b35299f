"""The answer about an army, and its tables, heat maps, JSON and CSV."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from boxcars.armies.army import PHASES, Army, Phase
from boxcars.core import words
from boxcars.errors import StoppedBy
from boxcars.report.answer import Answer, Exhibit
from boxcars.report.blocks import Paragraph, Section, Table
from boxcars.report.chart import maps
from boxcars.report.chart.parts import Panel, label
from boxcars.tree.values import Number

_MOST_COLUMNS = 6
_LONGEST_NAME = 28
_LONGEST_HEADING = 14


class Cell(Struct, frozen=True):
    """What one unit does to one target. Both are places in their lists, counted from 0."""

    unit: int
    target: int
    phase: Phase
    damage: Fraction
    """The mean of the wounds that the target loses."""
    wiped: Fraction
    per_100_points: Fraction | None
    question: dict[str, Any]
    """The same attack as a question for the calculator."""


class Measure(NamedTuple):
    title: str
    say: Callable[[Fraction], str]


MEASURES = {
    "damage": Measure("mean damage", words.decimal),
    "wiped": Measure("chance to wipe out", words.column_percent),
    "per_100_points": Measure("damage per 100 points", words.decimal),
}
"""By the name of their field in a `Cell`."""


def distinct_names(army: Army, longest: int | None = None) -> list[str]:
    """The names of its units, numbered where they would be the same."""
    names = [
        f"{x.name[: longest - 2].rstrip()}.." if longest and len(x.name) > longest else x.name
        for x in army.units
    ]
    totals, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        seen[name] += 1
        if totals[name] > 1:
            names[place] = f"{name} ({seen[name]})"
    return names


class ArmyAnswer(Answer):
    """An answer with `cells`, and the names of the `units` and `targets` that they count in."""

    def __init__(
        self,
        army: Army,
        enemy: Army,
        cells: Sequence[Cell],
        matchups: int,
        situation: Mapping[str, Any],
        notes: Sequence[str],
        stopped_by: StoppedBy | None,
    ) -> None:
        self.cells = list(cells)
        self.matchups = matchups
        """How many cells there are in all, worked out or not."""
        self.units, self.targets = distinct_names(army), distinct_names(enemy)
        summary = f"{army.name} ({words.number(army.points)} points) against {enemy.name}"
        if cells:
            best = max(cells, key=lambda cell: cell.damage)
            summary += (
                f": the most mean damage is {words.decimal(best.damage)}, by "
                f"{self.units[best.unit]} to {self.targets[best.target]} in {best.phase}."
            )
        else:
            summary += ": no unit has an attack that can be worked out."
        exhibits = [_Matrix(army, enemy, cells)]
        super().__init__(
            "game", summary, situation, notes, exhibits=exhibits, stopped_by=stopped_by
        )


class _Matrix(Exhibit):
    def __init__(self, army: Army, enemy: Army, cells: Sequence[Cell]) -> None:
        self._army, self._enemy, self._cells = army, enemy, cells

    def _grids(self) -> Iterator[tuple[Phase, str, Measure, dict[tuple[int, int], Fraction]]]:
        """For each phase and measure that has any figures, those by unit and target."""
        for phase in PHASES:
            for field, measure in MEASURES.items():
                figures = {
                    (cell.unit, cell.target): figure
                    for cell in self._cells
                    if cell.phase == phase and (figure := getattr(cell, field)) is not None
                }
                if figures:
                    yield phase, field, measure, figures

    def sections(self) -> list[Section]:
        units = distinct_names(self._army, _LONGEST_NAME)
        targets = distinct_names(self._enemy, _LONGEST_HEADING)
        sections: list[Section] = []
        for phase, _, measure, figures in self._grids():
            rows, columns = (sorted(set(places)) for places in zip(*figures, strict=True))
            said = {place: measure.say(figure) for place, figure in figures.items()}
            for start in range(0, len(columns), _MOST_COLUMNS):
                shown = columns[start : start + _MOST_COLUMNS]
                body = [[units[u], *(said.get((u, t), "") for t in shown)] for u in rows]
                heading = Paragraph(f"{phase.capitalize()}: {measure.title}", "heading")
                sections.append([heading, Table(["", *(targets[t] for t in shown)], body, "<")])
        return sections

    def panels(self) -> list[Panel]:
        units, targets = ([*map(label, distinct_names(x))] for x in (self._army, self._enemy))
        panels = []
        for phase, field, measure, figures in self._grids():
            cells = [
                {"first": targets[t], "second": units[u], "label": f"{units[u]} to {targets[t]}"}
                | {"y": float(figure), "text": measure.say(figure), "brief": measure.say(figure)}
                for (u, t), figure in figures.items()
            ]
            rows = (units[u] for u, _ in figures)
            panel = maps.heat_map(
                cells,
                (None, targets),
                (None, rows),
                measure.title.capitalize(),
                is_chance=field == "wiped",
                extent=(0, math.ceil(max(figures.values()))),
            )
            panels.append(panel.titled(f"{phase.capitalize()}: {measure.title}"))
        return panels

    def fields(self) -> dict[str, Any]:
        def data(cell: Cell) -> dict[str, Any]:
            fields = msgspec.structs.asdict(cell)
            return {name: float(x) if isinstance(x, Fraction) else x for name, x in fields.items()}

        return {
            "army": msgspec.to_builtins(self._army),
            "targets": msgspec.to_builtins(self._enemy.units),
            "cells": [*map(data, self._cells)],
        }

    def rows(self) -> Iterator[Sequence[str | Number | None]]:
        units, targets = distinct_names(self._army), distinct_names(self._enemy)
        yield ["unit", "target", "phase", *MEASURES]
        for cell in self._cells:
            figures = (getattr(cell, field) for field in MEASURES)
            yield [units[cell.unit], targets[cell.target], cell.phase, *figures]
