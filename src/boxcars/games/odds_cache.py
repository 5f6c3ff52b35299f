"""The odds that a game needs, each found once and within the question's budget."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cache

from boxcars import limits
from boxcars.core import costs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.dice import Die
from boxcars.dice.converting import tree_of
from boxcars.dice.die import die_of
from boxcars.dice.parsing import parsed
from boxcars.engine import exact
from boxcars.report.odds import Odds
from boxcars.tree.nodes import Native, Node, Op, Shortcut, Table

_REUSE_DEPTH = 6
_BYTES_PER_TRY = 1000
_MOST_SHARED = 16


class OddsCache:
    def __init__(self, budget: Budget | None = None, tail: float = limits.TAIL) -> None:
        self._budget = budget
        self._tail = tail
        self._known: dict[Node, Distribution] = {}

    @property
    def budget(self) -> Budget:
        """Outside a question, each calculation has a budget to itself."""
        return self._budget or Budget()

    def odds(self, die: Die) -> Odds:
        return Odds(self.distribution(die))

    def distribution(self, die: Die) -> Distribution:
        node = tree_of(die)
        if node not in self._known:
            shortened = self._reusing(node, _REUSE_DEPTH)
            self._known[node] = exact.odds(shortened, self.budget, tail=self._tail)
        return self._known[node]

    def table(self, die: Die) -> Die:
        """The same die as a table of its odds, which is quicker to roll than a deep tree."""
        odds = self.distribution(die)
        return die if odds.is_cut else die_of(Table(odds))  # the whole may need more of a cut roll

    def recall(self, name: Hashable, die: Die) -> None:
        """Find odds that other points of a sweep will want too, and know by the same name."""
        shared = self.budget.kept.setdefault(OddsCache, {})
        if name not in shared:
            if len(shared) >= _MOST_SHARED:
                shared.clear()
            shared[name] = self.distribution(die)
        self._known[tree_of(die)] = shared[name]

    def foresee(self, tries: int) -> None:
        """Refuse at once a wait that has to be followed, one try at a time, for too long."""
        many = costs.capped(tries)
        seconds = many * 10 * speeds.NODE
        self.budget.charge("so long a wait", memory=many * _BYTES_PER_TRY, seconds=seconds)

    def parse(self, text: str) -> Die:
        return parsed(text, self.budget, language="notation")

    def _reusing(self, node: Node, depth: int) -> Node:
        """One output is often arithmetic on another, whose odds need not be found again."""
        known = self._known.get(node)
        if known and not known.is_cut:  # a comparison may need more of a cut roll than was listed
            return Table(known)
        if isinstance(node, Op) and not node.operator.pools and depth:
            return node.with_children(lambda _, child: self._reusing(child, depth - 1))
        return node


def with_shortcut(
    rules: Callable[[], Die], odds: Callable[[Budget, float], Distribution | None]
) -> Die:
    """A die that is rolled by its rules, and whose odds are found in a quicker way."""
    return die_of(Native(Shortcut(cache(lambda: tree_of(rules())), odds), ()))
