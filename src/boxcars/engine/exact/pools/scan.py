"""Running a schedule, merging the states that are equal after each step.

Each step is generated as Python source. That source holds only names made here: the user's text
never reaches it, and constants are passed by reference.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from types import CodeType
from typing import Any

from boxcars.core import costs, speeds
from boxcars.core.distribution import Weights
from boxcars.engine.exact.pools.schedule import Formula, Schedule, Variable

_WHAT = "following this pool, which is used in so many ways,"
_STEPS_AHEAD = 3  # a step's cost is foreseen this many times, so that a refusal comes early
_SECONDS_BETWEEN_TICKS = 0.05

_SOURCE = """\
def step(states, after, moves):
    weight_of = after.get
    for ({before}), weight in states:
        for cursor, ways, {inputs} in moves({cursor}):
            {formulas}
            state = ({kept})
            after[state] = weight_of(state, 0) + ((weight * ways){shift})
"""
_EXPRESSIONS = {
    "product": "{0} * {1}",
    "floor": "{0} // {data}",
    "modulo": "{0} % {data}",
    "positive": "1 if {0} > 0 else 0",
    "truth": "1 if {0} else 0",
    "select": "{1} if {0} else {2}",
    "lookup": "{data}.get({0}, 0)",
}


class TooSlow(Exception):
    """The states did not merge as well as was hoped."""


def seconds(schedule: Schedule) -> float:
    """A bound on the time that `run` takes."""
    before = [1.0, *schedule.most_states()]
    return sum(
        states * step.branching * _seconds_per_move(schedule, place)
        for place, (states, step) in enumerate(zip(before, schedule.steps, strict=False))
    )


def run(schedule: Schedule, patience: float = math.inf) -> tuple[Weights, int]:
    """The weight of each tuple of outputs, and how many states were visited."""
    budget = schedule.plan.budget
    states: dict[tuple[Any, ...], int] = {(): 1}
    visited, merged, most = 0, 1.0, schedule.most_states()
    bits = schedule.plan.total.bit_length() * (schedule.packing.places if schedule.packing else 1)
    for place, step in enumerate(schedule.steps):
        moves = _count_moves(schedule, place, states)
        cost = moves * _seconds_per_move(schedule, place)
        patience -= cost
        if patience < 0:
            raise TooSlow
        expected = int(min(moves * merged, 4 * most[place]))
        memory = costs.table_bytes(expected, bits // 2 + 64 * len(schedule.live[place]))
        ahead = min(_STEPS_AHEAD, max(len(schedule.steps) - place - 1, 1))
        budget.foresee(_WHAT, seconds=cost * ahead)
        budget.charge(_WHAT, memory=memory, seconds=cost)
        advance, waiting = _compiled(schedule, place), iter(states.items())
        batch = max(int(_SECONDS_BETWEEN_TICKS * len(states) / (cost or 1)), 1)
        after: dict[tuple[Any, ...], int] = {}
        for _ in range(0, len(states), batch):
            advance(islice(waiting, batch), after, step.moves)
            budget.tick()
        states, visited, merged = after, visited + len(after), len(after) / (moves or 1)
    return _outcomes(schedule, states), visited


def _outcomes(schedule: Schedule, states: dict[tuple[Any, ...], int]) -> Weights:
    if 0 in states.values():  # where moves of negative weight have cancelled out
        states = {state: weight for state, weight in states.items() if weight}
    if schedule.states_are_outcomes:
        return states
    weights: Weights = {}
    for state, weight in states.items():
        results = dict(zip(schedule.live[-1], state, strict=True))
        totals = schedule.packing.unpacked(weight) if schedule.packing else {0: weight}
        for total, its_weight in totals.items():
            weights[schedule.outcome(results, total)] = its_weight
    return weights


def _seconds_per_move(schedule: Schedule, place: int) -> float:
    bits = schedule.plan.total.bit_length() // 2
    long = bits * schedule.packing.places if schedule.packing else bits
    return 2 * costs.step_seconds(bits // 2, long) + 0.8 * speeds.STATEMENT * len(
        schedule.formulas[place]
    )


def _count_moves(schedule: Schedule, place: int, states: dict[tuple[Any, ...], int]) -> int:
    step, sources = schedule.steps[place], schedule.open_sources(place - 1)
    if step.source not in sources:
        return len(states) * len(step.moves(None))
    moves = 0
    for cursor, many in Counter(map(itemgetter(sources.index(step.source)), states)).items():
        schedule.plan.budget.tick()  # a cursor's moves are made when they are first asked for
        moves += len(step.moves(cursor)) * many
    return moves


def _compiled(schedule: Schedule, place: int) -> Callable[..., None]:
    """Names are given in order of use, so that steps of one shape share their code."""
    constants: dict[str, Any] = {}
    variables: dict[Variable, str] = {}

    def name(value: Any) -> str:
        if type(value) is Variable:
            return variables.setdefault(value, f"v{len(variables)}")
        constants[key := f"k{len(constants)}"] = value
        return key

    def listed(names: Iterable[str]) -> str:
        return "".join(f"{each}, " for each in names)

    source, shift = schedule.steps[place].source, schedule.shifts[place]
    cursors = {each: f"c{number}" for number, each in enumerate(schedule.open_sources(place - 1))}
    kept = ["cursor" if each is source else cursors[each] for each in schedule.open_sources(place)]
    text = _SOURCE.format(
        before=listed([*cursors.values(), *map(name, schedule.live[place - 1] if place else [])]),
        inputs=listed(map(name, schedule.inputs[place])),
        cursor=cursors.get(source),
        formulas="; ".join(
            f"{name(f.target)} = {_python(f, name)}" for f in schedule.formulas[place]
        ),
        kept=listed([*kept, *map(name, schedule.live[place])]),
        shift=f" << {name(shift)}" if shift else "",
    )
    exec(_code(text), constants)
    return constants["step"]  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _code(text: str) -> CodeType:
    return compile(text, "<scan>", "exec")


def _python(formula: Formula, name: Callable[[Any], str]) -> str:
    _, kind, args, data = formula
    names = [name(arg) for arg in args]
    if kind == "linear":
        parts = [x if k == 1 else f"{name(k)} * {x}" for k, x in zip(data[1], names, strict=True)]
        parts += [name(data[0])] * bool(data[0])
        return " + ".join(parts) if len(parts) < 50 else f"sum([{', '.join(parts)}])"
    if kind in ("max", "min"):
        target, sign = name(formula.target), ">" if kind == "max" else "<"
        better = (f"{target} = {x} if {x} {sign} {target} else {target}" for x in names[1:])
        return "; ".join([names[0], *better])
    if kind == "call":
        return f"{name(data)}({', '.join(names[1:])}) if {names[0]} else 0"
    return _EXPRESSIONS[kind].format(*names, data=name(dict(data) if kind == "lookup" else data))
