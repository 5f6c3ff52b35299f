"""Counting the outcomes of one chunk of rolls, in batches small enough to stay in the cache."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from boxcars.core.budget import Budget
from boxcars.engine.sampler.columns import kinds
from boxcars.engine.sampler.methods import METHODS
from boxcars.engine.sampler.walk import Walk
from boxcars.tree.nodes import Node, Table
from boxcars.tree.values import Value

Tally = Counter[Value]
Seed = tuple[int, ...]
"""A seed, then the path to one of its independent streams."""

_BATCH_CELLS = 1 << 20
_BATCH_ROWS = 1 << 16
_GROWTH = 16

# glibc hands freed arrays back to the system until it has seen one this large come and go.
# Faulting their pages in again for every batch would take as long as the rolling does.
np.empty(30 << 20, np.uint8)


class Sampler:
    """Rolls one tree. What it counts depends on the seed alone, not on what it rolled before."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._memo: dict[Any, Any] = {}
        self._trials: dict[int, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Sampler, (self._node,)

    def tally(self, rolls: int, seed: Seed, budget: Budget) -> Tally:
        counts: Tally = Counter()
        if isinstance(self._node, Table) and not self._node.odds.size:
            return counts  # AnyDice's empty die
        batch = self._first_batch(rolls, budget)
        walk = self._walk(seed, budget)
        while rolls:
            rows = min(batch, rolls)
            values, places = kinds(walk.run(self._node, rows))
            for value, count in zip(values, np.bincount(places).tolist(), strict=True):
                counts[value] = counts.get(value, 0) + count
            rolls, batch = rolls - rows, _next_batch(rows, walk.peak)
        return counts

    def _first_batch(self, rolls: int, budget: Budget) -> int:
        """How many rows fit at once, going by trial runs that grow from a single roll.

        Giving up a batch that turned out too large would bias the sample against large rolls.
        """
        rows, fit = 0, 1
        while 2 * rows < fit < min(rolls, _BATCH_ROWS):
            rows = fit
            if rows not in self._trials:
                walk = self._walk((rows,), budget)
                walk.run(self._node, rows)
                self._trials[rows] = _next_batch(rows, walk.peak)
            fit = self._trials[rows]
        return fit

    def _walk(self, seed: Seed, budget: Budget) -> Walk:
        first, *rest = seed
        return Walk(METHODS, np.random.SeedSequence(first, spawn_key=rest), budget, self._memo)


def _next_batch(rows: int, cells: int) -> int:
    """The size of a batch, after one of this many rows took this many cells."""
    return max(min(rows * _BATCH_CELLS // max(cells, 1), rows * _GROWTH, _BATCH_ROWS), 1)
