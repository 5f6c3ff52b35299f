"""The target's models, and which of them takes a wound."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from boxcars.core.distribution import Distribution, Weights
from boxcars.dice import Die, chain, lowest
from boxcars.games.odds_cache import OddsCache
from boxcars.games.rules.warhammer.settings import NO_SAVE, Group, Unit


class Model(Struct, frozen=True):
    wounds: int
    save: int
    invulnerable: int
    feel_no_pain: int
    feel_no_pain_mortal: int
    """The better of the two. For each of these rolls, `NO_SAVE` is none."""

    @classmethod
    def of(cls, given: Unit | Group) -> Model:
        shrugs = given.feel_no_pain or NO_SAVE
        mortal = min(shrugs, given.feel_no_pain_mortal or NO_SAVE)
        return cls(given.wounds, given.save, given.invulnerable or NO_SAVE, shrugs, mortal)


class Target:
    """Its state is one number: the wounds lost, with a leader's as a second digit."""

    def __init__(self, unit: Unit) -> None:
        self.is_mixed, self.is_endless = unit.is_mixed, unit.models is None
        self.first = Model.of(unit)
        self.leader = Model.of(unit.leader) if unit.leader else None
        self._ranks = [(self.first, unit.models or 0)]
        self._ranks += ((Model.of(group), group.models) for group in unit.groups)
        self._starts = [0, *accumulate(model.wounds * count for model, count in self._ranks)]
        self._base = self._starts[-1] + 1
        self.kinds = [*dict.fromkeys(filter(None, [*(x for x, _ in self._ranks), self.leader]))]
        self.models = sum(count for _, count in self._ranks) + bool(self.leader)
        self.wounds = self._starts[-1] + (self.leader.wounds if self.leader else 0)

    def front(self, state: int, precision: bool = False) -> tuple[Model, int, int] | None:
        """The next model, if any lives, with its wounds left and what each adds to the state."""
        if self.is_endless:
            return self.first, self.first.wounds - state % self.first.wounds, 1
        by_leader, lost = divmod(state, self._base)
        is_alone = lost == self._starts[-1]
        if self.leader and by_leader < self.leader.wounds and (precision or is_alone):
            return self.leader, self.leader.wounds - by_leader, self._base
        if is_alone:
            return None
        rank = bisect_right(self._starts, lost) - 1
        model, _ = self._ranks[rank]
        return model, model.wounds - (lost - self._starts[rank]) % model.wounds, 1

    def damage(self, state: int) -> int:
        return sum(divmod(state, self._base)) if self.leader else state

    def slain(self, state: int) -> int:
        if not self.is_mixed:
            return state // self.first.wounds
        lost = state % self._base
        return self.is_leader_slain(state) + sum(
            min(max(lost - start, 0) // model.wounds, count)
            for (model, count), start in zip(self._ranks, self._starts, strict=False)
        )

    def is_leader_slain(self, state: int) -> bool:
        return self.leader is not None and state // self._base == self.leader.wounds


class Wound:
    """One wound on its way to the target, with the damage that it does to each kind of model."""

    def __init__(
        self, damage: Mapping[Model, Die], precision: bool, target: Target, cache: OddsCache
    ) -> None:
        self.damage, self._precision, self._target, self._cache = damage, precision, target, cache
        self._rows: dict[int, Weights] = {}

    def applied(self, count: int | Die, state: Die) -> Die:
        """The target's state after so many such wounds."""
        target = self._target
        return chain(self._after, state, until=lambda x: not target.front(x), times=count).final

    def _after(self, state: int) -> Die | int:
        front = self._target.front(state, self._precision)
        if not front:
            return state
        model, left, digit = front
        return state + digit * lowest(self.damage[model], left)

    @cached_property
    def odds(self) -> dict[Model, Distribution]:
        """Damage past a model's wounds is lost, so even an endless roll may have exact odds."""
        odds = self._cache.distribution
        return {
            model: (odds(lowest(die, model.wounds)) if odds(die).is_cut else odds(die)).reduced()
            for model, die in self.damage.items()
        }

    @cached_property
    def total(self) -> int:
        return math.lcm(*(odds.total for odds in self.odds.values()))

    def row(self, state: int) -> Weights:
        """The odds of `_after`, as weights over `total`."""
        if state not in self._rows:
            row = self._rows[state] = {}
            if front := self._target.front(state, self._precision):
                model, left, digit = front
                odds = self.odds[model]
                for damage, ways in odds.weights.items():
                    after = state + digit * min(damage, left)
                    row[after] = row.get(after, 0) + ways * (self.total // odds.total)
            else:
                row[state] = self.total
        return self._rows[state]
