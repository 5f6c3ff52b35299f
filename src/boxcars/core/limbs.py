"""Long weights as rows of short limbs, lowest first, so that NumPy can work on a whole table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from boxcars.core import speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BYTES = 3
BITS = 8 * _BYTES
_BASE = 2.0**BITS
_EXACT_IN_A_FLOAT = 2.0**53


def count(total: int) -> int:
    """Enough limbs for any weight up to the total."""
    return total.bit_length() // BITS + 1


def split(weights: Collection[int], width: int) -> NDArray[np.float64]:
    packed = b"".join([weight.to_bytes(width * _BYTES, "little") for weight in weights])
    digits = np.frombuffer(packed, np.uint8).reshape(len(weights), width, _BYTES)
    return digits @ 256.0 ** np.arange(_BYTES)


def joined(limbs: NDArray[np.uint64]) -> list[int]:
    """The number that each row stands for. Rows go a few at a time, to stay in the cache."""
    numbers: list[int] = []
    for rows in np.array_split(limbs, len(limbs) // 2000 + 1):
        for place in range(1, rows.shape[1]):
            rows[:, place] += rows[:, place - 1] >> np.uint64(BITS)
        digits = np.empty((*rows.shape, _BYTES), np.uint8)
        for place in range(_BYTES):
            digits[:, ::-1, -1 - place] = rows >> np.uint64(8 * place)
        whole = digits.reshape(len(rows), -1).view(f"V{rows.shape[1] * _BYTES}")
        numbers += map(int.from_bytes, whole.ravel().tolist())
    return numbers


def stepped(
    die: Distribution, rows: Mapping[int, Weights], states: range, steps: int, budget: Budget
) -> Distribution:
    """Where a walk is after so many steps, if each row has the same sum and it stays in `states`.

    The rows are held as the diagonals of a matrix, whose largest weights add up to under 2**23.
    """
    size = len(states)
    diagonals: dict[int, NDArray[np.float64]] = defaultdict(lambda: np.zeros(size))
    for place, state in enumerate(states):
        for target, ways in rows.get(state, {}).items():
            if target in states:
                diagonals[target - state][place] = ways
    total, ways = die.total, sum(rows[die.lowest].values())
    width = count(total * ways**steps)
    seconds = steps * (len(diagonals) + 2) * (size * width * speeds.ARRAY_ELEMENT + speeds.NODE)
    budget.charge("feeding this die back so often", memory=60 * size * width, seconds=seconds)
    limbs = split([die.weights.get(x, 0) for x in states], width).T.copy()
    growth, largest = sum(diagonal.max() for diagonal in diagonals.values()), _BASE
    for _ in range(steps):
        budget.tick()
        total *= ways
        used = limbs[: count(total)]
        if largest * growth > _EXACT_IN_A_FLOAT:
            carries = np.floor(used / _BASE)
            used -= carries * _BASE
            used[1:] += carries[:-1]
            largest = _BASE + largest / _BASE
        moved, largest = np.zeros(used.size), largest * growth
        for offset, diagonal in diagonals.items():  # no step leaves a row, so rows can be one run
            leaving = (used * diagonal).ravel()[max(-offset, 0) : used.size - max(offset, 0)]
            moved[max(offset, 0) : used.size + min(offset, 0)] += leaving
        used[:] = moved.reshape(used.shape)
    reached = zip(states, joined(limbs.T.astype(np.uint64)), strict=True)
    weights = {state: weight for state, weight in reached if weight}
    return Distribution(weights, total, die.error)
