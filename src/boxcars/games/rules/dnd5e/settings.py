"""The parameters of a turn of attacks and of their target."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from boxcars.advice import phrase
from boxcars.dice import d
from boxcars.games.parameters import parameter
from boxcars.games.profiles import all_parameter, name_parameter
from boxcars.games.rules.d20 import D20
from boxcars.games.settings import Settings
from boxcars.games.spelling import Params, refusal
from boxcars.games.values import Dice, Sum, words_in


class Profile(Settings):
    """Some identical attacks."""

    name: str | None = name_parameter()
    bonus: int = parameter(
        "int", "Attack bonus", "the attack bonus", default=0, usual=(-2, 17), common=True
    )
    attacks: int = parameter(
        "int", "Attacks", "the attacks in a turn", default=1, minimum=1, usual=(1, 8), common=True
    )
    damage: Sum | None = parameter("sum", "Damage", "the weapon damage of a hit", common=True)
    advantage: bool = parameter(
        "flag", "Advantage", "keep the higher of two d20", common=True, buff=True
    )
    disadvantage: bool = parameter(
        "flag", "Disadvantage", "keep the lower of two d20", common=True, buff=True
    )
    bonus_dice: Dice = parameter(
        "dice",
        "Bonus dice",
        "added to each attack roll: 1d4 for bless, -1d4 for bane",
        default=0,
        buff=True,
    )
    bless: bool = parameter("flag", "Bless", "add 1d4 to the bonus dice", buff=True)
    elven_accuracy: bool = parameter(
        "flag", "Elven Accuracy", "advantage rolls three d20", buff=True
    )
    halfling_luck: bool = parameter("flag", "Halfling luck", "roll one 1 again, once", buff=True)
    crit_range: int = parameter(
        "int",
        "Critical on",
        "the lowest natural roll that crits",
        default=20,
        minimum=2,
        maximum=20,
        buff=True,
    )
    natural_rules: bool = parameter(
        "flag", "Natural 1 and 20", "a natural 1 misses and a natural 20 crits", default=True
    )
    auto_crit: bool = parameter(
        "flag", "Every hit crits", "every hit is critical, as on a paralysed target", buff=True
    )
    extra_damage: Sum = parameter(
        "sum", "Extra damage", "added to every hit, as by hex", default=0, buff=True
    )
    crit_extra: Sum = parameter(
        "sum", "Extra on a critical", "added to a critical hit, and not doubled", default=0
    )
    miss_damage: Sum = parameter(
        "sum", "Damage on a miss", "the damage of a miss, as with graze", default=0
    )
    great_weapon: str = parameter(
        "choice",
        "Great Weapon Fighting",
        "a weapon die's 1 or 2 is rolled again, as in 2014, or counts as 3, as in 2024",
        default="none",
        names={"none": "none", "reroll": "re-roll (2014)", "floor": "at least 3 (2024)"},
    )
    mastery: str = parameter(
        "choice",
        "Weapon mastery",
        "a hit gives advantage: on the next attack, or by knocking the target prone",
        default="none",
        names={"none": "none", "vex": "Vex", "topple": "Topple"},
    )

    @property
    def d20(self) -> D20:
        return D20(self.advantage, self.disadvantage, self.halfling_luck, self.elven_accuracy)

    @cached_property
    def added(self) -> Dice:
        """All the dice that are added to the attack roll."""
        dice = self.bonus_dice
        if not self.bless:
            return dice
        text = "1d4" if dice.least == dice.most == 0 else f"{dice.text} + 1d4"
        most = None if dice.most is None else dice.most + 4
        return Dice(text, dice.die + d(4), dice.least + 1, most)

    @property
    def sums(self) -> Iterator[Sum]:
        return filter(None, (self.damage, self.extra_damage, self.crit_extra, self.miss_damage))


class OneAttack(Profile, without="attacks"):
    attacks = 1


def _types(label: str, meaning: str) -> Any:
    return parameter("text", label, f"the damage types that {meaning}, with commas")


class Target(Profile):
    """The first profile, and what all of them share."""

    PROFILE = Profile

    ac: int = parameter("int", "Armour class", "the armour class", required=True, usual=(8, 25))
    hp: int | None = parameter(
        "int", "Hit points", "the target's hit points", minimum=1, usual=(1, 200), common=True
    )
    rider: Sum = parameter(
        "sum",
        "Once a turn",
        "added to one hit of the turn, as sneak attack is",
        default=0,
        aliases=("sneak_attack",),
    )
    rider_when: str = parameter(
        "choice",
        "Spent on",
        "the hit that gets the rider",
        default="first",
        names={
            "first": "the first hit",
            "crit": "a critical hit",
            "crit-or-last": "a critical hit, or the last attack",
        },
    )
    savage_attacker: bool = parameter(
        "flag",
        "Savage Attacker",
        "the turn's first hit rolls its weapon dice twice and keeps the better",
    )
    save_dc: int | None = parameter(
        "int", "Topple DC", "the difficulty class of topple", usual=(10, 22)
    )
    target_save: int = parameter(
        "int", "Save against topple", "the target's bonus against topple", default=0, usual=(-2, 12)
    )
    resistance: bool = parameter("flag", "Resistance", "halve every type of damage")
    vulnerability: bool = parameter("flag", "Vulnerability", "double every type of damage")
    resist: str | None = _types("Resists", "are halved")
    immune: str | None = _types("Immune to", "do nothing")
    vulnerable: str | None = _types("Vulnerable to", "are doubled")
    regeneration: int = parameter(
        "int",
        "Regeneration",
        "hit points regained after each turn survived",
        default=0,
        minimum=0,
        usual=(0, 30),
    )
    on_crit: OneAttack | None = parameter(
        "profile",
        "Attack after a critical",
        "one more attack, if any was critical",
        holds=OneAttack,
    )
    all: Params = all_parameter(Profile)
    then: tuple[Profile, ...] = parameter(
        "profiles", "Then", "further attacks at the same target", holds=Profile, item="Attack"
    )

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return (self, *self.then)

    @property
    def every_profile(self) -> tuple[Profile, ...]:
        return (*self.profiles, self.on_crit) if self.on_crit else self.profiles

    @property
    def deals_damage(self) -> bool:
        return any(profile.damage for profile in self.every_profile)

    def has_mastery(self, *names: str) -> bool:
        return any(profile.mastery in names for profile in self.every_profile)

    def types(self, name: str) -> list[str]:
        """Those listed under `resist`, `immune` or `vulnerable`."""
        return [word.lower() for word in words_in(getattr(self, name))]

    def check(self) -> None:
        if self.hp and not self.deals_damage:
            raise refusal("damage", phrase("is required with {hp}"), "write it like 1d8+3")
        if self.has_mastery("topple"):
            self.require("save_dc", "with topple")
