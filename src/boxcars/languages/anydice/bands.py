"""A call that a loop feeds back, as in `TOTAL: [wound TOTAL by SHOT]`.

Each number mostly leads to a few that are near it, so its rows are a band matrix. A pass then only
finds the rows of the numbers that are new, and the odds wait, to go through many passes at once.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, TypeGuard

from boxcars.core import costs, rounding
from boxcars.core.distribution import Distribution, Weights
from boxcars.languages.anydice.mixtures import Mixture, lean
from boxcars.languages.anydice.values import DEEPEST, Die, Inputs

if TYPE_CHECKING:
    from boxcars.languages.anydice.functions import Function

_MOST_ZEROS = 3  # for each weight
_MOST_PASSES = 40  # at once; between them, long weights may be rounded
_MOST_WAYS = 1 << 23  # to any one number
_WORTH_NUMPY_BITS = 10_000  # of all the weights


def fed_back(
    function: Function, row_of: Callable[[Inputs], Die], inputs: Inputs, place: int, ways: int
) -> Die | None:
    """The call's value, from the second time that a wide die meets the same other inputs."""
    machine, die, key = function.machine, inputs[place].lean_total, _key(function, inputs, place)
    if die.size * die.total.bit_length() < _WORTH_NUMPY_BITS:
        return None
    band: Band | None = machine.results.get(key)
    if band is None:
        machine.remember(key, Band(function, row_of, ways), 0)
        return None
    return Fed(band, die, 0, frozenset(die.weights), die.weights).onward(inputs, place)


def _key(function: Function, inputs: Inputs, place: int) -> object:
    return Band, function, place, function.machine.depth, inputs[:place] + inputs[place + 1 :]


class Band:
    def __init__(self, function: Function, row_of: Callable[[Inputs], Die], ways: int) -> None:
        self.function, self._row_of, self._ways = function, row_of, ways
        self.rows: dict[int, Weights] = {}
        self._offsets: set[int] = set()
        self._weights = 0
        self._deepest = 0  # of the calls that its rows have needed
        self._is_regular = True

    def learns(self, numbers: Collection[int], inputs: Inputs, place: int) -> bool:
        """Find the rows of these numbers, and say whether all rows still make a narrow band."""
        machine = self.function.machine
        if machine.has_cut or not self._is_regular:
            return False
        new = [number for number in numbers if number not in self.rows]
        found = self.function.recall_each(self._row_of, inputs, place, new)
        machine.deepest = self._deepest = max(machine.deepest, self._deepest)
        rows = {x: row.parts for x, row in zip(new, found, strict=True) if self._is_plain(row)}
        self._is_regular = len(rows) == len(new) and not machine.has_cut and self._takes(rows)
        return self._is_regular

    def _is_plain(self, row: object) -> TypeGuard[Mixture]:
        return type(row) is Mixture and row.is_plain and row.out_of == self._ways

    def _takes(self, rows: dict[int, Weights]) -> bool:
        self._offsets.update([target - number for number, row in rows.items() for target in row])
        self._weights += sum(map(len, rows.values()))
        width, height = len(self._offsets), len(self.rows) + len(rows)
        if width * height > _MOST_ZEROS * self._weights or width * self._ways >= _MOST_WAYS:
            return False
        self.rows |= rows
        return True


class Fed(Die):
    """A die after so many passes. It has `seen` some numbers on the way, the `newest` last."""

    is_empty = False
    steps = DEEPEST
    _found: Distribution | None = None

    def __init__(
        self,
        band: Band,
        start: Distribution,
        passes: int,
        seen: frozenset[int],
        newest: Collection[int],
    ) -> None:
        self._band, self._start, self._passes = band, start, passes
        self._seen, self._newest = seen, newest

    def again(self, function: Function, inputs: Inputs, place: int) -> Die | None:
        """The value of a call that takes this die, if that is one more such pass."""
        is_same = function.machine.results.get(_key(function, inputs, place)) is self._band
        is_waiting = self._found is None and self._passes < _MOST_PASSES
        return self.onward(inputs, place) if is_same and is_waiting else None

    def onward(self, inputs: Inputs, place: int) -> Die | None:
        band = self._band
        if not band.learns(self._newest, inputs, place):
            return None
        newest = {x for number in self._newest for x in band.rows[number]} - self._seen
        seen = self._seen | newest
        if max(seen) - min(seen) > _MOST_ZEROS * len(seen):
            return None
        return Fed(band, self._start, self._passes + 1, seen, newest)

    def faces(self) -> Distribution:
        if self._found is None:
            from boxcars.core import limbs

            budget, numbers = self._band.function.machine.budget, self._seen
            states = range(min(numbers), max(numbers) + 1)
            odds = limbs.stepped(self._start, self._band.rows, states, self._passes, budget)
            self._found = rounding.rounded_if_long(lean(odds), budget)
        return self._found

    def bytes_held(self) -> float:
        return costs.table_bytes(len(self._seen), self._start.total.bit_length())
