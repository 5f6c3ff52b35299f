"""An answer as CSV: one header, then a row for each outcome, roll or point, with nothing folded."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product, repeat
from typing import Any

from msgspec import structs

from boxcars.core.budget import Budget
from boxcars.core.digits import digits
from boxcars.core.speeds import ENTRY
from boxcars.core.words import scientific
from boxcars.report import phrases
from boxcars.report.answer import Answer, Result, Roll, Sweep
from boxcars.report.costs import charge_listing, charge_table
from boxcars.report.figures import figures
from boxcars.report.intervals import wilson
from boxcars.report.odds import Odds
from boxcars.report.outcomes import as_typed, in_full
from boxcars.report.rows import running
from boxcars.report.statistics import as_float, probabilities
from boxcars.report.style import harmless
from boxcars.tree.values import Number, Value, are_ranked, in_order

Rows = Iterator[Sequence[Any]]

_CHANCE = {"exactly": "probability", "at-least": "at_least", "at-most": "at_most"}
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_BYTES_PER_CELL = 30


def csv_text(answer: Answer, view: str, fractions: bool, budget: Budget | None = None) -> str:
    budget = budget or Budget()
    rows: Iterable[Sequence[Any]]
    if shown := [[*map(_cell, row)] for each in answer.exhibits for row in each.rows()]:
        rows = [shown[0], *(row for row in shown if row != shown[0])]  # builds share one header
    elif answer.sweep:
        rows = _sweep(answer.sweep)
        rows = zip(*rows, strict=True) if view == "transposed" else rows
    elif view == "summary" and not answer.rolls:
        charge_table(answer, budget)
        rows = _summary(answer.outputs)
    else:
        charge_listing(answer, "csv", fractions, budget)
        if answer.rolls:
            rows = _rolls(answer.rolls)
        elif view == "transposed":
            rows = _transposed(answer.outputs, budget)
        else:
            rows = _outcomes(answer.outputs, view, fractions)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.

    >>> _text("=1+1"), _text("-d6"), _text("d6")
    ("'=1+1", "'-d6", 'd6')
    """
    safe = "\n".join(map(harmless, text.split("\n")))
    return f"'{safe}" if safe.lstrip().startswith(_FORMULA_SIGNS) else safe


def _number(value: Number | None) -> str:
    """Whole numbers are exact. Others are floats, or look like one if out of a float's range."""
    if value is None:
        return ""
    if value.denominator == 1:
        return digits(value)
    near = as_float(value)
    if near is None or abs(near) < sys.float_info.min:
        return scientific(*value.as_integer_ratio(), figures=8)
    return repr(near)


def _cell(value: str | Number | None) -> str:
    return _text(value) if isinstance(value, str) else _number(value)


def _outcome(value: Value) -> str:
    if type(value) is int:
        return digits(value)
    # A spreadsheet would read 7/2 as a date.
    return _number(value) if isinstance(value, int | Fraction) else _text(in_full(value))


def _chances(weights: Sequence[int], total: int) -> list[Any]:
    """Too small for a float is still not 0."""
    return [
        chance if chance >= sys.float_info.min or not weight else _tiny(weight, total)
        for weight, chance in zip(weights, probabilities(weights, total), strict=True)
    ]


def _tiny(weight: int, total: int) -> str:
    dropped = max(weight.bit_length() - 64, 0)
    return scientific(int(weight >> dropped), total >> dropped, figures=8)


def _outcomes(results: Sequence[Result], view: str, fractions: bool) -> Rows:
    is_sample = any(result.odds.samples for result in results)
    is_checked = any(result.check for result in results)
    has_builds = any(result.build is not None for result in results)
    yield [
        *["build"] * has_builds,
        *["output", "outcome", _CHANCE[view]],
        *["weight", "total"] * fractions,
        *["low", "high"] * is_sample,
        *["exact"] * is_checked,
    ]
    for result in results:
        odds = result.odds
        weights = running(odds, odds._outcomes, odds._counts, view)
        columns: list[Any] = [repeat(_text(result.build or ""))] * has_builds
        columns += [repeat(_text(result.label)), map(_outcome, odds), _chances(weights, odds.total)]
        if view != "exactly" and not are_ranked(odds):
            columns[-1] = repeat("")
        if fractions:
            is_exact = odds.accuracy != "approximate"
            total = repeat(digits(odds.total))
            columns += [map(digits, weights), total] if is_exact else [repeat("")] * 2
        if is_sample:
            columns += zip(*(wilson(count, odds.total) for count in weights), strict=True)
        if is_checked:
            columns.append(_exact(odds, result.check.exact, view) if result.check else repeat(""))
        yield from zip(*columns, strict=False)


def _exact(sample: Odds, exact: Odds, view: str) -> list[Any]:
    outcomes = in_order({*sample, *exact})
    weights = running(exact, outcomes, [exact.weights.get(x, 0) for x in outcomes], view)
    seen = [weight for x, weight in zip(outcomes, weights, strict=True) if x in sample]
    return _chances(seen, exact.total)


def _summary(results: Sequence[Result]) -> Rows:
    has_builds = any(result.build is not None for result in results)
    is_cut = any(result.odds.left_out for result in results)
    names = ["mean", "stdev", "mean_deviation", "median", "lowest", "highest"]
    yield [*["build"] * has_builds, "output", *names, *["left_out"] * is_cut]
    for result in results:
        found = figures(result.odds)
        cells = [_number(getattr(found, name, None)) for name in names]
        cells += [_number(result.odds.left_out)] * is_cut
        yield [*[_text(result.build or "")] * has_builds, _text(result.label), *cells]


def _transposed(results: Sequence[Result], budget: Budget) -> Rows:
    outcomes = in_order({outcome for result in results for outcome in result.odds})
    cells = len(outcomes) * len(results)
    budget.charge("the transposed table", memory=cells * _BYTES_PER_CELL, seconds=cells * ENTRY / 2)
    yield ["output", *map(_outcome, outcomes)]
    for name, result in zip(phrases.full_names(results), results, strict=True):
        odds = result.odds
        chances = dict(zip(odds, _chances(odds._counts, odds.total), strict=True))
        yield [_text(name), *(chances.get(outcome, 0) for outcome in outcomes)]


def _rolls(rolls: Sequence[Roll]) -> Rows:
    has_builds = any(roll.build is not None for roll in rolls)
    yield [*["build"] * has_builds, "output", "value", "detail"]
    for roll in rolls:
        build = [_text(roll.build or "")] * has_builds
        yield [*build, _text(roll.label), _outcome(roll.value), _text(roll.detail)]


def _sweep(sweep: Sweep) -> Rows:
    """A column for each axis, then one for each series."""
    series = [structs.replace(each, title=None) for each in sweep.series]  # scripts read these
    names = [*(axis.name for axis in sweep.axes), *phrases.series_names(series)]
    yield [_text(name) for name in names]
    for i, point in enumerate(product(*(axis.values for axis in sweep.axes))):
        at = (_number(x) if isinstance(x, int | Fraction) else _text(as_typed(x)) for x in point)
        yield [*at, *(_number(each.values[i]) for each in series)]
