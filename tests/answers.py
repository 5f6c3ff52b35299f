"""Answers made by counting cases, so that the views are tested without the engine."""

from collections import Counter
from fractions import Fraction
from itertools import product

from boxcars.core.distribution import Distribution
from boxcars.report.answer import Answer, Axis, Result, Series, Sweep
from boxcars.report.odds import Odds


def dice(count, sides):
    """The ways to roll each total."""
    ways = {0: 1}
    for _ in range(count):
        longer = Counter()
        for (total, weight), face in product(ways.items(), range(1, sides + 1)):
            longer[total + face] += weight
        ways = dict(longer)
    return ways


def result(label, weights, total=None, *, yes_no=False, sampled=False, **fields):
    distribution = weights if isinstance(weights, Distribution) else Distribution(weights, total)
    odds = Odds(distribution, label, yes_no=yes_no, sampled=sampled)
    return Result(label, label, odds, yes_no, **fields)


def chance(label, yes, total, **fields):
    weights = {outcome: w for outcome, w in {0: total - yes, 1: yes}.items() if w}
    return result(label, weights, yes_no=True, **fields)


def answer(*results, **fields):
    return Answer("notation", outputs=results, **fields)


def exploding_d6(depth=16):
    """Cut after this many sixes."""
    weights = {6 * n + face: 6 ** (depth - n - 1) for n in range(depth) for face in range(1, 6)}
    distribution = Distribution(weights, 6**depth)
    distribution.true_mean, distribution.rest_from = Fraction(21, 5), 6 * depth + 1
    return distribution


def hit_sweep(armours=range(12, 21, 2)):
    """An attack at +5, with and without advantage."""
    plain = [Fraction(26 - ac, 20) for ac in armours]
    series = [
        Series("plain", "hit", "exact", plain, is_chance=True),
        Series("advantage", "hit", "exact", [1 - (1 - p) ** 2 for p in plain], is_chance=True),
    ]
    return Sweep([Axis("ac", list(armours))], series)
