"""Sums of very many throws, drawn from their known laws without making the throws."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler.columns import Whole
from boxcars.engine.sampler.keys import SAFE
from boxcars.tree import operators
from boxcars.tree.nodes import Accumulate, Chance, Const, Node, Op, Repeat, Table, Uniform, Var

_MOST_SIDES = 4096
_DICE_A_FACE = 16
"""Drawing how often one face shows costs about as much as throwing this many dice."""

_LONGEST_WAIT = 2**45
"""NumPy finds a wait through floats, which past about this would skip whole numbers."""


def total(pool: Node, rows: int, rng: Generator, budget: Budget) -> Whole | None:
    """The sum of a pool, or None if its dice must be thrown."""
    match pool:
        case Repeat(Const(int(count)), die) if count > 0:
            return _by_faces(count, die, rows, rng, budget) or _by_waits(count, die, rows, rng)
    return None


def _by_faces(count: int, die: Node, rows: int, rng: Generator, budget: Budget) -> Whole | None:
    """Of the dice that are left, a binomial number show the next face."""
    odds = _plain_odds(die, most_sides=min(count // _DICE_A_FACE, _MOST_SIDES))
    if odds is None or count * max(-odds.lowest, odds.highest, 1) >= SAFE:
        return None
    totals, left, weight_left = np.zeros(rows, np.int64), np.full(rows, count), odds.mass
    for face, weight in odds.weights.items():
        budget.tick()
        shown = rng.binomial(left, weight / weight_left)
        totals += face * shown
        left -= shown
        weight_left -= weight
    return Whole(totals)


def _plain_odds(die: Node, most_sides: int) -> Distribution | None:
    match die:
        case Uniform(Const(int(low)), Const(int(high))) if 0 <= high - low < most_sides:
            return Distribution.equally(range(low, high + 1))
        case Table(odds) if odds.size <= most_sides and odds.is_whole:
            return odds
        case Chance(Const(Fraction() as chance)) if most_sides >= 2 and 0 < chance < 1:
            return Distribution.weighted([(1, chance), (0, 1 - chance)])
    return None


def _by_waits(count: int, die: Node, rows: int, rng: Generator) -> Whole | None:
    """Chances that each go on while they give 1 add up to a negative binomial."""
    match die:
        case Accumulate(
            name, Chance(Const(Fraction() as chance)), Op(operators.EQUAL, (Var(seen), Const(1)))
        ) if seen == name and chance > 0 and count < (1 - chance) * _LONGEST_WAIT:
            return Whole(rng.negative_binomial(count, float(1 - chance), rows))
    return None
