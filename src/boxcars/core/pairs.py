"""Operations on two independent rolls: any function, comparisons, and the better or worse."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from boxcars.core import costs, rounding
from boxcars.core.budget import Budget
from boxcars.core.distribution import LONG_BITS, Distribution, Weights

_VERDICTS = {  # on a < b, a == b and a > b
    "<": (1, 0, 0),
    "<=": (1, 1, 0),
    ">": (0, 0, 1),
    ">=": (0, 1, 1),
    "==": (0, 1, 0),
    "!=": (1, 0, 1),
}


def combine(
    function: Callable[[Any, Any], Any], a: Distribution, b: Distribution, budget: Budget
) -> Distribution:
    """The function of every pair of outcomes."""
    a, b = fitted_for_pairs(a, b, budget)
    each = costs.step_seconds(a.total.bit_length(), b.total.bit_length())
    budget.charge("the table of every pair of these rolls", seconds=a.size * b.size * each)
    if b.size == b.total == 1 and not b.error and _has_short_numbers(a) and _has_short_numbers(b):
        only = b.only
        return a.map(lambda x: function(x, only), budget)
    weights: Weights = {}
    weight_of, second = weights.get, b.weights.items()
    if is_long := min(a.total, b.total).bit_length() > LONG_BITS:
        from flint import fmpz

        in_flint: dict[Any, Any] = {y: fmpz(weight) for y, weight in second}
        second = in_flint.items()
    may_be_slow = not (_has_short_numbers(a) and _has_short_numbers(b))
    for x, x_weight in a.weights.items():
        for y, y_weight in budget.paced(second):
            result = function(x, y)
            weights[result] = weight_of(result, 0) + x_weight * y_weight
            if may_be_slow:
                budget.tick()
    if is_long:
        weights = {outcome: int(weight) for outcome, weight in weights.items()}
    return Distribution(weights, a.total * b.total, a.error + b.error)


def fitted_for_pairs(a: Distribution, b: Distribution, budget: Budget) -> Sequence[Distribution]:
    """The dice, rounded if multiplying each pair of their weights would be too much work."""
    bits = a.total.bit_length(), b.total.bit_length()
    ways = a.size * b.size
    memory = costs.table_bytes(ways // 3, sum(bits))
    if min(a.size, b.size) > 1 and budget.rounds(
        sum(bits), memory=memory, seconds=ways * costs.step_seconds(*bits)
    ):
        return [
            rounding.rounded(die, budget.precision.bits)
            if die.total >> budget.precision.bits
            else die
            for die in (a, b)
        ]
    return rounding.fitted((a, b))


def _has_short_numbers(die: Distribution) -> bool:
    return die.is_whole and max(-die.lowest, die.highest).bit_length() <= costs.LONG_NUMBER_BITS


def compare(sign: str, a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    """1 where `a sign b` holds and 0 where it does not, for rolls of numbers."""
    a, b = rounding.fitted((_completed_beyond(a, b), _completed_beyond(b, a)))
    verdicts = _VERDICTS[sign]
    if a.size > b.size:
        a, b, verdicts = b, a, verdicts[::-1]
    each = costs.step_seconds(a.total.bit_length(), b.total.bit_length())
    budget.charge("comparing these rolls", seconds=2 * a.size * each)
    outcomes, up_to = _running_weights(b)
    greater = at_least = 0
    for x, weight in budget.paced(a.weights.items()):
        greater += weight * up_to[bisect_left(outcomes, x)]
        at_least += weight * up_to[bisect_right(outcomes, x)]
    ways = (a.mass * b.mass - at_least, at_least - greater, greater)
    yes = sum(weight for weight, holds in zip(ways, verdicts, strict=True) if holds)
    weights = {0: sum(ways) - yes, 1: yes}
    possible = {outcome: weight for outcome, weight in weights.items() if weight}
    return Distribution(possible, a.total * b.total, a.error + b.error)


def higher(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    """The better of two rolls of numbers."""
    result = _extreme(a, b, budget, descending=False)
    result.rest_from = least_rest([a, b])
    for die, other in ((a, b), (b, a)):
        # What was cut is not touched, so the mean moves only as much as the listed part does.
        if die.true_mean is not None and not result.error and _lies_beyond(die, other):
            result.true_mean = die.true_mean + result.listed_mean() - die.listed_mean()
    return result


def lower(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    """The worse of two rolls of numbers."""
    return _extreme(_completed_beyond(a, b), _completed_beyond(b, a), budget, descending=True)


def least(die: Distribution) -> Any:
    """The lowest outcome, counting those that were cut where their bound is known."""
    return die.lowest if die.rest_from is None else min(die.lowest, die.rest_from)


def least_rest(dice: Iterable[Distribution]) -> int | None:
    """Where all that was cut from any of the dice begins, if some are cut and that is known."""
    rests = [die.rest_from for die in dice if die.is_cut]
    return min(rest or 0 for rest in rests) if rests and None not in rests else None


def product_of_means(dice: Sequence[Distribution]) -> Fraction | None:
    means = [die.exact_mean() for die in dice]
    known = [mean for mean in means if mean is not None]
    return Fraction(math.prod(known)) if len(known) == len(means) else None


def _extreme(a: Distribution, b: Distribution, budget: Budget, descending: bool) -> Distribution:
    a, b = rounding.fitted((a, b))
    each = costs.step_seconds(a.total.bit_length(), b.total.bit_length())
    budget.charge("the best or worst of these rolls", seconds=2 * (a.size + b.size) * each)
    weights: Weights = {}
    a_beaten = b_beaten = 0
    for x in budget.paced(sorted(a.weights.keys() | b.weights.keys(), reverse=descending)):
        a_here, b_here = a.weights.get(x, 0), b.weights.get(x, 0)
        b_beaten += b_here
        if weight := a_here * b_beaten + b_here * a_beaten:
            weights[x] = weight
        a_beaten += a_here
    return Distribution(weights, a.total * b.total, a.error + b.error)


def _lies_beyond(die: Distribution, other: Distribution) -> bool:
    """Whether all that was cut from the die is above everything that the other can show."""
    if die.rest_from is None or other.is_cut:
        return False
    return bool(other.highest < die.rest_from)


def _completed_beyond(die: Distribution, other: Distribution) -> Distribution:
    """Where only their order counts, one high outcome can stand for all that was cut."""
    if not (die.is_cut and _lies_beyond(die, other)):
        return die
    weights = dict(die.weights)
    weights[die.rest_from] = weights.get(die.rest_from, 0) + die.total - die.mass
    return Distribution(weights, die.total, die.error)


def _running_weights(die: Distribution) -> tuple[list[Any], list[int]]:
    """The outcomes in order, and the weight of the first 0, 1, 2... of them."""
    outcomes = sorted(die.weights)
    return outcomes, list(accumulate(map(die.weights.__getitem__, outcomes), initial=0))
