"""The rows of a call that a loop feeds back, as in `TOTAL: [wound TOTAL by SHOT]`.

Each number mostly leads to a few that are near it. Held as the diagonals of a matrix, the rows
take a whole die one pass further in a few sweeps over lists.
"""

from __future__ import annotations

from itertools import compress, repeat
from operator import add, mul

from boxcars.core.distribution import Distribution, Weights
from boxcars.languages.anydice.mixtures import Mixture
from boxcars.languages.anydice.values import EMPTY, Value

_MOST_ZEROS = 3  # for each weight


class Band:
    def __init__(self, out_of: int) -> None:
        self.out_of = out_of
        self.known: set[int] = set()
        self.deepest = 0
        """The depth of calls that its rows have needed."""
        self.is_narrow = True
        self._diagonals: dict[int, Weights] = {}
        self._weights = 0

    def learn(self, number: int, row: Value) -> None:
        self.known.add(number)
        if type(row) is not Mixture or row.out_of != self.out_of:
            self.is_narrow &= row is EMPTY
            return
        self._weights += len(row.parts)
        for result, ways in row.parts.items():
            if isinstance(result, int):
                self._diagonals.setdefault(result - number, {})[number] = ways
            else:
                self.is_narrow = False

    def after(self, die: Distribution) -> Weights | None:
        """The weights that the rows make of this die, or None if row by row would be quicker."""
        diagonals, numbers = self._diagonals, range(die.lowest, die.highest + 1)
        least, most = min(diagonals, default=0), max(diagonals, default=0)
        self.is_narrow &= (most - least) * len(self.known) < _MOST_ZEROS * self._weights
        if not self.is_narrow or numbers[_MOST_ZEROS * die.size :]:
            return None
        weights = list(map(die.weights.get, numbers, repeat(0)))
        sums = [0] * (len(weights) + most - least)
        for offset, ways in diagonals.items():
            places = slice(offset - least, offset - least + len(weights))
            moved = map(mul, weights, map(ways.get, numbers, repeat(0)))
            sums[places] = map(add, sums[places], moved)
        results = range(numbers.start + least, numbers.stop + most)
        return dict(zip(compress(results, sums), filter(None, sums), strict=True))
