"""Tables with a row for each outcome: of one roll, of several side by side, or transposed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from boxcars.advice import Advice, Set
from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Result
from boxcars.report.blocks import Paragraph, Section, Table
from boxcars.report.figures import figures
from boxcars.report.intervals import wilson
from boxcars.report.odds import Odds
from boxcars.report.outcomes import in_short
from boxcars.report.rows import NEGLIGIBLE, Rows, rows_of

TITLES = {"exactly": "Chance", "at-least": "At least", "at-most": "At most"}
STATISTICS = ("Mean", "Spread", "Mean deviation", "Median", "Range")

_LONGEST_TOTAL = 10**100


def alone(result: Result, view: str, fractions: bool) -> list[Section]:
    """One roll with its bars and statistics. A sample has intervals, and the exact odds too."""
    odds = result.odds
    listed = rows_of([odds, result.check.exact] if result.check else [odds])
    view = view if listed.is_ordered else "exactly"
    weights, places = listed.column(0, view), _places(listed, view)
    columns = {"Result": [row.label(view, result.caption) for row in listed.rows]}
    columns[TITLES[view]] = _cells(listed, 0, view, places, blank=False)
    if fractions and _has_fractions(odds):
        columns["Fraction"] = [phrases.fraction(weight, odds.total) for weight in weights]
    if odds.samples:
        columns["95% interval"] = [_interval(weight, odds.total, places) for weight in weights]
    if result.check:
        columns["Exact"] = _cells(listed, 1, view, places, blank=False)
    elif view == "exactly" and listed.is_ordered:
        columns["At least"] = _cells(listed, 0, "at-least", 2, blank=False)
    longest = (max(weights) or 1) if view == "exactly" else odds.total
    table = Table(
        list(columns),
        list(zip(*columns.values(), strict=True)),
        ">" if listed.is_numeric else "<",
        [weight / longest for weight in weights],
    )
    return [[table], [*_statistics_line(odds), *_asides(listed, view, fractions)]]


def side_by_side(
    results: Sequence[Result], names: Sequence[str], view: str, fractions: bool
) -> list[Section]:
    listed = rows_of([result.odds for result in results])
    view = view if listed.is_ordered else "exactly"
    labels = [row.label(view, results[0].caption) for row in listed.rows]
    body = list(zip(labels, *_columns(listed, view, fractions), strict=True))
    found = [statistics(result.odds) for result in results]
    footer = list(zip(STATISTICS, *found, strict=True)) if listed.is_numeric else []
    corner = "Result" if view == "exactly" else TITLES[view]
    table = Table([corner, *names], body, ">" if listed.is_numeric else "<", footer=footer)
    return [[table], [*_asides(listed, view, fractions)]]


def transposed(results: Sequence[Result], names: Sequence[str], fractions: bool) -> list[Section]:
    """A row for each output, to show how an outcome's chance moves from one to the next."""
    listed = rows_of([result.odds for result in results], most=60)
    columns = _columns(listed, "exactly", fractions)
    body = [[name, *cells] for name, cells in zip(names, columns, strict=True)]
    table = Table(["", *(row.label() for row in listed.rows)], body, "<")
    return [[table], [*_asides(listed, "exactly", fractions)]]


def statistics(odds: Odds) -> list[str]:
    """A cell for each of `STATISTICS`."""
    found = figures(odds)
    if found is None:
        return [""] * len(STATISTICS)
    spreads = (
        "unknown" if x is None else words.decimal(x)
        for x in (found.mean, found.stdev, found.mean_deviation)
    )
    return [*spreads, in_short(found.median), phrases.extent(odds, found)]


def _statistics_line(odds: Odds) -> Iterator[Paragraph]:
    cells = statistics(odds)
    if not cells[0]:
        return
    if odds.samples:
        cells[0] += f" (95% interval {phrases.mean_interval(odds)})"
    pairs = zip(STATISTICS, cells, strict=True)
    yield Paragraph(", ".join(f"{name.lower()} {cell}" for name, cell in pairs).capitalize())


def _columns(listed: Rows, view: str, fractions: bool) -> list[list[str]]:
    places = _places(listed, view)
    return [
        [
            phrases.fraction(weight, odds.total) if weight else ""
            for weight in listed.column(i, view)
        ]
        if fractions and _has_fractions(odds)
        else _cells(listed, i, view, places, blank=True)
        for i, odds in enumerate(listed.rolls)
    ]


def _cells(listed: Rows, roll: int, view: str, places: int, *, blank: bool) -> list[str]:
    """With `blank`, what has no weight is left empty, so that each roll's range stands out."""
    odds = listed.rolls[roll]
    nothing = "" if blank else "none"
    return [
        words.column_percent(weight, odds.total, places) if weight else nothing
        for weight in listed.column(roll, view)
    ]


def _places(listed: Rows, view: str) -> int:
    pairs = zip(listed.weights, listed.rolls, strict=True)
    peak = max((max(weights) / odds.total for weights, odds in pairs if odds), default=1)
    return phrases.places_for(peak) if view == "exactly" else 2


def _has_fractions(odds: Odds) -> bool:
    return odds.accuracy != "approximate" and odds.total < _LONGEST_TOTAL


def _interval(count: int, samples: int, places: int) -> str:
    low, high = (words.column_percent(end, places=places) for end in wilson(count, samples))
    if not count or low == high:
        return high if low == high or high[0] == "<" else f"<{high}"
    return f">{low}" if count == samples else f"{low} to {high:>{places + 4}}"


def _asides(listed: Rows, view: str, fractions: bool) -> Iterator[Paragraph]:
    said = []
    if any(row.tail for row in listed.rows):
        said.append(f"Tails of at most {words.percent(1, NEGLIGIBLE)} are folded into one row.")
    if listed.is_grouped:
        verb = "grouped in ranges" if view == "exactly" else "shown in steps"
        said.append(
            f"Results are {verb}{f' of {words.number(listed.width)}' if listed.width else ''}."
        )
    if len({row.label(view) for row in listed.rows}) < len(listed.rows):
        said.append("Long results are shortened, so some look alike.")
    if listed.unlisted:
        said.append(f"These are the likeliest results; {listed.unlisted:,} others are not shown.")
    if fractions and any(odds.total >= _LONGEST_TOTAL for odds in listed.rolls):
        said.append("The fractions are too long for a table.")
    if said:
        yield Paragraph(Advice(Set("for everything, use {}", "csv"), lead=" ".join(said)), "aside")
