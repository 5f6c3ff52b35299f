"""Several rolls on one list of rows, few enough to read: tails folded, outcomes grouped."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, chain, count, pairwise
from operator import sub
from typing import Any, Literal

from msgspec import Struct

from boxcars.report.captions import Caption
from boxcars.report.odds import Odds
from boxcars.report.outcomes import in_short
from boxcars.report.statistics import reaching
from boxcars.tree.values import Value, Word, are_ranked, in_order

Tail = Literal["less", "more"]

NEGLIGIBLE = 20_000
"""A tail is folded while its chance is at most one in this many, which a table rounds to 0."""

SHORT = 40
"""A roll with no more outcomes than this is never folded."""

MOST_ROWS = 200
_SPARSE = 20
"""Outcomes that fill less than one place in this many get no ranges of equal width."""


class Row(Struct, frozen=True):
    """The outcomes from `low` to `high`."""

    low: Value
    high: Value
    tail: Tail | None = None
    """Which tail it is, if it is one that was folded."""

    def label(self, view: str = "exactly", caption: Caption | None = None) -> str:
        if caption and self.low is self.high and self.low in caption.names:
            return f"{in_short(self.low)} {caption.names[self.low]}"
        if self.low is self.high or view == "at-least":
            return in_short(self.low)
        if view == "at-most":
            return in_short(self.high)
        if self.tail:
            return f"{in_short(self.high if self.tail == 'less' else self.low)} or {self.tail}"
        return f"{in_short(self.low)} to {in_short(self.high)}"


class Rows(Struct, frozen=True):
    rolls: Sequence[Odds]
    rows: Sequence[Row]
    weights: Sequence[Sequence[int]]
    """For each roll, its weight in each row."""
    is_ordered: bool = True
    """False if "at least" has no meaning."""
    is_grouped: bool = False
    ranges: range | None = None
    """Where each group starts, if all have the same width."""
    unlisted: int = 0
    """How many outcomes have no row."""

    @property
    def is_numeric(self) -> bool:
        return self.is_ordered and not isinstance(self.rows[0].low, Word)

    @property
    def width(self) -> int | None:
        return self.ranges.step if self.ranges else None

    def middle(self, row: Row) -> Fraction:
        """Of the range that holds the row."""
        assert self.ranges
        start = row.low - (row.low - self.ranges.start) % self.ranges.step
        return Fraction(2 * start + self.ranges.step - 1, 2)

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


def rows_of(rolls: Sequence[Odds], most: int = MOST_ROWS, even: bool = False) -> Rows:
    """With `even`, even outcomes that lie far apart are grouped in ranges of one width."""
    listed = [odds for odds in rolls if odds]
    if not listed or not all(odds._distribution.is_numeric for odds in listed):
        return _likeliest(rolls, most + most // 2)
    marks = _marks(listed)
    is_grouped = len(marks) > most
    ranges = _ranges(listed, marks, most // 2, even) if is_grouped else None
    starts = ranges or (marks[:: -(-len(marks) // (most // 2))] if is_grouped else marks)
    high = ranges[-1] + ranges.step - 1 if ranges else marks[-1]
    spans = [_spans(odds, starts, high) for odds in rolls]
    tails: dict[int, Tail] = {0: "less", len(starts) + 1: "more"}
    rows = {
        i: row
        for i, places in enumerate(zip(*spans, strict=True))
        if (row := _row(rolls, places, tails.get(i)))
    }
    weights = [
        [int(sum(odds._counts[slice(*places[i])])) for i in rows]
        for odds, places in zip(rolls, spans, strict=True)
    ]
    return Rows(rolls, list(rows.values()), weights, True, is_grouped, ranges)


def share_a_scale(rolls: Sequence[Odds]) -> bool:
    """Whether one list of rows serves them all, without crushing any into a row or two."""
    if not all(odds._distribution.is_numeric for odds in rolls):
        outcomes = [odds._distribution.weights for odds in rolls]
        if any(Word in odds._distribution.kinds for odds in rolls):  # only like texts compare
            return all(not outcomes[0].keys().isdisjoint(others) for others in outcomes)
        return len(set().union(*outcomes)) <= MOST_ROWS
    marks = _marks(rolls)
    reaches = (last - first for first, last in map(_core, rolls))
    return len(marks) <= MOST_ROWS or 10 * min(reaches) >= marks[-1] - marks[0]


def _core(odds: Odds) -> tuple[Value, Value]:
    """The lowest and highest outcomes that are not in a negligible tail."""
    if len(odds) <= SHORT:
        return odds._outcomes[0], odds._outcomes[-1]
    beyond = odds._distribution.mass // NEGLIGIBLE + 1
    below, above = reaching(odds._counts, beyond), reaching(odds._counts[::-1], beyond)
    return odds._outcomes[below], odds._outcomes[-1 - above]


def _marks(rolls: Sequence[Odds]) -> list[Value]:
    """Every outcome between the tails that are negligible for all the rolls."""
    lows, highs = zip(*map(_core, rolls), strict=True)
    low, high = min(lows), max(highs)
    lists = [
        outcomes[bisect_left(outcomes, low) : bisect_right(outcomes, high)]
        for outcomes in (odds._outcomes for odds in rolls)
    ]
    return lists[0] if len(lists) == 1 else sorted(dict.fromkeys(chain(*lists)))


def _ranges(rolls: Sequence[Odds], marks: list[Value], most: int, even: bool) -> range | None:
    """The starts of ranges of one round width, if the outcomes are whole and close together."""
    if not all(odds._distribution.is_whole for odds in rolls):
        return None
    # A width that is not a multiple of the outcomes' spacing would draw a false ripple.
    spacing = math.gcd(*set(map(sub, marks[1:], marks)))
    span = marks[-1] - marks[0] + spacing
    if span > _SPARSE * spacing * len(marks) and not (even and span < 2**63):
        return None
    widths = (spacing * step * 10**power for power in count() for step in (1, 2, 5))
    width = next(width for width in widths if width * most >= span)
    # Ranges run 1 to 10 where a roll starts at 1, and otherwise 10 to 19.
    origin = spacing if marks[0] == spacing else 0
    return range(marks[0] - (marks[0] - origin) % width, marks[-1] + 1, width)


def _spans(odds: Odds, starts: Sequence[Value], high: Value) -> list[tuple[int, int]]:
    """Which of its outcomes belong in the lower tail, in each row, and in the upper tail."""
    edges = [bisect_left(odds._outcomes, start) for start in starts]
    return list(pairwise([0, *edges, bisect_right(odds._outcomes, high), len(odds)]))


def _row(rolls: Sequence[Odds], places: Sequence[tuple[int, int]], tail: Tail | None) -> Row | None:
    ends = [
        (odds._outcomes[start], odds._outcomes[end - 1])
        for odds, (start, end) in zip(rolls, places, strict=True)
        if start < end
    ]
    if not ends:
        return None
    low, high = min(end[0] for end in ends), max(end[1] for end in ends)
    return Row(low, low) if low == high else Row(low, high, tail)


def _likeliest(rolls: Sequence[Odds], most: int) -> Rows:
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
    is_scale = (
        bool(kept) and isinstance(kept[0], Word) and are_ranked(best) and len(kept) == len(best)
    )
    return Rows(rolls, rows, weights, is_ordered=is_scale, unlisted=len(best) - len(kept))
