"""Fair dice: evenly spaced faces of equal weight."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

from boxcars.core import costs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

_WHAT = "the sum of these dice"


def uniform(faces: range, budget: Budget) -> Distribution:
    sides = faces.stop - faces.start
    seconds = costs.capped(sides) * 0.6 * speeds.ENTRY  # with the passes that any use makes
    budget.charge("a die with so many sides", memory=costs.table_bytes(sides, 0), seconds=seconds)
    costs.charge_outcomes(budget, sides, faces.start)
    return Distribution(dict.fromkeys(faces, 1), sides)


def fair_faces(die: Distribution) -> range | None:
    """The faces of a die of whole numbers, if it is fair and has two or more."""
    if die.size < 2 or die.total != die.size or die.is_cut or len(die.weights) != die.size:
        return None
    faces = range(die.lowest, die.highest + 1, (die.highest - die.lowest) // (die.size - 1))
    return faces if not faces[die.size :] and all(map(faces.__contains__, die.weights)) else None


def sum_of_kinds(kinds: Sequence[tuple[int, range]], budget: Budget) -> Distribution:
    """The total of so many each of several fair dice, whose faces are 1 apart.

    The logarithmic derivative gives k a[k] as running sums of the weights before it: one over
    all of them, and for each kind one that takes every sth.
    """
    length = sum(n * (len(faces) - 1) for n, faces in kinds) + 1
    total = math.prod(len(faces) ** n for n, faces in kinds)
    seconds = length * len(kinds) * costs.step_seconds(total.bit_length())
    budget.charge(_WHAT, memory=costs.table_bytes(length, total.bit_length()), seconds=seconds)
    strided = [(n * len(x), deque([*[0] * (len(x) - 1), 1], len(x))) for n, x in kinds]
    half, so_far, count = [1], 1, sum(n for n, _ in kinds)
    for k in budget.paced(range(1, (length + 1) // 2)):
        weight = count * so_far
        for factor, sums in strided:
            weight -= factor * sums[0]
        weight //= k
        for _, sums in strided:
            sums.append(sums[0] + weight)
        so_far += weight
        half.append(weight)
    lowest = sum(n * faces[0] for n, faces in kinds)
    return _mirrored(half, range(lowest, lowest + length), total, budget)


def _mirrored(half: list[int], totals: range, total: int, budget: Budget) -> Distribution:
    weights = half + half[: len(totals) // 2][::-1]
    return Distribution.rising(budget.paced(totals), weights, total, total)


def estimates(count: int, sides: int) -> dict[str, float]:
    length, bits = count * (sides - 1) + 1, count * (sides - 1).bit_length()
    seconds = costs.capped(length) * 2 * costs.step_seconds(bits)
    return {"memory": costs.table_bytes(length, bits // 2), "seconds": seconds}


def fair_sum(count: int, faces: range, budget: Budget) -> Distribution:
    """The total of several fair dice, with three multiplications for each outcome.

    The weights a[k] are the coefficients of ((1 - x^s) / (1 - x))^n. The logarithmic derivative
    of that gives the recurrence, and the second half mirrors the first.
    """
    n, s = count, len(faces)
    length = n * (s - 1) + 1
    budget.charge(_WHAT, **estimates(n, s))
    a = [0] * s + [1]  # zeros stand for the negative places, so a[-s] is always there
    last, near, far = 1, s + n * s, n * (s - 1) + s + 1
    for k in budget.paced(range(1, (length + 1) // 2)):
        last = ((k - 1 + n) * last + (k - near) * a[-s] + (far - k) * a[-s - 1]) // k
        a.append(last)
    totals = range(n * faces[0], n * faces[-1] + 1, faces.step)
    result = _mirrored(a[s:], totals, s**n, budget)
    result.fair_dice = count, faces
    return result
