"""Two sides in D&D 5th edition, who take whole turns until one has no hit points."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain as joined
from itertools import count, pairwise, repeat
from typing import NamedTuple

from boxcars.advice import Name, phrase, prefixed
from boxcars.core import speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.growth import Fading
from boxcars.core.mixing import Part, mix
from boxcars.dice import Die, chain, chance, d
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.odds_cache import OddsCache, with_shortcut
from boxcars.games.parameters import parameter
from boxcars.games.rules.dnd5e import notes
from boxcars.games.rules.dnd5e.settings import Target
from boxcars.games.rules.dnd5e.turn import Standing, Turn
from boxcars.games.rules.fight_chart import Winners
from boxcars.games.settings import Settings
from boxcars.games.spelling import refusal
from boxcars.report.answer import Exhibit

_NOTHING = Distribution({}, 1)


class Side(Target):
    """Its attacks, and its own defences."""

    hp: int = parameter(
        "int", "Hit points", "its hit points", required=True, minimum=1, usual=(1, 200)
    )
    initiative: int = parameter(
        "int",
        "Initiative",
        "added to the d20 for who goes first",
        default=0,
        usual=(-2, 10),
        common=True,
    )

    def check(self) -> None:
        if not self.deals_damage:
            self.require("damage")
        super().check()


class Sides(Settings):
    a: Side = parameter(
        "profile", "Side A", "one side: initiative and dnd5e's settings", holds=Side, required=True
    )
    b: Side = parameter("profile", "Side B", "the other side", holds=Side, required=True)


class Position(NamedTuple):
    a: Standing
    b: Standing
    a_is_next: bool


class Fight(Rules[Sides]):
    MAIN = ("a_wins",)

    def __init__(self, settings: Sides, cache: OddsCache) -> None:
        super().__init__(settings, cache)
        a, b = settings.a, settings.b
        self.turns = {"a": Turn(a, b, cache), "b": Turn(b, a, cache)}
        self.names = {"a": a.name or "A", "b": b.name or "B"}
        self._found: dict[float, Distribution] = {}
        if all(turn.why_never for turn in self.turns.values()):
            why = " or ".join(dict.fromkeys(str(x.why_never) for x in self.turns.values()))
            says = phrase("and {b} can never finish this fight, since {}", why)
            raise refusal("a", says, "raise the damage")

    @cached_property
    def a_starts(self) -> Die:
        lead = d(20) - d(20) + (self.settings.a.initiative - self.settings.b.initiative)
        return lead.reroll(0) > 0

    @cached_property
    def ending(self) -> Die:
        """The last round, and the winner's hit points: negative if that is b."""
        return with_shortcut(self._played, self._side_by_side)

    def _played(self) -> Die:
        def turn(now: Position) -> Die:
            if now.a_is_next:
                return self.turns["a"].step(now.b).map(lambda b: Position(now.a, b, False))
            return self.turns["b"].step(now.a).map(lambda a: Position(a, now.b, True))

        a, b = Standing(self.settings.a.hp), Standing(self.settings.b.hp)
        start = self.a_starts.map(lambda is_first: Position(a, b, bool(is_first)))
        run = chain(turn, start, until=lambda now: not (now.a.hp and now.b.hp))
        return run.both.map(lambda end: ((end[1] + 1) // 2, end[0].a.hp - end[0].b.hp))

    def _side_by_side(self, budget: Budget, tail_share: float) -> Distribution:
        """Until one falls, neither's wounds change the other's. So each is followed by itself."""
        if tail_share in self._found:
            return self._found[tail_share]
        first, total = self.chance_of(self.a_starts).as_integer_ratio()
        sure_end = max(self.settings.a.hp, self.settings.b.hp)  # a longer fight is cut anyway
        walks = (self.turns[side].wearing(budget).walk(sure_end + 1) for side in "ba")
        a_walk, b_walk = (pairwise(joined(walk, repeat(_NOTHING))) for walk in walks)
        parts: list[Part] = []
        fading = Fading("this fight", tail_share, budget)
        for number, (a_before, a), (b_before, b) in zip(count(1), a_walk, b_walk):
            parts += [
                (first, _won(number, a_before, b, 1)),
                (first, _won(number, b, a, -1)),
                (total - first, _won(number, b_before, a, -1)),
                (total - first, _won(number, a, b, 1)),
            ]
            budget.charge("this fight", seconds=(a.size + b.size) * speeds.NODE)
            if fading.is_over(_alive(a) * _alive(b)):
                break
        possible = [(ways, part) for ways, part in parts if ways and part.size]
        return self._found.setdefault(tail_share, mix(possible, total, budget))

    @output("a win for A", yes_no=True)
    def a_wins(self) -> Die:
        """The first side wins."""
        if any(turn.why_never for turn in self.turns.values()):
            return chance(0 if self.turns["a"].why_never else 1)
        return self.hp_left > 0

    @output()
    def rounds(self) -> Die:
        """The round in which the fight ends."""
        return self.ending[0]

    @output("hit points left")
    def hp_left(self) -> Die:
        """The winner's hit points; negative if b wins."""
        return self.ending[1]

    def exhibits(self, build: str | None) -> list[Exhibit]:
        return [Winners(build, [*self.names.values()], self.cache.distribution(self.ending))]

    def notes(self) -> Iterator[str]:
        for side, turn in self.turns.items():
            about = *notes.about_attacks(turn.own), *notes.about_defences(turn.own, turn.foe)
            yield from (prefixed(phrase("{}: ", Name(side)), note) for note in about)
            if turn.why_never:
                yield f"{self.names[side]} cannot win, since {turn.why_never}."

    def summary(self) -> str:
        return (
            f"{self.names['a']} beats {self.names['b']} {self.how_often(self.a_wins)} of the time,"
            f" and the fight lasts {self.average(self.rounds, 'round')} on average."
        )

    def working(self) -> Iterator[str]:
        a = self.names["a"]
        starts = self.how_often(self.a_starts)
        yield f"With tied initiative rolled again, {a} starts {starts} of the time."
        for side, turn in self.turns.items():
            yield (
                f"The first turn of {self.names[side]} deals {self.average(turn.damage())} damage"
                f" on average, against {turn.foe.hp} hit points."
            )
        yield (
            "The side that needs fewer turns wins, or the one that starts if they need as many."
            f" Adding up every round, {a} wins {self.how_often(self.a_wins)} of the time."
        )


def _won(number: int, winner: Distribution, loser: Distribution, sign: int) -> Distribution:
    """The chance that the loser falls now, by the hit points of a winner who still stands."""
    falls = loser.weights.get(Standing(0), 0)
    standing = winner.part(lambda side: side.hp and falls).map(lambda x: (number, sign * x.hp))
    weights = {ending: ways * falls for ending, ways in standing.weights.items()}
    return Distribution(weights, winner.total * loser.total, winner.error + loser.error)


def _alive(side: Distribution) -> float:
    return (side.mass - side.weights.get(Standing(0), 0)) / side.total


_FIGHTER = {"hp": 44, "ac": 18, "initiative": 1, "bonus": 7, "attacks": 2, "damage": "2d6+4"}
_MONSTER = {"hp": 59, "ac": 13, "initiative": 1, "bonus": 7, "attacks": 2, "damage": "2d6+5"}
CALCULATOR = Calculator("fight", Sides, Fight, {"a": _FIGHTER, "b": _MONSTER})
