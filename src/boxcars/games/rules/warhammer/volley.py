"""All the attacks of one profile, from the hit roll to the damage of each wound."""

from __future__ import annotations

from collections import Counter
from functools import cache, cached_property

from boxcars.advice import Name, phrase
from boxcars.dice import Die, d, highest
from boxcars.errors import DiceError
from boxcars.games.odds_cache import OddsCache
from boxcars.games.rules.warhammer.keywords import KEYWORDS
from boxcars.games.rules.warhammer.rolls import (
    FACES,
    NONE,
    ONE,
    Test,
    either,
    over_rolls,
    rolled,
    to_wound,
)
from boxcars.games.rules.warhammer.settings import NO_SAVE, Unit, Weapon
from boxcars.games.rules.warhammer.target import Model, Target, Wound

_UNSEEN_HITS_ON = 4


class Volley:
    def __init__(self, weapon: Weapon, unit: Unit, target: Target, cache: OddsCache) -> None:
        self.weapon, self.unit, self.target, self.cache = weapon, unit, target, cache
        self.keywords = {
            name: keyword
            for name in weapon.printed.amounts
            if not (keyword := KEYWORDS[name]).needs or getattr(unit, keyword.needs)
        }
        """Those that have what they need."""
        self.is_psychic = "Psychic" in self.keywords and unit.edition == 11
        is_hidden = unit.cover or "Indirect Fire" in self.keywords
        self.has_cover = is_hidden and not weapon.ignores_cover and not self.is_psychic

    # What the rolls need

    @cached_property
    def hit_test(self) -> Test | None:
        w = self.weapon
        if w.torrent or not w.skill:
            return None
        skill = min(w.skill + (self.has_cover and self.unit.edition == 11), 6)
        modifier = max(w.hit_mod, 0) if self.is_psychic else w.hit_mod
        modifier += sum(keyword.hit_mod for keyword in self.keywords.values())
        least = _UNSEEN_HITS_ON if "Indirect Fire" in self.keywords else 2
        return Test(skill, modifier, w.crit_hit, w.reroll_hits, least)

    @cached_property
    def wound_tests(self) -> dict[Test, int]:
        """There is one, unless the strength is rolled: then each has its weight."""
        w, toughness = self.weapon, self.unit.toughness or 0
        if not w.strength:
            needed = {w.wound_on or 0: 1}
        elif w.strength.least == w.strength.most:
            needed = {to_wound(w.strength.least, toughness): 1}
        else:
            needed = self.cache.distribution(self._wounds_on).weights
        return {self.wound_test(roll): ways for roll, ways in needed.items()}

    def wound_test(self, needed: int) -> Test:
        w = self.weapon
        modifier = w.wound_mod + sum(keyword.wound_mod for keyword in self.keywords.values())
        return Test(needed, modifier, w.anti, w.reroll_wounds)

    @cached_property
    def _wounds_on(self) -> Die:
        assert self.weapon.strength
        return self.weapon.strength.die.map(lambda x: to_wound(x, self.unit.toughness or 0))

    def armour(self, model: Model, *, ap: int | None = None, cover: bool = True) -> int:
        """The roll that the armour save needs, or would need with another AP or no cover."""
        ap = self.weapon.ap if ap is None else ap
        helps = cover and self.has_cover and self.unit.edition == 10 and (model.save > 3 or ap != 0)
        return min(model.save + abs(ap) - helps, NO_SAVE)

    def save_needed(self, model: Model) -> int:
        return min(self.armour(model), model.invulnerable)

    @cached_property
    def common_save(self) -> int | None:
        """The save that every model needs, if they agree. It can then be rolled with the rest."""
        first, *others = {self.save_needed(model) for model in self.target.kinds}
        return None if others else first

    # How many get through

    @property
    def blast_attacks(self) -> int:
        w = self.weapon
        return self.target.models // 5 * w.printed.blast if w.blast else 0

    @cached_property
    def attacks(self) -> Die:
        w = self.weapon
        if w.mortal_wounds:
            return NONE
        each = (
            w.attacks.die + w.rapid_fire.die
            if w.half_range and w.rapid_fire.most != 0
            else w.attacks.die
        )
        return w.attackers @ (each + self.blast_attacks if w.blast else each)

    @cached_property
    def base(self) -> int:
        """More than its hits can be. Counts that depend on each other are digits to this base."""
        w = self.weapon
        if w.attacks.most is None or w.rapid_fire.most is None or w.sustained_hits.most is None:
            rule = "reroll_one" if "wound" in (w.reroll_one or "") else "devastating_wounds"
            message = phrase("{} cannot be followed here if the attacks have no end", Name(rule))
            number = self.unit.weapons.index(w)
            field = f"then.{number}.attacks" if number else "attacks"
            raise DiceError("value", message, "cap the roll, as in min(d6!, 18)", field=field)
        attacks = w.attackers * (w.attacks.most + w.rapid_fire.most + self.blast_attacks)
        return attacks * (1 + w.sustained_hits.most) + 1

    def over_hits(self, ordinary: Die, lethal: Die) -> Die:
        """The total over all hits, given what one is worth if it rolls to wound, and if not."""
        w, test = self.weapon, self.hit_test
        if not test:
            return self.attacks @ ordinary
        critical = lethal if w.lethal_hits else ordinary
        if w.sustained_hits.most != 0:
            critical += w.sustained_hits.die @ ordinary
        if "hit" in (w.reroll_one or ""):
            return self.attacks.map(over_rolls(test, ordinary, critical, reroll_one=True))
        return self.attacks @ either(rolled(test), ordinary, critical)

    def over_wounds(self, ordinary: Die, critical: Die) -> Die:
        """The total over all wounds, given what one is worth. An automatic one is ordinary."""
        w = self.weapon
        if w.mortal_wounds:
            return NONE

        def total(test: Test) -> Die:
            if "wound" not in (w.reroll_one or ""):
                return self.over_hits(either(rolled(test), ordinary, critical), ordinary)
            rolling = over_rolls(test, ordinary, critical, reroll_one=True)
            automatic = cache(lambda count: count @ ordinary)
            hits = self.over_hits(ONE, Die([self.base]))
            return hits.map(lambda both: rolling(both % self.base) + automatic(both // self.base))

        if w.strength and w.strength.least != w.strength.most:
            return self._wounds_on.map(lambda needed: total(self.wound_test(needed)))
        [test] = self.wound_tests
        return total(test)

    def over_unsaved(self, ordinary: Die, devastating: Die) -> Die:
        """The same, for those that get past any `common_save`."""
        save = self.common_save or NO_SAVE
        savable = ordinary if save == NO_SAVE else _fails(save) @ ordinary
        return self.over_wounds(savable, devastating if self.weapon.devastating_wounds else savable)

    @cached_property
    def hits(self) -> Die:
        return self.over_hits(ONE, ONE)

    @cached_property
    def wounding(self) -> Die:
        return self.over_wounds(ONE, ONE)

    @cached_property
    def unsaved(self) -> Die:
        return self.over_unsaved(ONE, ONE)

    @cached_property
    def landing(self) -> Die:
        """The wounds to allocate, of any kind. Each mortal wound is one point."""
        w = self.weapon
        return w.attackers @ w.mortal_wounds.die if w.mortal_wounds else self.unsaved

    @cached_property
    def landing_by_kind(self) -> Die:
        """The ordinary ones, plus `base` times the devastating ones."""
        return self.over_unsaved(ONE, Die([self.base]))

    # What each one does

    def modified(self, damage: Die) -> Die:
        """A damage roll as the target takes it, before Feel No Pain."""
        unit, melta = self.unit, self.weapon.melta if self.weapon.half_range else 0
        before, after = (melta, 0) if unit.edition == 11 else (0, melta)
        if before:
            damage += before
        if unit.halve_damage:
            damage = (damage + 1) // 2
        if after or unit.damage_reduction:
            damage += after - unit.damage_reduction
        return highest(damage, 1) if unit.damage_reduction else damage

    @cached_property
    def dealt(self) -> Die:
        """The damage of one unsaved wound, before Feel No Pain."""
        damage, below = self.weapon.damage.die, self.weapon.reroll_damage_below
        if self.weapon.mortal_wounds:
            return ONE
        return self.modified(damage.reroll(lambda x: x < below, times=1) if below else damage)

    def felt(self, model: Model, *, is_devastating: bool = False) -> Die:
        """The same, after Feel No Pain."""
        is_mortal = is_devastating or self.weapon.mortal_wounds
        return shrugged(self.dealt, model.feel_no_pain_mortal if is_mortal else model.feel_no_pain)

    def over_damage(self, *, as_kills: bool = False) -> Die:
        """The total damage to models that are all alike, or the number of wounds that do any."""
        felt = [self.felt(self.target.first, is_devastating=kind) for kind in (False, True)]
        ordinary, devastating = (die > 0 for die in felt) if as_kills else felt
        if self.weapon.mortal_wounds:
            return self.landing @ ordinary
        return self.over_unsaved(ordinary, devastating)

    @cached_property
    def ordinary(self) -> list[tuple[int, Wound]]:
        """What an ordinary wound does. If saves are sorted: for each run of faces, lowest first."""
        felt = {model: self.felt(model) for model in self.target.kinds}
        if self.common_save or self.weapon.mortal_wounds:
            return [(1, self._wound(felt))]
        saves = {model: self.save_needed(model) for model in felt}
        if self.unit.edition == 10:
            return [(1, self._wound({x: _fails(saves[x]) @ felt[x] for x in felt}))]
        runs = Counter(frozenset(x for x in felt if face < saves[x]) for face in FACES)
        return [
            (faces, self._wound({x: felt[x] if x in failing else NONE for x in felt}))
            for failing, faces in runs.items()
        ]

    @cached_property
    def devastating(self) -> Wound:
        return self._wound({x: self.felt(x, is_devastating=True) for x in self.target.kinds})

    @property
    def has_two_kinds(self) -> bool:
        """Whether a devastating wound that lands does anything other than an ordinary one."""
        is_felt_alike = all(x.feel_no_pain == x.feel_no_pain_mortal for x in self.target.kinds)
        return self.weapon.devastating_wounds and not (self.common_save and is_felt_alike)

    def _wound(self, damage: dict[Model, Die]) -> Wound:
        return Wound(damage, self.weapon.precision_hits, self.target, self.cache)


def shrugged(damage: Die, feel_no_pain: int) -> Die:
    return damage if feel_no_pain == NO_SAVE else damage @ _fails(feel_no_pain)


@cache
def _fails(needed: int) -> Die:
    return d(6) < needed
