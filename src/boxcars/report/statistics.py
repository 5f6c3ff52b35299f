"""Means and spreads of numbers of any size, without a `Fraction` for each outcome."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from boxcars.tree.values import Number

_PRECISION = 256
"""Bits that are kept where exact work would take too long."""

_SHORT = 4096
"""Bits of a number that costs next to nothing to work with."""


class Statistics:
    """Of rising outcomes, in proportion to their weights.

    Unless `exact`, squares of huge outcomes and sums over thousands of different denominators
    are rounded, far below what a float can show. Weights may be flint's integers.
    """

    def __init__(self, outcomes: Sequence[Number], weights: Sequence[int], exact: bool = False):
        self.outcomes = outcomes
        self.weights = weights
        self.mass = int(sum(weights))
        denominators = {outcome.denominator for outcome in outcomes}
        self._is_whole = denominators == {1}
        self._square = _exact_square if exact or self._span_is_short() else _rounded_square
        self.mean_is_exact = exact or _have_short_multiple(denominators)

    @cached_property
    def mean(self) -> Fraction:
        return self._sum_below(len(self.outcomes)) / self.mass

    @cached_property
    def median(self) -> Number:
        return self.outcomes[reaching(self.weights, (self.mass + 1) // 2)]

    @cached_property
    def variance(self) -> Fraction:
        # The median is within one deviation of the mean, so little cancels in the difference.
        centre = math.floor(self.median)
        square = self._square
        sums: dict[int, int] = {}
        for outcome, weight in zip(self.outcomes, self.weights, strict=True):
            top, bottom = outcome.as_integer_ratio()
            sums[bottom] = sums.get(bottom, 0) + square(top - centre * bottom) * weight
        squares = self._add({square(bottom): int(top) for bottom, top in sums.items()})
        offset = self.mean - centre
        shift = Fraction(square(offset.numerator), square(offset.denominator))
        return max(squares / self.mass - shift, Fraction(0))

    @cached_property
    def stdev(self) -> Fraction:
        return square_root(self.variance)

    @cached_property
    def mean_deviation(self) -> Fraction:
        # Deviations above the mean balance those below it.
        below = bisect_left(self.outcomes, self.mean)
        weight = int(sum(self.weights[:below]))
        return 2 * (self.mean * weight - self._sum_below(below)) / self.mass

    def _span_is_short(self) -> bool:
        span = math.ceil(self.outcomes[-1]) - math.floor(self.outcomes[0])
        return span.bit_length() <= _SHORT

    def _sum_below(self, end: int) -> Fraction:
        if self._is_whole:
            return Fraction(int(sum(map(mul, self.outcomes[:end], self.weights))))
        sums: dict[int, int] = {}
        for outcome, weight in zip(self.outcomes[:end], self.weights, strict=False):
            top, bottom = outcome.as_integer_ratio()
            sums[bottom] = sums.get(bottom, 0) + top * weight
        return self._add(sums)

    def _add(self, sums: dict[int, int]) -> Fraction:
        """Add fractions, given as the numerator for each denominator."""
        if self.mean_is_exact or not sums:
            return sum((Fraction(top, bottom) for bottom, top in sums.items()), Fraction(0))
        size = max(top.bit_length() - bottom.bit_length() for bottom, top in sums.items())
        places = _PRECISION + abs(min(size, _SHORT))
        return Fraction(sum((top << places) // bottom for bottom, top in sums.items()), 1 << places)


def reaching(weights: Sequence[int], wanted: int) -> int:
    """The first place at which the running sum reaches `wanted`, or the length if none does."""
    for place, weight in enumerate(weights):
        wanted -= weight
        if wanted <= 0:
            return place
    return len(weights)


def square_root(value: Fraction) -> Fraction:
    """To `_PRECISION` bits, also far outside the range of a float."""
    top, bottom = value.as_integer_ratio()
    half = (top.bit_length() - bottom.bit_length()) // 2 - _PRECISION
    scaled = top // (bottom << 2 * half) if half > 0 else (top << -2 * half) // bottom
    return math.isqrt(scaled) * Fraction(2) ** half


def as_float(value: Number | float | None) -> float | None:
    """The nearest float, or None if there is no number or it is too large for one."""
    try:
        return None if value is None else float(value)
    except OverflowError:
        return None


def _have_short_multiple(denominators: set[int]) -> bool:
    """Whether a common denominator is not much longer than the longest of them."""
    most = max(denominators).bit_length() + _SHORT
    common = 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        if common.bit_length() > most:
            return False
    return True


def _exact_square(number: int) -> int:
    return number * number


def _rounded_square(number: int) -> int:
    dropped = max(number.bit_length() - _SHORT, 0)
    return _exact_square(number >> dropped) << 2 * dropped
