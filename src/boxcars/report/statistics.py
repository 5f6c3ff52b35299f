"""Means and spreads of numbers of any size, without a `Fraction` for each outcome."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import attrgetter, mul

from boxcars.tree.values import Number

Terms = list[tuple[int, int]]
"""Numerators and denominators."""

_PRECISION = 256
"""Bits that are kept where exact work would take too long."""

_SHORT = 4096
"""Bits of a number that costs next to nothing to work with."""

_FLOAT_BITS = 1074 + 128
"""Lower bits of a total cannot change even the smallest float."""


class Statistics:
    """Of rising outcomes, in proportion to their weights.

    Unless `exact`, squares of huge outcomes and sums over thousands of different denominators
    are rounded, far below what a float can show. Weights may be flint's integers.
    """

    def __init__(self, outcomes: Sequence[Number], weights: Sequence[int], exact: bool = False):
        self.outcomes = outcomes
        self._weights = weights
        self._mass = int(sum(weights))
        self._is_exact = exact
        denominators = set(map(attrgetter("denominator"), outcomes))
        self._denominator_bits = max(denominators).bit_length()
        self.mean_is_exact = exact or _share_a_multiple(
            denominators, self._denominator_bits + _SHORT
        )

    @cached_property
    def mean(self) -> Fraction:
        return self._sum_below(len(self.outcomes)) / self._mass

    @cached_property
    def median(self) -> Number:
        return self.outcomes[reaching(self._weights, (self._mass + 1) // 2)]

    @cached_property
    def variance(self) -> Fraction:
        if self._denominator_bits == 1 and max(-self.outcomes[0], self.outcomes[-1]) < 1 << _SHORT:
            moment = sum(map(mul, map(mul, self.outcomes, self.outcomes), self._weights))
            return Fraction(int(moment), self._mass) - self.mean**2
        # The median is within one deviation of the mean, so little cancels in the difference.
        centre, scale = self.median.as_integer_ratio()
        square = _exact_square if self._is_exact else _rounded_square
        squares: dict[int, int] = {}
        for outcome, weight in zip(self.outcomes, self._weights, strict=True):
            top, bottom = outcome.as_integer_ratio()
            if bottom == scale:
                top -= centre
            else:
                top, bottom = top * scale - centre * bottom, bottom * scale
            squares[bottom] = squares.get(bottom, 0) + square(top) * weight
        terms = [(int(top), square(bottom)) for bottom, top in squares.items()]
        top, bottom = (self.mean - self.median).as_integer_ratio()
        terms.append((-square(top) * self._mass, square(bottom)))
        is_cheap = self.mean_is_exact and max(bottom for _, bottom in terms).bit_length() < _SHORT
        total = _exact_sum(terms) if self._is_exact or is_cheap else _rounded_sum(terms)
        return max(total / self._mass, Fraction(0))

    @cached_property
    def stdev(self) -> Fraction:
        return _square_root(self.variance)

    @cached_property
    def mean_deviation(self) -> Fraction:
        # Deviations above the mean balance those below it.
        below = bisect_left(self.outcomes, self.mean)
        weight = int(sum(self._weights[:below]))
        return 2 * (self.mean * weight - self._sum_below(below)) / self._mass

    def _sum_below(self, end: int) -> Fraction:
        if self._denominator_bits == 1:
            return Fraction(int(sum(map(mul, self.outcomes[:end], self._weights))))
        sums: dict[int, int] = {}
        for outcome, weight in zip(self.outcomes[:end], self._weights, strict=False):
            top, bottom = outcome.as_integer_ratio()
            sums[bottom] = sums.get(bottom, 0) + top * weight
        terms = [(top, bottom) for bottom, top in sums.items()]
        return _exact_sum(terms) if self.mean_is_exact else _rounded_sum(terms)


def reaching(weights: Sequence[int], wanted: int) -> int:
    """The first place at which the running sum reaches `wanted`, or the length if none does."""
    for place, weight in enumerate(weights):
        wanted -= weight
        if wanted <= 0:
            return place
    return len(weights)


def probabilities(weights: Iterable[int], total: int) -> list[float]:
    """The nearest floats, without dividing long integers."""
    dropped = max(total.bit_length() - _FLOAT_BITS, 0)
    total >>= dropped
    return [int(weight >> dropped) / total for weight in weights]


def as_float(value: Number | float | None) -> float | None:
    """The nearest float, or None if there is no number or it is too large for one."""
    try:
        return None if value is None else float(value)
    except OverflowError:
        return None


def _share_a_multiple(numbers: set[int], most_bits: int) -> bool:
    common = 1
    for number in numbers:
        common = math.lcm(common, number)
        if common.bit_length() > most_bits:
            return False
    return True


def _exact_sum(terms: Terms) -> Fraction:
    return sum((Fraction(top, bottom) for top, bottom in terms), Fraction(0))


def _rounded_sum(terms: Terms) -> Fraction:
    """In fixed point, with places to spare for small differences between large numbers."""
    size = max((top.bit_length() - bottom.bit_length() for top, bottom in terms if top), default=0)
    places = _PRECISION + abs(min(size, _SHORT))
    return Fraction(sum((top << places) // bottom for top, bottom in terms), 1 << places)


def _exact_square(number: int) -> int:
    return number * number


def _rounded_square(number: int) -> int:
    dropped = max(number.bit_length() - _SHORT, 0)
    return _exact_square(number >> dropped) << 2 * dropped


def _square_root(value: Fraction) -> Fraction:
    """To `_PRECISION` bits, also far outside the range of a float."""
    top, bottom = value.as_integer_ratio()
    half = (top.bit_length() - bottom.bit_length()) // 2 - _PRECISION
    scaled = top // (bottom << 2 * half) if half > 0 else (top << -2 * half) // bottom
    return math.isqrt(scaled) * Fraction(2) ** half
