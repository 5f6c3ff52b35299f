"""Warhammer's weapons and target, and the rolls that they need."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from boxcars.errors import DiceError
from boxcars.games.parameters import parameter
from boxcars.games.settings import Idle, Settings
from boxcars.games.values import Dice

NO_SAVE = 7


class Test(Struct, frozen=True):
    """A hit or wound roll, in unmodified faces."""

    needed: int
    modifier: int
    critical: int
    reroll: str

    @property
    def passes(self) -> int:
        """The lowest face that passes. A 1 never does, and a critical always."""
        return min(self._by_the_numbers, self.critical)

    @property
    def rerolls_below(self) -> int:
        faces = {"none": 1, "ones": 2, "failed": self.passes, "non-critical": self.critical}
        return faces[self.reroll]

    @property
    def modifier_matters(self) -> bool:
        return self.passes != min(self.needed, self.critical)

    @property
    def critical_matters(self) -> bool:
        """Whether it does, apart from any ability that a critical sets off."""
        return self.critical < min(self._by_the_numbers, 6) or self.reroll == "non-critical"

    @property
    def _by_the_numbers(self) -> int:
        return max(self.needed - min(max(self.modifier, -1), 1), 2)


def _roll(label: str, meaning: str, **details: Any) -> Any:
    return parameter("int", label, meaning, minimum=2, maximum=6, **details)


def _reroll(label: str, meaning: str) -> Any:
    choices = ("none", "ones", "failed", "non-critical")
    return parameter("choice", label, meaning, default="none", choices=choices)


class Weapon(Settings):
    """Some identical weapons."""

    attackers: int = parameter(
        "int", "Weapons", "the weapons firing", default=1, minimum=1, usual=(1, 30), common=True
    )
    attacks: Dice = parameter(
        "dice", "Attacks", "the attacks of each weapon", default=1, minimum=0, common=True
    )
    skill: int | None = _roll("Skill", "the hit roll needed", common=True)
    strength: int | None = parameter(
        "int", "Strength", "the weapon's strength", minimum=1, usual=(1, 18), common=True
    )
    ap: int = parameter(
        "int",
        "AP",
        "armour penetration; -2 and 2 are the same",
        default=0,
        usual=(0, 5),
        common=True,
    )
    damage: Dice = parameter(
        "dice", "Damage", "the damage of each unsaved wound", default=1, minimum=1, common=True
    )
    wound_on: int | None = _roll(
        "Wounds on", "the wound roll needed, in place of strength", replaces="strength"
    )
    hit_mod: int = parameter(
        "int", "Hit modifier", "the net modifier to hit, capped at 1", default=0, usual=(-1, 1)
    )
    wound_mod: int = parameter(
        "int", "Wound modifier", "the net modifier to wound, capped at 1", default=0, usual=(-1, 1)
    )
    reroll_hits: str = _reroll("Re-roll hits", "the hit rolls that are rolled again")
    reroll_wounds: str = _reroll("Re-roll wounds", "the same for wounds; twin-linked is failed")
    crit_hit: int = _roll("Critical hit on", "the lowest unmodified critical hit", default=6)
    anti: int = _roll("Anti", "the lowest unmodified critical wound", default=6)
    sustained_hits: Dice = parameter(
        "dice", "Sustained Hits", "extra hits for each critical hit", default=0, minimum=0
    )
    lethal_hits: bool = parameter("flag", "Lethal Hits", "a critical hit wounds with no roll")
    devastating_wounds: bool = parameter(
        "flag", "Devastating Wounds", "a critical wound allows no save"
    )
    torrent: bool = parameter("flag", "Torrent", "every attack hits, and none is critical")
    blast: bool = parameter("flag", "Blast", "one more attack for every five models")
    rapid_fire: Dice = parameter(
        "dice", "Rapid Fire", "extra attacks of each weapon at half range", default=0, minimum=0
    )
    melta: int = parameter(
        "int", "Melta", "extra damage at half range", default=0, minimum=0, usual=(0, 6)
    )
    half_range: bool = parameter(
        "flag", "Half range", "the target is near enough for rapid_fire and melta", default=True
    )

    def check(self) -> None:
        if not self.torrent:
            self.require("skill", "without torrent")
        if not self.wound_on:
            self.require("strength", "unless wound_on is given")

    def blast_attacks(self, unit: Unit) -> int:
        return (unit.models or 0) // 5 if self.blast else 0

    def hit_test(self, unit: Unit) -> Test:
        assert self.skill
        skill = min(self.skill + (unit.cover and unit.edition == 11), 6)
        return Test(skill, self.hit_mod, self.crit_hit, self.reroll_hits)

    def wound_test(self, unit: Unit) -> Test:
        needed = self.wound_on or _to_wound(self.strength or 0, unit.toughness or 0)
        return Test(needed, self.wound_mod, self.anti, self.reroll_wounds)

    def save_needed(self, unit: Unit) -> int:
        return min(unit.armour(self.ap, unit.cover), unit.invulnerable or NO_SAVE)

    def idle_against(self, unit: Unit) -> Idle:
        if self.torrent:
            yield (
                "skill hit_mod reroll_hits crit_hit sustained_hits lethal_hits",
                "torrent always hits",
            )
        else:
            has_ability = self.lethal_hits or self.sustained_hits.most != 0
            yield from _idle(self.hit_test(unit), "hit_mod", "crit_hit", has_ability)
        yield from _idle(self.wound_test(unit), "wound_mod", "anti", self.devastating_wounds)
        if not self.half_range:
            yield "rapid_fire melta", "half_range is off"
        if not self.melta and self.rapid_fire.most == 0:
            yield "half_range", "there is no rapid_fire or melta"
        if not self.blast_attacks(unit):
            yield "blast", "the unit has fewer than five models"
        if self.save_needed(unit) == min(unit.armour(0, unit.cover), unit.invulnerable or NO_SAVE):
            yield "ap", "the save is the same without it"
        if self.save_needed(unit) == NO_SAVE and not unit.then:
            yield "devastating_wounds", "the target has no save anyway"


class Unit(Weapon):
    """The first weapon, and the target that all of them share."""

    PROFILE = Weapon

    toughness: int | None = parameter(
        "int", "Toughness", "the target's toughness", minimum=1, usual=(1, 14), common=True
    )
    save: int = parameter(
        "int", "Save", "the armour save; 7 is none", default=7, minimum=2, maximum=7, common=True
    )
    wounds: int = parameter(
        "int",
        "Wounds",
        "the wounds of each model",
        default=1,
        minimum=1,
        usual=(1, 24),
        common=True,
    )
    models: int | None = parameter(
        "int", "Models", "the unit's size; endless if absent", minimum=1, usual=(1, 20), common=True
    )
    invulnerable: int | None = _roll("Invulnerable save", "the invulnerable save")
    feel_no_pain: int | None = _roll("Feel No Pain", "the roll that cancels a point of damage")
    cover: bool = parameter("flag", "Cover", "+1 to armour saves; in edition 11, skill is 1 worse")
    halve_damage: bool = parameter("flag", "Halve damage", "halve each attack's damage")
    damage_reduction: int = parameter(
        "int",
        "Damage reduction",
        "taken off each attack's damage",
        default=0,
        minimum=0,
        usual=(0, 2),
    )
    edition: int = parameter("int", "Edition", "the rules used", default=10, minimum=10, maximum=11)
    then: tuple[Weapon, ...] = parameter("profiles", "Then", "further weapons at the same target")

    @property
    def weapons(self) -> tuple[Weapon, ...]:
        return (self, *self.then)

    def armour(self, ap: int, cover: bool) -> int:
        """The roll that the armour save needs."""
        helps = cover and self.edition == 10 and (self.save > 3 or ap != 0)
        return min(self.save + abs(ap) - helps, NO_SAVE)

    def changed(self) -> dict[str, Any]:
        return super().changed() | {"edition": self.edition}

    def check(self) -> None:
        super().check()
        if self.wound_on and self.toughness and not self.then:
            raise DiceError(
                "value", "toughness cannot be given together with wound_on", "leave it out"
            )
        if not all(weapon.wound_on for weapon in self.weapons):
            self.require("toughness", "unless wound_on is given")
        if any(weapon.blast for weapon in self.weapons):
            self.require("models", "with blast")

    def idle(self) -> Idle:
        yield from self.idle_against(self)
        weapons, invulnerable = self.weapons, self.invulnerable or NO_SAVE
        if all(weapon.wound_on for weapon in weapons):
            yield "toughness", "every profile gives wound_on"
        if all(self.armour(weapon.ap, self.cover) <= invulnerable for weapon in weapons):
            yield "invulnerable", "the armour save is as good"
        elif all(self.armour(weapon.ap, self.cover) > invulnerable for weapon in weapons):
            yield "save", "the invulnerable save is better"
        if all(weapon.save_needed(self) == NO_SAVE for weapon in weapons):
            yield "save", "no roll can meet it at this ap"
        if self.edition == 11:
            if all(weapon.torrent or weapon.skill == 6 for weapon in weapons):
                yield "cover", "the hit rolls are the same without it"
        elif all(
            w.save_needed(self) == min(self.armour(w.ap, False), invulnerable) for w in weapons
        ):
            yield "cover", "the save is the same without it"
        if all(w.damage.most == 1 and not (w.melta and w.half_range) for w in weapons):
            yield "halve_damage damage_reduction", "damage never falls below 1"


def _to_wound(strength: int, toughness: int) -> int:
    if strength > toughness:
        return 2 if strength >= 2 * toughness else 3
    if strength < toughness:
        return 6 if 2 * strength <= toughness else 5
    return 4


def _idle(test: Test, modifier: str, critical: str, has_ability: bool) -> Idle:
    if not test.modifier_matters:
        yield modifier, "a 1 always fails and a critical always succeeds"
    if not test.critical_matters and not has_ability:
        yield critical, "those rolls succeed anyway, and a critical sets nothing off"
