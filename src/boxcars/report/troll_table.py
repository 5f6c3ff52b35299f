"""A distribution in the layout of the original `troll` command, which scripts may read."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.tree.values import EMPTY, Value, in_order

Cumulative = Literal["ge", "gt", "le", "lt"]
SIGNS: dict[Cumulative, str] = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}

_NARROWEST_VALUE, _WIDEST_VALUE, _COLUMN = 6, 60, 20


class Layout(Struct, frozen=True):
    percentages: bool = True
    cumulative: Cumulative = "ge"
    bar_scale: Fraction | None = None
    """Strokes for each percentage point, if bars take the place of the figures."""


def lines(
    odds: Distribution, show: Callable[[Value], str], layout: Layout, budget: Budget
) -> Iterator[str]:
    labels = {}
    for outcome in in_order(odds.weights):
        budget.tick()
        labels[outcome] = show(outcome).split("\n")
    widest = max((len(line) for label in labels.values() for line in label), default=0)
    width = min(max(widest, _NARROWEST_VALUE), _WIDEST_VALUE)

    yield "Value".rjust(width + 1) + " " + _headings(layout)
    at_least = odds.mass
    for outcome, label in labels.items():
        budget.tick()
        weight, box = odds.weights[outcome], max(map(len, label))
        *above, last = (line.ljust(box).rjust(width) for line in label)
        yield from (line.rstrip() for line in above)
        yield f"{last} :{_cells(weight, at_least, odds.total, layout)}".rstrip()
        at_least -= weight
    if all(type(outcome) is int or outcome == EMPTY for outcome in labels):
        yield ""
        yield _statistics(odds)


def _headings(layout: Layout) -> str:
    word = "%" if layout.percentages or layout.bar_scale else "Probability for"
    exactly = f"   {word} ="
    if layout.bar_scale is not None:
        return exactly
    return f"{exactly:{_COLUMN}}   {word} {SIGNS[layout.cumulative]}"


def _cells(weight: int, at_least: int, total: int, layout: Layout) -> str:
    if layout.bar_scale is not None:
        strokes = round(layout.bar_scale * Fraction(100 * weight, total))
        limits.check_pool_size(strokes)
        return " " + "|" * strokes
    above = at_least - weight
    running = {"ge": at_least, "gt": above, "le": total - above, "lt": total - at_least}
    unit = 100 if layout.percentages else 1
    first, second = (_aligned(unit * part, total) for part in (weight, running[layout.cumulative]))
    return f"{first:{_COLUMN}}{second}"


def _aligned(top: int, bottom: int) -> str:
    whole, _, decimals = figure(top, bottom).partition(".")
    return f"{whole:>5}.{decimals}"


def _statistics(odds: Distribution) -> str:
    """Sums over the rows that are numbers: `{}` and what was cut add nothing."""
    rows = [(x, weight) for x, weight in odds.weights.items() if x != EMPTY]
    total = odds.total
    first = sum(weight * x for x, weight in rows)
    second = sum(weight * x * x for x, weight in rows)
    spread = math.isqrt((second * total - first * first) << 128)
    deviation = sum(weight * abs(x * total - first) for x, weight in rows)
    return (
        f"Average = {figure(first, total)}    Spread = {figure(spread, total << 64)}  "
        f"Mean deviation = {figure(deviation, total * total)}"
    )


def figure(top: int, bottom: int) -> str:
    """A ratio to 12 significant digits, even where it is beyond the range of a float.

    >>> figure(3, 4), figure(200, 3), figure(0, 7), figure(1, 10**5), figure(-1, 3 * 10**400)
    ('0.75', '66.6666666667', '0.0', '1.0e-5', '-3.33333333333e-401')
    """
    shift = int(math.log10(abs(top)) - math.log10(bottom)) if top else 0
    shift = shift - 20 if abs(shift) > 300 else 0  # leaves about 1e20, which has an exponent
    scaled = top * 10 ** max(-shift, 0) / (bottom * 10 ** max(shift, 0))
    mantissa, _, exponent = f"{scaled:.12g}".partition("e")
    if "." not in mantissa:
        mantissa += ".0"
    return f"{mantissa}e{int(exponent) + shift}" if exponent else mantissa
