"""One roll against another, or against a fixed target."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from boxcars.core.words import number, plural
from boxcars.dice import Die, highest, lowest
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.settings import Settings
from boxcars.games.spelling import misfit
from boxcars.games.values import Dice
from boxcars.games.wording import counted

_MOST_TERMS = 12


class Sides(Settings):
    a: Dice = parameter("dice", "Your roll", "the first roll", required=True)
    b: Dice = parameter("dice", "Their roll", "the second roll, or a fixed target", required=True)
    ties: str = parameter(
        "choice",
        "Ties",
        "who wins a tie; reroll rolls both until they differ",
        default="stand",
        names={"stand": "stand", "a": "you win", "b": "they win", "reroll": "roll again"},
        common=True,
    )

    def check(self) -> None:
        if self.ties == "reroll" and self.a.least == self.a.most == self.b.least == self.b.most:
            problem = "these rolls are always equal, so rolling again never ends"
            raise misfit("ties", problem, "let ties stand, or give them to a or b")


class Versus(Rules[Sides]):
    MAIN = ("win",)

    @cached_property
    def lead(self) -> Die:
        """1, 0 or -1: whether the first roll is higher, equal or lower."""
        a, b = self.settings.a, self.settings.b
        # Capping is exact where a roll has no upper end, but not where it has no lower one.
        return _sign(a.die - b.die) if b.most is not None else -_sign(b.die - a.die)

    @cached_property
    def result(self) -> Die:
        """The lead, once ties are settled."""
        ties = self.settings.ties
        if ties == "reroll":
            return self.lead.reroll(0)
        return self.lead.map(lambda lead: lead or {"stand": 0, "a": 1, "b": -1}[ties])

    @output("a win", yes_no=True)
    def win(self) -> Die:
        """The first roll wins."""
        return self.result == 1

    @output("a tie", yes_no=True)
    def tie(self) -> Die:
        """A tie stands."""
        return self.result == 0

    @output("a loss", yes_no=True)
    def lose(self) -> Die:
        """The second roll wins."""
        return self.result == -1

    @output()
    def margin(self) -> Die:
        """The first roll less the second."""
        margin = self.settings.a.die - self.settings.b.die
        return margin.reroll(0) if self.settings.ties == "reroll" else margin

    def notes(self) -> Iterator[str]:
        if self.settings.ties != "stand" and 0 not in self.cache.odds(self.lead):
            yield from self.settings.warnings(iter([("ties", "these rolls are never equal")]))

    def summary(self) -> str:
        s = self.settings
        ties = f", ties {self.how_often(self.tie)}" if self.chance_of(self.tie) else ""
        return (
            f"Against {s.b.text}, {s.a.text} wins {self.how_often(self.win)} of the time{ties}"
            f" and loses {self.how_often(self.lose)}."
        )

    def working(self) -> Iterator[str]:
        s = self.settings
        lead = self.cache.odds(self.lead)
        pairs = self.cache.odds(s.a.die).total * self.cache.odds(s.b.die).total
        is_countable = None not in (s.a.most, s.b.most) and pairs < 10**9
        total = pairs if is_countable else lead.total
        win, tie, lose = (int(lead.get(sign, 0) * total) for sign in (1, 0, -1))
        if is_countable:
            yield from self._counting(win)
        else:
            averages = f"{self.average(s.a.die)} and {self.average(s.b.die)}"
            yield f"The rolls average {averages}. Set each result of one against each of the other."
        if tie and s.ties != "stand":
            settled = {"a": "count as wins", "b": "count as losses", "reroll": "are left out"}
            yield f"Ties are {counted(tie, total)}. They {settled[s.ties]}."
            win, lose = win + tie * (s.ties == "a"), lose + tie * (s.ties == "b")
            tie, total = 0, total - tie * (s.ties == "reroll")
        wins, ties, loses = (counted(ways, total) for ways in (win, tie, lose))
        yield f"The {s.a.text} wins {wins}{f', ties {ties}' if tie else ''} and loses {loses}."

    def _counting(self, wins: int) -> Iterator[str]:
        a, b = self.settings.a, self.settings.b
        ours, theirs = self.cache.odds(a.die), self.cache.odds(b.die)
        if 1 in (ours.total, theirs.total):
            rolled, side, fixed = (a, "above", b) if theirs.total == 1 else (b, "below", a)
            rolls = plural(ours.total * theirs.total, "equally likely roll")
            yield f"The {rolled.text} has {rolls}, with {number(wins)} {side} {fixed.text}."
            return
        pairs = (
            f"{number(ours.total)} x {number(theirs.total)} = {number(ours.total * theirs.total)}"
        )
        yield f"There are {pairs} equally likely pairs."
        if len(ours) > _MOST_TERMS:
            yield f"For each roll of the {a.text}, count the lower rolls: {number(wins)} in all."
            return
        beaten = {roll: int(theirs.at_most(roll - 1) * theirs.total) for roll in ours}
        terms = (
            f"{n} x {beaten[roll]}" if n > 1 else f"{beaten[roll]}"
            for roll, n in ours.weights.items()
        )
        total = sum(n * beaten[roll] for roll, n in ours.weights.items())
        if a.least == b.least == 1 and len(ours) == ours.total > 2 and beaten.get(2) == 1:
            how = f"A 1 on the {a.text} beats no face of the {b.text}, a 2 beats one, and so on"
        else:
            how = f"For each result of the {a.text}, take its ways times the rolls that it beats"
        yield f"{how}: {' + '.join(terms)} = {number(total)}."


def _sign(margin: Die) -> Die:
    return highest(lowest(margin, 1), -1)


CALCULATOR = Calculator("versus", Sides, Versus, {"a": "2d6", "b": "d12"})
