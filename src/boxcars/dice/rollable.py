"""What a die and a pool have in common: a tree, and the four uses of it."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.precision import precisely
from boxcars.dice.phrases import phrase
from boxcars.engine import exact, roller
from boxcars.errors import DiceError
from boxcars.report.answer import Roll
from boxcars.report.odds import Odds
from boxcars.report.outcomes import in_full
from boxcars.tree.nodes import Chance, Const, Node, Table
from boxcars.tree.operators import probability
from boxcars.tree.program import Output, Program

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from os import PathLike

    from boxcars.report.pictures import Chart

_NOTEBOOK_SECONDS = 5.0
_SYSTEM_RNG = random.SystemRandom()


class Rollable:
    _KIND = "Die"
    _node: Node
    _yes_no = False
    _source: str | None = None
    """The text that it was parsed from, which its errors point into."""

    def odds(self, *, tail: float = limits.TAIL, time_limit: float | None = None) -> Odds:
        """The chance of each outcome. An endless roll is cut where at most `tail` is left out."""
        if not isinstance(tail, Real) or not 0 < tail < 1:
            raise DiceError("usage", "tail must lie between 0 and 1", "for example 1e-6")
        if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
            raise DiceError("usage", "time_limit must be a number of seconds", "0 is no limit")
        distribution = self._distribution(Budget(time_limit, in_python=True), tail)
        return Odds(distribution, self._label, yes_no=self._yes_no)

    def roll(self, *, seed: int | None = None, rng: random.Random | None = None) -> Roll:
        """One roll, from a seed, from your generator, or else from the system's randomness."""
        if seed is not None and rng is not None:
            raise DiceError("usage", "give seed= or rng=, not both")
        if rng is None:
            rng = _SYSTEM_RNG if seed is None else random.Random(_checked_seed(seed))
        elif not isinstance(rng, random.Random) and rng is not random:
            raise DiceError("usage", "rng must be a random.Random", "or give a number as seed=")
        if coin := self._coin:
            return coin.rolls[rng.randrange(coin.total) < coin.ways]
        program = self._program
        with refusing(self._source):
            [rolled] = roller.roll(program, rng, Budget())
        text = (program.show or in_full)(rolled.value)
        return Roll(self._label, rolled.value, text, rolled.detail, rolled.terms)

    def simulate(
        self,
        n: int = limits.USUAL_ROLLS,
        *,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> Odds:
        """The odds as `n` rolls estimate them. A seed gives the same result on any executor."""
        from boxcars.dice.sampling import sample
        from boxcars.engine.tasks import check_executor

        if not isinstance(n, Real | Decimal) or n % 1 != 0 or n < 1:
            raise DiceError("usage", "the number of rolls must be a whole number, 1 or more")
        check_executor(executor)
        seed = None if seed is None else _checked_seed(seed)
        with refusing(self._source):
            return sample(self._node, output_of(self), int(n), seed, executor)

    def explain(self) -> list[str]:
        """The working, as short steps."""
        from boxcars.engine.working import explain

        with refusing(self._source):
            return explain(self._program, output_of(self), Budget())

    def plot(self, path: str | PathLike[str] | None = None, *, view: str = "exactly") -> Chart:
        """A chart of the odds, which a notebook draws. With `path`, it is saved there."""
        return self.odds().plot(path, view=view)

    @cached_property
    def _program(self) -> Program:
        label = phrase(self._node)
        return Program("python", (Output(label, self._node, label, self._yes_no),))

    @property
    def _label(self) -> str:
        return output_of(self).label

    @cached_property
    def _coin(self) -> _Coin | None:
        """A fixed chance is rolled without the roller, since a game may ask on every frame."""
        match self._node:
            case Chance(Const(chance)):
                pass
            case Chance(Table(odds)) if odds.is_certain:
                chance = odds.only
            case _:
                return None
        no, yes = (Roll(self._label, face, str(face), f"[{face}]") for face in (0, 1))
        return _Coin(*probability(chance).as_integer_ratio(), (no, yes))

    @cached_property
    def _known(self) -> dict[float, Distribution]:
        """The odds that have been worked out, by their tail."""
        return {}

    def _distribution(self, budget: Budget, tail: float = limits.TAIL) -> Distribution:
        if tail not in self._known:
            with refusing(self._source):
                self._known[tail] = precisely(
                    lambda: exact.odds(self._node, budget, tail=tail), budget
                )
        return self._known[tail]

    def _as_one(self) -> Node:
        """The tree, where one value is wanted."""
        return self._node

    def __repr__(self) -> str:
        return f"<{self._KIND} {self._label}>"

    def _repr_html_(self) -> str | None:
        """A notebook shows the odds if they come quickly, and otherwise only the name."""
        try:
            return self.odds(time_limit=_NOTEBOOK_SECONDS)._repr_html_()
        except DiceError as error:
            if error.kind != "limit":
                raise
            return None

    def __bool__(self) -> NoReturn:
        hint = (
            "for `if`, `and` or `5 <= x <= 10`, write a rule; for max and min, use highest and"
            " lowest; to compare distributions, compare their .odds()"
        )
        raise DiceError("value", "dice are neither true nor false until they are rolled", hint)

    def __iter__(self) -> NoReturn:
        hint = "for the outcomes use .odds(); for the faces of one roll, write a rule"
        raise WrongType("value", "dice cannot be iterated over", hint)

    def __index__(self) -> NoReturn:
        hint = "for one result use .roll().value; to use the result in Python, write a rule"
        raise WrongType("value", "dice are not a number until they are rolled", hint)

    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = None  # so that NumPy's numbers leave arithmetic with dice to us


class _Coin(NamedTuple):
    ways: int
    total: int
    rolls: tuple[Roll, Roll]


@contextmanager
def refusing(source: str | None) -> Iterator[None]:
    """Point a refusal into the text that was parsed."""
    try:
        yield
    except DiceError as error:
        raise error.at(source=source) from None


class WrongType(DiceError, TypeError):
    """Also a `TypeError`, which is how other code finds out what an object cannot do."""


def _checked_seed(seed: object) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed.__index__() < 2**64:
        raise DiceError("usage", "a seed must be a whole number from 0 to 2^64 - 1")
    return int(seed.__index__())


def output_of(dice: Rollable) -> Output:
    """The dice as the output of a program, with its label and reading."""
    return dice._program.outputs[0]
