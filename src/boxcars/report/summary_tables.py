"""Tables with a row for each output or build."""

from __future__ import annotations

from collections.abc import Sequence

from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Result
from boxcars.report.blocks import Section, Table
from boxcars.report.figures import figures, mean
from boxcars.report.odds_tables import STATISTICS, statistics
from boxcars.report.phrases import Named


def in_brief(named: Named, fractions: bool = False) -> list[Section]:
    """Chances in one table and statistics in another, the first output's kind first."""
    chances = [
        [name, *_split(yes_no(result, fractions))] for name, result in named if result.yes_no
    ]
    amounts = [(name, result) for name, result in named if not result.yes_no]
    tables: list[Section] = [
        [Table((), chances, "<><")] if chances else [],
        [_statistics(amounts)] if amounts else [],
    ]
    return tables if named and named[0][1].yes_no else tables[::-1]


def yes_no(result: Result, fractions: bool) -> str:
    odds, text = result.odds, phrases.chance_of_yes(result.odds)
    if fractions and odds.accuracy == "exact" and odds and not words.ratio(1, odds.total):
        text += f", exactly {phrases.fraction(phrases.yes_weight(odds), odds.total)}"
    if result.check:
        text += f"; the exact chance is {phrases.chance_of_yes(result.check.exact)}"
    return text


def builds_compared(results: Sequence[Result], main: str) -> Table:
    """A row for each build of a calculator: its means and chances, the main output first."""
    rows: dict[str, dict[str, str]] = {}
    for result in results:
        rows.setdefault(phrases.brief(result.build or ""), {}).update(_measures(result, main))
    return Table.of_cells(rows)


def _split(chance: str) -> tuple[str, str]:
    """The percentage, to be aligned with others, and the rest."""
    figure, bracket, rest = chance.partition("(")
    return figure.rstrip(), bracket + rest


def _measures(result: Result, main: str) -> dict[str, str]:
    odds, name = result.odds, result.label.replace("_", " ")
    if result.yes_no:
        return {name: phrases.short_chance(odds)}
    average = mean(odds)
    cells = {f"mean {name}": "" if average is None else words.decimal(average)}
    if result.label == main and (found := figures(odds)) and found.lowest >= 0:
        cells[f"no {name}"] = words.column_percent(odds.get(0, 0))
    return cells


def _statistics(named: Named) -> Table:
    if all(result.odds and not figures(result.odds) for _, result in named):
        return Table(["", "Results"], [[name, f"{len(x.odds):,}"] for name, x in named], "<")
    header = ["", *STATISTICS]
    rows = [[name, *statistics(result.odds)] for name, result in named]
    for row, (_, result) in zip(rows, named, strict=True):
        row[-1] = row[-1] or (words.plural(len(result.odds), "result") if result.odds else "none")
    if any(result.odds.samples for _, result in named):
        header.insert(2, "95% interval")
        for row, (_, result) in zip(rows, named, strict=True):
            row.insert(2, phrases.mean_interval(result.odds) if row[1] else "")
    return Table(header, rows, "<")
