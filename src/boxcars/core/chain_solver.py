"""Solving a finite chain: push the chances forward, and solve equations only inside cycles."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpz_mat

from boxcars.core import graphs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError

Rows = dict[Any, Distribution]
"""Where each state leads. An outcome that has no row is an ending."""

_BITS_FOR_ONE_TOTAL = 1 << 15  # up to here, ints over one total beat fractions


class Solution(NamedTuple):
    final: Distribution
    mean_steps: Fraction


def solve(start: Distribution, rows: Rows, budget: Budget) -> Solution:
    moves = moves_of(rows)
    order = graphs.forward_order(moves)
    if len(order) == len(rows) and (unit := _common_unit(order, rows)):
        mass: dict[Any, Any] = {x: weight * unit for x, weight in start.weights.items()}
        visits = _push(order, rows, mass, operator.floordiv, budget)
        total = start.total * unit
        steps = Fraction(visits, total)
    else:
        mass = {x: fmpq(weight, start.total) for x, weight in start.weights.items()}
        exact_visits = fmpq()
        for states in reversed(list(graphs.cycles(moves))):
            if len(states) > 1 or states[0] in rows[states[0]].weights:
                exact_visits += _leave(states, rows, mass, budget)
            else:
                exact_visits += _push(states, rows, mass, operator.truediv, budget)
        total = math.lcm(*{int(chance.q) for chance in mass.values()})
        mass = {x: int((chance * total).p) for x, chance in mass.items()}
        steps = Fraction(int(exact_visits.p), int(exact_visits.q))
    worst = max((row.error for row in rows.values()), default=0.0)
    error = start.error + (worst and worst * float(min(steps, Fraction(1 << 1000))))
    return Solution(Distribution(mass, total, error).reduced(), steps)


def moves_of(rows: Rows) -> graphs.Graph[Any]:
    return {state: row.weights for state, row in rows.items()}


def _common_unit(order: list[Any], rows: Rows) -> int | None:
    """A number that the totals along any path divide, unless it would be too long."""
    common = math.lcm(*{row.total for row in rows.values()})
    depths: dict[Any, int] = {}
    for state in order:
        row = rows[state]
        depth = depths.get(state, 0) + (row.total > 1)
        for target in row.weights:
            if depths.get(target, 0) < depth:
                depths[target] = depth
    deepest = max(depths.values(), default=0)
    most = _BITS_FOR_ONE_TOTAL * (
        8 if len(order) <= 2 * deepest else 1
    )  # one long path cancels little
    return int(common**deepest) if deepest * common.bit_length() <= most else None


def _push(
    states: list[Any], rows: Rows, mass: dict[Any, Any], divide: Callable[..., Any], budget: Budget
) -> Any:
    """Hand on the mass of each state in turn, and return how much was handed on."""
    visits = 0
    for state in states:
        budget.tick()
        row, arrived = rows[state], mass.pop(state)
        visits += arrived
        share = divide(arrived, row.total)
        for target, weight in row.weights.items():
            mass[target] = mass.get(target, 0) + share * weight
    return visits


def _leave(states: list[Any], rows: Rows, mass: dict[Any, Any], budget: Budget) -> Any:
    """Hand on all the mass that enters a cycle, and return the expected visits to it.

    A state's share s is its visits over its total: total * s = entering + the sum of weight * s.
    """
    place = {state: index for index, state in enumerate(states)}
    size = len(states)
    if all(not rows[x].is_cut and rows[x].weights.keys() <= place.keys() for x in states):
        hint = "check that its condition can come out the other way"
        raise DiceError("value", "this loop may never stop", hint)
    bits = max(rows[state].total.bit_length() for state in states)
    what = f"solving a cycle of {size:,} states"
    seconds = size**3 * (3 + bits) * speeds.DIGIT_PRODUCT / 4
    budget.charge(what, memory=size**2 * (100 + bits), seconds=seconds)
    equations = fmpz_mat(size, size)
    for column, state in enumerate(states):
        equations[column, column] = rows[state].total
        for target, weight in rows[state].weights.items():
            if target in place:
                equations[place[target], column] -= weight
    entering = fmpq_mat(size, 1, [mass.pop(state, 0) for state in states])
    visits = fmpq()
    for state, share in zip(states, fmpq_mat(equations).solve(entering).entries(), strict=True):
        visits += share * rows[state].total
        for target, weight in rows[state].weights.items():
            if target not in place:
                mass[target] = mass.get(target, 0) + share * weight
    return visits
