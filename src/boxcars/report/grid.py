"""Several rolls on one list of rows, few enough to read: tails folded, outcomes grouped."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from msgspec import Struct

from boxcars.report.odds import Odds
from boxcars.report.outcomes import in_short
from boxcars.report.statistics import reaching
from boxcars.tree.values import Value, in_order

NEGLIGIBLE = 20_000
"""A tail is folded while its chance is at most one in this many, which a table rounds to 0."""

SHORT = 40
"""A roll with no more outcomes than this is never folded."""

MOST_ROWS = 200
_SPARSE = 20
"""Whole numbers that lie further apart than this, on average, get no ranges of equal width."""


class Row(Struct, frozen=True):
    """The outcomes from `low` to `high`."""

    low: Value
    high: Value
    is_folded: bool = False

    def label(self, view: str = "exactly") -> str:
        if self.low is self.high or self.low == self.high or view == "at-least":
            return in_short(self.low)
        high = in_short(self.high)
        return high if view == "at-most" else f"{in_short(self.low)} to {high}"


class Grid(Struct, frozen=True):
    rolls: Sequence[Odds]
    rows: Sequence[Row]
    weights: Sequence[Sequence[int]]
    """For each roll, its weight in each row."""
    is_ordered: bool = True
    """False if "at least" has no meaning."""
    is_grouped: bool = False
    width: int | None = None
    """Of each group, if they are ranges of equal width."""
    unlisted: int = 0
    """How many outcomes have no row."""

    def middle(self, row: Row) -> Fraction:
        """Of the range of equal width that holds the row."""
        assert self.width
        start = row.low - (row.low - _origin(self.rows[0].low)) % self.width
        return Fraction(2 * start + self.width - 1, 2)

    def column(self, roll: int, view: str) -> list[int]:
        """A roll's weight for each row exactly, at least or at most."""
        lows = [row.low for row in self.rows]
        return running(self.rolls[roll], lows, self.weights[roll], view)


def running(odds: Odds, outcomes: Sequence[Value], weights: Sequence[int], view: str) -> list[int]:
    """The weight of each of these rising outcomes exactly, at least or at most."""
    if view == "at-most":
        return list(accumulate(weights))
    if view != "at-least":
        return list(weights)
    sums = list(accumulate(reversed(weights)))[::-1]
    rest_from = odds._distribution.rest_from
    if rest_from is not None:
        rest = odds.total - odds._distribution.mass
        for place in range(bisect_right(outcomes, rest_from)):
            sums[place] += rest
    return sums


def grid(rolls: Sequence[Odds], most: int = MOST_ROWS) -> Grid:
    listed = [odds for odds in rolls if odds]
    if not listed or not all(odds._distribution.is_numeric for odds in listed):
        return _likeliest(rolls, most + most // 2)
    cores = [_core(odds) for odds in listed]
    low, high = min(core[0] for core in cores), max(core[1] for core in cores)
    marks = _union([_between(odds, low, high) for odds in listed])
    is_whole = all(odds._distribution.is_whole for odds in listed)
    origin = _origin(min(odds._outcomes[0] for odds in listed)) if is_whole else None
    starts, width = (marks, None) if len(marks) <= most else _groups(marks, most // 2, origin)
    edges = [
        [0, *(bisect_left(odds._outcomes, start) for start in starts), end, len(odds)]
        for odds in rolls
        for end in [bisect_right(odds._outcomes, high)]
    ]
    spans = [list(pairwise(places)) for places in edges]
    rows = {
        i: row
        for i, places in enumerate(zip(*spans, strict=True))
        if (row := _row(rolls, places, is_tail=i in (0, len(starts) + 1)))
    }
    weights = [
        [int(sum(odds._counts[slice(*places[i])])) for i in rows]
        for odds, places in zip(rolls, spans, strict=True)
    ]
    return Grid(rolls, list(rows.values()), weights, True, len(marks) > most, width)


def share_a_scale(rolls: Sequence[Odds]) -> bool:
    """Whether one grid serves them all, without crushing any into a row or two."""
    if not all(odds._distribution.is_numeric for odds in rolls):
        return sum(map(len, rolls)) <= MOST_ROWS
    cores = [_core(odds) for odds in rolls]
    low, high = min(core[0] for core in cores), max(core[1] for core in cores)
    if len(_union([_between(odds, low, high) for odds in rolls])) <= MOST_ROWS:
        return True
    return all(10 * (last - first) >= high - low for first, last in cores)


def _core(odds: Odds) -> tuple[Value, Value]:
    """The lowest and highest outcomes that are not in a negligible tail."""
    if len(odds) <= SHORT:
        return odds._outcomes[0], odds._outcomes[-1]
    beyond = odds._distribution.mass // NEGLIGIBLE + 1
    below, above = reaching(odds._counts, beyond), reaching(odds._counts[::-1], beyond)
    return odds._outcomes[below], odds._outcomes[-1 - above]


def _between(odds: Odds, low: Value, high: Value) -> list[Value]:
    return odds._outcomes[bisect_left(odds._outcomes, low) : bisect_right(odds._outcomes, high)]


def _union(lists: Sequence[list[Value]]) -> list[Value]:
    if len(lists) == 1:
        return lists[0]
    return in_order(dict.fromkeys(outcome for outcomes in lists for outcome in outcomes))


def _groups(marks: list[Value], most: int, origin: int | None) -> tuple[list[Value], int | None]:
    """Where each group starts, and their width if it is always the same."""
    span = marks[-1] - marks[0] + 1
    if origin is None or span > _SPARSE * len(marks):
        return marks[:: -(-len(marks) // most)], None
    # A width that is not a multiple of the outcomes' spacing would draw a false ripple.
    spacing = math.gcd(*(b - a for a, b in pairwise(marks)))
    widths = (spacing * step * 10**power for power in range(20) for step in (1, 2, 5))
    width = next(width for width in widths if width * most >= span)
    second = marks[0] - (marks[0] - origin) % width + width
    return [marks[0], *range(second, marks[-1] + 1, width)], width


def _origin(lowest: int) -> int:
    """Ranges run 1 to 10 where a roll starts at 1, and otherwise 10 to 19."""
    return int(lowest == 1)


def _row(rolls: Sequence[Odds], places: Sequence[tuple[int, int]], is_tail: bool) -> Row | None:
    ends = [
        (odds._outcomes[start], odds._outcomes[end - 1])
        for odds, (start, end) in zip(rolls, places, strict=True)
        if start < end
    ]
    if not ends:
        return None
    low, high = min(end[0] for end in ends), max(end[1] for end in ends)
    return Row(low, high, is_tail and low != high)


def _likeliest(rolls: Sequence[Odds], most: int) -> Grid:
    """Outcomes that have no ranges: all of them, or else the likeliest."""
    best: dict[Any, float] = {}
    for odds in rolls:
        for outcome, weight in odds._distribution.weights.items():
            best[outcome] = max(best.get(outcome, 0), weight / odds.total)
    kept = list(best)
    if len(kept) > most:
        kept = sorted(best, key=best.__getitem__, reverse=True)[: most // 3]
    outcomes = in_order(kept)
    weights = [[odds._distribution.weights.get(x, 0) for x in outcomes] for odds in rolls]
    rows = [Row(outcome, outcome) for outcome in outcomes]
    return Grid(rolls, rows, weights, is_ordered=False, unlisted=len(best) - len(kept))
