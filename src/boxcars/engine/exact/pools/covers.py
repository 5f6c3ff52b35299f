"""Bodies that only ask which faces of fair dice show, as a search for a straight does.

Every set of k faces is equally likely, so the scan only counts sets, with a field of one long
integer for each k. The dice come in at the end, as the ways for them to cover k faces.
"""

from __future__ import annotations

from itertools import pairwise

from boxcars.core import packing
from boxcars.core.distribution import Weights
from boxcars.engine.exact.pools import by_face, scan, thresholds
from boxcars.engine.exact.pools.schedule import Plan, Problem, Schedule, Step

NAME = "scan by the faces that show"

_NARROW = 3  # values in a state


def schedule(problem: Problem) -> Schedule | None:
    source, *others = problem.sources
    is_fair = source.die.total == source.die.size and not (source.drawn or source.die.is_cut)
    if others or problem.ranks or not is_fair:
        return None
    moves, tried = [(None, 1, 0), (None, 1 << _width(source.die.size), 1)], []
    for from_top in (False, True):
        faces = by_face.Planner(problem, from_top).plan([source], interleaved=True)
        if faces.calls or len(faces.steps) != source.die.size or not thresholds.are_all_one(faces):
            return None
        steps = [Step(source, step.inputs[:1], lambda _: moves, 1, 2) for step in faces.steps]
        tried.append(Schedule(Plan(steps, faces.outputs, [], faces.budget)))
        if _breadth(tried[-1]) <= _NARROW:
            break
    return min(tried, key=_breadth)


def _breadth(schedule: Schedule) -> int:
    return max(map(len, schedule.live))


def run(schedule: Schedule) -> tuple[Weights, int]:
    plan = schedule.plan
    [source], (sets, visited) = plan.sources, scan.run(schedule)
    covers, row = [], [k**source.count for k in plan.budget.paced(range(source.die.size + 1))]
    while row:  # the kth difference of k**n counts the rolls that show exactly k given faces
        covers.append(row[0])
        row = [high - low for low, high in pairwise(row)]
    sizes = ((x, packing.unpacked(many, _width(source.die.size), 0, 1)) for x, many in sets.items())
    weights = {x: sum(n * covers[k] for k, n in by_size.items()) for x, by_size in sizes}
    return {outcome: weight for outcome, weight in weights.items() if weight}, visited


def _width(faces: int) -> int:
    return packing.field_width(1 << faces)
