"""What a graph cannot hold, above all dice rolled in the body, is left for the interpreter.

Such work becomes a small program of steps. The graph supplies the few numbers that the steps
need, and the program then runs once for each distinct tuple of those, not once for each roll.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from boxcars.core.graphs import reachable
from boxcars.engine.exact.pools.terms import Expr, Term
from boxcars.languages.anydice.values import Die

Work = Callable[[list[Any]], Any]


class Later:
    """A value of any kind: the work, done on the arguments, on the rolls where `when` holds."""

    def __init__(self, number: int, when: Expr, work: Work, arguments: Sequence[Any]) -> None:
        self.number, self.when, self.work, self.arguments = number, when, work, arguments
        """Each argument is a plain value, a term or an earlier `Later`."""
        self.needs = [x for x in (when, *arguments) if type(x) in _UNKNOWN]
        self.as_total: Total | None = None


class Total:
    """A number plus so many rolls of each of some dice, as in `DAMAGE: DAMAGE + d6`.

    Sums and choices of these are of the same form, so a loop that adds dice needs only counts.
    """

    def __init__(self, number: Expr, dice: dict[Die, Expr], is_die: Expr) -> None:
        self.number, self.dice, self.is_die = number, dice, is_die
        """On rolls where `is_die` is 0 it is the plain number."""


class Residue:
    """The steps that some values need, in the order in which the body came to them."""

    def __init__(self, wanted: Iterable[Any]) -> None:
        unknown = (x for x in wanted if type(x) in _UNKNOWN)
        needed = list(reachable(unknown, lambda x: x.needs if type(x) is Later else ()))
        self.steps = sorted((x for x in needed if type(x) is Later), key=attrgetter("number"))
        self.inputs = [x for x in needed if type(x) is Term]

    def evaluate(self, value: Any, inputs: Sequence[int]) -> Any:
        """Run the steps, given the values of `self.inputs`, and return one of those wanted."""
        known: dict[Any, Any] = dict(zip(self.inputs, inputs, strict=True))
        for step in self.steps:
            if known.get(step.when, step.when):
                known[step] = step.work(
                    [known.get(x) if type(x) in _UNKNOWN else x for x in step.arguments]
                )
        return known.get(value) if type(value) in _UNKNOWN else value


_UNKNOWN = (Term, Later)
