"""Expressions and statements as closures, so that running a body never looks at its syntax."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from boxcars import limits
from boxcars.core import speeds
from boxcars.errors import DiceError
from boxcars.languages.anydice import numbers, operators, syntax
from boxcars.languages.anydice.machine import Machine, too_many_calls
from boxcars.languages.anydice.numbers import SHORT
from boxcars.languages.anydice.shortcuts import Evaluate, shortened
from boxcars.languages.anydice.values import (
    Die,
    Scope,
    Unbound,
    Value,
    in_full,
    not_a_condition,
    not_a_sequence,
)

Execute = Callable[[Scope], Value | None]
"""Runs a statement, and gives a value only if it came to a `result:`."""

_LONG_CHAIN = 6  # operators; a longer one runs as a loop and not as nested closures


class Compiler:
    """Compiles all that may stand inside a function."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    # Statements

    def block(self, block: syntax.Block) -> Execute:
        statements = [self.statement(statement) for statement in block]
        if len(statements) == 1:
            return statements[0]

        def run(scope: Scope) -> Value | None:
            for statement in statements:
                if (result := statement(scope)) is not None:
                    return result
            return None

        return run

    def statement(self, node: syntax.Statement) -> Execute:
        match node:
            case syntax.Assign():
                return self.assignment(node)
            case syntax.If():
                return self.conditional(node)
            case syntax.Loop():
                return self.loop(node)
        assert isinstance(node, syntax.Result)
        return self.expression(node.value)

    def assignment(self, node: syntax.Assign) -> Execute:
        name, value = node.name, self.expression(node.value)

        def run(scope: Scope) -> None:
            scope[name] = value(scope)

        return run

    def conditional(self, node: syntax.If) -> Execute:
        branches = [(self.expression(test), self.block(then), test) for test, then in node.branches]
        otherwise = self.block(node.otherwise) if node.otherwise else None

        def run(scope: Scope) -> Value | None:
            for condition, then, written in branches:
                holds = condition(scope)
                if type(holds) is not int:
                    raise not_a_condition(holds, written.span)
                if holds:
                    return then(scope)
            return otherwise(scope) if otherwise else None

        return run

    def loop(self, node: syntax.Loop) -> Execute:
        name, over, body = node.name, self.expression(node.over), self.block(node.body)
        budget, least = self.machine.budget, _least_statements(node.body)

        def run(scope: Scope) -> Value | None:
            elements = over(scope)
            if type(elements) is not tuple:
                raise not_a_sequence(elements, node.over.span)
            try:
                seconds = least * len(elements) * speeds.STATEMENT
                budget.foresee("this loop", seconds=seconds)
                for scope[name] in budget.forecasting("this loop", elements) if least else elements:
                    budget.tick()
                    if (result := body(scope)) is not None:
                        return result
            except DiceError as error:
                raise error.at(node.span) from None
            return None

        return run

    # Expressions

    def expression(self, node: syntax.Expression) -> Evaluate:
        match node:
            case syntax.Number(value=value):
                return lambda scope: value
            case syntax.Variable():
                return _variable(node)
            case syntax.Operations(steps=steps) if len(steps) > _LONG_CHAIN:
                return self.long_chain(node)
            case syntax.Operations():
                return shortened(self.short_chain(node), node, self.machine)
            case syntax.Prefixed():
                return self.prefixed(node)
            case syntax.Range():
                return self.range(node)
            case syntax.Sequence():
                return self.sequence(node)
        return shortened(self.call(node), node, self.machine)

    def short_chain(self, node: syntax.Operations) -> Evaluate:
        return reduce(self.operation, node.steps, self.expression(node.first))

    def operation(self, left: Evaluate, step: syntax.Step) -> Evaluate:
        machine, sign, right = self.machine, step.sign, self.expression(step.operand)
        on_numbers, binary = numbers.QUICK.get(sign), operators.binary

        def run(scope: Scope) -> Value:
            a, b = left(scope), right(scope)
            try:
                if on_numbers and type(a) is int and type(b) is int and -SHORT < a < SHORT:
                    return on_numbers(a, b)
                return binary(machine, sign, a, b)
            except DiceError as error:
                raise error.at(step.span) from None

        return run

    def long_chain(self, node: syntax.Operations) -> Evaluate:
        machine, first = self.machine, self.expression(node.first)
        steps = [(step.sign, self.expression(step.operand)) for step in node.steps]

        def added(terms: list[Value]) -> Value:
            return terms[0] if len(terms) == 1 else operators.add_all(machine, terms)

        def run(scope: Scope) -> Value:
            try:
                terms = [first(scope)]
                for sign, operand in steps:
                    if sign in ("+", "-"):
                        terms.append(operators.prefix(machine, sign, operand(scope)))
                    else:
                        terms = [operators.binary(machine, sign, added(terms), operand(scope))]
                return added(terms)
            except DiceError as error:
                raise error.at(node.span) from None

        return run

    def prefixed(self, node: syntax.Prefixed) -> Evaluate:
        machine, operand = self.machine, self.expression(node.operand)

        def run(scope: Scope) -> Value:
            value = operand(scope)
            try:
                for sign in node.signs:
                    value = operators.prefix(machine, sign, value)
            except DiceError as error:
                raise error.at(node.span) from None
            return value

        return run

    def range(self, node: syntax.Range) -> Evaluate:
        low, high = self.expression(node.low), self.expression(node.high)

        def run(scope: Scope) -> Value:
            try:
                return operators.span(low(scope), high(scope))
            except DiceError as error:
                raise error.at(node.span) from None

        return run

    def sequence(self, node: syntax.Sequence) -> Evaluate:
        items = [
            (self.expression(item.value), item.times and self.expression(item.times), item.span)
            for item in node.items
        ]

        def run(scope: Scope) -> Value:
            joined: list[int] = []
            for value, times, span in items:
                try:
                    if isinstance(item := value(scope), Die):
                        in_full(item.total(), self.machine.budget)
                    joined += operators.elements(item, times(scope) if times else 1)
                    limits.check_pool_size(len(joined))
                except DiceError as error:
                    raise error.at(span) from None
            self.machine.budget.tick()
            return operators.checked(tuple(joined))

        return _worked_out_once(run) if all(map(_is_literal, node.items)) else run

    def call(self, node: syntax.Call) -> Evaluate:
        functions, pattern = self.machine.functions, node.pattern
        arguments = _together([self.expression(argument) for argument in node.arguments])
        if node.arguments[1:]:
            arguments = shortened(arguments, node.arguments, self.machine)

        def run(scope: Scope) -> Value:
            values, function = arguments(scope), functions.get(pattern)
            if function is None:
                raise self.machine.unknown_function(node)
            try:
                return function.call(values, scope)
            except DiceError as error:  # a traceback through deep recursion would fill memory
                raise error.at(node.span).with_traceback(None) from None
            except RecursionError:
                raise too_many_calls() from None

        return run


def _variable(node: syntax.Variable) -> Evaluate:
    name = node.name

    def read(scope: Scope) -> Value:
        value = scope.get(name)
        if value is None:
            raise Unbound(name, node.span)
        return value

    return read


def _together(parts: list[Evaluate]) -> Callable[[Scope], tuple[Value, ...]]:
    """Their values as a tuple. The usual lengths are spelled out, which is twice as quick."""
    match parts:
        case [a]:
            return lambda scope: (a(scope),)
        case [a, b]:
            return lambda scope: (a(scope), b(scope))
        case [a, b, c]:
            return lambda scope: (a(scope), b(scope), c(scope))
    return lambda scope: tuple([part(scope) for part in parts])


def _worked_out_once(evaluate: Evaluate) -> Evaluate:
    known: list[Value] = []

    def run(scope: Scope) -> Value:
        if not known:
            known.append(evaluate(scope))
        return known[0]

    return run


def _is_literal(item: syntax.Item) -> bool:
    value = item.value
    parts = [value.low, value.high] if isinstance(value, syntax.Range) else [value]
    return all(isinstance(part, syntax.Number | None) for part in (*parts, item.times))


def _least_statements(block: syntax.Block) -> float:
    """How many statements are sure to run, going by literal ranges; 0 if it may end early."""
    if _may_end_early(block):
        return 0
    least = float(len(block))
    for loop in block:
        match loop:
            case syntax.Loop(over=syntax.Sequence(items=[syntax.Item(value=value, times=None)])):
                match value:
                    case syntax.Range(low=syntax.Number(value=a), high=syntax.Number(value=b)):
                        rounds = min(max(b - a, 0), limits.POOL_DICE)
                        least += rounds * _least_statements(loop.body)
    return min(least, 1e30)


def _may_end_early(block: syntax.Block) -> bool:
    return any(
        isinstance(statement, syntax.Result)
        or any(map(_may_end_early, syntax.blocks_in(statement)))
        for statement in block
    )
