"""The total of some of the dice in a pool, chosen by rank, without listing its rolls."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from boxcars.core import costs, fair, pairs, rounding, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.keep_scan import Family, Group, families_of, scan
from boxcars.core.lattice import in_whole_numbers, step_of

if TYPE_CHECKING:
    from boxcars.core.dense import Dense

_WHAT = "keeping some of these dice"
_FEW_STEPS = 400  # up to here a scan is as quick, and flint need not be imported
_MANY_STATES = 300
_MANY_FACES = 40
_LOPSIDED = 8  # the ratio of kept dice to faces, either way, at which another method wins
_BITS_FOR_A_SCAN = 1000
_FLINT_SPEED = 12  # over Python's, in multiplying long numbers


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
    if len(groups) == 1 and groups[0][1].is_certain:
        return sums.times(keep, groups[0][1], budget)
    counts, dice = zip(*groups, strict=True)
    fitted = rounding.fitted([die for count, die in groups for _ in range(min(count, 2))])
    if any(die.error for die in fitted):
        dice = tuple(map(rounding.shortened, dice))
    bits, faces = sum(n * die.total.bit_length() for n, die in groups), sum(x.size for x in dice)
    powers = costs.capped(faces * min(faces, keep)) * costs.step_seconds(bits // 2, bits // 2)
    if budget.rounds(max(die.total.bit_length() for die in dice), seconds=powers * faces / 8):
        dice = tuple(rounding.rounded_if_long(die, budget) for die in dice)

    def of_whole(whole: Sequence[Distribution]) -> Distribution:
        return _from_nearer_end(list(zip(counts, whole, strict=True)), skip_highest, keep, budget)

    result = in_whole_numbers(dice, of_whole, budget)
    result.error += sum(costs.capped(n) * die.error for n, die in zip(counts, dice, strict=True))
    if result.is_cut and not skip_highest and all(die.is_whole for die in dice):
        result.rest_from = _rest_from(dice, keep, result)
    return result


def _rest_from(dice: Sequence[Distribution], keep: int, result: Distribution) -> int | None:
    """The highest dice total at least what one that was cut shows, and the least for the others."""
    if (rest := pairs.least_rest(dice)) is None:
        return None
    return int(min(rest + (keep - 1) * min(map(pairs.least, dice)), result.highest + 1))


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
    costs.charge_outcomes(budget, totals, low, high)
    each = costs.step_seconds(bits) / (2 if length > 8 * totals else 20)
    scanning = costs.capped(moves * totals // 8) * each
    is_alike = len(groups) == 1 and not groups[0][1].is_cut and length <= 8 * totals
    if skip and is_alike and budget.rounds(bits, seconds=scanning):
        from boxcars.core import keep_chances

        return keep_chances.kept_sum(*groups[0], skip, keep, step, budget)
    budget.charge(_WHAT, seconds=faces * costs.step_seconds(bits // 2, bits // 2))  # the powers
    is_sparse = length > 8 * totals
    has_formula = skip == 0 and not is_sparse and moves * totals > _FEW_STEPS * keep
    weights: Weights | Dense | None = None
    if has_formula and keep == 2 and families[1:] and faces > _MANY_FACES:
        from boxcars.core import keep_formulas

        costs.charge_polynomial(budget, _WHAT, length, bits, len(groups) * faces.bit_length())
        weights = keep_formulas.highest_two(groups, low, step, budget)
    elif has_formula and len(groups) == 1:
        weights = _of_like_dice(*groups[0], keep, length, step, budget)
    elif has_formula and states > _MANY_STATES:
        from boxcars.core import keep_formulas

        rounds = faces * keep * len(groups)
        costs.charge_polynomial(budget, _WHAT, length * keep, bits, times=rounds // 4 + 1)
        weights = keep_formulas.highest(groups, keep, low, step, budget)
    if weights is None:
        memory = costs.table_bytes(states * totals // 2, bits)
        finishing = faces * states * totals * keep // (skip + keep) // 3
        seconds = scanning + costs.capped(finishing) * costs.step_seconds(bits, bits) / _FLINT_SPEED
        budget.charge(_WHAT, memory=memory, seconds=seconds)
        weights = scan(families, skip, keep, low, step, is_sparse, budget)
    return Distribution(weights, math.prod(die.total**count for count, die in groups))


def _of_like_dice(
    count: int, die: Distribution, keep: int, length: int, step: int, budget: Budget
) -> Weights | Dense | None:
    """The highest dice by the quickest formula, or None if a scan is quicker still."""
    from boxcars.core import keep_formulas

    bits = count * (die.total - 1).bit_length()
    if keep <= _LOPSIDED * die.size and (faces := fair.fair_faces(die)):
        seconds = costs.capped(length * keep) * costs.step_seconds(bits, min(keep, 60))
        budget.charge(_WHAT, memory=2 * costs.table_bytes(length, bits), seconds=seconds)
        return keep_formulas.highest_of_fair_dice(count, faces, keep, budget)
    if die.is_cut:
        costs.charge_polynomial(budget, _WHAT, length, keep * die.total.bit_length())
        if (listed := keep_formulas.likely_totals(count, die, keep, step)) < length:
            costs.charge_polynomial(budget, _WHAT, listed, bits, times=listed // 4)
            return keep_formulas.highest_below(listed, count, die, keep, step, budget)
    if die.size > _LOPSIDED * keep and bits < _BITS_FOR_A_SCAN:
        return None
    costs.charge_polynomial(budget, _WHAT, length, bits, times=die.size // 4 + 1)
    return keep_formulas.highest([(count, die)], keep, die.lowest, step, budget)
