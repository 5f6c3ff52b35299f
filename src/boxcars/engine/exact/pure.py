"""Trees that roll nothing, compiled to closures over plain values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.tree import operators, powers
from boxcars.tree.nodes import Const, Each, Fail, If, Let, Node, Op, Union, Var
from boxcars.tree.operators import Operator
from boxcars.tree.values import Value, bag, elements

Scope = dict[str, Value]
Closure = Callable[[Scope], Value]

_DEEPEST = 50  # closures call one another, so deeper trees are left to the evaluator

_QUICK: dict[Operator, Callable[..., int]] = {
    operators.NUMBER: int,
    operators.ADD: int.__add__,
    **{sign: sign.function for sign in operators.COMPARISONS.values()},
}


def is_plain(node: Node) -> bool:
    return node.facts.is_pure and node.facts.nesting <= _DEEPEST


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
            case Let() | If():
                return self._run_of(node)
            case Op(operator, args):
                general = self._application(node, self.function(operator), args)
                return self._on_whole_numbers(operator, args, general) or general
            case Union(parts):
                return self._application(node, _union, parts)
            case Each():
                return self._each(node)
        assert isinstance(node, Fail)
        message = node.message
        return self._application(node, lambda: fail(message), ())

    def _on_whole_numbers(
        self, operator: Operator, args: tuple[Node, ...], general: Closure
    ) -> Closure | None:
        """Most steps are like `total + x` or `x == 1`, which need no checks."""
        if operator not in _QUICK:
            return None
        quick = _QUICK[operator]
        match tuple(map(_bare, args)):
            case (Var(name),) if operator is operators.NUMBER:
                return lambda scope: x if type(x := scope[name]) is int else general(scope)
            case Var(name), Const(int() as number):
                return lambda scope: (
                    quick(x, number) if type(x := scope[name]) is int else general(scope)
                )
            case Var(name), Var(other):
                return lambda scope: (
                    quick(x, y)
                    if type(x := scope[name]) is type(y := scope[other]) is int
                    else general(scope)
                )
        return None

    def _run_of(self, node: Node) -> Closure:
        """Bindings and else-ifs, in a loop rather than one within another."""
        links: list[tuple[Closure, Any]] = []  # a value and its name, or a test and its branch
        while isinstance(node, Let | If):
            if isinstance(node, Let):
                links.append((self.compiled(node.value), node.name))
                node = node.body
            else:
                links.append((self.compiled(node.test), self.compiled(node.then)))
                node = node.otherwise
        last = self.compiled(node)

        def run(outer: Scope) -> Value:
            scope = outer
            for first, then in links:
                if type(then) is str:
                    scope = dict(outer) if scope is outer else scope
                    scope[then] = first(scope)
                elif first(scope):
                    return then(scope)
            return last(scope)

        return run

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

        if len(closures) != 2:
            return apply
        first, second = closures

        def apply_to_two(scope: Scope) -> Value:  # the usual case, in half the time
            tick()
            a, b = first(scope), second(scope)
            try:
                return function(a, b)
            except DiceError as error:
                raise node.origin.blame(error) from None

        return apply_to_two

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


def _bare(node: Node) -> Node:
    """A whole number is its own total."""
    match node:
        case Op(operators.NUMBER | operators.SUM, (inner,)):
            return inner
    return node


def fail(message: str) -> Value:
    raise DiceError("value", message)


def _union(*parts: Value) -> Value:
    bags = list(map(elements, parts))
    limits.check_pool_size(sum(map(len, bags)))
    return bag([atom for part in bags for atom in part])
