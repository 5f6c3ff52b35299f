"""Fair dice: evenly spaced faces of equal weight."""

from __future__ import annotations

from boxcars.core import costs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution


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
    budget.charge("the sum of these dice", **estimates(n, s))
    a = [0] * s + [1]  # zeros stand for the negative places, so a[-s] is always there
    last, near, far = 1, s + n * s, n * (s - 1) + s + 1
    for k in budget.paced(range(1, (length + 1) // 2)):
        last = ((k - 1 + n) * last + (k - near) * a[-s] + (far - k) * a[-s - 1]) // k
        a.append(last)
    half = a[s:]
    totals = range(n * faces[0], n * faces[-1] + 1, faces.step)
    weights = dict(zip(budget.paced(totals), half + half[: length // 2][::-1], strict=True))
    return Distribution(weights, s**n, mass=s**n)
