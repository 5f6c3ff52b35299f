"""Running a staged program, merging the states that are equal after each step.

Each step is generated as Python source. That source holds only names made here: the user's text
never reaches it, and constants are passed by reference.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import Any

from boxcars.core import costs
from boxcars.core.budget import Budget
from boxcars.core.distribution import Weights
from boxcars.engine.exact.pools.stages import Formula, Program, Variable

_WHAT = "following this pool, which is used in so many ways,"
_STEPS_AHEAD = 3  # a step's cost is charged this many times, so that a refusal comes early
_MOVES_BETWEEN_TICKS = 100_000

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


def seconds(program: Program) -> float:
    """A bound on the time that `run` takes."""
    before = [1.0, *program.most_states()]
    return sum(
        states * step.branching * _seconds_per_move(program, place)
        for place, (states, step) in enumerate(zip(before, program.steps, strict=False))
    )


def run(program: Program, budget: Budget, patience: float = math.inf) -> tuple[Weights, int]:
    """The weight of each tuple of outputs, and how many states were visited."""
    states: dict[tuple[Any, ...], int] = {(): 1}
    visited, merged, most = 0, 1.0, program.most_states()
    bits = program.plan.total.bit_length() * (program.packing.places if program.packing else 1)
    for place, step in enumerate(program.steps):
        moves = _count_moves(program, place, states)
        cost = moves * _seconds_per_move(program, place)
        patience -= cost
        if patience < 0:
            raise TooSlow
        expected = int(min(moves * merged, 4 * most[place]))
        memory = costs.table_bytes(expected, bits // 2 + 64 * len(program.live[place]))
        ahead = min(_STEPS_AHEAD, max(len(program.steps) - place - 1, 1))
        budget.charge(_WHAT, memory=memory, seconds=cost * ahead)
        advance, waiting = _compiled(program, place), iter(states.items())
        batch = max(_MOVES_BETWEEN_TICKS * len(states) // (moves or 1), 1)
        after: dict[tuple[Any, ...], int] = {}
        for _ in range(0, len(states), batch):
            advance(islice(waiting, batch), after, step.moves)
            budget.tick()
        states, visited, merged = after, visited + len(after), len(after) / (moves or 1)
    return _outcomes(program, states), visited


def _outcomes(program: Program, states: dict[tuple[Any, ...], int]) -> Weights:
    if 0 in states.values():  # where moves of negative weight have cancelled out
        states = {state: weight for state, weight in states.items() if weight}
    if program.states_are_outcomes:
        return states
    weights: Weights = {}
    for state, weight in states.items():
        results = dict(zip(program.live[-1], state, strict=True))
        totals = program.packing.unpacked(weight) if program.packing else {0: weight}
        for total, its_weight in totals.items():
            weights[program.outcome(results, total)] = its_weight
    return weights


def _seconds_per_move(program: Program, place: int) -> float:
    bits = program.plan.total.bit_length() // 2
    long = bits * program.packing.places if program.packing else bits
    return 2 * costs.step_seconds(bits // 2, long) + 4e-8 * len(program.formulas[place])


def _count_moves(program: Program, place: int, states: dict[tuple[Any, ...], int]) -> int:
    step, sources = program.steps[place], program.open_sources(place - 1)
    if step.source not in sources:
        return len(states) * len(step.moves(None))
    slot = sources.index(step.source)
    return sum([len(step.moves(state[slot])) for state in states])


def _compiled(program: Program, place: int) -> Callable[..., None]:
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

    source, shift = program.steps[place].source, program.shifts[place]
    cursors = {each: f"c{number}" for number, each in enumerate(program.open_sources(place - 1))}
    kept = ["cursor" if each is source else cursors[each] for each in program.open_sources(place)]
    text = _SOURCE.format(
        before=listed([*cursors.values(), *map(name, program.live[place - 1] if place else [])]),
        inputs=listed(map(name, program.inputs[place])),
        cursor=cursors.get(source),
        formulas="; ".join(
            f"{name(f.target)} = {_python(f, name)}" for f in program.formulas[place]
        ),
        kept=listed([*kept, *map(name, program.live[place])]),
        shift=f" << {name(shift)}" if shift else "",
    )
    exec(_code(text), constants)
    return constants["step"]  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _code(text: str) -> CodeType:
    return compile(text, "<sweep>", "exec")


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
