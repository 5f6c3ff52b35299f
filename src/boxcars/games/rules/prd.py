"""The pseudo-random distribution of Dota 2: each failure makes the next try likelier."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from boxcars.core import speeds
from boxcars.core.budget import Budget
from boxcars.core.words import number, percent, plural
from boxcars.dice import Die, chance
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.settings import Settings
from boxcars.games.tries import irrational, rising_wait
from boxcars.games.wording import rate

_PRECISION = 4e-15
"""The relative error of a constant that is worked out from a chance."""
_LISTED_IN_FULL = 2000


class Rate(Settings):
    chance: Fraction | None = parameter(
        "chance", "Chance", "the advertised long-run rate", positive=True, common=True
    )
    constant: Fraction | None = parameter(
        "chance",
        "Constant",
        "the chance of the first try, which each failure adds again",
        positive=True,
        replaces="chance",
    )
    tries: int = parameter(
        "int",
        "Tries",
        "the number of tries, from a fresh counter",
        default=1,
        minimum=0,
        usual=(1, 50),
        common=True,
    )

    def check(self) -> None:
        if self.constant is None:
            self.require("chance", "unless constant is given")


class Prd(Rules[Rate]):
    MAIN = ("first_proc",)

    @cached_property
    def constant(self) -> Fraction:
        s = self.settings
        if s.constant:
            return s.constant
        assert s.chance
        return _constant_for(s.chance, self.cache.budget)

    @cached_property
    def rise(self) -> Die:
        """The constant, as a die that knows whether it is exact."""
        if self.settings.constant:
            return Die([self.constant])
        return irrational(self.constant, float(self.constant) * _PRECISION)

    @output("a first-try proc", yes_no=True)
    def first_try(self) -> Die:
        """The first try procs; its chance is the constant."""
        return chance(self.rise)

    @output("a long-run proc", yes_no=True)
    def long_run(self) -> Die:
        """A try procs, in the long run."""
        return chance(self.settings.chance or 1 / self.mean_of(self.first_proc))

    @output(wait=True)
    def first_proc(self) -> Die:
        """The number of the first try that procs."""
        if self.settings.constant:
            self.cache.foresee(self.longest_wait)
            return _wait(self.constant)
        # Past try n the chance is below exp(-constant * n**2 / 2), which rounding soon outweighs.
        most = min(self.longest_wait, max(math.isqrt(100 * self.longest_wait), _LISTED_IN_FULL))
        self.cache.foresee(most)
        return self.rise.map(lambda rise: _wait(rise, most))

    @output()
    def procs(self) -> Die:
        """How many of the tries proc."""
        too_late = self.settings.tries + 1
        self.cache.foresee(too_late)
        return self.rise.map(lambda rise: _wait(rise, too_late).rolls_to_reach(too_late) - 1)

    @property
    def longest_wait(self) -> int:
        return -(-1 // self.constant)

    def summary(self) -> str:
        long_run = self.chance_of(self.long_run)
        return (
            f"The first try procs {percent(self.constant)} of the time and the long run"
            f" {percent(long_run)}; a proc takes {plural(1 / long_run, 'try', 'tries')} on average"
            f" and never more than {number(self.longest_wait)}."
        )

    def working(self) -> Iterator[str]:
        s, rise = self.settings, self.constant
        if s.chance:
            yield (
                f"A rate of {rate(s.chance)} needs an average wait of {number(1 / s.chance)}."
                f" Trial and error finds the constant that gives it: {float(rise):.12f}."
            )
        tries = range(1, min(self.longest_wait, 3) + 1)
        chances = ", ".join(f"try {n} has {percent(min(n * rise, Fraction(1)))}" for n in tries)
        has_more = self.longest_wait > len(tries)
        certain = f", and try {number(self.longest_wait)} is certain" if has_more else ""
        yield f"Each failure adds the constant: {chances}{certain}."
        odds = self.cache.odds(self.first_proc)
        firsts = ", ".join(f"{percent(odds.get(n, 0))} on try {n}" for n in tries)
        rest = ", and so on" if has_more else ""
        yield f"The first proc needs every earlier try to fail. It comes {firsts}{rest}."
        yield (
            f"The average of these waits is {number(odds.mean())}, so in the long run a try procs"
            f" {percent(1 / odds.mean())} of the time."
        )


def _wait(constant: Fraction, most: int | None = None) -> Die:
    return rising_wait(lambda attempt: constant * attempt, most=most)


def _constant_for(long_run: Fraction, budget: Budget) -> Fraction:
    """The constant whose mean wait is 1 / `long_run`, by bisection."""
    tries = float(10 / long_run)  # after so many, a further wait is too unlikely to matter
    budget.charge("the wait at so small a chance", memory=32 * tries, seconds=tries * speeds.NODE)
    low, high = float(long_run**2 / 2), float(min(2 * long_run**2, long_run))
    while low < (middle := (low + high) / 2) < high:
        budget.tick()
        low, high = (middle, high) if _mean_wait(middle) * long_run > 1 else (low, middle)
    # The shortest fraction that is close enough keeps all later weights small.
    shortest = (Fraction(high).limit_denominator(2**bits) for bits in range(200))
    return next(each for each in shortest if abs(each - high) <= high * _PRECISION / 2)


def _mean_wait(constant: float) -> float:
    """The sum, over every try, of the chance that it is still needed."""
    needed = [1.0]
    while needed[-1] > 1e-20:
        needed.append(needed[-1] * max(1 - constant * len(needed), 0))
    return math.fsum(needed)


CALCULATOR = Calculator("prd", Rate, Prd, {"chance": "25%", "tries": 10})
