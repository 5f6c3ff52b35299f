"""The size of the largest set of matching dice."""

from __future__ import annotations

from math import comb

from boxcars.core import costs
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights


def largest_set(
    count: int, die: Distribution, faces: int, weight: int, budget: Budget
) -> Distribution:
    """The most dice on any one of so many of the die's faces, which all have this weight.

    >>> largest_set(3, Distribution.equally(range(6)), 6, 1, Budget()).weights
    {1: 120, 2: 90, 3: 6}
    """
    bits = count * die.total.bit_length()
    steps = costs.capped(count) ** 2 * (faces.bit_length() + 1) // 2
    budget.charge("the largest set of these dice", seconds=steps * costs.step_seconds(bits // 3))
    weights: Weights = {}
    smaller = 0
    for most in range(0 if faces * weight < die.mass else count // faces, count + 1):
        budget.tick()
        if 2 * most > count + 1:  # no two faces can both hold so many
            alone = comb(count, most) * weight**most * (die.mass - weight) ** (count - most)
            up_to = smaller + faces * alone
        else:
            up_to = _ways_within(most, count, die.mass, faces, weight)
        if up_to > smaller:
            weights[most] = up_to - smaller
        smaller = up_to
    return Distribution(weights, die.total**count, die.error * count)


def _ways_within(most: int, count: int, mass: int, faces: int, weight: int) -> int:
    """W(n, j): the ways for n dice to put at most so many on each of j faces.

    The last die falls anywhere, unless that face is full already. The other dice then lie on the
    other faces, whose mass is less by one weight:

    W(n, j) = mass W(n - 1, j) - j weight^(most + 1) C(n - 1, most) W(n - 1 - most, j - 1).
    """
    overfull = [comb(n, most) * weight ** (most + 1) for n in range(most, count)]
    fewer: list[int] = []  # W for one face less
    for gone in reversed(range(min(faces, count // (most + 1)) + 1)):
        left, dice = mass - gone * weight, count - gone * (most + 1)
        ways = [1]
        for _ in range(min(most, dice) if fewer else dice):
            ways.append(left * ways[-1])
        for full, rest in zip(overfull, fewer, strict=False):
            ways.append(left * ways[-1] - (faces - gone) * full * rest)
        fewer = ways
    return fewer[count]
