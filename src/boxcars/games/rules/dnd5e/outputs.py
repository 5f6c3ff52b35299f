"""The outputs of a turn of attacks."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from boxcars import limits
from boxcars.core.words import plural
from boxcars.dice import Die, chain, chance
from boxcars.games.base import Rules, output
from boxcars.games.rules.d20 import CRITICAL, MISS
from boxcars.games.rules.dnd5e import notes
from boxcars.games.rules.dnd5e.settings import Target
from boxcars.games.rules.dnd5e.turn import Standing, Turn
from boxcars.games.working import dnd5e as steps

_LONGEST_LISTED = 60
"""The mean rounds, against regeneration that undoes most turns."""


class Attacking(Rules[Target]):
    MAIN = ("damage", "hit")

    @cached_property
    def turn(self) -> Turn:
        return Turn(self.settings, self.settings, self.cache)

    @output("a hit", yes_no=True)
    def hit(self) -> Die:
        """The turn's first attack hits, critically or not."""
        return self.turn.attacks[0].result() != MISS

    @output("a critical hit", yes_no=True)
    def crit(self) -> Die:
        """The turn's first attack is a critical hit."""
        return self.turn.attacks[0].result() == CRITICAL

    @output()
    def hits(self) -> Die:
        """The hits in the turn."""
        return self.turn.hits

    @output(needs="damage")
    def damage(self) -> Die:
        """The turn's damage, not capped by hit points."""
        return self.turn.damage()

    @output(needs="vex")
    def sustained_damage(self) -> Die:
        """A turn's damage in the long run, when it may start with advantage."""
        gained, kept = (self.chance_of(self.turn.ending(x) % 2) for x in (False, True))
        # In the long run, as many turns gain vex as lose it: (1 - p) gained = p (1 - kept).
        vexed = gained and gained / (gained + 1 - kept)
        return chance(vexed).map(lambda is_vexed: self.turn.damage(is_vexed=bool(is_vexed)))

    @output("a kill", needs="hp", yes_no=True)
    def kill(self) -> Die:
        """One turn kills the target."""
        return self.damage >= (self.settings.hp or 0)

    @output(needs="hp", wait=True)
    def rounds_to_kill(self) -> Die:
        """The turns until the target is dead."""
        hp = self.settings.hp or 0
        if not self.settings.regeneration and not self.has("vex"):
            return self.damage.rolls_to_reach(hp)
        return chain(self.turn.step, Standing(hp), until=lambda foe: not foe.hp).steps

    def has(self, parameter: str) -> bool:
        s = self.settings
        if parameter == "vex":
            return s.deals_damage and s.has_mastery("vex")
        return s.deals_damage if parameter == "damage" else super().has(parameter)

    def never(self) -> dict[str, str]:
        why = self.has("hp") and self.turn.why_never
        return {"rounds_to_kill": why} if why else {}

    def unwieldy(self) -> dict[str, Fraction]:
        s = self.settings
        if (
            not (s.hp and s.regeneration)
            or self.never()
            or s.regeneration < self.mean_of(self.damage)
        ):
            return {}
        mean = self.turn.wearing(self.cache.budget).mean_steps(limits.TAIL)
        return {"rounds_to_kill": mean} if mean and mean > _LONGEST_LISTED else {}

    def notes(self) -> Iterator[str]:
        yield from notes.about_attacks(self.settings)
        yield from notes.about_defences(self.settings, self.settings)

    def summary(self) -> str:
        s = self.settings
        is_alike = not (s.then or s.on_crit or s.has_mastery("vex", "topple"))
        which = "an attack" if is_alike else "the first attack"
        hits = f"Against AC {s.ac}, {which} hits {self.how_often(self.hit)} of the time"
        if not s.deals_damage:
            made = sum(profile.attacks for profile in s.profiles)
            each = f", so {plural(made, 'attack')} land {self.average(self.hits)} on average"
            return f"{hits}{each if made > 1 else ''}."
        deals = f"a turn deals {self.average(self.damage)} damage on average"
        if self.has("vex"):
            deals += f" ({self.average(self.sustained_damage)} in the long run)"
        if not s.hp:
            return f"{hits}, and {deals}."
        return f"{hits}; {deals} and kills {self.how_often(self.kill)} of the time."

    def working(self) -> Iterator[str]:
        return steps.turn(self)
