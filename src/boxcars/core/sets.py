"""The size of the largest set of matching dice."""

from __future__ import annotations

from itertools import accumulate, repeat
from math import comb
from operator import mul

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
    smaller, least = 0, 0 if faces * weight < die.mass else count // faces
    choices = [comb(n, least) for n in range(least, count)]
    powers = []
    for gone in budget.paced(range(min(faces, count // (least + 1)) + 1)):
        highest = count // gone if 0 < gone < faces else count
        powers.append(list(accumulate(repeat(die.mass - gone * weight, highest), mul, initial=1)))
    for most in range(least, count + 1):
        budget.tick()
        if 2 * most > count + 1:  # no two faces can both hold so many
            alone = comb(count, most) * weight**most * (die.mass - weight) ** (count - most)
            up_to = smaller + faces * alone
        else:
            up_to = _ways_within(most, faces, weight, choices, powers)
            choices = list(accumulate(choices[:-1]))  # the next diagonal of Pascal's triangle
        if up_to > smaller:
            weights[most] = up_to - smaller
        smaller = up_to
    return Distribution(weights, die.total**count, die.error * count)


def _ways_within(
    most: int, faces: int, weight: int, choices: list[int], powers: list[list[int]]
) -> int:
    """W(n, j): the ways for n dice to put at most so many on each of j faces.

    The last die falls anywhere, unless that face is full already. The other dice then lie on the
    other faces, whose mass is less by one weight:

    W(n, j) = mass W(n - 1, j) - j weight^(most + 1) C(n - 1, most) W(n - 1 - most, j - 1).

    `choices` has those binomials, and `powers[i]` the powers of the mass less i weights.
    """
    count, overfull = most + len(choices), weight ** (most + 1)
    deepest = min(faces, count // (most + 1))
    ways = powers[deepest][: count - deepest * (most + 1) + 1]
    for gone in reversed(range(deepest)):
        mass, factor, last = powers[gone][1], (faces - gone) * overfull, powers[gone][most]
        ways = powers[gone][: most + 1] + [
            last := mass * last - factor * choice * fewer
            for choice, fewer in zip(choices, ways, strict=False)
        ]
    return ways[count]
