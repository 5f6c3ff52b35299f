"""A pool of dice that counts successes, and the games that add to it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from boxcars.core.words import percent, plural
from boxcars.dice import Die, d, highest, lowest, rule
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.rules.pool_settings import PoolSettings
from boxcars.games.working import pool as steps


class Throw(Struct, frozen=True):
    """The pool as it is really rolled, after Edge or a chance die has had its say."""

    size: int
    target: int
    again: int
    double: int
    limit: int | None
    rote_from: int = 1
    """The lowest face that `rote` rolls again."""

    def worth(self, face: int) -> int:
        return (face >= self.target) + (0 < self.double <= face)


class Counting(Rules[PoolSettings]):
    """A pool that has enough successes, or not."""

    MAIN = ("success",)

    @abstractmethod
    def counted(self) -> Die: ...

    @output()
    def successes(self) -> Die:
        """The successes that count."""
        return self.counted()

    @output(yes_no=True)
    def success(self) -> Die:
        """There are as many successes as needed."""
        return self.successes >= self.settings.need

    def summary(self) -> str:
        return (
            f"The pool gets at least {plural(self.settings.need, 'success', 'successes')}"
            f" {self.how_often(self.success)} of the time, and {self.average(self.successes)}"
            " on average."
        )


class Pool(Counting):
    @cached_property
    def throw(self) -> Throw:
        s = self.settings
        if s.is_chance_die:
            return Throw(1, 10, 10 if s.again else 0, 0, s.limit, rote_from=2)
        again = 6 if s.sixes_explode else s.again
        return Throw(s.size + s.edge, s.target, again, s.double, None if s.edge else s.limit)

    @cached_property
    def first_face(self) -> Die:
        return d(self.settings.sides)

    @cached_property
    def face(self) -> Die:
        """One of the pool's own dice, after any rote."""
        failures = range(self.throw.rote_from, self.throw.target)
        return self.first_face.reroll(failures, times=1) if self.settings.rote else self.first_face

    @cached_property
    def added(self) -> Die:
        """The successes of an added die, and of all that it adds in turn."""
        adds = range(self.throw.again, self.settings.sides + 1)
        return self.first_face.pool(1).explode(adds).map(self.throw.worth).sum()

    def score(self, face: int) -> Die | int:
        worth = self.throw.worth(face)
        return worth + self.added if 0 < self.throw.again <= face else worth

    def counted(self) -> Die:
        size, limit = self.throw.size, self.throw.limit
        total = self._less_ones() if self.settings.ones_cancel else size @ self.face.map(self.score)
        return total if limit is None else lowest(total, limit)

    def _less_ones(self) -> Die:
        size, forgiven = self.throw.size, self.settings.ignore_ones
        if not forgiven:
            return highest(size @ self.face.map(lambda x: -1 if x == 1 else self.score(x)), 0)
        other = self.face.given(lambda face: face != 1).map(self.score)
        return (size @ (self.face == 1)).map(
            lambda ones: highest((size - ones) @ other - max(ones - forgiven, 0), 0)
        )

    def only_failures(self, face: Die, ones: int) -> Die:
        """No die reaches the target, and at least this many show 1."""
        size, target = self.throw.size, self.throw.target
        enough_ones = size @ (face.given(range(target)) == 1) >= ones
        return (size @ (face >= target) == 0) * enough_ones == 1

    def working(self) -> Iterator[str]:
        return steps.counting(self)


class Shadowrun(Pool):
    @property
    def ones_to_glitch(self) -> int:
        size = self.throw.size
        return size // 2 + 1 if self.settings.preset == "shadowrun" else max(-(-size // 2), 1)

    @output("a glitch", yes_no=True)
    def glitch(self) -> Die:
        """More than half of the first roll shows 1; in shadowrun4, half or more."""
        return self.throw.size @ (self.first_face == 1) >= self.ones_to_glitch

    @output("a critical glitch", yes_no=True)
    def critical_glitch(self) -> Die:
        """A glitch, with no success in the first roll."""
        return self.only_failures(self.first_face, self.ones_to_glitch)


class Botching(Pool):
    @output("a botch", yes_no=True)
    def botch(self) -> Die:
        """No die reaches the target, and a 1 is not forgiven."""
        return self.only_failures(self.face, self.settings.ignore_ones + 1)


class NewWorld(Pool):
    @output("a dramatic failure", yes_no=True)
    def dramatic_failure(self) -> Die:
        """A chance die's first roll is 1."""
        return (self.first_face if self.settings.is_chance_die else Die([0])) == 1

    @output("an exceptional success", yes_no=True)
    def exceptional(self) -> Die:
        """There are five or more successes."""
        return self.successes >= 5


class YearZero(Counting):
    """Base and gear dice keep their 1s in a push, and skill dice do not."""

    @cached_property
    def pushed_base(self) -> Die:
        """What a base or gear die that is not a 6 shows after a push."""
        return d(5).map(lambda face: 1 if face == 1 else d(6))

    def pushes(self, sixes: int) -> bool:
        push = self.settings.push
        return push == "always" or (push == "failed" and sixes < self.settings.need)

    def counted(self) -> Die:
        s = self.settings
        base_and_gear = s.size + s.gear_dice

        def after_push(sixes: int, skill_sixes: int) -> Die | int:
            kept = sixes + skill_sixes
            if not self.pushes(kept):
                return kept
            more = (base_and_gear - sixes) @ (self.pushed_base == 6)
            return kept + more + _sixes(s.skill_dice - skill_sixes)

        return rule(after_push)(_sixes(base_and_gear), _sixes(s.skill_dice))

    def banes_on(self, dice: int, others: int) -> Die:
        def after_push(sixes: int, other_sixes: int) -> Die | int:
            is_pushed = self.pushes(sixes + other_sixes)
            return (dice - sixes) @ (self.pushed_base == 1) if is_pushed else 0

        return rule(after_push)(_sixes(dice), _sixes(others))

    @output()
    def banes(self) -> Die:
        """The 1s on base dice after a push."""
        s = self.settings
        return self.banes_on(s.size, s.skill_dice + s.gear_dice)

    @output()
    def gear_banes(self) -> Die:
        """The 1s on gear dice after a push."""
        s = self.settings
        return self.banes_on(s.gear_dice, s.size + s.skill_dice)

    def working(self) -> Iterator[str]:
        return steps.year_zero(self)


def _sixes(dice: int) -> Die:
    return dice @ (d(6) == 6)


class Blades(Rules[PoolSettings]):
    MAIN = ("result",)

    @output(names={0: "bad", 1: "partial", 2: "full", 3: "critical"})
    def result(self) -> Die:
        """0 is bad, 1 a partial success, 2 a full success and 3 a critical."""
        size = self.settings.size
        kept = d(6).pool(size).highest(2) if size else d(6).pool(2).lowest(1)
        return rule(lambda dice: 3 if dice == (6, 6) else (dice[-1] >= 4) + (dice[-1] == 6))(kept)

    def summary(self) -> str:
        odds = self.cache.odds(self.result)
        bad, partial, full, critical = (percent(odds.get(result, 0)) for result in range(4))
        return (
            f"With {plural(self.settings.size, 'die', 'dice')} the result is bad {bad} of the time,"
            f" partial {partial}, full {full} and critical {critical}."
        )

    def working(self) -> Iterator[str]:
        return steps.blades(self)


CALCULATOR = Calculator(
    "pool",
    PoolSettings,
    Pool,
    {"preset": "nwod", "size": 7},
    {
        "shadowrun": Shadowrun,
        "shadowrun4": Shadowrun,
        "owod": Botching,
        "nwod": NewWorld,
        "exalted": Botching,
        "blades": Blades,
        "year-zero": YearZero,
    },
)
