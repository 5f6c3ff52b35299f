"""The odds of one roll, as users of Python see them."""

from __future__ import annotations

import math
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from boxcars.core.distribution import Distribution, ReadOnly
from boxcars.errors import DiceError
from boxcars.report.intervals import Z, wilson
from boxcars.report.statistics import Statistics, as_float, reaching
from boxcars.tree.values import Value, describe, in_order

if TYPE_CHECKING:
    from boxcars.core.dense import Dense
    from boxcars.report.answer import Answer
    from boxcars.report.pictures import Chart

Accuracy = Literal["exact", "cut", "approximate", "sampled"]

TRIFLE = Fraction(1, 10**9)
"""Inexact figures that agree within less doubt than this are taken to be equal."""

_LONG_TOTAL_BITS = 1000


class Odds(Mapping[Any, Fraction]):
    """A read-only mapping from each possible outcome, in rising order, to its chance.

    >>> odds = Odds(Distribution({2: 1, 3: 2, 4: 1}))
    >>> odds[3], odds.at_least(3), odds.mean()
    (Fraction(1, 2), Fraction(3, 4), Fraction(3, 1))
    """

    def __init__(
        self,
        distribution: Distribution,
        label: str = "",
        *,
        yes_no: bool = False,
        sampled: bool = False,
    ) -> None:
        self._distribution = distribution
        self._label = label
        self._yes_no = yes_no
        self._sampled = sampled

    @property
    def weights(self) -> Mapping[Any, int]:
        """Each outcome's chance, as a whole number over `total`. In a sample, its count."""
        return self._read_only

    @property
    def total(self) -> int:
        return self._distribution.total

    @property
    def left_out(self) -> Fraction:
        """The chance of all that is not listed, where an endless roll was cut."""
        return self._distribution.left_out

    @property
    def accuracy(self) -> Accuracy:
        return "sampled" if self._sampled else self._distribution.accuracy

    @property
    def samples(self) -> int | None:
        """How many rolls were made, if these odds were sampled."""
        return self.total if self._sampled else None

    def at_least(self, outcome: Value) -> Fraction:
        """The chance of this outcome or a higher one."""
        weight = int(sum(self._counts[self._place(bisect_left, outcome) :]))
        rest_from = self._distribution.rest_from
        if rest_from is not None and outcome <= rest_from:
            weight += self.total - self._distribution.mass
        return Fraction(weight, self.total or 1)

    def at_most(self, outcome: Value) -> Fraction:
        """The chance of this outcome or a lower one."""
        weight = int(sum(self._counts[: self._place(bisect_right, outcome)]))
        return Fraction(weight, self.total or 1)

    def quantile(self, q: float | Fraction) -> Any:
        """The lowest outcome for which `at_most` reaches `q`; 0.5 gives the median."""
        if not isinstance(q, int | float | Fraction) or not 0 <= q <= 1:
            raise DiceError("value", "a quantile runs from 0 to 1", "the median is quantile(0.5)")
        place = self._place_reaching(_as_written(q))
        if place == len(self):
            raise DiceError("value", "this quantile lies beyond the outcomes that are listed")
        return self._outcomes[place]

    def mean(self) -> Fraction:
        """The average. If a roll was cut and its true mean is not known, that of what is listed."""
        known = self._distribution.true_mean
        return self._exact_statistics().mean if known is None else known

    def median(self) -> Any:
        """The lowest outcome that at least half of all rolls reach no further than."""
        return self.quantile(Fraction(1, 2))

    def mode(self) -> Any:
        """The likeliest outcome, or the first of several that tie."""
        if not self:
            raise DiceError("value", "there are no outcomes to take statistics of")
        return self._outcomes[self._counts.index(max(self._counts))]

    def variance(self) -> Fraction:
        return self._exact_statistics().variance

    def stdev(self) -> float:
        """The standard deviation: the square root of the variance."""
        stdev = as_float(self._needed_statistics().stdev)
        return math.inf if stdev is None else stdev

    def mean_deviation(self) -> Fraction:
        """How far an outcome lies from the mean, on average."""
        return self._exact_statistics().mean_deviation

    def interval(self, outcome: Value) -> tuple[float, float]:
        """Where a sample puts this outcome's true chance, with 95% confidence (Wilson)."""
        self._need_sample()
        return wilson(self._distribution.weights.get(outcome, 0), self.total)

    def mean_interval(self) -> tuple[Fraction, Fraction]:
        """Where a sample puts the true mean, with 95% confidence."""
        self._need_sample()
        statistics = self._needed_statistics()
        if self.total < 2:
            raise DiceError("value", "one roll is too few to tell how good its mean is")
        reach = statistics.stdev * Fraction(Z / math.sqrt(self.total - 1))
        return statistics.mean - reach, statistics.mean + reach

    def plot(self, path: str | PathLike[str] | None = None, *, view: str = "exactly") -> Chart:
        """A chart, which a notebook draws. With `path`, it is saved as PNG, SVG, PDF or HTML."""
        return self._answer().plot(path, view=view)

    def __getitem__(self, outcome: Value) -> Fraction:
        return Fraction(self._distribution.weights[outcome], self.total)

    def __contains__(self, outcome: object) -> bool:
        return outcome in self._distribution.weights

    def __iter__(self) -> Iterator[Any]:
        return iter(self._outcomes)

    def __len__(self) -> int:
        return len(self._outcomes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Odds):
            return super().__eq__(other)
        ours, theirs = self._distribution.weights, other._distribution.weights
        common = math.gcd(self.total, other.total) or 1
        our_scale, their_scale = other.total // common, self.total // common
        return ours.keys() == theirs.keys() and all(
            weight * our_scale == theirs[outcome] * their_scale for outcome, weight in ours.items()
        )

    def __repr__(self) -> str:
        return repr(self._answer())

    def _repr_html_(self) -> str:
        return self._answer()._repr_html_()

    def _answer(self) -> Answer:
        from boxcars.report.answer import Answer, Result
        from boxcars.report.caveats import warnings_about

        result = Result(self._label, self._label, self, self._yes_no)
        answer = Answer(None, summary="", outputs=[result])
        answer.notes += warnings_about(answer)
        return answer

    # What follows is private to the package: its views read it, but users cannot rely on it.

    @cached_property
    def _weights(self) -> dict[Any, int]:
        distribution = self._distribution
        weights = distribution.weights
        if distribution.is_rising:
            return weights
        outcomes: Any = weights
        if not distribution.is_whole and distribution.is_numeric:
            # Fractions compare slowly, so floats put them nearly in order first.
            outcomes = sorted(weights, key=lambda outcome: as_float(outcome) or 0)
        outcomes = in_order(outcomes)
        return weights if outcomes == list(weights) else {x: weights[x] for x in outcomes}

    @cached_property
    def _read_only(self) -> ReadOnly:
        weights = self._weights
        return weights if type(weights) is ReadOnly else ReadOnly(weights)

    @cached_property
    def _outcomes(self) -> list[Any]:
        if dense := self._long_polynomial():
            steps = range(dense.length)
            return [dense.low + i * dense.step for i in steps if dense.poly[i]]
        return list(self._weights)

    @cached_property
    def _counts(self) -> list[Any]:
        """The weights in order. Long ones stay flint's: converting them outlasts finding them."""
        if dense := self._long_polynomial():
            return list(filter(None, dense.poly.coeffs()))
        return list(self._weights.values())

    def _long_polynomial(self) -> Dense | None:
        return self._distribution.dense if self.total.bit_length() > _LONG_TOTAL_BITS else None

    @cached_property
    def _statistics(self) -> Statistics | None:
        """Figures that are quick to find and good enough to show, if the outcomes are numbers."""
        return Statistics(self._outcomes, self._counts) if self._distribution.is_numeric else None

    def _place_reaching(self, chance: Fraction) -> int:
        """A trifle that was cut from an unknown place, or rounded away, must not break a tie."""
        distribution = self._distribution
        doubt = Fraction(distribution.error)
        if distribution.rest_from is None and self.left_out < TRIFLE and chance < 1:
            doubt += self.left_out
        return reaching(self._counts, math.ceil((chance - doubt) * self.total))

    def _needed_statistics(self) -> Statistics:
        if self._statistics:
            return self._statistics
        if not self:
            raise DiceError("value", "there are no outcomes to take statistics of")
        odd = next(outcome for outcome in self if type(outcome) not in (int, Fraction))
        message = f"statistics need numbers, but one outcome is {describe(odd)}"
        raise DiceError("value", message, "turn the outcomes into numbers first, as with .map()")

    def _exact_statistics(self) -> Statistics:
        self._needed_statistics()
        return Statistics(self._outcomes, self._counts, exact=True)

    def _need_sample(self) -> None:
        if not self._sampled:
            raise DiceError("value", "only sampled odds have intervals", "use .simulate()")

    def _place(self, bisect: Callable[[list[Any], Any], int], outcome: Value) -> int:
        if isinstance(outcome, str) and str in self._distribution.kinds:
            message = "these labels have no order, so they are compared alphabetically"
            warnings.warn(f"{message}; give the die an order=", stacklevel=3)
        try:
            return bisect(self._outcomes, _as_written(outcome))
        except TypeError:
            message = f"these outcomes cannot all be compared with {describe(outcome)}"
            hint = "put the texts in order first" if isinstance(outcome, str) else None
            raise DiceError("value", message, hint) from None


def _as_written(value: Any) -> Any:
    """0.1 is one tenth, not the float that is nearest to it."""
    return Fraction(str(value)) if isinstance(value, float) and math.isfinite(value) else value
