"""Mixtures: one roll decides which of several others is made."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from boxcars.core import costs, pairs, rounding
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.lattice import dense_of, step_of

Part = tuple[int, Distribution]

_WHAT = "the table of all these cases"
_WORTH_POLYNOMIALS = 24  # outcomes in the average part


def bind(
    source: Distribution, roll_for: Callable[[Any], Distribution], budget: Budget
) -> Distribution:
    """Roll the source, then whatever its outcome calls for."""
    if source.total == 1 and source.size and not source.error:
        return roll_for(source.only)
    chosen: dict[Distribution, int] = {}
    for outcome, weight in budget.forecasting(_WHAT, source.weights.items()):
        die = roll_for(outcome)
        chosen[die] = chosen.get(die, 0) + weight
    return mix(
        [(weight, die) for die, weight in chosen.items()], source.total, budget, source.error
    )


def mix(parts: Sequence[Part], total: int, budget: Budget, error: float = 0.0) -> Distribution:
    """Each die with the chance of its weight over `total`. `error` is that of those chances."""
    if not parts:
        return Distribution({}, 1)
    if total.bit_length() > 1000 or error or any(die.error for _, die in parts):
        parts, total, error = _fitted(parts, total, error)
    entries = sum(die.size for _, die in parts)
    bits = total.bit_length(), max(die.total for _, die in parts).bit_length()
    if budget.rounds(sum(bits), seconds=entries * costs.step_seconds(*bits) / 2):
        return _rounded_mix(parts, total, budget, error)
    return _exact_mix(parts, total, budget, error)


def _rounded_mix(parts: Sequence[Part], total: int, budget: Budget, error: float) -> Distribution:
    """All go over one total first, since a common multiple of many would be huge."""
    bits = budget.precision.bits
    choice = rounding.rounded(
        Distribution(dict(enumerate(w for w, _ in parts)), total, error), bits
    )
    kept = [
        (w, rounding.rounded(parts[i][1], bits)) for i, w in budget.paced(choice.weights.items())
    ]
    if not kept:
        return choice
    return rounding.rounded(_exact_mix(kept, choice.total, budget, choice.error), bits)


def _exact_mix(parts: Sequence[Part], total: int, budget: Budget, error: float) -> Distribution:
    common, factors = _common_total({die.total for _, die in parts})
    scaled = [(weight * factors[die.total], die) for weight, die in parts]
    entries = sum(die.size for _, die in parts)
    each = costs.step_seconds(total.bit_length(), common.bit_length())
    budget.charge(_WHAT, seconds=entries * each / 2)
    error += max(die.error for _, die in parts)
    result = Distribution(_weighted_sum(scaled, entries, budget), total * common, error)
    if any(die.true_mean is not None or die.rest_from is not None for _, die in parts):
        _carry_over_the_rest(result, parts, total)
    return result


def _fitted(parts: Sequence[Part], total: int, error: float) -> tuple[list[Part], int, float]:
    choice = Distribution({place: weight for place, (weight, _) in enumerate(parts)}, total, error)
    longest = max((die for _, die in parts), key=lambda die: (die.error, die.total))
    choice, fitted = rounding.fitted((choice, longest))
    is_rounded = choice.error or fitted.error
    dice = [rounding.shortened(die) if is_rounded else die for _, die in parts]
    return list(zip(choice.weights.values(), dice, strict=True)), choice.total, choice.error


def _common_total(totals: Iterable[int]) -> tuple[int, dict[int, int]]:
    """The least common multiple, and what each total must be multiplied by to reach it."""
    rising = sorted(totals)
    common = math.lcm(*rising)
    factors, above, factor = {}, common, 1
    for total in reversed(rising):
        # Totals often divide one another, and a short quotient is much quicker than a long one.
        quotient, remainder = divmod(above, total)
        factor = factors[total] = common // total if remainder else factor * quotient
        above = total
    return common, factors


def _weighted_sum(parts: Sequence[Part], entries: int, budget: Budget) -> Any:
    in_polynomials = sum(die.size for _, die in parts if die.dense)
    if in_polynomials > max(entries // 2, _WORTH_POLYNOMIALS * len(parts)):
        dense = _sum_of_polynomials(parts, entries, budget)
        if dense:
            return dense
    weights: Weights = {}
    weight_of = weights.get
    for factor, die in parts:
        for outcome, weight in budget.paced(die.weights.items()):
            weights[outcome] = weight_of(outcome, 0) + factor * weight
    return weights


def _sum_of_polynomials(parts: Sequence[Part], entries: int, budget: Budget) -> Any:
    """The sum as a polynomial, or None if its outcomes are too far apart for one."""
    if not all(die.is_whole for _, die in parts):
        return None
    low, high = min(die.lowest for _, die in parts), max(die.highest for _, die in parts)
    step = math.gcd(*(math.gcd(step_of(die), die.lowest - low) for _, die in parts))
    if (high - low) // step > 2 * entries:
        return None
    bits = max(factor.bit_length() + die.total.bit_length() for factor, die in parts)
    budget.charge(_WHAT, memory=3 * costs.table_bytes((high - low) // step, bits))
    poly: Any = 0
    for factor, die in parts:
        dense = dense_of(die)
        poly += (dense.in_steps_of(step) * factor).left_shift((dense.low - low) // step)
        budget.tick()
    return dense._replace(low=low, step=step, poly=poly)


def _carry_over_the_rest(result: Distribution, parts: Sequence[Part], total: int) -> None:
    if sum(weight for weight, _ in parts) < total:
        return
    means = [(weight, die.exact_mean()) for weight, die in parts]
    is_exact_choice = result.error == max(die.error for _, die in parts)
    if is_exact_choice and all(mean is not None for _, mean in means):
        result.true_mean = Fraction(sum(weight * (mean or 0) for weight, mean in means)) / total
    result.rest_from = pairs.least_rest(die for _, die in parts)
