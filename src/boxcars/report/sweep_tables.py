"""A sweep as tables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Series, Solution, Sweep
from boxcars.report.blocks import Paragraph, Section, Table

_MOST_ACROSS = 10
_AROUND_SOLUTION = 3
_GAP = "..."


def sweep_sections(sweep: Sweep, solutions: Sequence[Solution], view: str) -> list[Section]:
    if not sweep.axes:
        return [[_measures(sweep.series)]]
    if len(sweep.axes) == 1:
        return [_curves(sweep, solutions, flipped=view == "transposed")]
    named = zip(phrases.series_names(sweep.series), sweep.series, strict=True)
    return [[Paragraph(name, "heading"), _square(sweep, series, view)] for name, series in named]


def _measures(series: Sequence[Series]) -> Table:
    """A row for each build and a column for each measure."""
    rows: dict[str, dict[str, str]] = {}
    for one in series:
        cells = rows.setdefault(phrases.brief(one.build or ""), {})
        cells[phrases.brief(phrases.measure_name(one))] = _cells(one, places=2)[0]
    return Table.of_cells(rows)


def _curves(sweep: Sweep, solutions: Sequence[Solution], flipped: bool) -> Section:
    """A short axis runs across the page, and a long one down it."""
    [axis] = sweep.axes
    shown = _near(axis.values, solutions)
    names, places = phrases.series_names(sweep.series), _places(sweep.series)
    lines = [[axis.title, *(_GAP if i is None else axis.say(axis.values[i]) for i in shown)]]
    measures = list(dict.fromkeys(series.measure for series in sweep.series))
    named = zip(names, sweep.series, strict=True)
    for name, series in sorted(named, key=lambda pair: measures.index(pair[1].measure)):
        cells = _cells(series, places)
        lines.append([name, *("" if i is None else cells[i] for i in shown)])
    if (len(shown) <= max(_MOST_ACROSS, len(lines))) != flipped:
        return [Table(lines[0], lines[1:], "<")]
    header, *rows = zip(*lines, strict=True)
    return [Table(header, rows, bars=_bars(sweep.series, shown))]


def _square(sweep: Sweep, series: Series, view: str) -> Table:
    """The longer axis runs down the page."""
    down, across = sweep.axes
    cells, width = _cells(series, _places([series])), len(across.values)
    rows: list[Sequence[str]] = [cells[i : i + width] for i in range(0, len(cells), width)]
    if (width > max(len(down.values), _MOST_ACROSS)) != (view == "transposed"):
        down, across, rows = across, down, list(zip(*rows, strict=True))
    header = [f"{down.title} \\ {across.title}", *map(across.say, across.values)]
    return Table(header, [[down.say(at), *row] for at, row in zip(down.values, rows, strict=True)])


def _near(values: Sequence[object], solutions: Sequence[Solution]) -> Sequence[int | None]:
    """Which points to show: all of them, unless a long search was solved. None marks a gap."""
    points = [point.at for each in solutions for point in (each, each.boundary) if point]
    found = [values.index(at) for at in points if at in values]
    if not found or len(values) <= _MOST_ACROSS:
        return range(len(values))
    near = [i for i in range(len(values)) if any(abs(i - at) <= _AROUND_SOLUTION for at in found)]
    shown: list[int | None] = [near[0]]
    for last, place in pairwise(near):
        shown += range(last + 1, place + 1) if place - last <= 2 else (None, place)
    return shown


def _places(series: Sequence[Series]) -> int:
    """For percentages: one if that loses nothing, and more than two if all are small."""
    chances = [value for one in series if one.is_chance for value in one.values if value]
    if all(1000 % value.denominator == 0 for value in chances):
        return 1
    return phrases.places_for(max(chances))


def _cells(series: Series, places: int) -> list[str]:
    return [
        "-"
        if value is None
        else words.column_percent(value, places=places)
        if series.is_chance
        else words.decimal(value)
        for value in series.values
    ]


def _bars(series: Sequence[Series], shown: Sequence[int | None]) -> list[float]:
    if len(series) != 1:
        return []
    values = [0 if i is None else series[0].values[i] or 0 for i in shown]
    if min(values) < 0:
        return []
    longest = 1 if series[0].is_chance else max(values) or 1
    return [float(value / longest) for value in values]
