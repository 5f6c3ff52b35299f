"""A turn of attacks, each of which may leave something for the next."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from boxcars.core import costs, speeds
from boxcars.core.budget import Budget
from boxcars.core.chains import Chain
from boxcars.core.distribution import Distribution
from boxcars.dice import Die, d
from boxcars.games.odds_cache import OddsCache
from boxcars.games.rules.d20 import CRITICAL, MISS
from boxcars.games.rules.dnd5e.attack import ZERO, Attack
from boxcars.games.rules.dnd5e.settings import Target

Worth = Callable[[Attack, int, bool, bool], Die]
"""Of an attack, from its result, and whether it gets the rider and Savage Attacker."""

_BYTES_PER_ATTACK = 10_000


class SoFar(NamedTuple):
    """What the attacks made leave for the next. Only what this turn can use is ever set."""

    has_rider: bool = False
    has_savage: bool = False
    is_vexed: bool = False
    is_prone: bool = False
    earned_attack: bool = False


class Standing(NamedTuple):
    """The foe between turns."""

    hp: int
    is_vexed: bool = False


class Turn:
    """The attacks of one side at a foe. `most` shortens each profile."""

    def __init__(self, own: Target, foe: Target, cache: OddsCache, most: int | None = None) -> None:
        self.own, self.foe, self.cache = own, foe, cache
        self.attacks = [Attack(profile, own.rider, foe) for profile in own.profiles]
        self._extra = Attack(own.on_crit, own.rider, foe) if own.on_crit else None
        self._counts = [min(each.attacks, most or each.attacks) for each in own.profiles]
        self._ends = [*accumulate(self._counts)]
        self._is_linked = bool(own.on_crit) or own.has_mastery("vex", "topple")

    @cached_property
    def hits(self) -> Die:
        return self._total(lambda _, result, *__: Die([result != MISS]), SoFar())

    def damage(self, *, is_vexed: bool = False) -> Die:
        return self._total(_damage, self._start(is_vexed))

    @cached_property
    def ending(self) -> Callable[[bool], Die]:
        """From whether the foe starts vexed: twice the damage, plus 1 if it ends so."""

        def twice(attack: Attack, result: int, rider: bool, savage: bool) -> Die:
            return 2 * _damage(attack, result, rider, savage)

        return cache(lambda x: self.cache.table(self._total(twice, self._start(x), vexed=1)))

    def after(self, foe: Standing, ending: int) -> Standing:
        """The foe after a turn with this `ending`."""
        damage, is_vexed = divmod(ending, 2)
        if damage >= foe.hp:
            return Standing(0)
        return Standing(
            min(foe.hp - damage + self.foe.regeneration, self.foe.hp or 0), is_vexed > 0
        )

    def step(self, foe: Standing) -> Die:
        return self.ending(foe.is_vexed).map(lambda ending: self.after(foe, ending))

    def wearing(self, budget: Budget) -> Chain:
        """The foe, turn after turn until it is dead."""

        def row(foe: Standing) -> Distribution:
            odds = self.cache.distribution(self.ending(foe.is_vexed))
            return odds.map(lambda ending: self.after(foe, ending), budget)

        start = Distribution.certain(Standing(self.foe.hp or 0))
        return Chain(start, row, lambda foe: foe.hp > 0, budget)

    @cached_property
    def why_never(self) -> str | None:
        """The reason, if no number of turns can kill."""
        # Two attacks of a profile show all that it can do: hit with the rider, and without.
        if not any(self.cache.odds(Turn(self.own, self.foe, self.cache, most=2).damage())):
            return "the damage is always 0"
        if self.foe.regeneration:
            most = self.cache.distribution(self.ending(False)).highest // 2
            if most <= self.foe.regeneration and most < (self.foe.hp or 0):
                return "regeneration undoes any turn's damage"
        return None

    def _start(self, is_vexed: bool) -> SoFar:
        return SoFar(bool(self.own.rider.terms), self.own.savage_attacker, is_vexed)

    def _total(self, worth: Worth, start: SoFar, vexed: int = 0) -> Die:
        """What all the attacks are worth, plus `vexed` if they leave the foe so."""
        last = self._ends[-1]
        if self._is_linked or any(start):
            many = costs.capped(last)
            what, memory = "a turn of so many attacks", many * _BYTES_PER_ATTACK
            self.cache.budget.foresee(what, memory=memory, seconds=100 * many * speeds.NODE)

        @cache
        def alone(attack: Attack) -> Die:
            return attack.result().map(lambda result: worth(attack, result, False, False))

        @cache
        def rest(made: int, so_far: SoFar) -> Die:
            if not self._is_linked and not any(so_far):  # the others are independent
                lefts = (
                    min(n, end - made) for n, end in zip(self._counts, self._ends, strict=True)
                )
                parts = zip(lefts, self.attacks, strict=True)
                return sum((left @ alone(attack) for left, attack in parts if left > 0), ZERO)
            if made < last:
                attack = self.attacks[bisect_right(self._ends, made)]
            elif made == last and self._extra and so_far.earned_attack:
                attack = self._extra
            else:
                return Die([vexed * so_far.is_vexed])

            def onwards(result: int) -> Die:
                rider = so_far.has_rider and self._gets_rider(result, made + 1 - last)
                savage = so_far.has_savage and result != MISS
                left = self._left(
                    attack, result, so_far._replace(has_rider=so_far.has_rider and not rider)
                )
                return worth(attack, result, rider, savage) + left.map(lambda x: rest(made + 1, x))

            return attack.result(helped=so_far.is_vexed or so_far.is_prone).map(onwards)

        return rest(0, start)

    def _gets_rider(self, result: int, past_last: int) -> bool:
        when = self.own.rider_when
        if result == MISS or past_last > 0:
            return False
        return when == "first" or result == CRITICAL or (when == "crit-or-last" and not past_last)

    def _left(self, attack: Attack, result: int, so_far: SoFar) -> Die:
        if result == MISS:
            return Die([so_far._replace(is_vexed=False)])
        mastery = attack.profile.mastery
        earned = so_far.earned_attack or (result == CRITICAL and self._extra is not None)
        after = so_far._replace(has_savage=False, is_vexed=mastery == "vex", earned_attack=earned)
        if mastery != "topple" or so_far.is_prone:
            return Die([after])
        fails = d(20) + self.foe.target_save < (self.own.save_dc or 0)
        return fails.map(lambda is_prone: after._replace(is_prone=bool(is_prone)))


def _damage(attack: Attack, result: int, rider: bool, savage: bool) -> Die:
    return attack.damage_on(result, rider=rider, savage=savage)
