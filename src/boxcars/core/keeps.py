"""The total of some of the dice in a pool, chosen by rank, without listing its rolls."""

from __future__ import annotations

import math
from collections.abc import Sequence

from boxcars.core import costs, rounding, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.grid import in_whole_numbers, step_of
from boxcars.core.keep_sweep import Family, Group, families_of, sweep

_WHAT = "keeping some of these dice"
_FEW_STEPS = 400  # up to here dicts are as quick, and flint need not be imported
_MANY_STATES = 300


def kept_sum(groups: Sequence[Group], skip_highest: int, keep: int, budget: Budget) -> Distribution:
    """Roll so many of each die of numbers, pass over the highest few, and add up the next few.

    >>> d6 = Distribution.equally(range(1, 7))
    >>> kept_sum([(4, d6)], 0, 3, Budget()).weights[18]
    21
    """
    groups = [(count, die) for count, die in groups if count]
    size = sum(count for count, _ in groups)
    keep = min(keep, size - skip_highest)
    if keep <= 0:
        return Distribution.certain(0)
    if keep == size or not all(die.size for _, die in groups):
        return sums.add([sums.times(count, die, budget) for count, die in groups], budget)
    counts, dice = zip(*groups, strict=True)
    fitted = rounding.fitted([die for count, die in groups for _ in range(min(count, 2))])
    if any(die.error for die in fitted):
        dice = tuple(map(rounding.shortened, dice))

    def of_whole(whole: Sequence[Distribution]) -> Distribution:
        return _from_nearer_end(list(zip(counts, whole, strict=True)), skip_highest, keep, budget)

    is_whole = all(die.is_whole for die in dice)
    result = of_whole(dice) if is_whole else in_whole_numbers(dice, of_whole)
    result.error = sum(costs.capped(n) * die.error for n, die in zip(counts, dice, strict=True))
    return result


def _from_nearer_end(groups: list[Group], skip: int, keep: int, budget: Budget) -> Distribution:
    skip_lowest = sum(count for count, _ in groups) - skip - keep
    families = families_of(groups)
    if skip_lowest < skip:
        mirrored = [(count, sums.negate(die)) for count, die in groups]
        mirrored_families = families_of(mirrored)
        is_simpler = len(families) == 1 < len(mirrored_families) and skip < 4 * keep + 20
        if not is_simpler:
            return sums.negate(_from_top(mirrored, mirrored_families, skip_lowest, keep, budget))
    return _from_top(groups, families, skip, keep, budget)


def _from_top(
    groups: list[Group], families: list[Family], skip: int, keep: int, budget: Budget
) -> Distribution:
    low, high = min(die.lowest for _, die in groups), max(die.highest for _, die in groups)
    step = math.gcd(*(math.gcd(step_of(die), die.lowest - low) for _, die in groups)) or 1
    faces = len(set().union(*(die.weights for _, die in groups)))
    length = keep * (high - low) // step + 1
    bits = sum(count * (die.total - 1).bit_length() for count, die in groups)
    states = min(
        math.prod(min(family.size, skip + keep) + 1 for family in families),
        costs.multisets(skip + keep, len(families) + 1),
    )
    moves = faces * states * len(families) * (skip + keep + 1) // 2
    totals = min(length, costs.multisets(keep, faces))
    is_sparse = length > 8 * totals or moves * totals <= _FEW_STEPS * keep
    by_formula = skip == 0 and not is_sparse and (len(groups) == 1 or states > _MANY_STATES)
    if by_formula:
        from boxcars.core import keep_formulas

        rounds = faces * (1 if len(groups) == 1 else keep * len(groups))
        width = length if len(groups) == 1 else length * keep
        costs.charge_polynomial(budget, _WHAT, width, bits, times=rounds // 4 + 1)
        weights = keep_formulas.highest(groups, keep, low, step, budget)
    else:
        each = costs.step_seconds(bits) / (2 if is_sparse else 20)
        memory = costs.table_bytes(states * totals // 2, bits)
        budget.charge(_WHAT, memory=memory, seconds=costs.capped(moves * totals // 8) * each)
        weights = sweep(families, skip, keep, low, step, is_sparse, budget)
    return Distribution(weights, math.prod(die.total**count for count, die in groups))
