"""Calls that expand: the body runs for every value of the dice given to `:n` and `:s`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING

from boxcars.core import costs, listing, rounding, speeds
from boxcars.languages.anydice.bands import Fed, fed_back
from boxcars.languages.anydice.mixtures import Mixture, Tally, as_part, mixture, tally
from boxcars.languages.anydice.syntax import Definition
from boxcars.languages.anydice.tracing import rolls
from boxcars.languages.anydice.values import EMPTY, Die, Inputs, Value

if TYPE_CHECKING:
    from boxcars.languages.anydice.functions import Function

Case = tuple[Value, int]
"""One value that a die supplies to a parameter, and its weight."""

_SECONDS_PER_TRACE = 400 * speeds.NODE
_FEW_RUNS = 200
_MANY_RUNS = 20_000
_FEW_ROWS = 24
_MOST_EFFORT = 200_000
_FEW_FACES = 3  # calls over so few can share too few runs to pay for remembering them


class Supply:
    """A die given to the parameter in this place: so many like dice, or one for `:n`."""

    def __init__(self, place: int, die: Die, is_sequence: bool) -> None:
        self.place = place
        self.is_sequence = is_sequence
        self.size = die.size if is_sequence else 1
        self.faces = die.faces() if is_sequence else die.lean_total
        sides = self.faces.size
        self.runs = sides if self.size == 1 else costs.multisets(self.size, sides)

    @property
    def ways(self) -> int:
        """The weight of all its cases."""
        return int(self.faces.total**self.size)

    @property
    def error(self) -> float:
        return self.faces.error and self.faces.error * costs.capped(self.size)

    def cases(self, function: Function) -> Iterable[Case]:
        if not self.is_sequence:
            return self.faces.weights.items()
        machine = function.machine
        faces = sorted(self.faces.weights.items(), reverse=machine.highest_first)
        return listing.rolls_of(self.size, faces, machine.budget)

    def cases_in_order(self, function: Function) -> list[Case]:
        is_descending = self.size > 1 and function.machine.highest_first
        memory = costs.table_bytes(self.runs, 60 * self.size)
        function.machine.budget.charge("the list of every roll of this pool", memory=memory)
        return sorted(self.cases(function), reverse=is_descending)


def expand(function: Function, inputs: Inputs, places: list[int]) -> Value:
    """The value of a call whose arguments in these places are dice to expand over."""
    definition, supplies = function.definition, []
    for place in places:
        if (die := inputs[place]).is_empty:
            return EMPTY
        if type(die) is Fed and (fed := die.again(function, inputs, place)):
            return fed
        supplies.append(Supply(place, die, definition.kinds[place] == "s"))
    if len(supplies) > 1 or supplies[0].size > 1:
        _fit(supplies)
    outer = function.outer and function.outer[: len(inputs) - len(definition.names)]
    if outer and not definition.assigned.isdisjoint(outer):
        return _in_order(function, supplies, inputs)
    if supplies[1:]:
        supplies.sort(key=_fixed_last)
    return _in_any_order(function, supplies, inputs)


def _fixed_last(supply: Supply) -> tuple[bool, int]:
    """Rows fix the last die first: single dice before pools, and wide ones before narrow."""
    return supply.size == 1, supply.runs


def _fit(supplies: list[Supply]) -> None:
    """Round the dice if their weights are too long to multiply together."""
    dice = [supply.faces for supply in supplies for _ in range(min(supply.size, 2))]
    if any(die.error for die in rounding.fitted(dice)):
        for supply in supplies:
            supply.faces = rounding.shortened(supply.faces)


def _in_any_order(function: Function, supplies: list[Supply], inputs: Inputs) -> Die:
    supply = supplies[0]
    if len(supplies) > 1 or supply.runs > _FEW_RUNS:
        if traced := _by_tracing(function, supplies, inputs):
            return traced
        if len(supplies) > 1:
            return _by_rows(function, supplies, inputs)
        _charge(function, supplies)
    budget = function.machine.budget
    if supply.is_sequence or function.definition.is_simple or supply.runs <= _FEW_FACES:
        scope, name, body = function.scope(inputs), function.names[supply.place], function.body
        is_long = supply.runs > _FEW_FACES
        parts: Tally = {}
        for scope[name], weight in supply.cases(function):
            if is_long:
                budget.tick()
            result = body(scope.copy())
            part = result if type(result) is Mixture or type(result) is int else as_part(result)
            if part is not None:
                parts[part] = parts.get(part, 0) + weight
    else:
        weights = supply.faces.weights
        each = function.recall_each(function.run, inputs, supply.place, weights)
        parts = tally(zip(each, weights.values(), strict=True))
    return mixture(parts, supply.ways, budget, supply.error)


def _by_tracing(function: Function, supplies: list[Supply], inputs: Inputs) -> Die | None:
    """Run the body once for all rolls, if that is likely to pay and can be done."""
    runs = math.prod([supply.runs for supply in supplies])
    each = _seconds_per_run(function.definition)
    if supplies[0].size > 1:
        # With a large pool, a few plain numbers are best taken one by one: they may steer the body.
        rows = math.prod([supply.runs for supply in supplies if supply.size == 1])
        if 1 < rows <= _FEW_ROWS and runs // rows > _MANY_RUNS:
            return None
    elif runs // supplies[-1].runs < _SECONDS_PER_TRACE / each:
        # Short rows are quick to list, and a loop or a recursion will use them again.
        others = inputs[: supplies[-1].place] + inputs[supplies[-1].place + 1 :]
        is_again, function.last_others = others == function.last_others, others
        if is_again or len(supplies) == 1 or not function.traces_well:
            return None
    seconds = costs.capped(runs) * each
    if seconds < _SECONDS_PER_TRACE * len(supplies):
        return None
    effort = min(int(seconds / speeds.NODE), _MOST_EFFORT)
    found = rolls.results(function, supplies, inputs, effort)
    return found and _mixed(function, supplies, tally(found[0].items()), found[1])


def _seconds_per_run(definition: Definition) -> float:
    """A guess, from the length of the body and whether it loops or calls."""
    return speeds.ENTRY + definition.length * (2 if definition.is_simple else 8) * speeds.STATEMENT


def _by_rows(function: Function, supplies: list[Supply], inputs: Inputs) -> Die:
    """Fix the widest die, and expand the others as a call of its own, which is remembered.

    A loop such as `HP: [wound HP by DAMAGE]` then runs the body once for each pair of values.
    """
    *others, widest = supplies
    # A row with a pool may yet be traced, and one without can only be listed.
    _charge(function, [widest] if any(supply.size > 1 for supply in others) else supplies)

    def row_of(inputs: Inputs) -> Die:
        return _in_any_order(function, others, inputs)

    common = math.prod([supply.ways for supply in others])
    if not widest.is_sequence and (fed := fed_back(function, row_of, inputs, widest.place, common)):
        return fed
    each = costs.step_seconds(widest.ways.bit_length(), common.bit_length())
    function.machine.budget.work += widest.runs * (speeds.ENTRY + others[0].runs * each)
    cases, tick = dict(widest.cases(function)), function.machine.budget.tick
    rows = function.recall_each(row_of, inputs, widest.place, cases)
    parts: Tally = {}
    for row, weight in zip(rows, cases.values(), strict=True):
        if type(row) is not Mixture:
            continue
        if len(row.parts) > _FEW_ROWS:
            tick()
        if row.out_of != common:  # a trace leaves out the dice that are not read
            scale = row.out_of // math.gcd(row.out_of, common)
            parts = {x: scale * ways for x, ways in parts.items()} if scale > 1 else parts
            common *= scale
            weight *= common // row.out_of
        for result, ways in row.as_row().items():
            if result in parts:
                parts[result] += weight * ways
            else:
                parts[result] = weight * ways
    return _mixed(function, supplies, parts, widest.ways * common)


def _in_order(function: Function, supplies: list[Supply], inputs: Inputs) -> Die:
    """Every run in AnyDice's order, the leftmost die changing fastest, in one shared scope."""
    _charge(function, supplies)
    scope = function.scope(inputs)
    parameters = {name: scope[name] for name in function.definition.names}
    results: dict[Value, int] = {}
    for cases in product(*[supply.cases_in_order(function) for supply in reversed(supplies)]):
        function.machine.budget.tick()
        scope.update(parameters)
        for supply, (value, _) in zip(reversed(supplies), cases, strict=True):
            scope[function.names[supply.place]] = value
        if (result := function.body(scope)) is not None:
            results[result] = results.get(result, 0) + math.prod(weight for _, weight in cases)
    ways = math.prod(supply.ways for supply in supplies)
    return _mixed(function, supplies, tally(results.items()), ways)


def _charge(function: Function, supplies: list[Supply]) -> None:
    runs = math.prod([supply.runs for supply in supplies])
    if runs > _FEW_RUNS:
        what = f"running [{function.definition.pattern[:60]}] for every roll of its dice"
        function.machine.budget.foresee(what, seconds=costs.capped(runs) * speeds.ENTRY)
        function.machine.budget.log.append(f"{what}: listed {runs:,} rolls")


def _mixed(function: Function, supplies: list[Supply], parts: Tally, out_of: int) -> Die:
    error = sum(supply.error for supply in supplies)
    return mixture(parts, out_of, function.machine.budget, error)
