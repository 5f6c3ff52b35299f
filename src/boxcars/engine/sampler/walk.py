"""Running a tree on many rows, with the walk's stack on the heap and its memory counted."""

from __future__ import annotations

import random
from collections.abc import Callable, Generator, Mapping
from typing import Any, TypeVar

import numpy as np

from boxcars.core.budget import Budget
from boxcars.engine import roller
from boxcars.engine.sampler.columns import Column, Flat, flat_column
from boxcars.engine.sampler.keys import Ints
from boxcars.errors import DiceError
from boxcars.tree.nodes import Node, Var

T = TypeVar("T")
Names = Mapping[str, Column]
Steps = Generator[tuple[Node, Names, int], Column, Column]
"""A node's method yields (child, names, rows) where it would have called, and is sent a column."""

Method = Callable[["Walk", Any, Names, int], Column | Steps]

FEW = 6
"""Up to this many rows, the roller is faster than NumPy."""

_DEEPEST_CALL = 1000
_MEMO_ENTRIES = 20_000
_BYTES_A_CELL = 32  # a cell, and the copies that one operation makes of it


class Walk:
    """What every node's method needs: randomness, the budget, and the roller to fall back on."""

    def __init__(
        self,
        methods: Mapping[type, Method],
        seed: np.random.SeedSequence,
        budget: Budget,
        memo: dict[Any, Any],
    ) -> None:
        self.rng = np.random.default_rng(seed)
        self.budget = budget
        self.peak = 0
        """The most cells that the latest run held at once."""
        self._methods, self._memo = methods, memo
        self._roller_rng = random.Random(int(self.rng.integers(1 << 62)))
        self._held = self._open_calls = 0

    def run(self, node: Node, rows: int) -> Column:
        """Roll a tree that uses no names."""
        self.peak = self._held = 0
        stack: list[tuple[Node, Steps, int]] = []
        try:
            result: Any = self._methods[type(node)](self, node, {}, rows)
            while True:
                if isinstance(result, Column):
                    self.make_room(result.cells)
                    if not stack:
                        return result
                    node, steps, held = stack.pop()
                    self._held -= held
                else:
                    steps, result = result, None
                try:
                    child, names, rows = steps.send(result)
                except StopIteration as finished:
                    result = finished.value
                    continue
                # A waiting node holds its own rows, and what it was last sent.
                held = rows + (result.cells if result else 0)
                stack.append((node, steps, held))
                self._held += held
                node = child
                result = self._methods[type(node)](self, node, names, rows)
        except DiceError as error:
            for place in (node, *(waiting for waiting, _, _ in reversed(stack))):
                place.origin.blame(error)
            raise

    def call(self, body: Node, names: Names, rows: int) -> Steps:
        self._open_calls += 1
        result = yield body, names, rows
        self._open_calls -= 1
        return result

    @property
    def is_too_deep(self) -> bool:
        """Whether to leave a call to the roller, which knows when recursion has gone too far."""
        return self._open_calls >= _DEEPEST_CALL

    def make_room(self, cells: int) -> None:
        """Note that this many more cells are needed, and refuse if they cannot be had."""
        if self._held + cells > self.peak:
            self.peak = self._held + cells
            self.budget.charge("one batch of rolls", memory=cells * _BYTES_A_CELL)
        self.budget.tick()

    def remembered(self, function: Callable[..., T], *args: Any) -> T:
        """What a pure function gives. The memo outlives the walk, and never changes a roll."""
        result: T | None = self._memo.get((function, args))
        if result is None:
            self.budget.tick()
            if len(self._memo) >= _MEMO_ENTRIES:
                self._memo.clear()
            result = self._memo[function, args] = function(*args)
        return result

    def narrowed(self, names: Names, node: Node, rows: Ints) -> dict[str, Column]:
        """These rows of the names that a node uses."""
        used = {name: names[name] for name in node.facts.free if name in names}
        self.make_room(sum(_cells_of(column, len(rows)) for column in used.values()))
        return {name: column.take(rows) for name, column in used.items()}

    def one_by_one(self, node: Node, names: Names, rows: int) -> Column:
        """Leave a node to the roller, which also words the refusal if there is to be one."""
        used = {name: names[name].values() for name in node.facts.free}
        scopes = ({name: values[row] for name, values in used.items()} for row in range(rows))
        rng, budget = self._roller_rng, self.budget
        results = []
        for scope in scopes:
            budget.tick()
            results.append(roller.value(node, rng, budget, scope))
        return flat_column(results)

    def finish(self, node: Node, names: Names, rows: int, **rolled: Column) -> Column:
        """Leave a node to the roller, keeping the fields that have been rolled already."""
        rest = node.replace(**{field: Var(f"<{field}>") for field in rolled})
        known = {f"<{field}>": column for field, column in rolled.items()}
        return self.one_by_one(rest, {**names, **known}, rows)


def _cells_of(column: Column, rows: int) -> int:
    """The cells that this many of a column's rows will take."""
    return rows if isinstance(column, Flat) else column.cells * rows // column.rows
