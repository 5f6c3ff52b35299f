"""Every sorted roll, many at a time in NumPy: for bodies whose states do not merge.

It runs the steps of a scan by face on arrays with a row for each roll. A row's weight is held
twice: modulo 2^64, and roughly as a float. Together they give the sums exactly.
"""

from __future__ import annotations

import math
from functools import reduce
from typing import Any

from boxcars.core import costs, speeds
from boxcars.core.distribution import Weights
from boxcars.engine.exact.pools.schedule import Formula, Plan, Schedule, Step, Variable
from boxcars.engine.exact.pools.terms import bounds_of, parts_of

NAME = "every roll, in NumPy"

Rows = dict[Any, Any]
"""An array for each live variable, for each open source's cursor, and for the two weights."""

_CHUNK = 1 << 15
_WORD = 1 << 64
_MOST_TOTAL = 1 << 96  # so that a chunk's sum in floats is off by far less than half a word
_MOST_VALUE = 1 << 50


def seconds(plan: Plan) -> float:
    """How long `run` would take; infinite if it cannot hold this plan's numbers."""
    reach = [
        sum(abs(k) * _reach(x) for k, x in parts_of(term))
        if term.kind == "linear"
        else _reach(term)
        for term in plan.terms
    ]
    is_plain = all(
        (type(x) is int and abs(x) < _MOST_VALUE) or x in plan.terms for x in plan.outputs
    )
    if (
        plan.calls
        or plan.total > _MOST_TOTAL
        or max(reach, default=0) > _MOST_VALUE
        or not is_plain
    ):
        return math.inf
    steps = {source: sum(step.source is source for step in plan.steps) for source in plan.sources}
    rolls = math.prod(costs.multisets(source.count, many) for source, many in steps.items())
    return speeds.NUMPY_IMPORT + costs.capped(rolls) * (50 + len(plan.terms)) * speeds.ARRAY_ELEMENT


def _reach(term: Any) -> float:
    bounds = bounds_of(term)
    return max(-bounds[0], bounds[1]) if bounds else math.inf


def run(schedule: Schedule) -> tuple[Weights, int]:
    """The weight of each tuple of outputs, and how many rolls were visited."""
    import numpy as np

    budget = schedule.plan.budget
    budget.charge("the list of every roll of this pool", seconds=seconds(schedule.plan))
    tables = [_table(step) for step in schedule.steps]
    start: Rows = {source: np.array([source.count]) for source in schedule.plan.sources}
    waiting = [(0, start | {"exact": np.ones(1, np.uint64), "rough": np.ones(1)})]
    weights: Weights = {}
    visited = 0
    while waiting:
        budget.tick()
        place, rows = waiting.pop()
        if place == len(tables):
            visited += len(rows["rough"])
            _gather(schedule, rows, weights)
            continue
        rows = _advance(schedule, place, rows, tables[place])
        for at in range(0, len(rows["rough"]), _CHUNK):
            waiting.append((place + 1, {key: held[at : at + _CHUNK] for key, held in rows.items()}))
    return weights, visited


def _table(step: Step) -> tuple[Any, ...]:
    """The step's moves as columns, and where those of each cursor start and how many they are."""
    import numpy as np

    by_cursor = [step.moves(left) for left in range(step.source.count + 1)]
    cursors, ways, *inputs = zip(*(move for moves in by_cursor for move in moves), strict=True)
    sizes = np.array([len(moves) for moves in by_cursor])
    exact, rough = np.array([w % _WORD for w in ways], np.uint64), np.array(ways, float)
    return sizes.cumsum() - sizes, sizes, np.array(cursors), exact, rough, np.array(inputs)


def _advance(schedule: Schedule, place: int, rows: Rows, table: tuple[Any, ...]) -> Rows:
    import numpy as np

    starts, sizes, cursors, exact, rough, inputs = table
    source = schedule.steps[place].source
    left = rows[source]
    copies = sizes[left]
    chosen = np.arange(copies.sum()) + np.repeat(starts[left] - copies.cumsum() + copies, copies)
    rows = {key: held.repeat(copies) for key, held in rows.items() if key is not source}
    rows |= {source: cursors[chosen], "exact": rows["exact"] * exact[chosen]}
    rows["rough"] = rows["rough"] * rough[chosen]
    rows |= {name: held[chosen] for name, held in zip(schedule.inputs[place], inputs, strict=True)}
    for formula in schedule.formulas[place]:
        rows[formula.target] = _compute(formula, rows)
    return {
        key: held for key, held in rows.items() if type(key) is not Variable or key.last_use > place
    }


def _compute(formula: Formula, rows: Rows) -> Any:
    import numpy as np

    _, kind, args, data = formula
    values = [rows[arg] if type(arg) is Variable else arg for arg in args]
    match kind:
        case "linear":
            return sum(
                (x if k == 1 else k * x for k, x in zip(data[1], values, strict=True)), data[0]
            )
        case "max" | "min":
            return reduce(np.maximum if kind == "max" else np.minimum, values)
        case "lookup":
            keys, entries = np.array(sorted(data)).T
            at = np.minimum(keys.searchsorted(values[0]), len(keys) - 1)
            return np.where(keys[at] == values[0], entries[at], 0)
        case "positive" | "truth":
            return (values[0] > 0 if kind == "positive" else values[0] != 0).astype(np.int64)
        case "floor" | "modulo":
            return values[0] // data if kind == "floor" else values[0] % data
    return np.where(*values) if kind == "select" else values[0] * values[1]


def _gather(schedule: Schedule, rows: Rows, weights: Weights) -> None:
    import numpy as np

    group = np.zeros(len(rows["rough"]), np.int64)
    for variable in schedule.results:
        _, own = np.unique(rows[variable], return_inverse=True)
        group = np.unique(group * _CHUNK + own, return_inverse=True)[1] if group.any() else own
    rough = np.bincount(group, rows["rough"])
    exact, example = np.zeros(len(rough), np.uint64), np.zeros(len(rough), np.int64)
    np.add.at(exact, group, rows["exact"])
    example[group] = np.arange(len(group))
    columns = {variable: rows[variable][example].tolist() for variable in schedule.results}
    for at, (low, about) in enumerate(zip(exact.tolist(), rough.tolist(), strict=True)):
        outcome = schedule.outcome({variable: held[at] for variable, held in columns.items()})
        weights[outcome] = weights.get(outcome, 0) + low + round((about - low) / _WORD) * _WORD
