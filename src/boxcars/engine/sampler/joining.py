"""Making one column out of several, whatever their forms."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from boxcars.engine.sampler.columns import (
    Coded,
    Column,
    Flat,
    Matrix,
    Ragged,
    Whole,
    flat_column,
    kinds,
    matrix,
)
from boxcars.engine.sampler.keys import Ints
from boxcars.tree.values import Pair, Text, Value

Part = tuple[Ints, Column]
"""A column, and for each of its rows the row of a larger column that it belongs to."""


def merged(parts: Sequence[Part], rows: int) -> Column:
    """The column whose every row is given by exactly one of the parts."""
    columns = [column for _, column in parts]
    if any(_has_bags(column) for column in columns) and all(map(_fits_in_bag, columns)):
        return pooled(parts, rows)
    whole = _end_to_end(columns)
    array = np.empty(rows, np.int64)
    array[np.concatenate([places for places, _ in parts])] = whole.array
    return whole.like(array)


def pooled(parts: Sequence[Part], rows: int) -> Ragged:
    """For each row, the bag of all that belongs to it."""
    atoms: list[Flat] = []
    owners = [np.empty(0, np.int64)]
    for places, column in parts:
        if isinstance(column, Whole):
            atoms.append(column)
            owners.append(places)
        else:
            bags = column.ragged()
            atoms.append(bags.atoms)
            owners.append(places[bags.owners])
    return Ragged(_end_to_end(atoms), np.concatenate(owners), rows)


def union(columns: Sequence[Column], rows: int) -> Column:
    """Row by row, the bag of all the columns' atoms."""
    layers = [layer for column in columns if (layer := dice_of(column)) is not None]
    if layers and len(layers) == len(columns):
        return matrix(np.concatenate(layers))
    every_row = np.arange(rows)
    return pooled([(every_row, column) for column in columns], rows)


def dice_of(column: Column) -> Ints | None:
    """The column as the array of a matrix, if it is one or holds single whole numbers."""
    if isinstance(column, Whole):
        return column.array[np.newaxis]
    return column.dice if isinstance(column, Matrix) else None


def _end_to_end(columns: Sequence[Column]) -> Flat:
    filled = [column for column in columns if column.rows]
    arrays = [np.empty(0, np.int64)]
    if all(isinstance(column, Whole) for column in filled):
        return Whole(np.concatenate(arrays + [column.keys() for column in filled]))
    values: list[Value] = []
    for column in filled:
        found, places = kinds(column)
        arrays.append(places + len(values))
        values += found
    return flat_column(values).take(np.concatenate(arrays))


def _has_bags(column: Column) -> bool:
    return column.legend.has_bags if isinstance(column, Coded) else not isinstance(column, Whole)


def _fits_in_bag(column: Column) -> bool:
    values = column.legend.values if isinstance(column, Coded) else []
    return not any(isinstance(value, Pair | Text) for value in values)
