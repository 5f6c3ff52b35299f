"""The results of a body over all rolls of its dice, found from one trace."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.strategies import joint
from boxcars.engine.exact.pools.terms import Source, Untraceable
from boxcars.languages.anydice.tracing.algebra import Traced, as_total
from boxcars.languages.anydice.tracing.calls import TraceAgain
from boxcars.languages.anydice.tracing.deferred import Residue
from boxcars.languages.anydice.tracing.sequences import Roll
from boxcars.languages.anydice.tracing.terms import is_number
from boxcars.languages.anydice.tracing.tracer import Tracer
from boxcars.languages.anydice.values import Inputs, Value

if TYPE_CHECKING:
    from boxcars.languages.anydice.expansion import Supply
    from boxcars.languages.anydice.functions import Function

Results = tuple[dict[Value, int], int]
"""Each result with its weight, and the weight of all rolls."""

_WORTHWHILE_MERGING = 4  # rolls to each case that is left to the interpreter


def results(
    function: Function, supplies: Sequence[Supply], inputs: Inputs, effort: int
) -> Results | None:
    """None if the body cannot be traced in so many statements and terms."""
    while True:
        try:
            return _results(function, supplies, inputs, effort)
        except TraceAgain:
            continue
        except Untraceable:
            function.traces_well = False
            return None


def _results(
    function: Function, supplies: Sequence[Supply], inputs: Inputs, effort: int
) -> Results:
    machine, graph = function.machine, Graph(function.machine.budget, effort)
    scope: dict[str, Traced] = dict(zip(function.names, inputs, strict=False))
    for supply in supplies:
        roll = Roll(graph, [Source(supply.size, supply.faces)], machine.highest_first)
        scope[function.names[supply.place]] = roll if supply.is_sequence else roll.element(1)
    tracer = Tracer(function, scope, graph, effort)
    exits = tracer.body(function.definition.body, scope)
    result = tracer.one_of([(path, _to_mix(tracer.summed(value))) for path, value in exits])
    result = tracer.argument(result, 1)
    residue = Residue([result, *tracer.unskippable])
    odds = joint(graph, residue.inputs)
    if odds.size * _WORTHWHILE_MERGING > math.prod(supply.runs for supply in supplies):
        function.traces_well = False
    if not residue.steps and residue.inputs == [result]:
        return {value: weight for [value], weight in odds.weights.items()}, odds.total
    weights: dict[Value, int] = {}
    for needed, weight in odds.weights.items():
        machine.budget.tick()
        value = residue.evaluate(result, needed)
        weights[value] = weights.get(value, 0) + weight
    return weights, odds.total


def _to_mix(value: Traced) -> Traced:
    """Only the total of a run's result counts."""
    return value if is_number(value) else as_total(value) or value
