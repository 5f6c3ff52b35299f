"""Chances and averages as the steps write them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from typing import Any

from msgspec import Struct

from boxcars.core import words
from boxcars.core.distribution import Distribution
from boxcars.tree.values import Number, describe

_LONGEST_DENOMINATOR = 10_000
_MOST_LISTED = 8


class Ways(Struct, frozen=True):
    """A chance as a count out of a total. It is not reduced, so that the counts can be followed."""

    count: int
    total: int

    @classmethod
    def of(cls, odds: Distribution, outcomes: Iterable[Any]) -> Ways:
        return cls(sum(odds.weights.get(outcome, 0) for outcome in outcomes), odds.total)

    @property
    def fraction(self) -> Fraction:
        return Fraction(self.count, self.total)

    @property
    def opposite(self) -> Ways:
        return Ways(self.total - self.count, self.total)

    @property
    def percent(self) -> str:
        return words.percent(self.count, self.total)

    def __add__(self, other: Ways) -> Ways:
        total = math.lcm(self.total, other.total)
        return Ways(
            self.count * (total // self.total) + other.count * (total // other.total), total
        )

    def __sub__(self, other: Ways) -> Ways:
        return self + Ways(-other.count, other.total)

    def __mul__(self, other: Ways) -> Ways:
        return Ways(self.count * other.count, self.total * other.total)

    def __truediv__(self, other: Ways) -> Ways:
        total = math.lcm(self.total, other.total)
        return Ways(self.count * (total // self.total), other.count * (total // other.total))

    def __pow__(self, times: int) -> Ways:
        return Ways(self.count**times, self.total**times)

    def __str__(self) -> str:
        if self.total == 1:
            return str(self.count)
        return words.ratio(self.count, self.total) or self.percent

    def in_full(self) -> str:
        return f"{self}, or {self.percent}" if "/" in str(self) else self.percent

    def repeated(self, times: int) -> str:
        """The chance multiplied by itself, written out if that is short."""
        return " x ".join([str(self)] * times) if times <= 3 else f"({self})^{times}"


NEVER = Ways(0, 1)


def amount(value: Number) -> str:
    """A number exactly if that is short, and otherwise rounded.

    >>> amount(Fraction(21, 5)), amount(Fraction(7, 3)), amount(Fraction(10**9, 3 * 10**8 + 1))
    ('4.2', '7/3', '3.33')
    """
    if 10_000 % value.denominator == 0:
        return words.number(value, places=4)
    is_short = value.denominator <= _LONGEST_DENOMINATOR and -(10**6) < value < 10**6
    return str(value) if is_short else words.number(value)


def added(terms: Iterable[object]) -> str:
    """A sum written out, with its middle left out if it is long."""
    parts = [str(term) for term in terms]
    if len(parts) > 12:
        parts[4:-2] = ["..."]
    return " + ".join(parts).replace("+ -", "- ")


def outcomes(values: Iterable[Any]) -> str | None:
    """Numbers as alternatives, or None if they are too many or not numbers.

    >>> outcomes([1, 2, 5, 6, 7, 8])
    '1, 2 or 5 to 8'
    """
    values = list(values)
    if not values or not all(isinstance(value, Number) for value in values):
        return None
    parts = []
    for _, places in groupby(enumerate(sorted(values)), lambda pair: pair[1] - pair[0]):
        run = [describe(value) for _, value in places]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return words.listed(parts, "or") if len(parts) <= _MOST_LISTED else None
