"""The state in which some volleys leave the target.

`played` is the definition, and is what is rolled. `Losses` finds the same odds quickly.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boxcars import limits
from boxcars.core import walks
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.dice import Die
from boxcars.games.rules.warhammer.rolls import NONE
from boxcars.games.rules.warhammer.target import Target, Wound
from boxcars.games.rules.warhammer.volley import Volley

Order = tuple[Volley, ...]

_SMALL_WORK = 500


def played(volleys: Order, state: Die = NONE, waiting: Sequence[tuple[Wound, int]] = ()) -> Die:
    """Each volley's wounds in turn. In edition 10, devastating ones wait until the end."""
    if not volleys:
        for wound, count in waiting:
            state = wound.applied(count, state)
        return state
    volley, later = volleys[0], volleys[1:]
    waits = _waits(volley) and bool(later or waiting)
    if not waits and not volley.has_two_kinds:
        return played(later, _in_order(volley.ordinary, volley.landing, state), waiting)

    def landed(both: int) -> Die:
        devastating, ordinary = divmod(both, volley.base)
        after = _in_order(volley.ordinary, Die([ordinary]), state)
        if waits:
            return played(later, after, [*waiting, (volley.devastating, devastating)])
        return played(later, volley.devastating.applied(devastating, after), waiting)

    return volley.landing_by_kind.map(landed)


def _waits(volley: Volley) -> bool:
    return volley.weapon.devastating_wounds and volley.unit.edition == 10


def _in_order(runs: Sequence[tuple[int, Wound]], count: Die, state: Die) -> Die:
    """Wounds whose saves show the first run of faces, then the next, and so on."""
    (faces, wound), *higher = runs
    if not higher:
        return wound.applied(count, state)
    is_low = Die({1: faces, 0: sum(faces for faces, _ in higher)})
    return count.map(
        lambda n: (n @ is_low).map(
            lambda low: _in_order(higher, Die([n - low]), wound.applied(low, state))
        )
    )


class _Inexact(Exception):
    """A roll is endless or too long to be exact, which the engine knows how to cut or round."""


class _Runs(NamedTuple):
    """The target's state, by how many devastating wounds of each volley still wait."""

    states: dict[tuple[int, ...], Weights]
    total: int
    waiting: Order = ()


class Losses:
    """It keeps what it finds for the first few volleys, which other orders begin with too."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._begun: dict[Order, _Runs] = {(): _Runs({(): {0: 1}}, 1)}
        self._ended: dict[Order, Distribution] = {}
        self._counts: dict[tuple[Volley, bool], walks.Counts] = {}

    def odds(self, order: Order, budget: Budget) -> Distribution | None:
        """Those of `played(order)`, unless they cannot be exact."""
        try:
            if order not in self._ended:
                for length, end in enumerate(self._side_by_side(order, budget), start=1):
                    self._ended[order[:length]] = end
            if order not in self._ended:
                self._ended[order] = self._in_turn(order, budget)
        except _Inexact:
            return None
        return self._ended[order]

    def _in_turn(self, order: Order, budget: Budget) -> Distribution:
        *earlier, last = order
        runs = self._begun[()]
        for length, volley in enumerate(earlier, start=1):
            if order[:length] not in self._begun:
                self._begun[order[:length]] = self._fired(runs, volley, _waits(volley), budget)
            runs = self._begun[order[:length]]
        runs = self._fired(runs, last, _waits(last) and bool(runs.waiting), budget)
        if not _waits(last):
            self._begun[order] = runs
        while runs.waiting:
            runs = self._released(runs, budget)
        return Distribution(runs.states[()], runs.total)

    def _fired(self, runs: _Runs, volley: Volley, waits: bool, budget: Budget) -> _Runs:
        counts, now, later = self._leg(volley, waits or volley.has_two_kinds)
        total = runs.total * counts.total * now.total**counts.most_now
        if total.bit_length() > limits.EXACT_TOTAL_BITS:
            raise _Inexact
        split = {key: walks.taken_now(x, now, counts, budget) for key, x in runs.states.items()}
        if waits:
            states = {(*key, n): x for key, parts in split.items() for n, x in parts.items()}
            return _Runs(states, total, (*runs.waiting, volley))
        most = counts.most_later
        states = {key: walks.taken_later(x, later, most, budget) for key, x in split.items()}
        return _Runs(states, total * later.total**most, runs.waiting)

    def _released(self, runs: _Runs, budget: Budget) -> _Runs:
        """After the devastating wounds that have waited longest."""
        counts, _, step = self._leg(runs.waiting[0], True)
        split: dict[tuple[int, ...], dict[int, Weights]] = defaultdict(dict)
        for key, weights in runs.states.items():
            split[key[1:]][key[0]] = weights
        most = counts.most_later
        states = {key: walks.taken_later(x, step, most, budget) for key, x in split.items()}
        return _Runs(states, runs.total * step.total**most, runs.waiting[1:])

    def _leg(self, volley: Volley, by_kind: bool) -> walks.Leg:
        if (volley, by_kind) not in self._counts:
            self._counts[volley, by_kind] = _counts(volley, by_kind)
        now = _step(volley.ordinary)
        later = _step([(1, volley.devastating)]) if by_kind else now
        return walks.Leg(self._counts[volley, by_kind], now, later)

    def _side_by_side(self, order: Order, budget: Budget) -> Iterable[Distribution]:
        """The odds after each volley, if counting the wounds that wait would be more work."""
        target = self._target
        if sum(map(_waits, order)) < 2:
            return ()
        legs = [self._leg(volley, _waits(volley)) for volley in order]
        counts = [leg.counts for leg in legs]
        runs = math.prod(len(each.ways) for each in counts)
        if target.is_mixed:
            guessing = len(walks.reachable(legs, budget)) ** 2 * sum(len(x.ways) for x in counts)
            return walks.side_by_side(legs, budget) if _is_less(guessing // 3, runs) else ()
        wounds = sum(each.most_now + each.most_later for each in counts) + 1
        tracks = walks.Tracks(target.first.wounds, min(target.models or wounds, wounds))
        in_turn = runs * tracks.lap * tracks.laps * max(each.most_now for each in counts)
        return tracks.ends(legs, budget) if _is_less(4 * tracks.work(len(legs)), in_turn) else ()


def _is_less(work: int, other: int) -> bool:
    return work + _SMALL_WORK < other


def _counts(volley: Volley, by_kind: bool) -> walks.Counts:
    odds = volley.cache.distribution(volley.landing_by_kind if by_kind else volley.landing)
    if odds.accuracy != "exact":
        raise _Inexact
    ways: dict[int, dict[int, int]] = defaultdict(dict)
    for count, weight in odds.weights.items():
        devastating, ordinary = divmod(count, volley.base) if by_kind else (0, count)
        ways[devastating][ordinary] = weight
    return walks.Counts(dict(ways), odds.total)


def _step(runs: Sequence[tuple[int, Wound]]) -> walks.Step:
    if any(x.accuracy != "exact" for _, wound in runs for x in wound.odds.values()):
        raise _Inexact
    total = math.lcm(*(wound.total for _, wound in runs))
    # A row with a smaller total makes up for it in its weight.
    kinds = [(faces * total // wound.total, wound.row) for faces, wound in runs]
    return walks.Step(kinds, total * sum(faces for faces, _ in runs))
