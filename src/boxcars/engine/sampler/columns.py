"""A column holds one value for each of many rolls, which are its rows.

Small whole numbers are held in arrays. Every other value stays a Python object, listed once and
named by a code, so that nothing is ever rounded or wrapped around.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeGuard

import numpy as np

from boxcars.engine.sampler.keys import SAFE, Ints, combined, distinct
from boxcars.tree.values import Bag, Value, bag, elements

_WIDEST_KEYED = 64
"""Larger bags are hardly ever alike, so no time is spent on comparing them."""


class Column(ABC):
    rows: int

    @property
    @abstractmethod
    def cells(self) -> int:
        """About how many 8-byte words it takes to work on."""

    @abstractmethod
    def take(self, rows: Ints) -> Column:
        """These rows, which may repeat."""

    @abstractmethod
    def keys(self) -> Ints:
        """Numbers that are equal only for rows whose values are."""

    @abstractmethod
    def values(self) -> list[Value]: ...

    @abstractmethod
    def ragged(self) -> Ragged:
        """The values, seen as bags."""


class Flat(Column):
    """A column with one array entry for each row."""

    def __init__(self, array: Ints) -> None:
        self.array, self.rows = array, len(array)

    @abstractmethod
    def like(self, array: Ints) -> Flat:
        """A column whose entries mean what these do."""

    def take(self, rows: Ints) -> Flat:
        return self.like(self.array[rows])

    def keys(self) -> Ints:
        return self.array

    @cached_property
    def low(self) -> int:
        return int(self.array.min()) if self.rows else 0

    @cached_property
    def high(self) -> int:
        return int(self.array.max()) if self.rows else 0


class Whole(Flat):
    """Whole numbers, each smaller in size than `SAFE`."""

    @property
    def cells(self) -> int:
        return self.rows

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    def like(self, array: Ints) -> Whole:
        return Whole(array)

    def values(self) -> list[Value]:
        return self.array.tolist()  # type: ignore[no-any-return]

    def ragged(self) -> Ragged:
        return Ragged(self, np.arange(self.rows), self.rows, is_sorted=True)


class Legend:
    """The different values that a column's codes stand for."""

    def __init__(self, values: list[Value]) -> None:
        self.values = values
        sizes = [len(value) for value in values if type(value) is Bag]
        self.has_bags, self.widest = bool(sizes), max([1, *sizes])
        self.cells = sum(map(sys.getsizeof, values)) // 8


class Coded(Flat):
    """Values of any kind: labels, fractions, long numbers, tuples, bags."""

    def __init__(self, codes: Ints, legend: Legend) -> None:
        super().__init__(codes)
        self.legend = legend

    @property
    def cells(self) -> int:
        return self.rows * self.legend.widest + self.legend.cells

    def like(self, array: Ints) -> Coded:
        return Coded(array, self.legend)

    def values(self) -> list[Value]:
        return [self.legend.values[code] for code in self.array.tolist()]

    def ragged(self) -> Ragged:
        values, places = kinds(self)
        bags = [elements(value) for value in values]
        atoms = flat_column([atom for atoms in bags for atom in atoms])
        owners = np.repeat(np.arange(len(bags)), [len(atoms) for atoms in bags])
        return Ragged(atoms, owners, len(bags)).take(places)


class Matrix(Column):
    """Bags of whole numbers, all of one size. `dice[i]` is the ith die of every row."""

    def __init__(self, dice: Ints) -> None:
        self.dice = dice
        self.width, self.rows = dice.shape

    @property
    def cells(self) -> int:
        return self.dice.size

    @cached_property
    def atoms(self) -> Whole:
        return Whole(self.dice.ravel())

    @cached_property
    def sorted(self) -> Ints:
        return np.sort(self.dice, axis=0)

    def take(self, rows: Ints) -> Matrix:
        return Matrix(self.dice.take(rows, axis=1))

    def keys(self) -> Ints:
        if self.width > _WIDEST_KEYED:
            return np.arange(self.rows)
        return combined(self.sorted, self.rows)

    def values(self) -> list[Value]:
        return [Bag(atoms) for atoms in self.sorted.T.tolist()]

    def ragged(self) -> Ragged:
        return Ragged(self.atoms, np.tile(np.arange(self.rows), self.width), self.rows)


def matrix(dice: Ints) -> Matrix | Whole:
    """Bags of one size, where a bag of one is its atom."""
    return Whole(dice[0]) if len(dice) == 1 else Matrix(dice)


class Ragged(Column):
    """Bags of any sizes: all their atoms, and the row that owns each."""

    def __init__(self, atoms: Flat, owners: Ints, rows: int, *, is_sorted: bool = False) -> None:
        self.atoms, self.owners, self.rows = atoms, owners, rows
        self._is_sorted = is_sorted

    @property
    def cells(self) -> int:
        return self.rows + self.atoms.cells + len(self.owners)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.owners, minlength=self.rows)

    @cached_property
    def starts(self) -> Ints:
        """Where each row's atoms begin, once they are sorted."""
        return np.cumsum(self.sizes) - self.sizes

    @property
    def sorted(self) -> Ragged:
        """The same bags, row after row, each in rising order of number or code."""
        return self if self._is_sorted else self._sorted

    @cached_property
    def _sorted(self) -> Ragged:
        atoms = self.atoms
        shift = (atoms.high - atoms.low).bit_length()
        if self.rows << shift >= SAFE:
            order = np.lexsort((atoms.array, self.owners))
            return Ragged(atoms.take(order), self.owners[order], self.rows, is_sorted=True)
        # One sort of (owner, atom) packed into a number is several times as fast as two.
        packed = self.owners << shift
        packed += atoms.array - atoms.low
        packed = packed.astype(np.int32 if self.rows << shift < 1 << 31 else np.int64)
        packed.sort()
        entries = np.add(packed & ((1 << shift) - 1), atoms.low, dtype=np.int64)
        owners = np.right_shift(packed, shift, dtype=np.int64)
        return Ragged(atoms.like(entries), owners, self.rows, is_sorted=True)

    def keeping(self, wanted: np.ndarray) -> Ragged:
        """Only the atoms that this mask marks."""
        kept = np.flatnonzero(wanted)
        atoms, owners = self.atoms.take(kept), self.owners[kept]
        return Ragged(atoms, owners, self.rows, is_sorted=self._is_sorted)

    def take(self, rows: Ints) -> Ragged:
        bags = self.sorted
        sizes = bags.sizes[rows]
        owners = np.repeat(np.arange(len(rows)), sizes)
        moves = bags.starts[rows] - (np.cumsum(sizes) - sizes)
        atoms = bags.atoms.take(np.arange(len(owners)) + moves[owners])
        return Ragged(atoms, owners, len(rows), is_sorted=True)

    def keys(self) -> Ints:
        bags = self.sorted
        widest = int(bags.sizes.max())
        if widest > _WIDEST_KEYED:
            return np.arange(self.rows)
        padded = np.append(bags.atoms.array, bags.atoms.low)
        places = (np.where(bags.sizes > i, bags.starts + i, -1) for i in range(widest))
        return combined([bags.sizes, combined((padded[at] for at in places), self.rows)], self.rows)

    def values(self) -> list[Value]:
        bags = self.sorted
        atoms = bags.atoms.values()
        return [bag(atoms[start:end]) for start, end in pairwise([*bags.starts, len(atoms)])]

    def ragged(self) -> Ragged:
        return self


def flat_column(values: Sequence[Value]) -> Flat:
    """The column of these values."""
    if all(type(value) is int and -SAFE < value < SAFE for value in values):
        return Whole(np.array(values, np.int64))
    codes: dict[Value, int] = {}
    array = np.array([codes.setdefault(value, len(codes)) for value in values], np.int64)
    return Coded(array, Legend(list(codes)))


def constant(value: Value, rows: int) -> Flat:
    one = flat_column([value])
    column = one.like(np.broadcast_to(one.array, rows))
    column.low = column.high = int(one.array[0])
    return column


def kinds(column: Column) -> tuple[list[Value], Ints]:
    """The column's values, seldom any twice, and for each row its value's place among them."""
    examples, places = distinct(column.keys())
    return column.take(examples).values(), places


def cases(columns: Sequence[Column], rows: int) -> tuple[list[tuple[Value, ...]], Ints]:
    """The same as `kinds`, for the rows of several columns side by side."""
    if not columns:
        return [()], np.zeros(rows, np.int64)
    keys = [column.keys() for column in columns]
    examples, places = distinct(keys[0] if len(keys) == 1 else combined(keys, rows))
    return list(zip(*(column.take(examples).values() for column in columns), strict=True)), places


def is_count(column: Column) -> TypeGuard[Whole]:
    return isinstance(column, Whole) and column.low >= 0


def simplified(column: Column) -> Column:
    """Bags that each hold one atom, as those atoms. Any other column stays as it is."""
    if isinstance(column, Ragged) and len(column.owners) == column.rows and column.sizes.all():
        array = np.empty(column.rows, np.int64)
        array[column.owners] = column.atoms.array
        return column.atoms.like(array)
    return column
