"""A saving throw against damage in D&D 5th edition, by the 2014 rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from boxcars.core.words import number, percent, plural
from boxcars.dice import Die, highest, lowest
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.rules.d20 import D20, taken
from boxcars.games.settings import Idle, Settings
from boxcars.games.values import Dice
from boxcars.games.working import dnd5e as steps


class Spell(Settings):
    dc: int = parameter("int", "Save DC", "the difficulty class", required=True, usual=(8, 25))
    damage: Dice = parameter(
        "dice", "Damage", "the damage, rolled once for all the targets", required=True
    )
    save_bonus: int = parameter(
        "int", "Save bonus", "each target's bonus", default=0, usual=(-3, 15), common=True
    )
    targets: int = parameter(
        "int", "Targets", "the identical targets", default=1, minimum=1, usual=(1, 12), common=True
    )
    hp: int | None = parameter(
        "int", "Hit points", "each target's hit points", minimum=1, usual=(1, 200), common=True
    )
    on_save: str = parameter(
        "choice",
        "On a save",
        "the damage after a save",
        default="half",
        names={"half": "half damage", "none": "no damage"},
    )
    bonus_dice: Dice = parameter(
        "dice", "Bonus dice", "added to each save: 1d4 for bless, -1d4 for bane", default=0
    )
    advantage: bool = parameter("flag", "Advantage", "keep the higher of two d20")
    disadvantage: bool = parameter("flag", "Disadvantage", "keep the lower of two d20")
    halfling_luck: bool = parameter("flag", "Halfling luck", "roll one 1 again, once")
    evasion: bool = parameter("flag", "Evasion", "no damage on a save, and half on a failure")
    resistance: bool = parameter("flag", "Resistance", "halve the damage taken")
    vulnerability: bool = parameter("flag", "Vulnerability", "double the damage taken")

    @property
    def d20(self) -> D20:
        return D20(self.advantage, self.disadvantage, self.halfling_luck)

    def idle(self) -> Idle:
        yield from self.d20.idle()
        if self.on_save == "none":
            yield "evasion", "it works only where a save halves the damage"


class Save(Rules[Spell]):
    MAIN = ("damage",)

    @cached_property
    def rolled(self) -> Die:
        damage = self.settings.damage
        return damage.die if damage.least >= 0 else highest(damage.die, 0)

    def suffered(self, rolled: Die, failed: int) -> Die:
        s = self.settings
        if s.on_save == "none":
            after_save = rolled if failed else Die([0])
        elif s.evasion:
            after_save = rolled // 2 if failed else Die([0])
        else:
            after_save = rolled if failed else rolled // 2
        return taken(after_save, s.resistance, s.vulnerability)

    def by_one(self, rolled: Die) -> Die:
        return self.fail.map(lambda failed: self.suffered(rolled, failed))

    @output("a failed save", yes_no=True)
    def fail(self) -> Die:
        """One target fails its save."""
        s = self.settings
        return s.d20.natural() + s.bonus_dice.die < s.dc - s.save_bonus

    @output("failed saves")
    def failures(self) -> Die:
        """How many targets fail."""
        return self.settings.targets @ self.fail

    @output("damage to each")
    def damage_each(self) -> Die:
        """The damage to one target."""
        return self.by_one(self.rolled)

    @output()
    def damage(self) -> Die:
        """The damage to all the targets, not capped by hit points."""
        return self.rolled.map(lambda roll: self.settings.targets @ self.by_one(Die([roll])))

    @output(needs="hp")
    def kills(self) -> Die:
        """How many targets die."""
        targets, hp = self.settings.targets, self.settings.hp or 0
        enough = lowest(self.rolled, 4 * hp)  # this kills even when it is halved twice
        return enough.map(lambda roll: targets @ (self.by_one(Die([roll])) >= hp))

    def summary(self) -> str:
        s = self.settings
        fails = f"A target fails the save {self.how_often(self.fail)} of the time"
        who = "it takes" if s.targets == 1 else f"the {number(s.targets)} targets take"
        takes = f"{who} {self.average(self.damage)} damage"
        if not s.hp:
            return f"{fails}, and on average {takes}."
        return f"{fails}; on average {takes}, for {self.average(self.kills, 'kill')}."

    def working(self) -> Iterator[str]:
        s, fail = self.settings, self.chance_of(self.fail)
        yield from steps.save(s, fail)
        failed, saved = (self.mean_of(self.suffered(self.rolled, n)) for n in (1, 0))
        yield (
            f"The damage roll averages {self.average(self.rolled)}. With halves rounded down, a"
            f" target takes {number(failed)} if it fails and {number(saved)} if it saves."
        )
        each = fail * failed + (1 - fail) * saved
        yield (
            f"Weight each by its chance: {percent(fail)} x {number(failed)}"
            f" + {percent(1 - fail)} x {number(saved)} = {number(each)}."
        )
        if s.targets > 1:
            total = f"{number(s.targets)} x {number(each)} = {number(s.targets * each)}"
            yield f"Averages add, so {plural(s.targets, 'target')} take {total}."


CALCULATOR = Calculator(
    "dnd5e-save", Spell, Save, {"dc": 15, "damage": "8d6", "save_bonus": 2, "targets": 4, "hp": 22}
)
