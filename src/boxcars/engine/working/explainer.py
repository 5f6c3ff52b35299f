"""One working in progress: its steps so far, and the methods to try on each part."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from boxcars.core.budget import Budget, OverBudget
from boxcars.core.distribution import Distribution
from boxcars.engine import exact
from boxcars.engine.working.figures import Ways
from boxcars.engine.working.patterns import TALLEST, Target, simplified
from boxcars.errors import DiceError
from boxcars.tree.nodes import Const, Node, Op
from boxcars.tree.values import Number

Figure = TypeVar("Figure")

MOST_PARTS = 6
"""Terms, factors or cases that are worth a step each."""

_MOST_STEPS = 12
_DEEPEST = 6
_WORK_FOR_PARTS = 2.0


class Methods(NamedTuple, Generic[Figure]):
    preferred: Sequence[Callable[[Explainer, Node], Figure | None]]
    last_resort: Callable[[Explainer, Node], Figure]


class Explainer:
    """Every node given to it stands alone, so the parts of an `Op` are independent."""

    def __init__(
        self,
        known: dict[Node, Distribution],
        budget: Budget,
        chances: Methods[Ways],
        averages: Methods[Fraction],
    ) -> None:
        self.steps: list[str] = []
        self._chances, self._averages = chances, averages
        self._known, self._budget = known, budget
        self._enough_work = budget.work + _WORK_FOR_PARTS
        self._depth = 0

    def say(self, step: str) -> None:
        if step not in self.steps:
            self.steps.append(step)

    def chance(self, node: Node) -> Ways:
        """Work out the chance that the node is not 0."""
        return self._work(node, self._chances)

    def average(self, node: Node) -> Fraction:
        return self._work(node, self._averages)

    def _work(self, node: Node, methods: Methods[Figure]) -> Figure:
        said = len(self.steps)
        has_room = self._depth < _DEEPEST and said < _MOST_STEPS and node.facts.height <= TALLEST
        if not has_room:
            return methods.last_resort(self, node)
        simple = simplified(node)
        for method in methods.preferred:
            self._depth += 1
            try:
                self._budget.tick()
                figure = method(self, simple)
            except OverBudget:
                raise
            except DiceError:
                figure = None  # a part may be too large on its own, or be an error never reached
            finally:
                self._depth -= 1
            if figure is not None:
                return figure
            del self.steps[said:]
        if node in self._known:
            self._known[simple] = self._known[node]
        return methods.last_resort(self, simple)

    # Looking things up, with no steps

    def odds(self, node: Node) -> Distribution:
        if node not in self._known:
            spare = self._enough_work - self._budget.work
            odds = self._budget.attempt(spare, lambda: exact.odds(node, self._budget))
            if odds is None:
                raise DiceError("limit", "this part is too large to work out on its own")
            self._known[node] = odds
        return self._known[node]

    def known_chance(self, node: Node) -> Ways:
        odds = self.odds(node)
        return Ways(odds.mass - odds.weights.get(0, 0), odds.total)

    def known_average(self, node: Node) -> Fraction:
        odds = self.odds(node)
        if (mean := odds.exact_mean()) is not None:
            return mean
        if not odds.is_numeric:
            raise DiceError("value", "only numbers have an average")
        return odds.listed_mean()

    def is_yes_or_no(self, node: Node) -> bool:
        odds = self.odds(node)
        return odds.size <= 2 and odds.weights.keys() <= {0, 1}

    def constant(self, node: Node) -> Number | None:
        """The number that a node comes to, if it rolls nothing."""
        if not node.facts.is_pure:
            return None
        value = node.value if isinstance(node, Const) else self.odds(node).only
        return value if isinstance(value, Number) else None

    def target(self, node: Node) -> Target | None:
        """The node as a test of one roll against fixed numbers."""
        if not isinstance(node, Op) or node.operator.pools:
            return None
        fixed = [self.constant(arg) for arg in node.args]
        if fixed.count(None) != 1:
            return None
        return Target(simplified(node.args[fixed.index(None)]), node.operator, fixed)
