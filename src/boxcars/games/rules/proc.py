"""A random trigger, helped by extra dice (even part of one) or by Risk of Rain's luck."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from boxcars.core.words import number, percent, plural
from boxcars.dice import Die, chance
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.settings import Idle, Settings
from boxcars.games.spelling import misfit
from boxcars.games.tries import irrational, steady_wait
from boxcars.games.wording import every, exactly, figure, power
from boxcars.tree import powers

_RAREST_LISTED = Fraction(1, 30_000)  # the wait for it has about a million outcomes


class Trigger(Settings):
    chance: Fraction = parameter("chance", "Chance", "the chance of one die", required=True)
    dice: Fraction = parameter(
        "number",
        "Dice",
        "the dice rolled, of which one must succeed; 1.5 is allowed",
        default=1,
        usual=(0, 10),
        common=True,
    )
    luck: int | None = parameter(
        "int", "Luck", "Risk of Rain 2 luck: clovers less Purities", usual=(-3, 5), replaces="dice"
    )
    scale: Fraction = parameter(
        "number", "Scale", "a proc coefficient, which multiplies the chance", default=1, minimum=0
    )
    tries: int = parameter(
        "int", "Tries", "the number of independent tries", default=1, minimum=0, usual=(1, 100)
    )

    @property
    def one_die(self) -> Fraction:
        return min(self.chance * self.scale, Fraction(1))

    @property
    def is_unlucky(self) -> bool:
        """Whether the worst of the dice counts, rather than the best."""
        return self.luck is not None and self.luck < 0

    @property
    def rolled(self) -> Fraction:
        return self.dice if self.luck is None else Fraction(1 + abs(self.luck))

    def idle(self) -> Idle:
        if self.one_die == 0:
            yield "dice luck", "no die can succeed"
        if self.one_die == 1 and self.rolled > 0:
            yield "dice luck", "one die succeeds every time"


class Proc(Rules[Trigger]):
    MAIN = ("proc",)

    @cached_property
    def one_try(self) -> tuple[Fraction, bool]:
        """The chance of a proc, and whether that is exact."""
        s = self.settings
        if s.rolled <= 0:
            return Fraction(0), True
        alike, is_exact = powers.power(s.one_die if s.is_unlucky else 1 - s.one_die, s.rolled)
        if alike == 1 and not is_exact:
            problem = f"with part of a die, it must be above 1e-{powers.DIGITS}"
            hint = "this limit is fixed; use a whole number of dice"
            raise misfit("chance", problem, hint, "limit")
        return Fraction(alike if s.is_unlucky else 1 - alike), is_exact

    @cached_property
    def rate(self) -> Fraction | Die:
        rate, is_exact = self.one_try
        return rate if is_exact else irrational(rate, 10.0**-powers.DIGITS)

    @output("a proc", yes_no=True)
    def proc(self) -> Die:
        """One try procs."""
        return chance(self.rate)

    @output(wait=True)
    def first_proc(self) -> Die:
        """The number of the first try that procs."""
        return steady_wait(self.rate)

    @output()
    def procs(self) -> Die:
        """How many of the tries proc."""
        return self.settings.tries @ self.proc

    def never(self) -> dict[str, str]:
        return {} if self.one_try[0] else {"first_proc": "the chance of a proc is 0"}

    def unwieldy(self) -> dict[str, Fraction]:
        rate = self.one_try[0]
        return {"first_proc": 1 / rate} if 0 < rate < _RAREST_LISTED else {}

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.settings.rolled <= 0:
            yield "With 0 dice or fewer nothing can proc. For bad luck, give a negative luck."

    def summary(self) -> str:
        rate, tries = self.one_try[0], self.settings.tries
        if rate == 0:
            return "It never procs."
        lead = f"A try procs {percent(rate)} of the time"
        if tries > 1:
            return (
                f"{lead}, so {number(tries)} tries give {plural(rate * tries, 'proc')} on average."
            )
        return f"{lead}, so a proc takes {plural(1 / rate, 'try', 'tries')} on average."

    def working(self) -> Iterator[str]:
        s, rate = self.settings, self.one_try[0]
        one, count, each = figure(s.one_die), exactly(s.rolled), every(s.rolled).capitalize()
        answer = f"{figure(rate)}, or {percent(rate)}"
        if s.scale != 1:
            capped = f", which counts as {one}" if s.chance * s.scale > 1 else ""
            product = f"{figure(s.chance)} x {figure(s.scale)} = {figure(s.chance * s.scale)}"
            yield f"The scale makes one die's chance {product}{capped}."
        if s.luck:
            kept = "worst" if s.is_unlucky else "best"
            yield f"Luck {s.luck} rolls {count} dice and keeps the {kept}."
        if s.rolled <= 0:
            yield "No die is rolled, so none succeeds: 0%."
        elif s.rolled == 1:
            yield f"One die is rolled, so its chance is the answer: {answer}."
        elif s.is_unlucky:
            yield f"{each} must succeed: {power(one, s.rolled)} = {answer}."
        else:
            fails, none = figure(1 - s.one_die), figure(1 - rate)
            yield f"One die fails with chance 1 - {one} = {fails}."
            yield f"{each} fail with chance {power(fails, s.rolled)} = {none}."
            yield f"Anything else is a proc: 1 - {none.removeprefix('about ')} = {answer}."


CALCULATOR = Calculator("proc", Trigger, Proc, {"chance": "50%", "dice": 1.5})
