"""Closed formulas for the total of the highest dice, summed over the lowest face t that is kept.

For one die, `above` is the polynomial of its faces over t, counted from t; `here` is the weight
of t, and `below` the weight under it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import comb, prod
from operator import add, mul, sub

from flint import fmpz, fmpz_poly

from boxcars.core import packing
from boxcars.core.budget import Budget
from boxcars.core.dense import Dense, polynomial
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.keep_scan import Group

_FEW_TERMS = 8
_FEW_DROPPED = 4  # kept dice to each dropped one


def highest(groups: Sequence[Group], keep: int, low: int, step: int, budget: Budget) -> Dense:
    """The weights of the total of the highest dice, whose faces are `low` plus whole steps."""
    dice = [(count, polynomial(die.weights, low, step)) for count, die in groups]
    if len(dice) == 1 and (dice[0][0] - keep) * _FEW_DROPPED <= keep:
        return Dense.trimmed(keep * low, step, _of_most_dice(*dice[0], keep, budget))
    result = fmpz_poly()
    below = [0] * len(dice)
    for t in sorted({(face - low) // step for _, die in groups for face in die.weights}):
        budget.tick()
        cuts = [
            (count, poly.right_shift(t + 1).left_shift(1), int(poly[t]), under)
            for (count, poly), under in zip(dice, below, strict=True)
        ]
        term = _of_like_dice(*cuts[0], keep) if len(cuts) == 1 else _of_mixed_dice(cuts, keep)
        result += term.left_shift(keep * t)
        below = [here + under for _, _, here, under in cuts]
    return Dense.trimmed(keep * low, step, result)


def likely_totals(count: int, die: Distribution, keep: int, step: int) -> int:
    """For cut dice, how many of the lowest totals leave out no more than the cut did.

    A higher total needs one of the sets of `keep` dice to add up to that much.
    """
    sets = comb(count, keep) * die.total ** (count - keep)
    allowed = (die.total**count - die.mass**count) // sets
    weights = (polynomial(die.weights, die.lowest, step) ** keep).coeffs()
    return max(len(weights) - bisect_right(list(accumulate(reversed(weights))), allowed), 1)


def highest_below(
    length: int, count: int, die: Distribution, keep: int, step: int, budget: Budget
) -> Weights:
    """For like dice, the weights of only so many of the lowest totals.

    `carried[a]` multiplies the ath power of the faces that are yet to come. Taking one face from
    those is a Taylor shift, so no power is formed until the end. All polynomials are packed.
    """
    width, below, low = packing.field_width(die.total**count), 0, die.lowest
    carried, rest = [fmpz()] * keep, fmpz()
    for face, here in sorted(die.weights.items()):
        t = (face - low) // step
        if keep * t >= length:
            rest += fmpz(here) << t * width
            continue
        for last in range(keep - 1):
            budget.tick()
            for a in reversed(range(last, keep - 1)):
                carried[a] += carried[a + 1] * here << t * width
        for a, factor in enumerate(_factors(count, here, below, keep)):
            carried[a] += fmpz(factor) << (keep - a) * t * width
        below += here
    result, wanted = fmpz(), (fmpz(1) << length * width) - 1
    for part in reversed(carried):
        budget.tick()
        result = (result * rest + part) & wanted
    return packing.unpacked(int(result), width, keep * low, step)


def highest_of_fair_dice(count: int, faces: range, keep: int, budget: Budget) -> Weights:
    """With h faces over t, `above` is x (1 - x^h) / (1 - x).

    So only the numerators are expanded, and Horner's rule divides by 1 - x, a running sum.
    """
    sides = len(faces)
    factors = [_factors(count, 1, t, keep) for t in budget.paced(range(sides - 1))]
    weights = [0] * (keep * sides)
    for a in reversed(range(keep)):
        weights = list(accumulate(weights))
        signed = [(-1) ** i * comb(a, i) for i in range(a + 1)]
        for t, its_factors in enumerate(budget.paced(factors)):
            first, h = keep * t + a, sides - 1 - t
            places = slice(first, first + a * h + 1, h)
            weights[places] = map(add, weights[places], map(its_factors[a].__mul__, signed))
    weights[keep * (sides - 1)] = _factors(count, 1, sides - 1, keep)[0]
    totals = range(keep * faces[0], keep * faces[-1] + 1, faces.step)
    return dict(zip(budget.paced(totals), weights, strict=False))


def highest_two(groups: Sequence[Group], low: int, step: int, budget: Budget) -> Dense:
    """For dice with many faces: one die is over t and the best of the others is t, or two tie."""
    high = max(die.highest for _, die in groups)
    faces = [[die.weights.get(x, 0) for x in range(low, high + 1, step)] for _, die in groups]
    at_most = [list(accumulate(weights, initial=0)) for weights in faces]
    result, ties = fmpz_poly(), _steps(_all_at_most(at_most, [count for count, _ in groups]))
    for place, weights in enumerate(faces):
        others = _all_at_most(at_most, [n - (x == place) for x, (n, _) in enumerate(groups)])
        alone = [groups[place][0] * weight for weight in weights]
        ties = list(map(sub, ties, map(mul, alone, others)))
        result += _rising_pairs(fmpz_poly(_steps(others)), fmpz_poly(alone), budget)
    return Dense.trimmed(2 * low, step, result + fmpz_poly(ties).inflate(2))


def _all_at_most(at_most: list[list[int]], counts: list[int]) -> list[int]:
    return [prod(map(pow, weights, counts)) for weights in zip(*at_most, strict=True)]


def _steps(values: list[int]) -> list[int]:
    return list(map(sub, values[1:], values))


def _rising_pairs(a: fmpz_poly, b: fmpz_poly, budget: Budget) -> fmpz_poly:
    """The part of their product in which the power from `a` is below that from `b`."""
    if not a or b.length() < 2:
        return fmpz_poly()
    budget.tick()
    if b.length() <= _FEW_TERMS:
        terms = ((a.truncate(high) * b[high]).left_shift(high) for high in range(1, b.length()))
        return sum(terms, fmpz_poly())
    half = b.length() // 2
    a_low, b_high = a.truncate(half), b.right_shift(half)
    upper = a_low * b_high + _rising_pairs(a.right_shift(half), b_high, budget).left_shift(half)
    return _rising_pairs(a_low, b.truncate(half), budget) + upper.left_shift(half)


def _factors(count: int, here: int, below: int, keep: int) -> list[int]:
    """For like dice, what multiplies above^a for each a < keep: C(count, a) T(count - a).

    T(m) is the weight of m dice that are at most t, with no more than the dropped ones below it.
    """
    dropped = count - keep
    at_most, too_low = (here + below) ** dropped, below ** (dropped + 1)
    choices = comb(count, keep - 1)
    factors = []
    for m in range(dropped + 1, count + 1):
        at_most = (here + below) * at_most - too_low
        factors.append(choices * at_most)
        too_low = too_low * here * m // (m - dropped)
        choices = choices * (count - m) // (m + 1)
    return factors[::-1]


def _of_like_dice(count: int, above: fmpz_poly, here: int, below: int, keep: int) -> fmpz_poly:
    return fmpz_poly(_factors(count, here, below, keep))(above)


def _of_most_dice(count: int, poly: fmpz_poly, keep: int, budget: Budget) -> fmpz_poly:
    """The rolls with at least `keep` dice at or above t, less those with as many above it.

    To be above one face is to be at or above the next, so the two share their long power.
    """
    result, below, previous = fmpz_poly(), 0, 0
    for t in filter(poly.__getitem__, range(poly.length())):
        budget.tick()
        high = poly.right_shift(t)
        spare = fmpz_poly([comb(count, n) * below ** (count - n) for n in range(keep, count + 1)])
        term = spare(high) - spare(high.left_shift(t - previous)) if below else spare(high)
        result += (high**keep * term).left_shift(keep * t)
        below, previous = below + int(poly[t]), t
    return result


def _of_mixed_dice(cuts: Sequence[tuple[int, fmpz_poly, int, int]], keep: int) -> fmpz_poly:
    """Rolls with fewer than `keep` dice above t, less those with fewer than `keep` at or above.

    A second variable y counts those dice. It is packed as a power of x beyond any total.
    """
    y = keep * max(above.length() for _, above, _, _ in cuts) + 1
    few_above = few_at_or_above = fmpz_poly([1])
    for count, above, here, below in cuts:
        strict = (above.left_shift(y) + (here + below)).pow_trunc(count, keep * y)
        loose = ((above + here).left_shift(y) + below).pow_trunc(count, keep * y)
        few_above = few_above.mul_low(strict, keep * y)
        few_at_or_above = few_at_or_above.mul_low(loose, keep * y)
    packed = few_above - few_at_or_above
    return sum((packed.right_shift(a * y).truncate(y) for a in range(keep)), fmpz_poly())
