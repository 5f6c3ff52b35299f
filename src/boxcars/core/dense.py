"""Whole outcomes as a polynomial, so that a sum of rolls is a product."""

from __future__ import annotations

import math
from functools import cache
from typing import Any, NamedTuple

from flint import fmpz, fmpz_poly

_FEW_TERMS = 8


class Dense(NamedTuple):
    """Coefficient i is the weight of the outcome `low + i * step`. Neither end is 0."""

    low: int
    step: int
    poly: fmpz_poly

    @classmethod
    def trimmed(cls, low: int, step: int, poly: fmpz_poly) -> Dense:
        """From a polynomial, not 0, whose first coefficients may be 0."""
        zeros = next(i for i in range(poly.length()) if poly[i])
        return cls(low + zeros * step, step, poly.right_shift(zeros) if zeros else poly)

    @property
    def length(self) -> int:
        return self.poly.length()

    @property
    def high(self) -> int:
        return self.low + self.poly.degree() * self.step

    def in_steps_of(self, step: int) -> fmpz_poly:
        """The polynomial on a finer grid, whose step divides this one's."""
        stretch = self.step // step
        return self.poly.inflate(stretch) if stretch > 1 and self.length > 1 else self.poly

    def scaled(self, top: int, bottom: int) -> Dense | None:
        """Each weight times a ratio, rounded down. None if nothing is left."""
        common = math.gcd(top, bottom)
        poly = self.poly * (top // common) // (bottom // common)
        return Dense.trimmed(self.low, self.step, poly) if poly.length() else None

    def heavier(self, more: int) -> Dense:
        """With more weight on an outcome in the middle."""
        poly = fmpz_poly(self.poly)
        poly[next(i for i in range(self.length // 2, self.length) if poly[i])] += more
        return self._replace(poly=poly)

    def weights(self) -> dict[Any, int]:
        outcomes = range(self.low, self.high + 1, self.step)
        weights = dict(zip(outcomes, map(int, self.poly.coeffs()), strict=True))
        return {x: w for x, w in weights.items() if w} if 0 in weights.values() else weights

    def mass(self) -> int:
        return int(self.poly(1))

    def moment(self) -> int:
        """The sum of each outcome times its weight."""
        return self.low * self.mass() + self.step * int(self.poly.derivative()(1))


def polynomial(weights: dict[int, int], low: int, step: int) -> fmpz_poly:
    coefficients = [0] * ((max(weights) - low) // step + 1)
    for outcome, weight in weights.items():
        coefficients[(outcome - low) // step] = weight
    return fmpz_poly(coefficients)


def homogeneous(weights: list[int], top: fmpz_poly, bottom: int) -> fmpz_poly:
    """The sum of weights[i] top^i bottom^(m - i), where m is the last place.

    It goes by halves, each with only its own powers of `bottom`, which keeps the numbers short.
    """

    @cache
    def power(n: int) -> fmpz_poly:
        return top**n

    def of(part: list[int]) -> fmpz_poly:
        if len(part) <= _FEW_TERMS:
            return fmpz_poly([w * bottom ** (len(part) - i) for i, w in enumerate(part, 1)])(top)
        half = len(part) // 2
        lower = of(part[:half]) * fmpz(bottom) ** (len(part) - half)
        return lower + of(part[half:]) * power(half)

    return of(weights)
