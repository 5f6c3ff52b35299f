"""Two results at once, as a grid with the totals of its rows and columns."""

from __future__ import annotations

from collections import Counter

from msgspec import Struct

from boxcars.advice import Advice, Set
from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Result
from boxcars.report.blocks import Paragraph, Section, Table
from boxcars.report.outcomes import in_short
from boxcars.tree.program import Side
from boxcars.tree.values import Pair, Value, in_order

_MOST_LINES = 40


class Margin(Struct, frozen=True):
    """The likeliest values of one side, in order, with their words and their weights in all."""

    title: str
    labels: dict[Value, str]
    weights: Counter[Value]

    @classmethod
    def of(cls, side: Side, weights: Counter[Value]) -> Margin:
        shown = in_order(value for value, _ in weights.most_common(_MOST_LINES))
        labels = {x: on_side(side, x) for x in shown}
        return cls(phrases.brief(side.label, 40), labels, weights)

    @property
    def heading(self) -> str:
        shown, known = len(self.labels), len(self.weights)
        return self.title if shown == known else f"{self.title} ({shown} of {known:,} values)"


def on_side(side: Side, value: Value) -> str:
    return ("no", "yes")[value] if side.yes_no else in_short(value)


def margins(result: Result) -> tuple[Margin, Margin]:
    assert result.sides
    firsts, seconds = Counter[Value](), Counter[Value]()
    for pair, weight in result.odds.weights.items():
        firsts[pair.first] += weight
        seconds[pair.second] += weight
    return Margin.of(result.sides[0], firsts), Margin.of(result.sides[1], seconds)


def grid(result: Result, fractions: bool) -> Section:
    (down, across), odds = margins(result), result.odds

    def cell(weight: int) -> str:
        is_exact = fractions and odds.accuracy != "approximate"
        say = phrases.fraction if is_exact else words.column_percent
        return say(weight, odds.total) if weight else ""

    rows = [
        [
            label,
            *(cell(odds.weights.get(Pair(x, y), 0)) for y in across.labels),
            cell(down.weights[x]),
        ]
        for x, label in down.labels.items()
    ]
    totals = ["Total", *(cell(across.weights[y]) for y in across.labels), ""]
    section: Section = [
        Paragraph(f"Rows: {down.title}. Columns: {across.title}.", "aside"),
        Table(["", *across.labels.values(), "Total"], rows, "<", footer=[totals]),
    ]
    if max(len(down.weights), len(across.weights)) > _MOST_LINES:
        lead = f"Only {_MOST_LINES} values of a side are shown, and none of the rest is likelier."
        section.append(Paragraph(Advice(Set("for everything, use {}", "csv"), lead=lead), "aside"))
    return section
