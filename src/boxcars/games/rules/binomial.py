"""Successes in several independent tries."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from boxcars.core.words import number, plural
from boxcars.dice import Die, chance
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.settings import Settings
from boxcars.games.wording import figure, rate
from boxcars.games.working import binomial


class Tries(Settings):
    tries: int = parameter(
        "int", "Tries", "the number of independent tries", required=True, minimum=0, usual=(1, 50)
    )
    chance: Fraction = parameter("chance", "Chance", "the chance of one try", required=True)
    need: int = parameter(
        "int", "Needed", "the successes needed", default=1, minimum=0, usual=(0, 20), common=True
    )


class Binomial(Rules[Tries]):
    MAIN = ("at_least",)

    @output()
    def successes(self) -> Die:
        """How many tries succeed."""
        return self.settings.tries @ chance(self.settings.chance)

    @output("exactly enough", yes_no=True)
    def exactly(self) -> Die:
        """Exactly the number needed succeed."""
        return self.successes == self.settings.need

    @output("enough successes", yes_no=True)
    def at_least(self) -> Die:
        """The number needed succeed, or more."""
        return self.successes >= self.settings.need

    @output("just enough or fewer", yes_no=True)
    def at_most(self) -> Die:
        """The number needed succeed, or fewer."""
        return self.successes <= self.settings.need

    def summary(self) -> str:
        s = self.settings
        return (
            f"With {plural(s.tries, 'try', 'tries')} at {rate(s.chance)}, you get"
            f" at least {plural(s.need, 'success', 'successes')}"
            f" {self.how_often(self.at_least)} of the time,"
            f" and {number(s.tries * s.chance)} on average."
        )

    def working(self) -> Iterator[str]:
        s = self.settings
        succeeds, fails = figure(s.chance), figure(1 - s.chance)
        yield f"One try succeeds with chance {succeeds} and fails with {fails}."
        yield from binomial.at_least(
            s.need,
            s.tries,
            s.chance,
            self.chance_of(self.at_least),
            of=("success", "successes"),
            by=("try", "tries"),
            result="you get enough",
        )


CALCULATOR = Calculator("binomial", Tries, Binomial, {"tries": 10, "chance": "29%", "need": 3})
