"""A walk along whole-number states, for a rolled number of steps.

Weights here are bare: each function says what it multiplies their total by.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from boxcars.core import costs, graphs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights

Row = Callable[[int], Weights]
"""From a state, the weight of each next one."""

_WHAT = "following all these steps"


class Step(NamedTuple):
    kinds: Sequence[tuple[int, Row]]
    """Each step is of one kind, by these weights. All are drawn first, then taken in this order."""
    total: int
    """The sum of each kind's weight times the total of its rows."""


class Counts(NamedTuple):
    """How many steps to take now and how many later: `ways[later][now]` over the total."""

    ways: Mapping[int, Mapping[int, int]]
    total: int

    @property
    def most_now(self) -> int:
        return max(map(max, self.ways.values()))

    @property
    def most_later(self) -> int:
        return max(self.ways)


def stages(start: Weights, step: Step, most: int, budget: Budget) -> Iterator[Weights]:
    """Where the walk is after n = 0, 1... `most` steps, times `step.total ** n`."""
    (weight, row), *others = step.kinds
    found = _repeated(start, weight, row, most, budget)
    for weight, row in others:
        mixed: list[Weights] = [{} for _ in range(most + 1)]
        for earlier, reached in enumerate(found):
            for more, moved in enumerate(_repeated(reached, weight, row, most - earlier, budget)):
                add(mixed[earlier + more], moved, math.comb(earlier + more, more))
        found = iter(mixed)
    return found


def taken_now(start: Weights, step: Step, counts: Counts, budget: Budget) -> dict[int, Weights]:
    """By the steps left for later, where the walk is, times `counts.total * step.total ** most`."""
    found: dict[int, Weights] = {later: {} for later in counts.ways}
    most = counts.most_now
    each = costs.step_seconds(counts.total.bit_length(), most * step.total.bit_length())
    for taken, reached in enumerate(stages(start, step, most, budget)):
        budget.charge(_WHAT, seconds=len(found) * len(reached) * each)
        scale = step.total ** (most - taken)
        for later, ways in counts.ways.items():
            if taken in ways:
                add(found[later], reached, ways[taken] * scale)
    return found


def taken_later(starts: Mapping[int, Weights], step: Step, most: int, budget: Budget) -> Weights:
    """Each start after its own number of steps of one kind, times `step.total ** most`."""
    found = dict(starts.get(most, {}))
    for left in reversed(range(most)):  # Horner's rule
        [(weight, row)] = step.kinds
        found = _moved(found, weight, row, budget)
        add(found, starts.get(left, {}), step.total ** (most - left))
    return found


def add(total: Weights, part: Weights, times: int = 1) -> None:
    for state, weight in part.items():
        total[state] = total.get(state, 0) + weight * times


class Leg(NamedTuple):
    counts: Counts
    now: Step
    later: Step

    @property
    def total(self) -> int:
        counts = self.counts
        return int(
            counts.total * self.now.total**counts.most_now * self.later.total**counts.most_later
        )


def reachable(legs: Sequence[Leg], budget: Budget) -> set[int]:
    """The states that steps taken now can lead to from 0."""
    rows = [row for leg in legs for _, row in leg.now.kinds]
    return set(budget.paced(graphs.reachable([0], lambda at: [x for row in rows for x in row(at)])))


def side_by_side(legs: Sequence[Leg], budget: Budget) -> Iterator[Distribution]:
    """A rising walk from 0, whose later steps wait until every leg has taken its others.

    It gives the end if there is only the first leg, the first two, and so on. The later steps
    start where the others end. So guess that state, follow both kinds at once, and keep the runs
    that guessed right.
    """
    # By the guess and the state of the later steps, the weight of each state of the others.
    runs: dict[tuple[int, int], Weights] = {(x, x): {0: 1} for x in reachable(legs, budget)}
    total = 1
    for leg in legs:
        waiting: dict[tuple[int, int], dict[int, Weights]] = defaultdict(lambda: defaultdict(dict))
        for (guess, later), start in runs.items():
            for count, reached in taken_now(start, leg.now, leg.counts, budget).items():
                for now, weight in reached.items():
                    if now <= guess:
                        waiting[guess, now][count][later] = weight
        runs, total = defaultdict(dict), total * leg.total
        ended: Weights = {}
        for (guess, now), starts in waiting.items():
            reached = taken_later(starts, leg.later, leg.counts.most_later, budget)
            for later, weight in reached.items():
                runs[guess, later][now] = weight
            add(ended, reached if now == guess else {})
        yield Distribution(ended, total)


class Tracks:
    """`side_by_side` for steps that look the same after each lap of `lap` states.

    They must never skip the end of a lap, and stop after `laps` of them. Then only the place in a
    lap need be guessed, and a leg is a product of matrices.
    """

    def __init__(self, lap: int, laps: int) -> None:
        self.lap, self.laps = lap, laps

    def work(self, legs: int) -> int:
        """About the number of weights that it handles."""
        return legs * self.lap**4 * (self.laps + 1) ** 2

    def ends(self, legs: Sequence[Leg], budget: Budget) -> Iterator[Distribution]:
        from flint import fmpz_mat

        lap, laps, total = self.lap, self.laps, 1
        # A row is a guess and the laps done. A column is a place on each of the two tracks.
        runs: list[list[Any]] = [[0] * lap**2 for _ in range(lap * (laps + 1))]
        for guess in range(lap):
            runs[guess * (laps + 1)][guess] = 1
        for leg in legs:
            total *= leg.total
            memory = 3 * costs.table_bytes(self.work(1), total.bit_length())
            seconds = self.work(1) * 40 * costs.step_seconds(0, total.bit_length())
            budget.charge(_WHAT, memory=memory, seconds=seconds)
            moved = (fmpz_mat(runs) * fmpz_mat(self._moves(leg, budget))).tolist()
            runs = [[0] * lap**2 for _ in runs]
            for index, row in enumerate(budget.paced(moved)):
                done = index % (laps + 1)
                for column, weight in enumerate(row):
                    more, places = divmod(column, lap**2)
                    runs[index + min(more, laps - done)][places] += weight
            yield self._guessed_right(runs, total)

    def _moves(self, leg: Leg, budget: Budget) -> list[list[Any]]:
        """From each pair of places, the weight of each number of laps and new pair."""
        from flint import fmpz_mat

        lap, laps, counts = self.lap, self.laps, leg.counts
        ways = [
            [counts.ways.get(later, {}).get(now, 0) for later in range(counts.most_later + 1)]
            for now in range(counts.most_now + 1)
        ]
        now = fmpz_mat(self._stages(leg.now, counts.most_now, budget))
        later = fmpz_mat(self._stages(leg.later, counts.most_later, budget))
        both = (now.transpose() * fmpz_mat(ways) * later).tolist()
        ways_on = [
            (place, *divmod(state, lap)) for place in range(lap) for state in range(lap * laps + 1)
        ]
        moves: list[list[Any]] = [[0] * (lap**2 * (laps + 1)) for _ in range(lap**2)]
        for (a, a_laps, new_a), row in zip(ways_on, both, strict=True):
            budget.tick()
            for (b, b_laps, new_b), weight in zip(ways_on, row, strict=True):
                more = min(a_laps + b_laps, laps)
                moves[a * lap + b][(more * lap + new_a) * lap + new_b] += weight
        return moves

    def _stages(self, step: Step, most: int, budget: Budget) -> list[list[int]]:
        """A row for each number of steps, and a column for each place and state reached from it."""
        rows: list[list[int]] = [[] for _ in range(most + 1)]
        for place in range(self.lap):
            for taken, reached in enumerate(stages({place: 1}, step, most, budget)):
                scale = step.total ** (most - taken)
                rows[taken] += (reached.get(x, 0) * scale for x in range(self.lap * self.laps + 1))
        return rows

    def _guessed_right(self, runs: list[list[Any]], total: int) -> Distribution:
        lap, weights = self.lap, defaultdict[int, int](int)
        for index, row in enumerate(runs):
            guess, done = divmod(index, self.laps + 1)
            for place, weight in enumerate(row[guess * lap : (guess + 1) * lap]):
                if weight:
                    weights[min(done * lap + place, self.laps * lap)] += int(weight)
        return Distribution(dict(weights), total)


def _repeated(
    start: Weights, weight: int, row: Row, most: int, budget: Budget
) -> Iterator[Weights]:
    yield start
    for _ in range(most):
        yield (start := _moved(start, weight, row, budget))


def _moved(start: Weights, times: int, row: Row, budget: Budget) -> Weights:
    budget.charge(_WHAT, seconds=len(start) * speeds.ENTRY)
    moved: Weights = {}
    weight_of = moved.get
    for state, weight in start.items():
        for target, ways in row(state).items():
            moved[target] = weight_of(target, 0) + weight * (ways * times)
    return moved
