"""Where randomness comes in: dice with fixed faces, chances, and draws."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler.columns import Column, Flat, Ragged, Whole, flat_column, kinds
from boxcars.engine.sampler.keys import SAFE, Ints
from boxcars.tree import operators
from boxcars.tree.nodes import Const, Node, Repeat, Table, Uniform

_LISTED_TOTAL = 4096
_DICE_A_FACE = 16
"""Drawing how often one face shows costs about as much as throwing this many dice."""


class Faces:
    """A table of faces, laid out for throwing. What a cut table leaves out is never thrown."""

    def __init__(self, odds: Distribution) -> None:
        weights, mass = list(odds.weights.values()), odds.mass
        self.column = flat_column(list(odds.weights))
        self.chances = np.array([weight / mass for weight in weights])
        self._bounds = np.cumsum(self.chances)[:-1]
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


def total_by_faces(pool: Node, rows: int, rng: Generator) -> Whole | None:
    """The sum of very many plain dice, from how often each face shows; None for other pools."""
    match pool:
        case Repeat(Const(int(count)), Uniform(Const(int(low)), Const(int(high)))) if low <= high:
            sides, die = high - low + 1, None
        case Repeat(Const(int(count)), Table(die)) if die.is_whole:
            sides, low, high = die.size, die.lowest, die.highest
        case _:
            return None
    if count < sides * _DICE_A_FACE or count * max(-low, high, 1) >= SAFE or sides > _LISTED_TOTAL:
        return None
    faces = Faces(die or Distribution.equally(range(low, high + 1)))
    totals, left = np.zeros(rows, np.int64), np.full(rows, count)
    shares = faces.chances / np.maximum(np.cumsum(faces.chances[::-1])[::-1], np.finfo(float).tiny)
    for face, share in zip(faces.column.array, shares, strict=True):
        shown = rng.binomial(left, share)
        totals += face * shown
        left -= shown
    return Whole(totals)
