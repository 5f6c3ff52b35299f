"""One attack: its roll, and its damage type by type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from msgspec import structs

from boxcars.dice import Die, d, highest, rule
from boxcars.games.rules.d20 import CRITICAL, MISS, taken
from boxcars.games.rules.dnd5e.settings import Profile, Target
from boxcars.games.values import Sum

ByType = dict[str | None, Die]

ZERO = Die([0])


class Attack:
    """One attack of a profile, which has a `rider` to hand, at a foe with its own defences."""

    def __init__(self, profile: Profile, rider: Sum, foe: Target) -> None:
        self.profile, self.rider, self.foe = profile, rider, foe
        terms = profile.damage.terms if profile.damage else ()
        self.type = next((term.type for term in terms if term.type), None)
        """That of any term with none of its own."""
        self.result: Callable[..., Die] = cache(self._result)
        self.damage_on: Callable[..., Die] = cache(self._damage_on)

    def _result(self, *, helped: bool = False) -> Die:
        """A miss, a hit or a critical hit. An earlier attack may have given it advantage."""
        d20 = structs.replace(self.profile.d20, advantage=self.profile.advantage or helped)
        return d20.natural().map(self._result_of)

    def _result_of(self, natural: int) -> Die | int:
        p = self.profile
        if p.natural_rules and natural == 1:
            return MISS
        if p.natural_rules and natural >= p.crit_range:
            return CRITICAL
        hits = p.added.die >= self.foe.ac - p.bonus - natural
        return hits * CRITICAL if p.auto_crit else hits

    @cached_property
    def damage(self) -> Die:
        """By itself, with nothing that is used once a turn."""
        return self.result().map(self.damage_on)

    def _damage_on(self, result: int, *, rider: bool = False, savage: bool = False) -> Die:
        p = self.profile
        if result == MISS:
            return self._felt(self._dice(p.miss_damage), self._flat(p.miss_damage))
        times = 2 if result == CRITICAL else 1
        weapon = self._dice(p.damage, times, p.great_weapon)
        rest = [self._flat(p.damage)]
        for amount in (p.extra_damage, self.rider) if rider else (p.extra_damage,):
            rest += self._dice(amount, times), self._flat(amount)
        if result == CRITICAL:
            rest += self._dice(p.crit_extra, 1, p.great_weapon), self._flat(p.crit_extra)
        if not savage or len(weapon) < 2:
            best = {kind: highest(die, die) for kind, die in weapon.items()} if savage else weapon
            return self._felt(best, *rest)
        return _better_of_two([*weapon.values()]).map(
            lambda roll: self._felt({x: Die([n]) for x, n in zip(weapon, roll, strict=True)}, *rest)
        )

    def _dice(self, amount: Sum | None, times: int = 1, great_weapon: str = "none") -> ByType:
        found: ByType = {}
        for term in amount.terms if amount else ():
            if term.sides and term.count:
                die = _weapon_die(term.sides, great_weapon) if term.count > 0 else -d(term.sides)
                _add(found, term.type or self.type, (abs(term.count) * times) @ die)
        return found

    def _flat(self, amount: Sum | None) -> ByType:
        found: ByType = {}
        for term in amount.terms if amount else ():
            if not term.sides:
                _add(found, term.type or self.type, Die([term.count]))
        return found

    def _felt(self, *parts: ByType) -> Die:
        foe, totals = self.foe, defaultdict[str | None, list[Die]](list)
        for part in parts:
            for kind, die in part.items():
                totals[kind].append(die)
        felt = [
            taken(
                highest(sum(dice[1:], dice[0]), 0),
                foe.resistance or kind in foe.types("resist"),
                foe.vulnerability or kind in foe.types("vulnerable"),
            )
            for kind, dice in totals.items()
            if kind not in foe.types("immune")
        ]
        return sum(felt[1:], felt[0]) if felt else ZERO


def _add(totals: ByType, kind: str | None, die: Die) -> None:
    totals[kind] = totals[kind] + die if kind in totals else die


def _weapon_die(sides: int, great_weapon: str) -> Die:
    if great_weapon == "reroll":
        return d(sides).reroll((1, 2), times=1)
    return highest(d(sides), 3) if great_weapon == "floor" else d(sides)


def _better_of_two(dice: Sequence[Die]) -> Die:
    """The dice of the roll with the higher total. Knowing that total is all that sets it apart."""
    roll = rule(lambda *faces: faces)(*dice)
    total = sum(dice, ZERO)
    return highest(total, total).map(lambda best: roll.given(lambda faces: sum(faces) == best))
