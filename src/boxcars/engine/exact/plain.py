"""Trees that roll nothing, compiled to closures over plain values."""

from __future__ import annotations

from collections.abc import Callable

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.tree import operators, powers
from boxcars.tree.nodes import Const, Each, Fail, If, Let, Node, Op, Union, Var
from boxcars.tree.operators import Operator
from boxcars.tree.values import Value, bag, elements

Scope = dict[str, Value]
Closure = Callable[[Scope], Value]

_TALLEST = 50  # closures call one another, so taller trees are left to the evaluator


def is_plain(node: Node) -> bool:
    return node.facts.is_pure and node.facts.height <= _TALLEST


class Compiler:
    def __init__(self, budget: Budget) -> None:
        self.has_rounded = False
        """Whether an irrational power was met."""
        self._budget = budget
        self._closures: dict[Node, Closure] = {}

    def function(self, operator: Operator) -> Callable[..., Value]:
        return self._power if operator is operators.POWER else operator

    def _power(self, base: Value, exponent: Value) -> Value:
        self._budget.tick()
        result, is_exact = powers.power(operators.number(base), operators.number(exponent))
        self.has_rounded |= not is_exact
        return result

    def compiled(self, node: Node) -> Closure:
        if node not in self._closures:
            self._closures[node] = self._compile(node)
        return self._closures[node]

    def _compile(self, node: Node) -> Closure:
        match node:
            case Const(value):
                return lambda scope: value
            case Var(name):
                return lambda scope: scope[name]
            case Let(name, value, body):
                value_of, body_of = self.compiled(value), self.compiled(body)
                return lambda scope: body_of({**scope, name: value_of(scope)})
            case If(test, then, otherwise):
                holds, yes, no = map(self.compiled, (test, then, otherwise))
                return lambda scope: yes(scope) if holds(scope) else no(scope)
            case Op(operator, args):
                return self._application(node, self.function(operator), args)
            case Union(parts):
                return self._application(node, _union, parts)
            case Each():
                return self._each(node)
        assert isinstance(node, Fail)
        message = node.message
        return self._application(node, lambda: fail(message), ())

    def _application(
        self, node: Node, function: Callable[..., Value], args: tuple[Node, ...]
    ) -> Closure:
        closures, tick = [self.compiled(arg) for arg in args], self._budget.tick

        def apply(scope: Scope) -> Value:
            tick()
            values = [closure(scope) for closure in closures]
            try:
                return function(*values)
            except DiceError as error:
                raise node.origin.blame(error) from None

        return apply

    def _each(self, node: Each) -> Closure:
        pool, body, name = self.compiled(node.pool), self.compiled(node.body), node.name

        def each(scope: Scope) -> Value:
            inner = dict(scope)
            atoms: list[Value] = []
            try:
                for inner[name] in elements(pool(scope)):
                    atoms += elements(body(inner))
                    limits.check_pool_size(len(atoms))
                    self._budget.tick()
            except DiceError as error:
                raise node.origin.blame(error) from None
            return bag(atoms)

        return each


def fail(message: str) -> Value:
    raise DiceError("value", message)


def _union(*parts: Value) -> Value:
    bags = list(map(elements, parts))
    limits.check_pool_size(sum(map(len, bags)))
    return bag([atom for part in bags for atom in part])
