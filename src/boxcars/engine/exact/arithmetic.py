"""Operators applied to independent rolls."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from boxcars.core import costs, pairs, rounding, speeds, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.readers import Reader
from boxcars.engine.exact.unrolled import has_pools
from boxcars.tree import operators as ops
from boxcars.tree.operators import Operator
from boxcars.tree.values import Value


def apply(
    operator: Operator,
    function: Callable[..., Value],
    rolls: Sequence[Distribution],
    reader: Reader,
) -> Distribution:
    budget = reader.budget
    if operator is ops.SUM and reader.fast:
        return reader.total(rolls[0])
    if operator is ops.NUMBER and reader.fast:
        return reader.number(rolls[0])
    if operator.pools and any(map(has_pools, rolls[: operator.pools])):
        pools, rest = rolls[: operator.pools], map(reader.listed, rolls[operator.pools :])
        return reader.applied(operator, together([*pools, *rest], budget))
    rolls = [reader.listed(roll) for roll in rolls]
    if reader.fast and all(roll.is_numeric for roll in rolls):
        result = _of_numbers(operator, rolls, budget)
        if result:
            if result.is_cut and (operator is ops.MIN or operator in ops.COMPARISONS.values()):
                reader.shortfall = max(reader.shortfall, _shortfall(rolls))
            return result
    if len(rolls) == 2 or (operator in ops.ASSOCIATIVE and len(rolls) > 2):
        return reduce(lambda a, b: pairs.combine(function, a, b, budget), rolls)
    return together(rolls, budget).map(lambda values: function(*values), budget)


def together(rolls: Sequence[Distribution], budget: Budget) -> Distribution:
    """The odds of the tuple of one outcome of each."""
    rolls = rounding.fitted(rolls)
    size, bits = math.prod(roll.size for roll in rolls), sum(r.total.bit_length() for r in rolls)
    if size > 1:
        memory, seconds = 2 * costs.table_bytes(size, bits), costs.capped(size) * 2 * speeds.ENTRY
        budget.charge(
            "the list of every way for these rolls to fall", memory=memory, seconds=seconds
        )
    cases: dict[tuple[Value, ...], int] = {(): 1}
    for roll in rolls:
        outcomes = roll.weights.items()
        cases = {(*case, x): ways * w for case, ways in cases.items() for x, w in outcomes}
    total = math.prod(roll.total for roll in rolls)
    return Distribution(cases, total, sum(roll.error for roll in rolls))


def _of_numbers(
    operator: Operator, rolls: Sequence[Distribution], budget: Budget
) -> Distribution | None:
    """The methods that are quicker than taking every case, or that keep an exact mean."""
    if operator is ops.ADD:
        return sums.add(rolls, budget)
    if operator is ops.NEGATE:
        return sums.negate(rolls[0])
    if operator in ops.COMPARISONS.values():
        return pairs.compare(operator.name, rolls[0], rolls[1], budget)
    if operator is ops.MAX or operator is ops.MIN:
        better = pairs.higher if operator is ops.MAX else pairs.lower
        return reduce(lambda a, b: better(a, b, budget), rolls)
    if operator is ops.DIVIDE and rolls[1].is_certain and rolls[1].only != 0:
        operator, rolls = ops.MULTIPLY, [rolls[0], rolls[1].map(_reciprocal)]
    if operator is ops.MULTIPLY and rolls:
        from boxcars.core.products import product

        return product(rolls, budget)
    return None


def _shortfall(rolls: Sequence[Distribution]) -> float:
    [cut, *others] = sorted(rolls, key=lambda roll: not roll.is_cut)
    if any(roll.is_cut for roll in others):
        return 0
    return shortfall(cut, max(roll.highest for roll in others))


def shortfall(cut: Distribution, outcome: Value) -> float:
    """How many times further a roll must be followed for all that is cut to lie above this."""
    if cut.rest_from is None or cut.rest_from <= cut.lowest:
        return 0
    return float(
        min(Fraction(outcome + 1 - cut.lowest, cut.rest_from - cut.lowest), Fraction(10**6))
    )


def _reciprocal(number: Value) -> Value:
    return ops.DIVIDE(Fraction(1), number)
