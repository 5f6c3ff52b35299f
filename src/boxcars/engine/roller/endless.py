"""Telling a loop that is merely unlucky from one that will not end.

Once a loop has gone on suspiciously long, the exact engine is asked for its chance to stop.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from boxcars import limits
from boxcars.core.budget import Budget, meets_fixed_limit
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.tree import operators
from boxcars.tree.nodes import Accumulate, Chain, Const, Let, Node, Op, Retry
from boxcars.tree.values import AGAIN, Value

_SUSPICIOUS_ROUNDS = 2_000
_SUSPICIOUS_STEPS = 50_000
_WORK_TO_ASK = 1.0
_ADVICE = "check when it stops; exact odds can work with rare events"


class Watch:
    """Counts the rounds of one run of a loop."""

    def __init__(
        self,
        loop: Retry | Accumulate | Chain,
        known: Callable[[Node], dict[str, Value]],
        budget: Budget,
    ) -> None:
        self._loop, self._known, self._budget = loop, known, budget
        self._rounds = 0
        self._patience: float = limits.ROLLED_ROUNDS

    def another_round(self, state: Value = None) -> None:
        self._rounds += 1
        loop = self._loop
        if isinstance(loop, Chain):
            if self._rounds == _SUSPICIOUS_STEPS:
                self._ask(loop.replace(start=Const(state), gives="final"))  # it refuses if endless
        elif self._rounds == _SUSPICIOUS_ROUNDS and (odds := self._ask(_stops(loop))):
            self._judge(odds, loop)
        if self._rounds > self._patience:
            message = f"this loop has run past the limit of {limits.ROLLED_ROUNDS:,} rounds"
            raise DiceError("limit", message, _ADVICE)

    def _ask(self, node: Node) -> Distribution | None:
        """The odds of a node in the loop's place, if they can be had at once."""
        from boxcars.engine import exact

        for name, value in self._known(self._loop).items():
            node = Let(name, Const(value), node)
        try:
            return self._budget.attempt(_WORK_TO_ASK, lambda: exact.odds(node, self._budget))
        except DiceError as error:
            if meets_fixed_limit(error):
                return None
            raise

    def _judge(self, odds: Distribution, loop: Retry | Accumulate) -> None:
        stopping = odds.weights.get(1, 0)
        if not stopping and odds.accuracy == "exact":
            never = (
                loop.never if isinstance(loop, Retry) else "this always goes on, so it never ends"
            )
            raise DiceError("value", never)
        if stopping * limits.ROLLED_ROUNDS < odds.total:
            message = f"this would need more tries than the limit of {limits.ROLLED_ROUNDS:,}"
            raise DiceError("limit", message, _ADVICE)
        self._patience = math.inf  # to give up on a run that is only unlucky would bias the dice


def _stops(loop: Retry | Accumulate) -> Node:
    """A tree that gives 1 if a round of the loop is its last, otherwise 0."""
    if isinstance(loop, Accumulate):
        return Let(loop.name, loop.body, Op(operators.NOT, (loop.again,)))
    from boxcars.engine.exact.rewrites import with_results

    return with_results(loop.body, lambda x: Const(int(getattr(x, "value", None) is not AGAIN)))
