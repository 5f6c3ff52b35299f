"""Finding the rows that are alike, so that Python runs once for each kind and not for each row."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

SAFE = 1 << 62
"""Arrays hold only numbers smaller than this, so that any two can be added or subtracted."""


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """A row for each different key, and for every row its key's place among those."""
    shifted = keys - keys.min()
    span = int(shifted.max()) + 1
    if span > 4 * len(keys) + 1024:
        _, examples, places = np.unique(keys, return_index=True, return_inverse=True)
        return examples, places
    example = np.full(span, -1)
    example[shifted] = np.arange(len(keys))
    seen = example >= 0
    return example[seen], (np.cumsum(seen) - 1)[shifted]


def combined(parts: Iterable[Ints], rows: int) -> Ints:
    """Keys that are equal for two rows only if all their parts are."""
    keys, span = np.zeros(rows, np.int64), 1
    for part in parts:
        digits, base = _from_zero(part)
        if span * base >= SAFE:
            keys, span = _from_zero(distinct(keys)[1])
        keys, span = keys * base + digits, span * base
    return keys


def _from_zero(keys: Ints) -> tuple[Ints, int]:
    """The same grouping in small numbers from 0, and a bound on them."""
    low, high = int(keys.min()), int(keys.max())
    if high - low > len(keys):
        examples, places = distinct(keys)
        return places, len(examples)
    return keys - low, high - low + 1
