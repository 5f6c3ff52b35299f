"""A scan by face for bodies that only ask whether a count is low: is there a 6, is there a pair?

Every count from some cap up is then one move. By inclusion and exclusion, "at least the cap" is
any number, less each smaller number. A face that may take any number joins the *free* faces,
which share the dice that are left at the end. So a large pool costs no more than a small one.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boxcars.engine.exact.pools.schedule import Move, Plan, Step
from boxcars.engine.exact.pools.terms import MANY, Source, Term, bounds_of

NAME = "scan by face, with counts capped"

_MOST_SUMS = 1000


def plan(by_face: Plan) -> Plan | None:
    """The same plan with fewer moves, if its counts have caps."""
    # Rolls that cannot happen are visited and cancel out, so nothing may be able to fail.
    if by_face.calls or any(term.kind == "placed" for term in by_face.terms):
        return None
    caps = _caps(by_face)
    changed: dict[Step, Step] = {}
    for source in by_face.sources:
        own = [step for step in by_face.steps if step.source is source]
        its_caps = [caps.get(step.inputs[0], 0) for step in own]
        if 2 * max(its_caps) < source.count:
            changed.update(zip(own, _steps(own, its_caps), strict=True))
    steps = [changed.get(step, step) for step in by_face.steps]
    return Plan(steps, by_face.outputs, [], by_face.budget) if changed else None


def are_all_one(by_face: Plan) -> bool:
    """Whether each count matters only as none or some."""
    caps = _caps(by_face)
    is_plain = not any(term.kind == "placed" for term in by_face.terms)
    return is_plain and all(caps.get(step.inputs[0], 0) <= 1 for step in by_face.steps)


def _caps(plan: Plan) -> dict[Term, int]:
    """For each count, a value from which on it makes no difference."""
    caps = {x: MANY for x in plan.outputs if type(x) is Term}
    for term in reversed(plan.terms):
        for arg in term.args:
            if type(arg) is Term:
                caps[arg] = max(caps.get(arg, 0), _cap(arg, term, caps[term]))
    return caps


def _cap(arg: Term, user: Term, its_cap: int) -> int:
    """How far from 0 the argument must be for its user to care only about its sign."""
    if user.kind in ("positive", "truth"):
        return 1
    if user.kind == "linear" and len(user.args) == 1:
        constant, [factor] = user.data
        return -(-(its_cap + abs(constant)) // abs(factor))  # type: ignore[no-any-return]
    if user.kind == "min" and arg.kind == "taken":
        return max(min((bounds_of(other) or (0, MANY))[1] for other in user.args), 0)
    return MANY


def _steps(steps: list[Step], caps: list[int]) -> Iterator[Step]:
    placed, frees = 0, {0}
    for step, cap in zip(steps, caps, strict=True):
        source, _, weight = step.inputs[0].data
        placed = min(placed + max(cap - 1, 0), source.count)
        frees |= {free + weight for free in frees if len(frees) < _MOST_SUMS}
        is_last = step is steps[-1]
        cursors = (placed + 1) * (len(frees) if len(frees) < _MOST_SUMS else MANY)
        moves = partial(_last_moves if is_last else _moves, source, weight, cap)
        yield Step(source, step.inputs[:1], moves, 1 if is_last else cursors, 2 * cap + 1)


def _moves(source: Source, weight: int, cap: int, cursor: tuple[int, int] | None) -> list[Move]:
    """The cursor is how many dice are left, and the weight of the free faces."""
    left, free = cursor or (source.count, 0)
    few = [((left - n, free), source.ways(weight, left, n), n) for n in range(min(cap, left + 1))]
    if left < cap:
        return few
    return [*few, ((left, free + weight), 1, cap), *((to, -ways, cap) for to, ways, _ in few)]


def _last_moves(
    source: Source, weight: int, cap: int, cursor: tuple[int, int] | None
) -> list[Move]:
    totals = [0] * (cap + 1)
    for (left, free), ways, taken in _moves(source, weight, cap, cursor):
        totals[taken] += ways * source.ways(free, left, left)
    return [(None, ways, taken) for taken, ways in enumerate(totals) if ways]
