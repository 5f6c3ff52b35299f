"""Rare drops that grow likelier the longer they take, as on a gacha banner."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from boxcars.advice import phrase
from boxcars.core.words import number, percent, plural
from boxcars.dice import Die, chain, chance, lowest
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.settings import Idle, Settings
from boxcars.games.spelling import misfit
from boxcars.games.tries import rising_wait, steady_wait
from boxcars.games.wording import figure, rate

_SHORT_WAIT = 60
_RARE = Fraction(1, 10)
_GENSHIN = {
    "chance": "0.6%",
    "soft_pity": 74,
    "soft_step": "6%",
    "hard_pity": 90,
    "featured": "50%",
}


class Banner(Settings):
    PRESETS = MappingProxyType({"genshin": _GENSHIN})

    preset: str | None = parameter(
        "choice",
        "Preset",
        "a known game's defaults",
        names={"genshin": "Genshin Impact"},
        common=True,
    )
    chance: Fraction = parameter("chance", "Chance", "the base chance of a drop", required=True)
    hard_pity: int | None = parameter(
        "int", "Hard pity", "the try that always drops", minimum=1, usual=(1, 200), common=True
    )
    soft_pity: int | None = parameter(
        "int",
        "Soft pity",
        "the first try with a raised chance",
        minimum=1,
        usual=(1, 200),
        common=True,
    )
    soft_step: Fraction | None = parameter(
        "chance",
        "Soft pity step",
        "the rise in chance with each try from soft pity on",
        common=True,
    )
    featured: Fraction = parameter(
        "chance",
        "Featured",
        "the chance that a drop is the one wanted",
        default="100%",
        positive=True,
        common=True,
    )
    guarantee: bool = parameter(
        "flag", "Guarantee", "after an unwanted drop, the next is the one wanted", default=True
    )
    start_pity: int = parameter(
        "int", "Pity so far", "the tries since the last drop", default=0, minimum=0, usual=(0, 89)
    )
    start_guaranteed: bool = parameter("flag", "Guaranteed now", "the next drop is the one wanted")
    copies: int = parameter(
        "int", "Copies", "the copies wanted", default=1, minimum=1, usual=(1, 7), common=True
    )
    tries: int | None = parameter(
        "int", "Tries", "the tries that you can afford", minimum=0, usual=(0, 300), common=True
    )

    @property
    def is_steady(self) -> bool:
        return not self.hard_pity and not self.soft_step

    @property
    def is_memoryless(self) -> bool:
        """Whether every try has the same chance of a copy."""
        is_ever_certain = self.guarantee or self.start_guaranteed
        return self.is_steady and (self.featured == 1 or not is_ever_certain)

    @property
    def has_longest_wait(self) -> bool:
        return not self.is_steady and (self.guarantee or self.featured == 1)

    @property
    def drops_per_copy(self) -> Fraction:
        return 2 - self.featured if self.guarantee else 1 / self.featured

    @property
    def long_drop(self) -> int:
        """About the most tries that a drop takes, or its mean if there is no most."""
        if self.is_steady:
            return math.ceil(1 / self.chance)
        soft = (self.soft_pity or 0) + math.ceil(1 / self.soft_step) if self.soft_step else None
        return min(tries for tries in (self.hard_pity, soft) if tries)

    def chance_on(self, attempt: int) -> Fraction:
        """The chance of a drop on this try since the last one."""
        if attempt == self.hard_pity:
            return Fraction(1)
        raised = max(attempt - self.soft_pity + 1, 0) if self.soft_pity else 0
        return min(self.chance + (self.soft_step or 0) * raised, Fraction(1))

    def check(self) -> None:
        if self.soft_pity is not None:
            self.require("soft_step", "with {soft_pity}")
        if self.soft_step is not None:
            self.require("soft_pity", "with {soft_step}")
        if self.is_steady and self.chance == 0:
            hint = phrase("raise it, or give {hard_pity}")
            raise misfit("chance", "at 0, nothing ever drops", hint)
        if self.hard_pity and (self.soft_pity or 0) > self.hard_pity:
            problem = phrase("{} comes after {hard_pity}", self.soft_pity)
            raise misfit("soft_pity", problem, f"make it {self.hard_pity} or less")
        if self.hard_pity and self.start_pity >= self.hard_pity:
            problem = f"try {self.hard_pity} would have dropped already"
            raise misfit("start_pity", problem, f"make it {self.hard_pity - 1} or less")

    def idle(self) -> Idle:
        if self.featured == 1:
            yield "guarantee start_guaranteed", "every drop is the one wanted"
        if self.is_steady:
            yield "start_pity soft_pity", "the chance never rises"
        if self.soft_pity and self.soft_pity == self.hard_pity:
            yield "soft_pity soft_step", "hard pity comes on the same try"
        if self.hard_pity and self.hard_pity > 1 and self.chance_on(self.hard_pity - 1) == 1:
            yield "hard_pity", "an earlier try is certain to drop"


class Progress(NamedTuple):
    failed: int = 0
    """Tries since the last drop."""
    is_guaranteed: bool = False
    copies: int = 0


class Pity(Rules[Banner]):
    MAIN = ("success", "tries_needed")

    def attempt(self, now: Progress) -> Die:
        s = self.settings
        drops, wanted = s.chance_on(now.failed + 1), 1 if now.is_guaranteed else s.featured
        nothing = now._replace(failed=0 if s.is_steady else now.failed + 1)
        win, loss = Progress(copies=now.copies + 1), Progress(0, s.guarantee, now.copies)
        dropped = Die({win: wanted, loss: 1 - wanted})
        return chance(drops).map(lambda has_dropped: dropped if has_dropped else nothing)

    def wait(self, copies: int, start: Progress, most: int | None = None) -> Die:
        """Tries until so many copies have dropped, counting no further than `most`."""
        s = self.settings
        if s.has_longest_wait:
            total = self._drop_by_drop(copies, start)
            return total if most is None else lowest(total, most)
        # Following every try keeps each listed chance exact, which only a short wait can afford.
        usual = math.ceil(copies * s.drops_per_copy * s.long_drop)
        if most is None and (s.is_memoryless or usual > _SHORT_WAIT):
            return self._drop_by_drop(copies, start)
        self.cache.foresee(most or usual)
        return chain(self.attempt, start, until=lambda now: now.copies == copies, times=most).steps

    def _drop_by_drop(self, copies: int, start: Progress) -> Die:
        s = self.settings
        may_miss = copies - start.is_guaranteed
        if s.is_steady and not s.guarantee:
            certain = steady_wait(s.chance) if start.is_guaranteed else 0
            return certain + steady_wait(s.chance * s.featured, may_miss)
        misses = chance(1 - s.featured).pool(may_miss)
        unwanted = (misses if s.guarantee else misses.explode(1)).sum()
        if s.is_steady:
            return unwanted.map(lambda more: steady_wait(s.chance, copies + more))
        first = self.next_drop if start.failed else self.drop
        return first + (copies - 1 + unwanted) @ self.drop

    @cached_property
    def drop(self) -> Die:
        """Tries from one drop to the next, wanted or not."""
        s = self.settings
        if s.is_steady:
            return steady_wait(s.chance)
        self.cache.foresee(s.long_drop)
        return rising_wait(s.chance_on)

    @cached_property
    def next_drop(self) -> Die:
        """Tries from now to the next drop, where the chance rises."""
        s, afresh = self.settings, self.drop
        return rising_wait(s.chance_on, s.start_pity) if s.start_pity else afresh

    @property
    def start(self) -> Progress:
        return Progress(self.settings.start_pity, self.settings.start_guaranteed)

    @property
    def tries(self) -> int:
        return self.settings.tries or 0

    @output(wait=True)
    def tries_needed(self) -> Die:
        """Further tries until all the copies have dropped."""
        return self.wait(self.settings.copies, self.start)

    @output(needs="tries", yes_no=True)
    def success(self) -> Die:
        """The tries are enough."""
        s = self.settings
        if s.has_longest_wait:
            return self.tries_needed <= self.tries
        if s.is_steady and not s.is_memoryless:
            return self.wait(s.copies, self.start, self.tries + 1) <= self.tries
        return self.copies_won >= s.copies

    @output(needs="tries")
    def copies_won(self) -> Die:
        """The copies that drop if every try is spent."""
        s, too_late = self.settings, self.tries + 1
        if s.is_memoryless:
            return self.tries @ chance(s.chance * s.featured)
        if not s.is_steady and not s.guarantee:
            drops = self.drop.rolls_to_reach(too_late, start=self.next_drop)
            certain, wanted = int(s.start_guaranteed), chance(s.featured)
            return drops.map(lambda n: n and certain + (n - certain) @ wanted)
        later = self.wait(1, Progress(), too_late)
        first = later if self.start == Progress() else self.wait(1, self.start, too_late)
        return later.rolls_to_reach(too_late, start=first)

    def prepare(self, name: str) -> None:
        if name == "success" and self.settings.has_longest_wait:
            banner = self.settings.as_used() | {"tries": None}
            self.cache.recall(tuple(banner.items()), self.tries_needed)

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        # Games print these rates as percentages, and the sign is easily left off.
        given = self.settings.given.get("chance")
        is_decimal = isinstance(given, str | float) and re.fullmatch(r"0?[.,]\d+", str(given))
        if is_decimal and self.settings.chance >= _RARE:
            note = "{chance} {} was read as {}; for a rare drop, write {}%."
            yield phrase(note, given, rate(self.settings.chance), given)

    def summary(self) -> str:
        copies = plural(self.settings.copies, "copy", "copies")
        needed = self.cache.odds(self.tries_needed)
        takes = f"takes {plural(needed.mean(), 'try', 'tries')} on average"
        if not needed.left_out:
            takes += f" and never more than {number(max(needed))}"
        if not self.has("tries"):
            return f"Getting {copies} {takes}."
        return (
            f"With {plural(self.tries, 'try', 'tries')} you get {copies}"
            f" {self.how_often(self.success)} of the time; it {takes}."
        )

    def working(self) -> Iterator[str]:
        s = self.settings
        yield self._chances()
        drop = self.average(self.drop, "try", "tries")
        if s.is_steady:
            yield f"So a drop takes 1 / {figure(s.chance)} = {drop} on average."
        else:
            yield f"Weighting each wait by its chance, a drop takes {drop} on average."
        if s.start_pity and not s.is_steady:
            rest = self.average(self.next_drop)
            yield f"You have made {number(s.start_pity)} already, so the next drop takes {rest}."
        if s.featured < 1:
            yield self._unwanted_drops()
        total = self.mean_of(self.tries_needed)
        later = s.drops_per_copy * self.mean_of(self.drop)
        first = total - (s.copies - 1) * later
        added = f"{number(first)} + {number(s.copies - 1)} x {number(later)} = " * (s.copies > 1)
        copies = plural(s.copies, "copy", "copies")
        yield f"The average number of tries for {copies} is {added}{number(total)}."
        if self.has("tries"):
            within = f"every wait of {number(self.tries)} or fewer"
            yield f"Adding the chances of {within} gives {self.how_often(self.success)}."

    def _chances(self) -> str:
        s = self.settings
        sentences = [f"A try drops with chance {rate(s.chance)}."]
        if s.soft_pity and s.soft_step:
            sentences.append(
                f"Try {number(s.soft_pity)} has {percent(s.chance_on(s.soft_pity))},"
                f" and each one after it {rate(s.soft_step)} more."
            )
        if s.hard_pity:
            sentences.append(f"Try {number(s.hard_pity)} always drops.")
        return " ".join(sentences)

    def _unwanted_drops(self) -> str:
        s = self.settings
        formula = f"1 + {figure(1 - s.featured)}" if s.guarantee else f"1 / {figure(s.featured)}"
        then = ", but then the next is certain" if s.guarantee else ""
        now = " Your first is guaranteed." if s.start_guaranteed else ""
        return (
            f"{rate(1 - s.featured)} of drops are unwanted{then}, so a copy takes"
            f" {formula} = {number(s.drops_per_copy)} drops.{now}"
        )


CALCULATOR = Calculator("pity", Banner, Pity, {"preset": "genshin", "tries": 120})
