"""Where randomness comes in: dice with fixed faces, chances, and draws."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler.columns import Column, Flat, Ragged, Whole, flat_column, kinds
from boxcars.engine.sampler.keys import SAFE, Ints
from boxcars.tree import operators
from boxcars.tree.nodes import Accumulate, Chance, Const, Node, Op, Repeat, Table, Uniform, Var

_LISTED_TOTAL = 4096
_MOST_SIDES = 4096
_DICE_A_FACE = 16
"""Drawing how often one face shows costs about as much as throwing this many dice."""

_LONGEST_WAIT = 2**45
"""NumPy finds a wait through floats, which past about this would skip whole numbers."""


class Faces:
    """A table of faces, laid out for throwing. What a cut table leaves out is never thrown."""

    def __init__(self, odds: Distribution) -> None:
        weights, mass = list(odds.weights.values()), odds.mass
        self.column = flat_column(list(odds.weights))
        self._bounds = np.cumsum([weight / mass for weight in weights])[:-1]
        self._listed = np.repeat(self.column.array, weights) if mass <= _LISTED_TOTAL else None

    def throw(self, rows: int, rng: Generator) -> Flat:
        if self._listed is None:
            return self.column.take(np.searchsorted(self._bounds, rng.random(rows), "right"))
        return self.column.like(self._listed[rng.integers(len(self._listed), size=rows)])


def fair(low: Column, high: Column, rng: Generator) -> Whole | None:
    """Fair dice, or None if their bounds are anything but small whole numbers in order."""
    if not isinstance(low, Whole) or not isinstance(high, Whole):
        return None
    if low.low == low.high <= high.low == high.high:
        return Whole(rng.integers(low.low, high.high + 1, low.rows))
    is_ordered = (low.array <= high.array).all()
    return Whole(rng.integers(low.array, high.array + 1)) if is_ordered else None


def chance(probability: Column, rng: Generator) -> Whole:
    values, places = kinds(probability)
    bounds = np.array([float(operators.probability(value)) for value in values])
    return Whole((rng.random(probability.rows) < bounds[places]).astype(np.int64))


def draw(pool: Ragged, counts: Ints, rng: Generator, budget: Budget) -> Ragged:
    """The first steps of a Fisher-Yates shuffle, in every bag at once."""
    bags = pool.sorted
    cards, counts = bags.atoms.array.copy(), np.minimum(counts, bags.sizes)
    for drawn in range(counts.max()):
        budget.tick()
        drawing = np.flatnonzero(counts > drawn)
        top = bags.starts[drawing] + drawn
        picked = top + rng.integers(bags.sizes[drawing] - drawn)
        cards[top], cards[picked] = cards[picked], cards[top]
    shuffled = Ragged(bags.atoms.like(cards), bags.owners, bags.rows)
    return shuffled.keeping(np.arange(len(cards)) < (bags.starts + counts)[bags.owners])


def total(pool: Node, rows: int, rng: Generator, budget: Budget) -> Whole | None:
    """The sum of a pool, drawn from its known law, or None if its dice must be thrown."""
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
