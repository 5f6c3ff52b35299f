"""The odds of each kind of node.

A name is bound to its whole distribution and stays *pending* for as long as only one child can
use it. It is forced, which means taken value by value, only where its uses part ways.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from msgspec import Struct, structs

from boxcars.core import fair
from boxcars.core.budget import Budget, OverBudget
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind
from boxcars.core.precision import TooCoarse
from boxcars.engine.exact import arithmetic, pure, rewrites, unrolled
from boxcars.engine.exact.pure import Scope
from boxcars.engine.exact.readers import Reader
from boxcars.errors import DiceError
from boxcars.tree import nodes, operators
from boxcars.tree.nodes import Node
from boxcars.tree.values import AGAIN, Value

if TYPE_CHECKING:
    from boxcars.engine.exact.game import Game

T = TypeVar("T")

CALLS_LEFT = "<calls left>"
"""The entry of a scope that counts down while recursion is being cut."""

_NESTING = 30  # evaluations on Python's stack at once
_POOL_NESTING = 16
_FEW_FACES = 100


class Settings(Struct, frozen=True):
    budget: Budget
    tail_share: float
    """The chance that each open-ended part may leave out."""
    fast: bool = True
    rounds: int | None = None
    """The user's own limit on the rounds of a loop."""
    calls: int | None = None
    """The depth at which calls are cut, if they are."""
    adds_later: bool = False
    """Whether a call that is only added to counts as a tail call."""
    plays_well: bool = True
    """Otherwise every choice takes its first option, and no die is thrown again."""

    def changed(self, **fields: Any) -> Self:
        return structs.replace(self, **fields)


class Endless(Exception):
    """Calls go round in a circle, or very deep. `error` is the refusal if cutting is no cure."""

    def __init__(self, error: DiceError) -> None:
        self.error = error


class _TooDeep(BaseException):
    """Unwinds Python's stack. What was under way stays open, and is taken up innermost first."""


class Evaluator:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.budget = settings, settings.budget
        self.pure = pure.Compiler(self.budget)
        self.reader = Reader(self.budget, settings.tail_share, settings.fast)
        self._known: dict[Hashable, Any] = {}
        self._failed: dict[Hashable, DiceError] = {}
        self._open: dict[Hashable, tuple[Node, Scope]] = {}
        self._nesting = 0

    @property
    def depth(self) -> int:
        """How many evaluations are under way."""
        return len(self._open)

    @cached_property
    def game(self) -> Game:
        """The choices that have been met, each solved once."""
        from boxcars.engine.exact.game import Game

        return Game(self)

    @property
    def outermost(self) -> Scope:
        return {} if self.settings.calls is None else {CALLS_LEFT: self.settings.calls}

    def run(self, node: Node, names: Scope | None = None) -> Distribution:
        """The odds of a whole tree, however deep it or its calls go."""
        scope = self.outermost | (names or {})
        while True:
            key, task = self._open.popitem() if self._open else (None, (node, scope))
            self._nesting = 0
            try:
                result = self.odds(*task)
            except _TooDeep:
                continue
            except DiceError as error:
                if not self._open or isinstance(error, OverBudget):
                    raise
                self._failed[key] = error  # for whatever asked for it to deal with
                continue
            if key is None:
                return result

    def listed(self, node: Node) -> Distribution:
        result = self.run(node)
        try:
            return self.reader.listed(result)
        except DiceError as error:
            raise node.origin.blame(error) from None

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]  # type: ignore[no-any-return]

    def values(self, node: Node, scope: Scope) -> Distribution:
        """The odds of a node, with any pool among them listed."""
        return self.reader.listed(self.odds(node, scope))

    def odds(self, node: Node, scope: Scope) -> Distribution:
        """The odds of a node. Its outcomes may be unrolled pools."""
        bound = [scope[name] for name in node.facts.free]
        has_pending = Distribution in map(type, bound)
        if not has_pending and pure.is_plain(node):
            return Distribution.certain(self.pure.compiled(node)(scope))
        key = (node, scope.get(CALLS_LEFT), *bound)
        result: Distribution | None = self._known.get(key)
        if result is None:
            self._enter(key, node, scope)
            try:
                result = self._known[key] = self._evaluate(node, scope, has_pending)
            except DiceError as error:
                self._leave(key)
                raise node.origin.blame(error) from None
            self._leave(key)
        return result

    def _enter(self, key: Hashable, node: Node, scope: Scope) -> None:
        self.budget.tick()
        if key in self._failed:
            raise self._failed[key]
        if key in self._open:
            hint = "cap it with a count that runs down, as in f(left - 1)"
            error = DiceError("value", "this call never ends: it needs its own result", hint)
            raise Endless(node.origin.blame(error))
        self._open[key] = node, scope
        self._nesting += 1
        if self._nesting > _NESTING:
            raise _TooDeep

    def _leave(self, key: Hashable) -> None:
        del self._open[key]
        self._nesting -= 1

    def _evaluate(self, node: Node, scope: Scope, has_pending: bool) -> Distribution:
        if self.settings.fast and isinstance(node, nodes.Op) and node.operator.pools:
            better = self.remembered((rewrites, node), lambda: rewrites.names_first(node))
            if better is not node:
                return self.odds(better, scope)
        if has_pending:
            from boxcars.engine.exact import forcing

            if names := forcing.names_to_force(node, scope, self.settings.fast):
                return forcing.force(self, node, scope, names)
        result = self._by_kind(node, scope)
        if unrolled.has_pools(result) and (
            not self.settings.fast or unrolled.nesting_of(result) > _POOL_NESTING
        ):
            return self.reader.listed(result)
        return result

    def _by_kind(self, node: Node, scope: Scope) -> Distribution:
        match node:
            case nodes.Op(operator, args):
                rolls = [self.odds(arg, scope) for arg in args]
                return arithmetic.apply(operator, self.pure.function(operator), rolls, self.reader)
            case nodes.Var(name):
                return scope[name]  # type: ignore[no-any-return]
            case nodes.Let(name, value, body):
                inner = {used: scope[used] for used in _names_for(body, scope)}
                rolled = self.odds(value, scope)
                is_alone = Distribution not in map(type, inner.values())
                if is_alone and name in body.facts.shared and not unrolled.has_pools(rolled):
                    plain = self.plain_function(name, body, inner)
                    if plain and rolled.size <= _FEW_FACES:
                        return rolled.map(plain)
                inner[name] = binding(rolled)
                return self.odds(body, inner)
            case nodes.If(test, then, otherwise):
                holds = self.values(test, scope).map(bool)
                return bind(
                    holds, lambda h: self.odds(then if h else otherwise, scope), self.budget
                )
            case nodes.Table(table):
                return table
            case nodes.Uniform(low, high):
                return self.for_each([low, high], scope, self._uniform)
            case nodes.Chance(probability):
                return self.for_each([probability], scope, _yes_or_no)
            case nodes.Repeat():
                return self._repeat(node, scope)
            case nodes.Union(parts):
                return unrolled.joined([self.odds(part, scope) for part in parts])
            case nodes.Each():
                return self._each(node, scope)
            case nodes.Draw(pool, count, needs_all):
                pools, counts = self.odds(pool, scope), self.values(count, scope)
                return bind(counts, lambda n: self.reader.drawn(pools, n, needs_all), self.budget)
            case nodes.Retry():
                return self._retry(node, scope)
            case nodes.Native():
                return self._native(node, scope)
            case nodes.Best():
                return self.game.odds(node, tuple(scope[name] for name in sorted(node.facts.free)))
            case nodes.Rerolls():
                return self.game.after_rerolls(node, scope)
            case nodes.Accumulate() | nodes.Chain():
                from boxcars.engine.exact import loops

                return loops.evaluate(self, node, scope)
        from boxcars.engine.exact import calls

        assert isinstance(node, nodes.Call | nodes.Reduce)
        return calls.evaluate(self, node, scope)

    def for_each(
        self, args: Sequence[Node], scope: Scope, roll_for: Callable[..., Distribution]
    ) -> Distribution:
        """Roll the arguments, then whatever their values call for."""
        cases = arithmetic.together([self.values(arg, scope) for arg in args], self.budget)
        return bind(cases, lambda values: roll_for(*values), self.budget)

    def _uniform(self, low: Value, high: Value) -> Distribution:
        faces = operators.faces(low, high)
        return self.remembered(faces, lambda: fair.uniform(faces, self.budget))

    def _repeat(self, node: nodes.Repeat, scope: Scope) -> Distribution:
        counts = self.values(node.count, scope)
        most = max(map(operators.how_many, counts.weights), default=0)
        die = self.odds(node.body, scope) if most else Distribution.certain(0)
        return unrolled.repeated(counts, die)

    def _each(self, node: nodes.Each, scope: Scope) -> Distribution:
        def roll_for(atom: Value) -> Distribution:
            return self.odds(node.body, {**scope, node.name: atom})

        value_for = self.plain_function(node.name, node.body, scope)
        replacement = unrolled.Replacement(roll_for, value_for, self.reader.listed, self.budget)
        return replacement.through(self.odds(node.pool, scope))

    def plain_function(
        self, name: str, body: Node, scope: Scope
    ) -> Callable[[Value], Value] | None:
        """The body as a function of one name, if it rolls nothing."""
        if not pure.is_plain(body):
            return None
        compiled, inner = self.pure.compiled(body), dict(scope)

        def function(value: Value) -> Value:
            inner[name] = value
            return compiled(inner)

        return function

    def _retry(self, node: nodes.Retry, scope: Scope) -> Distribution:
        result = self.odds(node.body, scope).without(AGAIN)
        if not result.total and result.error and self.budget.precision.was_used:
            raise TooCoarse
        if not result.total:
            raise DiceError("value", node.never)
        return result

    def _native(self, node: nodes.Native, scope: Scope) -> Distribution:
        if isinstance(node.function, nodes.Shortcut) and self.settings.fast:
            known = node.function.odds(self.budget, self.settings.tail_share)
            if known is not None:
                return known

        def called(values: tuple[Value, ...]) -> Value:
            self.budget.tick()
            return self.remembered((node.function, values), lambda: node.function(*values))

        cases = arithmetic.together([self.values(arg, scope) for arg in node.args], self.budget)
        results = cases.map(called)
        if not any(issubclass(kind, Node) for kind in results.kinds):
            return results
        outside = calls_left(scope)
        return bind(
            results,
            lambda x: self.odds(x, outside) if isinstance(x, Node) else Distribution.certain(x),
            self.budget,
        )


def binding(odds: Distribution) -> Value:
    """What a scope holds for a name: its value if that is sure, or else its pending odds."""
    is_sure = odds.is_certain and not odds.error and not unrolled.has_pools(odds)
    return odds.only if is_sure else odds


def calls_left(scope: Scope) -> Scope:
    """The part of a scope that goes with every call."""
    return {name: scope[name] for name in scope.keys() & {CALLS_LEFT}}


def _names_for(body: Node, scope: Scope) -> set[str]:
    """Scopes hold only what is still needed, so that a long run of names stays cheap."""
    return scope.keys() & (body.facts.free | {CALLS_LEFT})


def _yes_or_no(probability: Value) -> Distribution:
    chance = operators.probability(probability)
    return Distribution.weighted([(0, 1 - chance), (1, chance)])
