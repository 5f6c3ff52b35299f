"""Nodes that go round until each row is done. Every round runs only the rows still going."""

from __future__ import annotations

import numpy as np

from boxcars.engine.sampler.branches import accepted
from boxcars.engine.sampler.columns import Column, Whole, is_count, simplified
from boxcars.engine.sampler.joining import Part, merged, pooled
from boxcars.engine.sampler.operations import by_cases, truth
from boxcars.engine.sampler.walk import FEW, Names, Steps, Walk
from boxcars.tree.nodes import Accumulate, Chain, Node, Retry, Var


class _Watch:
    """Notices a loop in which no row finishes, and has the roller try one row to its end.

    The roller refuses a loop that is endless. If it does finish, its result is thrown away.
    """

    def __init__(self, walk: Walk, loop: Node) -> None:
        self._walk, self._loop = walk, loop
        self._going = self._idle_rounds = 0
        self._patience = 16

    def see(self, names: Names, going: int) -> None:
        self._idle_rounds = self._idle_rounds + 1 if going == self._going else 0
        self._going = going
        if self._idle_rounds > self._patience:
            self._patience *= 4
            first = self._walk.narrowed(names, self._loop, np.arange(1))
            self._walk.one_by_one(self._loop, first, 1)


def accumulate(walk: Walk, node: Accumulate, names: Names, rows: int) -> Steps:
    watch, going, cells = _Watch(walk, node), np.arange(rows), 0
    rounds: list[Part] = []
    while len(going) > FEW:
        watch.see(names, len(going))
        latest = yield node.body, names, len(going)
        rounds.append((going, latest))
        walk.make_room(cells := cells + latest.cells)
        again = np.flatnonzero(truth((yield node.again, {**names, node.name: latest}, len(going))))
        going, names = going[again], walk.narrowed(names, node, again)
    if len(going):
        rounds.append((going, walk.one_by_one(node, names, len(going))))
    return pooled(rounds, rows)


def retry(walk: Walk, node: Retry, names: Names, rows: int) -> Steps:
    watch, going = _Watch(walk, node), np.arange(rows)
    done: list[Part] = []
    while len(going) > FEW:
        watch.see(names, len(going))
        is_open = np.ones(len(going), np.bool_)
        for places, column in accepted(
            (np.arange(len(going)), (yield node.body, names, len(going)))
        ):
            is_open[places] = False
            done.append((going[places], column))
        again = np.flatnonzero(is_open)
        going, names = going[again], walk.narrowed(names, node, again)
    if len(going):
        done.append((going, walk.one_by_one(node, names, len(going))))
    return merged(done, rows)


def chain(walk: Walk, node: Chain, names: Names, rows: int) -> Steps:
    most = None
    if node.times is not None:
        times = simplified((yield node.times, names, rows))
        if not is_count(times):
            return walk.finish(node, names, rows, times=times)
        most = times.array
    scope = {**names, node.name: (yield node.start, names, rows)}
    rest = node.replace(start=Var(node.name), times=None)
    watch, going, taken = _Watch(walk, rest), np.arange(rows), 0
    steps = np.zeros(rows, np.int64)
    done: list[Part] = []
    while True:
        stops = truth((yield node.stop, scope, len(going)))
        if most is None:
            watch.see(scope, len(going))
        else:
            stops |= most[going] <= taken
        if stops.any():
            ended, again = np.flatnonzero(stops), np.flatnonzero(~stops)
            done.append((going[ended], scope[node.name].take(ended)))
            steps[going[ended]] = taken
            if not len(again):
                return _given(walk, node, merged(done, rows), Whole(steps))
            going, scope = going[again], walk.narrowed(scope, rest, again)
        scope[node.name] = yield node.step, scope, len(going)
        taken += 1


def _given(walk: Walk, node: Chain, final: Column, steps: Column) -> Column:
    if node.gives == "both":
        return by_cases(lambda *both: both, [final, steps], final.rows, walk.budget)
    return final if node.gives == "final" else steps
