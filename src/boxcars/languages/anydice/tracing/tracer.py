"""Walking a body with traced values: both sides of an `if`, every round of a loop, into calls."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from boxcars.core.budget import OverBudget
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import Expr, Term, Untraceable
from boxcars.errors import DiceError, Span
from boxcars.languages.anydice import operators, syntax
from boxcars.languages.anydice.tracing import calls, sequences
from boxcars.languages.anydice.tracing.algebra import Algebra, Option, Traced, is_diceless, is_plain
from boxcars.languages.anydice.tracing.deferred import Residue
from boxcars.languages.anydice.tracing.sequences import Joined, is_sequence, series
from boxcars.languages.anydice.tracing.terms import bounds, is_number, operate
from boxcars.languages.anydice.values import EMPTY, Unbound, Wanted, not_a_condition

if TYPE_CHECKING:
    from boxcars.languages.anydice.functions import Function


class Maybe:
    """A variable that has been assigned only on the rolls where `when` holds."""

    def __init__(self, when: Expr, value: Traced) -> None:
        self.when, self.value = when, value


class Tracer(Algebra):
    def __init__(self, function: Function, scope: dict[str, Traced], graph: Graph, steps: int):
        super().__init__(function.machine, graph, steps)
        self.scope = scope
        self.open_calls = [function]
        self._known = {*scope, *function.definition.assigned}
        self._exits: list[Option] = []

    def body(self, block: syntax.Block, scope: dict[str, Traced]) -> list[Option]:
        """Trace a function's body, and give its results, each with the path that leads to it."""
        outside = self.scope, self.path, self._exits
        self.scope, self._exits = scope, []
        self._block(block)
        exits = self._exits + ([] if self.path == 0 else [(self.path, EMPTY)])
        self.scope, self.path, self._exits = outside
        return exits or [(self.path, EMPTY)]

    # Statements

    def _block(self, block: syntax.Block) -> None:
        for statement in block:
            if self.path == 0:
                return
            self.spend()
            try:
                self._statement(statement)
            except DiceError as error:
                self._fail(error.at(statement.span), 1)
                self.path = 0

    def _fail(self, error: DiceError, when: Expr) -> None:
        """An error counts only if some roll comes to it, which is not known yet."""
        if isinstance(error, OverBudget):
            raise error
        if isinstance(error, Unbound) and error.name not in self._known:
            raise Wanted(error.name)

        def fail(_: list[Any]) -> NoReturn:
            raise error

        self.may_fail(error.span or Span(0, 0), fail, [], when)

    def _statement(self, node: syntax.Statement) -> None:
        match node:
            case syntax.Assign():
                self.scope[node.name] = self.expression(node.value)
            case syntax.If():
                self._conditional(node, 0)
            case syntax.Loop():
                self._loop(node)
            case syntax.Result():
                value = self.expression(node.value)
                self._exits.append((self.path, value))
                self.path = 0

    def _conditional(self, node: syntax.If, first: int) -> None:
        if first == len(node.branches):
            self._block(node.otherwise)
            return
        self.spend()
        test, then = node.branches[first]
        try:
            holds = self._truth(self.expression(test), test.span)
        except DiceError as error:
            self._fail(error.at(test.span), 1)
            self.path = 0
            return
        self._fork(holds, lambda: self._block(then), lambda: self._conditional(node, first + 1))

    def _truth(self, value: Traced, span: Span) -> Expr:
        if is_number(value):
            return self.graph.truth(value)
        if is_sequence(value) or is_plain(value):
            raise not_a_condition(value if is_plain(value) else (), span)
        # The rest of the body hangs on this, so the graph itself must run the steps up to here.
        step = self.argument(value, self.path)
        residue = Residue([step, *self.unskippable])

        def truth(*inputs: int) -> int:
            if type(holds := residue.evaluate(step, inputs)) is not int:
                raise not_a_condition(holds, span)
            return int(holds != 0)

        return self.graph.call(truth, residue.inputs, self.path, (0, 1))

    def _fork(self, holds: Expr, yes: Callable[[], None], no: Callable[[], None]) -> None:
        if type(holds) is not Term:
            (yes if holds else no)()
            return
        graph, path, scope = self.graph, self.path, self.scope
        sides, is_narrowed = [], False
        for when, side in ((holds, yes), (graph.negation(holds), no)):
            self.scope, self.path = dict(scope), graph.both(path, when)
            entered = self.path
            side()
            is_narrowed |= self.path is not entered
            if self.path != 0:
                sides.append((when, self.path, self.scope))
        self.path = graph.extreme("max", 0, *[p for _, p, _ in sides]) if is_narrowed else path
        self.scope = self._merged([(when, scope) for when, _, scope in sides[::-1]])

    def _merged(self, sides: list[tuple[Expr, dict[str, Traced]]]) -> dict[str, Traced]:
        if len(sides) < 2:
            return sides[0][1] if sides else {}
        (unless, without), (when, with_it) = sides
        merged = without | with_it
        for name in merged:
            if without.get(name) is not with_it.get(name):
                merged[name] = self._variable_of(unless, without.get(name), when, with_it.get(name))
        return merged

    def _variable_of(self, unless: Expr, no: Traced, when: Expr, yes: Traced) -> Traced:
        sides = [x if isinstance(x, Maybe) else Maybe(int(x is not None), x) for x in (no, yes)]
        options = zip((unless, when), sides, strict=True)
        value = self.one_of([(p, side.value) for p, side in options if side.value is not None])
        is_bound = self.graph.select(when, sides[1].when, sides[0].when)
        return value if is_bound == 1 else Maybe(is_bound, value)

    def _loop(self, node: syntax.Loop) -> None:
        over = self.expression(node.over)
        if not is_sequence(over):
            raise Untraceable

        def once(value: Expr) -> None:
            self.scope[node.name] = value
            self._block(node.body)

        for value, copies in series(self.graph, over).entries():
            for done in range(bounds(copies)[1]):
                self.spend()
                if self.path != 0:
                    is_there = operate(self.graph, ">", copies, done)
                    self._fork(is_there, partial(once, value), lambda: None)

    # Expressions

    def expression(self, node: syntax.Expression) -> Traced:
        try:
            return self._expression(node)
        except DiceError as error:
            raise error.at(node.span) from None

    def _expression(self, node: syntax.Expression) -> Traced:
        match node:
            case syntax.Number():
                return node.value
            case syntax.Variable():
                return self._variable(node)
            case syntax.Operations():
                value = self.expression(node.first)
                for step in node.steps:
                    value = self.binary(step.span, step.sign, value, self.expression(step.operand))
                return value
            case syntax.Prefixed():
                value = self.expression(node.operand)
                for sign in node.signs:
                    value = self.prefix(sign, value)
                return value
            case syntax.Range():
                return self._range(node)
            case syntax.Sequence():
                return self._joined([self._item(item) for item in node.items])
        return calls.call(self, node, [self.expression(argument) for argument in node.arguments])

    def _variable(self, node: syntax.Variable) -> Traced:
        value = self.scope.get(node.name)
        if value is None:
            raise Unbound(node.name, node.span)
        if isinstance(value, Maybe):
            self._fail(Unbound(node.name, node.span), self.graph.negation(value.when))
            return value.value
        return value

    def passed_on(self, name: str) -> Traced:
        """A variable as a call that is made later should find it: None where it is unbound."""
        value = self.scope[name]
        if not isinstance(value, Maybe):
            return value
        return self.one_of([(self.graph.negation(value.when), None), (value.when, value.value)])

    def _range(self, node: syntax.Range) -> Traced:
        low, high = self.summed(self.expression(node.low)), self.summed(self.expression(node.high))
        if is_plain(low) and is_plain(high):
            return operators.span(low, high)
        if is_number(low) and is_number(high):
            return sequences.Stretch(self.graph, low, high)
        return self.may_fail(node.span, lambda ends: operators.span(*ends), [low, high])

    def _item(self, item: syntax.Item) -> Traced:
        value = self.expression(item.value)
        times = self.summed(self.expression(item.times)) if item.times else 1
        if is_plain(value):
            value = operators.elements(value)
        if is_plain(value) and is_plain(times):
            return operators.elements(value, times)
        if is_diceless(value) and is_number(times):
            once = series(self.graph, value)
            return once if times == 1 else sequences.repeated(once, times)
        return self.may_fail(item.span, lambda both: operators.elements(*both), [value, times])

    def _joined(self, items: list[Traced]) -> Traced:
        if all(map(is_plain, items)):
            return operators.joined(items)
        if not all(map(is_sequence, items)):
            return self.later(operators.joined, items)
        parts = [series(self.graph, item) for item in items if item != ()]
        return parts[0] if len(parts) == 1 else Joined(self.graph, parts)
