"""A distribution: whole-number weights over one total."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self

if TYPE_CHECKING:
    from boxcars.core.budget import Budget
    from boxcars.core.dense import Dense

Weights = dict[Any, int]
Accuracy = Literal["exact", "cut", "approximate"]

LONG_BITS = 8000
"""From here on, flint multiplies and divides several times faster than Python."""

_INTEGERS = frozenset([int])
_NUMBERS = frozenset([int, Fraction])


class ReadOnly(dict[Any, int]):
    """Weights to hand out: like a `MappingProxyType`, but four times as quick to copy."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("the weights are read-only; copy them with dict(odds.weights)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadOnly, (dict(self),)


class Distribution:
    """Outcomes with positive weights, in no particular order. Never changed once shared.

    An outcome's chance is its weight over `total`. Where an endless roll was cut, the weights
    are lower bounds and add up to less. Two distributions are equal only if they are one object.
    """

    __slots__ = (
        *("_highest", "_kinds", "_lowest", "_mass", "_weights"),
        *("dense", "ends", "error", "fair_dice", "has_roots", "is_rising", "rest_from"),
        *("total", "true_mean"),
    )

    def __init__(
        self,
        weights: Weights | Dense,
        total: int | None = None,
        error: float = 0.0,
        mass: int | None = None,
    ) -> None:
        """Giving the `mass` saves adding up a long table."""
        self._weights = weights if isinstance(weights, dict) else None
        self.dense = None if isinstance(weights, dict) else weights
        """The weights as a polynomial, if they were made as one."""
        self.is_rising = self.dense is not None
        """Whether the outcomes are known to be whole numbers, in rising order."""
        self._kinds: frozenset[type] | None = None
        self._mass = mass
        self._lowest: Any = None
        self._highest: Any = None
        self.total: int = self.mass if total is None else total
        self.error = error
        """A bound on how far rounding has moved any chance; 0 if nothing was rounded."""
        self.true_mean: Fraction | None = None
        """The mean before any cutting or rounding, if it is known."""
        self.rest_from: int | None = None
        """If known, all that was cut lies at this outcome or above: lower weights are exact."""
        self.has_roots = False
        """Whether an irrational power was rounded on the way to it."""
        self.fair_dice: tuple[int, range] | None = None
        """How many dice with which faces, if it is the total of like fair dice."""
        self.ends: tuple[Any, ...] | None = None
        """If rounding may have left outcomes out: the true lowest and highest, or () if unknown."""

    @classmethod
    def certain(cls, outcome: Any) -> Self:
        return cls({outcome: 1}, 1)

    @classmethod
    def rising(
        cls, outcomes: Iterable[int], weights: Iterable[int], total: int, mass: int | None = None
    ) -> Self:
        """One or more whole outcomes in order, which spares a long table several passes."""
        result = cls(table := ReadOnly(zip(outcomes, weights, strict=True)), total, mass=mass)
        result.is_rising = True
        result._lowest, result._highest = next(iter(table)), next(reversed(table))
        return result

    @classmethod
    def equally(cls, outcomes: Iterable[Any]) -> Self:
        """Each listed outcome is as likely as the next, so repeats add weight."""
        return cls(dict(Counter(outcomes)))

    @classmethod
    def weighted(cls, pairs: Iterable[tuple[Any, int | Fraction]]) -> Self:
        """Outcomes in proportion to weights that may be fractions, 0 or repeated."""
        pairs = list(pairs)
        scale = math.lcm(*(weight.denominator for _, weight in pairs))
        weights: Weights = {}
        for outcome, weight in pairs:
            if weight:
                weights[outcome] = weights.get(outcome, 0) + int(weight * scale)
        return cls(weights)

    @property
    def weights(self) -> Weights:
        if self._weights is None:
            assert self.dense is not None
            self._weights = self.dense.weights()
        return self._weights

    @property
    def mass(self) -> int:
        """The sum of the weights."""
        if self._mass is None:
            self._mass = self.dense.mass() if self.dense else sum(self.weights.values())
        return self._mass

    @property
    def size(self) -> int:
        """How many outcomes there are; for a polynomial, at most how many."""
        return self.dense.length if self.dense else len(self.weights)

    @property
    def kinds(self) -> frozenset[type]:
        """The types of the outcomes."""
        if self._kinds is None:
            self._kinds = _INTEGERS if self.is_rising else frozenset(map(type, self.weights))
        return self._kinds

    @property
    def is_whole(self) -> bool:
        return self.kinds == _INTEGERS

    @property
    def is_numeric(self) -> bool:
        return bool(self.kinds) and self.kinds <= _NUMBERS

    @property
    def is_cut(self) -> bool:
        return self.mass < self.total

    @property
    def is_certain(self) -> bool:
        return self.size == 1 and not self.is_cut

    @property
    def only(self) -> Any:
        """The outcome of a distribution that has just one."""
        [outcome] = self.weights
        return outcome

    @property
    def lowest(self) -> Any:
        if self._lowest is None:
            self._lowest = self.dense.low if self.dense else min(self.weights)
        return self._lowest

    @property
    def highest(self) -> Any:
        if self._highest is None:
            self._highest = self.dense.high if self.dense else max(self.weights)
        return self._highest

    @property
    def left_out(self) -> Fraction:
        return Fraction(self.total - self.mass, self.total) if self.is_cut else Fraction(0)

    @property
    def doubt(self) -> Fraction:
        """How far the cut and rounding together may have moved any chance."""
        return self.left_out + Fraction(self.error)

    @property
    def accuracy(self) -> Accuracy:
        return "approximate" if self.error else "cut" if self.is_cut else "exact"

    def exact_mean(self) -> Fraction | None:
        """The true mean, or None if it is not known exactly or the outcomes are not numbers."""
        if self.true_mean is not None or self.error or self.is_cut or not self.is_numeric:
            return self.true_mean
        return self.listed_mean()

    def listed_mean(self) -> Fraction:
        """What the outcomes that are listed add to the mean."""
        if self.dense:
            return Fraction(self.dense.moment(), self.total)
        return Fraction(sum(map(mul, self.weights, self.weights.values())), self.total)

    def map(self, function: Callable[[Any], Any], budget: Budget | None = None) -> Distribution:
        """Replace each outcome, merging those that become equal. A slow function needs a budget."""
        weights: Weights = {}
        items = self.weights.items()
        for outcome, weight in budget.paced(items) if budget else items:
            result = function(outcome)
            weights[result] = weights.get(result, 0) + weight
        return Distribution(weights, self.total, self.error)

    def part(self, wanted: Callable[[Any], Any]) -> Distribution:
        """Some of the outcomes, with their chances as they were."""
        weights = {outcome: weight for outcome, weight in self.weights.items() if wanted(outcome)}
        return Distribution(weights, self.total, self.error)

    def without(self, outcome: Any) -> Distribution:
        """What trying again on this outcome leads to. Cut weights stay lower bounds."""
        if outcome not in self.weights:
            return self
        weights = dict(self.weights)
        total = self.total - weights.pop(outcome)
        # Conditioning on a rare event magnifies what rounding did.
        factor = min(2 * self.total // max(total, 1), 1 << 1000)
        return Distribution(weights, total, min(self.error * factor, 1.0))

    def reduced(self) -> Distribution:
        """The same chances over the smallest total."""
        factor: Any
        if self.total.bit_length() > LONG_BITS:
            from flint import fmpz

            factor = reduce(fmpz.gcd, self.weights.values(), fmpz(self.total))
        else:
            factor = math.gcd(self.total, *self.weights.values())
        if factor <= 1:
            return self
        weights = {outcome: int(weight // factor) for outcome, weight in self.weights.items()}
        result = Distribution(weights, int(self.total // factor), self.error)
        result.true_mean, result.rest_from = self.true_mean, self.rest_from
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        """flint's polynomials cannot be pickled."""
        known = {"true_mean": self.true_mean, "rest_from": self.rest_from, "ends": self.ends}
        return Distribution, (self.weights, self.total, self.error), (None, known)

    def __repr__(self) -> str:
        return f"Distribution({self.weights!r}, {self.total!r})"
