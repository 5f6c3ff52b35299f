"""Each operator on columns of every form, against the operator itself on each row."""

import random
from fractions import Fraction

import numpy as np
import pytest

from boxcars.core.budget import Budget
from boxcars.engine.sampler import operations, pools
from boxcars.engine.sampler.columns import flat_column, kinds, matrix
from boxcars.engine.sampler.joining import merged, union
from boxcars.engine.sampler.operations import apply
from boxcars.errors import DiceError
from boxcars.tree import operators as ops
from boxcars.tree.values import Pair, bag, elements

ROWS = 40
EDGE = 2**62
ATOMS = {
    "small": [1, 2, 3, 5],
    "signed": [-7, -2, 0, 1, 2],
    "near the edge": [EDGE - 1, 1 - EDGE, 2**31, 3, -1],
    "past the edge": [EDGE, -(2**63), 2**70, 2],
    "fractions": [Fraction(1, 2), 2, Fraction(-7, 3)],
}
ONE_ARGUMENT = {ops.NEGATE, ops.ABS, ops.SIGN, ops.NOT, ops.NUMBER}
ONE_ARGUMENT |= {ops.FLOOR, ops.CEIL, ops.ROUND, ops.TRUNCATE}
WITH_A_NUMBER = {ops.HIGHEST, ops.LOWEST, ops.DROP_HIGHEST, ops.DROP_LOWEST, ops.CONTAINS}


def numbers(rng, atoms):
    return flat_column(rng.choices(atoms, k=ROWS))


def bags(rng, atoms):
    """Columns of bags, in each form that can hold them."""
    for least, most in (0, 5), (2, 6), (0, 0), (1, 1), (70, 72):
        values = [bag(rng.choices(atoms, k=rng.randint(least, most))) for _ in range(ROWS)]
        yield flat_column(values)
        yield flat_column(values).ragged()
    yield union([numbers(rng, atoms) for _ in range(4)], ROWS)
    yield matrix(np.empty((0, ROWS), np.int64))


def assert_agrees(operator, *columns):
    try:
        expected = [operator(*row) for row in zip(*(c.values() for c in columns), strict=True)]
    except DiceError:
        with pytest.raises(DiceError):
            apply(operator, columns, ROWS, Budget())
    else:
        assert apply(operator, columns, ROWS, Budget()).values() == expected


@pytest.mark.parametrize("atoms", ATOMS.values(), ids=ATOMS)
@pytest.mark.parametrize("operator", [*operations._ARITHMETIC, ops.DIVIDE], ids=str)
def test_arithmetic_is_exact(operator, atoms):
    rng = random.Random(1)
    count = 1 if operator in ONE_ARGUMENT else 2
    assert_agrees(operator, *(numbers(rng, atoms) for _ in range(count)))


@pytest.mark.parametrize("atoms", ATOMS.values(), ids=ATOMS)
@pytest.mark.parametrize("operator", pools.METHODS, ids=str)
def test_pools_are_read_alike_in_every_form(operator, atoms):
    rng = random.Random(2)
    for column in bags(rng, atoms):
        if operator not in WITH_A_NUMBER:
            assert_agrees(operator, column)
            continue
        for counts in [0], [1], [2], [9], [0, 1, 3, EDGE - 1], [1, -1]:
            assert_agrees(operator, column, numbers(rng, counts))


@pytest.mark.parametrize("atoms", ATOMS.values(), ids=ATOMS)
def test_rows_of_one_kind_are_equal(atoms):
    for column in bags(random.Random(3), atoms):
        values, places = kinds(column)
        assert [values[place] for place in places] == column.values()


def test_columns_of_any_forms_can_be_joined():
    rng = random.Random(4)
    forms = [numbers(rng, [1, 2]), numbers(rng, ["a", 3]), *bags(rng, [1, 2, 3])]
    even, odd = np.arange(0, 2 * ROWS, 2), np.arange(1, 2 * ROWS, 2)
    for a in forms:
        for b in [*forms, numbers(rng, [Pair(1, 2)])]:
            both = merged([(even, a), (odd, b)], 2 * ROWS).values()
            assert (both[::2], both[1::2]) == (a.values(), b.values())
        for b in forms:
            rows = zip(a.values(), b.values(), strict=True)
            assert union([a, b], ROWS).values() == [bag(elements(x) + elements(y)) for x, y in rows]
