"""Where randomness comes in: dice with fixed faces, chances, and draws."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler.columns import Column, Flat, Ragged, Whole, flat_column, kinds
from boxcars.engine.sampler.keys import Ints
from boxcars.tree import operators

_LISTED_TOTAL = 4096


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
