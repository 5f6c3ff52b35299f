"""Running the parts of a tree that roll nothing, with symbolic pools in place of rolls."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeVar

from boxcars.core.distribution import Distribution
from boxcars.engine.exact import pure
from boxcars.engine.exact.evaluator import Evaluator, calls_left
from boxcars.engine.exact.pools import deals
from boxcars.engine.exact.pools.exporting import SYMBOLIC, Twin, exported
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.symbolic import Pool
from boxcars.engine.exact.pools.terms import Expr, Term, Untraceable, bounds_of
from boxcars.engine.exact.pure import Scope
from boxcars.errors import DiceError
from boxcars.tree import nodes
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Node
from boxcars.tree.operators import Operator
from boxcars.tree.values import Bag, Pair, Text, Value

T = TypeVar("T")

Path = tuple[Expr, ...]
"""Whole numbers that are all non-zero exactly when a place in the body is reached."""

_DEEPEST = 90
_MOST_NODES = 100_000
_GIVES_A_NUMBER = ops.ARITHMETIC | ops.TESTS | {ops.REMAINDER, ops.SIGN, ops.MIN, ops.MAX}


class Tracer:
    """A roll, or a name bound to a `Distribution`, is untraceable unless `roll` can take it on."""

    def __init__(self, evaluator: Evaluator, roll: Callable[[Node, Scope], Any] | None) -> None:
        self.evaluator, self.graph, self._roll = evaluator, Graph(evaluator.budget), roll
        self._numbers: set[Term] = set()  # not known to be whole, but no bags, pairs or texts
        self._dealer = deals.Dealer()
        self._room, self._depth = _MOST_NODES, 0

    @contextmanager
    def repeated(self, is_so: bool) -> Iterator[None]:
        """One source cannot stand for a roll that is made an unknown number of times."""
        roll, self._roll = self._roll, None if is_so else self._roll
        try:
            yield
        finally:
            self._roll = roll

    def deeper(self, work: Callable[..., T], *args: Any) -> T:
        """Do some work one level down, giving up on a body that is too large or too deep."""
        self._room -= 1
        if self._room < 0 or self._depth > _DEEPEST:
            raise Untraceable
        self.evaluator.budget.tick()
        self._depth += 1
        try:
            return work(*args)
        finally:
            self._depth -= 1

    def guard(self, path: Path) -> Expr:
        return reduce(self.graph.both, path, 1)

    def value(self, node: Node, scope: Scope, path: Path) -> Any:
        """A plain value, a term, a symbolic pool or a symbolic pair."""
        kinds = {type(scope[name]) for name in node.facts.free}
        try:
            if kinds.isdisjoint(SYMBOLIC):
                if pure.is_plain(node) and Distribution not in kinds:
                    return self.evaluator.pure.compiled(node)(scope)
                if self._roll:
                    return self._roll(node, scope)
            return simplified(self.deeper(self._by_kind, node, scope, path))
        except DiceError as error:
            node.origin.blame(error)
            if error.kind != "value" or (type(when := self.guard(path)) is not Term and when):
                raise
            return self.graph.call(_raiser(error), [], when)

    def test(self, node: Node, scope: Scope, path: Path) -> Expr:
        """1 or 0, for whether the node is true."""
        value = self._scalar(self.value(node, scope, path), node, path)
        if bounds_of(value):
            return self.graph.truth(value)
        return self.graph.call(_truth, [value], self.guard(path), (0, 1))

    def _by_kind(self, node: Node, scope: Scope, path: Path) -> Any:
        match node:
            case nodes.Var(name) if type(scope[name]) is not Distribution:
                return scope[name]
            case nodes.Op(operator, args):
                values = [self.value(arg, scope, path) for arg in args]
                result = self._apply(node, operator, values, path)
                if operator is ops.MINUS:
                    self._dealer.note(result, *values)
                return result
            case nodes.Let(name, value, body):
                return self.value(body, {**scope, name: self.value(value, scope, path)}, path)
            case nodes.If():
                return self._if(node, scope, path)
            case nodes.Union(parts):
                return self._joined([self._pool(self.value(x, scope, path)) for x in parts])
            case nodes.Each():
                return self._each(node, scope, path)
            case nodes.Draw(pool, count) if self._roll:
                return self._dealer.next_hand(*(self.value(x, scope, path) for x in (pool, count)))
            case nodes.Call(function, args) if self.evaluator.settings.rounds is None:
                values = [self.value(arg, scope, path) for arg in args]
                inner = calls_left(scope) | dict(zip(function.parameters, values, strict=True))
                return self.value(function.body, inner, path)
        raise Untraceable

    def _if(self, node: nodes.If, scope: Scope, path: Path) -> Any:
        test = self.test(node.test, scope, path)
        if type(test) is not Term:
            return self.value(node.then if test else node.otherwise, scope, path)
        yes = self.value(node.then, scope, (*path, test))
        no = self.value(node.otherwise, scope, (*path, self.graph.negation(test)))
        return self._either(test, yes, no)

    def _either(self, test: Term, yes: Any, no: Any) -> Any:
        kinds = {type(yes), type(no)}
        if kinds <= {Twin, Pair}:
            first = self._either(test, yes.first, no.first)
            return Twin(first, self._either(test, yes.second, no.second))
        if kinds & {Pool, Bag} and not kinds & {Twin, Pair, Text}:
            otherwise = self._pool(no).times(self.graph.negation(test))
            return self._joined([self._pool(yes).times(test), otherwise])
        if kinds & {Pool, Twin}:
            raise Untraceable
        return self.graph.select(test, yes, no)

    def _each(self, node: nodes.Each, scope: Scope, path: Path) -> Pool:
        entries = []
        for atom, copies in self._pool(self.value(node.pool, scope, path)).entries:
            with self.repeated(copies != 1):
                result = self.value(node.body, {**scope, node.name: atom}, (*path, copies))
            is_whole = type(result) is int
            entries += [(result, copies)] if is_whole else self._pool(result).times(copies).entries
        return Pool(self.graph, entries)

    def _joined(self, parts: Sequence[Pool]) -> Pool:
        if all(part.is_whole for part in parts):
            sources = [source for part in parts for source in part.sources]
            if 0 < len(set(sources)) == len(sources):
                return Pool.of_sources(self.graph, sources)
        return Pool(self.graph, [entry for part in parts for entry in part.entries])

    def _pool(self, value: Any) -> Pool:
        if type(value) is Pool:
            return value
        if type(value) is Term and (value.bounds or value in self._numbers):
            return Pool(self.graph, [(value, 1)])
        if type(value) in (Term, Twin, Pair, Text):
            raise Untraceable
        if type(value) is Bag and len(value) > _MOST_NODES:
            raise Untraceable
        return Pool.of_value(self.graph, value)

    def _scalar(self, value: Any, node: Node, path: Path) -> Any:
        """What must be one number."""
        if type(value) is not Pool:
            return value
        self.graph.call(_blaming(node, ops.one_value), [value.size()], self.guard(path))
        return value.total()

    def _apply(self, node: Node, operator: Operator, args: list[Any], path: Path) -> Any:
        function = self.evaluator.pure.function(operator)
        if not any(type(arg) in SYMBOLIC for arg in args):
            return function(*args)
        if operator is ops.PAIR:
            return Twin(*args)
        if operator in (ops.FIRST, ops.SECOND) and type(args[0]) is Twin:
            return args[0].first if operator is ops.FIRST else args[0].second
        if operator.pools:
            first, *others = map(self._pool, args[: operator.pools])
            rest = [self._scalar(arg, node, path) for arg in args[operator.pools :]]
            return first.applied(operator, [*others, *rest])
        if operator in _GIVES_A_NUMBER:
            if operator not in (ops.EQUAL, ops.UNEQUAL):
                args = [self._scalar(arg, node, path) for arg in args]
            if all(map(bounds_of, args)) and (result := self._whole(operator, args)) is not None:
                return result
        return self._opaque(_blaming(node, function), operator, args, path)

    def _whole(self, operator: Operator, args: list[Expr]) -> Expr | None:
        """Arithmetic on whole numbers that cannot fail, which the graph can reason about."""
        graph, a = self.graph, args[0]
        if operator in ops.COMPARISONS.values():
            return graph.compare(operator.name, *args)
        if operator is ops.NUMBER or operator in ops.ROUNDINGS:
            return a
        if operator in (ops.FLOOR_DIVIDE, ops.MODULO) and type(args[1]) is int and args[1]:
            return (graph.modulo if operator is ops.MODULO else graph.floor_divide)(*args)
        ways: dict[Operator, Callable[[], Expr]] = {
            ops.ADD: lambda: graph.add(*args),
            ops.MULTIPLY: lambda: reduce(graph.multiply, args),
            ops.MIN: lambda: graph.extreme("min", *args),
            ops.MAX: lambda: graph.extreme("max", *args),
            ops.NOT: lambda: graph.negation(a),
            ops.NEGATE: lambda: graph.subtract(0, a),
            ops.ABS: lambda: graph.extreme("max", a, graph.subtract(0, a)),
            ops.SIGN: lambda: graph.extreme("max", graph.extreme("min", a, 1), -1),
        }
        return ways[operator]() if operator in ways else None

    def _opaque(
        self, function: Callable[..., Value], operator: Operator, args: list[Any], path: Path
    ) -> Expr:
        if any(type(arg) is Pool and arg.is_whole for arg in args):
            raise Untraceable  # that needs all of the roll
        terms, rebuild = exported(args)
        when, bounds = self.guard(path), (0, 1) if operator in ops.TESTS else None
        result = self.graph.call(lambda *known: function(*rebuild(*known)), terms, when, bounds)
        if operator in _GIVES_A_NUMBER and type(result) is Term:
            self._numbers.add(result)
        return result


def simplified(value: Any) -> Any:
    """A bag of one is its atom, and one that does not depend on the roll is plain."""
    if type(value) is not Pool:
        return value
    if len(value.entries) == 1 and value.entries[0][1] == 1:
        return value.entries[0][0]
    if any(type(part) is Term for entry in value.entries for part in entry):
        return value
    return exported(value)[1]()


def _truth(value: Value) -> int:
    return 1 if value else 0


def _raiser(error: DiceError) -> Callable[[], Value]:
    def fail() -> Value:
        raise error

    return fail


def _blaming(node: Node, function: Callable[..., Value]) -> Callable[..., Value]:
    def located(*values: Value) -> Value:
        try:
            return function(*values)
        except DiceError as error:
            raise node.origin.blame(error) from None

    return located
