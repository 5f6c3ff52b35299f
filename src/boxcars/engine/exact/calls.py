"""Calls of named functions. Tail calls run forward, as the steps of a chain."""

from __future__ import annotations

import math
from functools import partial, reduce

from msgspec import Struct

from boxcars import limits
from boxcars.core import chain_totals, rounding
from boxcars.core.chains import Chain, Step
from boxcars.core.distribution import Distribution
from boxcars.core.graphs import reachable
from boxcars.core.mixing import bind
from boxcars.engine.exact import arithmetic, rewrites, unrolled
from boxcars.engine.exact.evaluator import CALLS_LEFT, Endless, Evaluator, binding
from boxcars.engine.exact.pure import Scope
from boxcars.engine.exact.traits import traits
from boxcars.errors import DiceError
from boxcars.tree import nodes, operators
from boxcars.tree.nodes import Function, Node
from boxcars.tree.operators import NUMBER, Operator
from boxcars.tree.values import Value, elements

_PROBABLY_ENDLESS = 30_000  # open evaluations, in functions that roll dice
_EVALUATIONS_PER_CALL = 4
_SPARE_BITS = 24
_FEW_CALLS, _MANY_CALLS = 30, 10_000
_FEW_ADDS = 3  # a die is quicker added to each table


class _Jump(Struct, frozen=True):
    """A tail call that is yet to be made."""

    function: Function
    args: tuple[Value, ...]
    added: Value | None = None
    """What is to be added to its result, as in `1 + call f(n)`."""


def evaluate(evaluator: Evaluator, node: nodes.Call | nodes.Reduce, scope: Scope) -> Distribution:
    caller = _Caller(evaluator, scope.get(CALLS_LEFT))
    if isinstance(node, nodes.Call):
        return caller.call(node.function, [evaluator.odds(arg, scope) for arg in node.args])
    return _Reduction(caller, node).of(evaluator.odds(node.pool, scope))


class _Caller:
    def __init__(self, evaluator: Evaluator, calls_left: int | None) -> None:
        self.evaluator, self.budget, self.calls_left = evaluator, evaluator.budget, calls_left

    def call(self, function: Function, args: list[Distribution]) -> Distribution:
        evaluator, (is_recursive, rolls, chooses) = self.evaluator, traits(self.evaluator, function)
        if evaluator.settings.rounds is None and not is_recursive:
            return self.run(
                function, function.body, [binding(arg) for arg in args], self.calls_left
            )
        cases = arithmetic.together([evaluator.reader.listed(arg) for arg in args], self.budget)
        if chooses:
            return bind(cases, lambda values: evaluator.game.odds(function, values), self.budget)
        self._check_depth(rolls)
        if rolls and self._is_first_to_add(function):
            start = cases.map(partial(_Jump, function))
            if summed := self._summed_forward(start):
                return summed
        return bind(cases, lambda values: self._recursive(function, values, rolls), self.budget)

    def _is_recursive(self, function: Function) -> bool:
        return traits(self.evaluator, function).is_recursive

    def run(self, function: Function, body: Node, args: Value, left: int | None) -> Distribution:
        scope: Scope = dict(zip(function.parameters, args, strict=True))
        if left is not None:
            scope[CALLS_LEFT] = left
        return self.evaluator.odds(body, scope)

    def _check_depth(self, rolls: bool) -> None:
        depth = self.evaluator.depth
        if depth > _PROBABLY_ENDLESS:
            message = f"calls are nested deeper than the limit of about {limits.CALL_DEPTH:,}"
            error = DiceError("limit", message, "this limit is fixed; check that the calls can end")
            if rolls and self.calls_left is None:
                raise Endless(error)
            if depth > limits.CALL_DEPTH * _EVALUATIONS_PER_CALL:
                raise error

    def _recursive(self, function: Function, args: tuple[Value, ...], rolls: bool) -> Distribution:
        is_users_depth, left = self.evaluator.settings.rounds is not None, self.calls_left
        if left is not None and (rolls or is_users_depth):
            if left <= 0:
                return Distribution({}, 1)
            left -= 1
        if is_users_depth:
            return self.run(function, function.body, args, left)
        self._check_for_a_way_out(function)
        jump = _Jump(function, args)
        return self.evaluator.remembered((jump, left), lambda: self._to_the_end(jump, left))

    def _step(self, jump: _Jump, left: int | None, adds_later: bool) -> Distribution:
        function = jump.function
        key = _Jump, function, adds_later
        body = self.evaluator.remembered(key, lambda: self._jumping(function, adds_later))
        row = self.run(function, body, jump.args, left)
        if jump.added is None:
            return row
        return self.evaluator.reader.listed(row).map(partial(_with_added, jump.added))

    def _is_first_to_add(self, function: Function) -> bool:
        """Only its first call is worth a pass of its own. Later ones share what is remembered."""
        settings, tried = self.evaluator.settings, self.evaluator.remembered(_Jump, set[Function])
        if function in tried or not settings.fast or settings.adds_later or settings.calls:
            return False
        tried.add(function)
        self._check_for_a_way_out(function)
        return rewrites.with_results(function.body, self._adding_later) is not function.body

    def _summed_forward(self, start: Distribution) -> Distribution | None:
        """Calls that only add to a call's result, in one pass rather than a table for each."""
        rows: dict[Value, Distribution] = {}
        for jump in reachable([None], lambda x: map(_bare, filter(_is_jump, rows[x].weights))):
            row = rows[jump] = start if jump is None else self._step(jump, None, adds_later=True)
            adds = {x.added or 0 for x in row.weights if _is_jump(x)}
            is_whole = all(type(x) is int or _is_jump(x) for x in (*adds, *row.weights))
            is_plain = is_whole and row.accuracy == "exact" and len(adds) <= _FEW_ADDS
            if not is_plain or len(rows) > _MANY_CALLS:
                return None
        moves = (x for row in rows.values() for x in row.weights if _is_jump(x))
        shifts = {x: (_bare(x), x.added) for x in moves if x.added is not None}
        return chain_totals.pushed(rows, shifts, self.budget) if len(rows) > _FEW_CALLS else None

    def _to_the_end(self, first: _Jump, left: int | None) -> Distribution:
        step = partial(self._step, left=left, adds_later=self.evaluator.settings.adds_later)
        result = step(first)
        if _Jump in result.kinds:
            tail_share = self.evaluator.settings.tail_share
            if self.evaluator.settings.adds_later:
                self._check_that_it_ends(result, step)
            result = Chain(result, step, _is_jump, self.budget).final(tail_share)
        # A function that calls itself twice doubles the length of its weights at each depth.
        bits = _SPARE_BITS - math.frexp(self.evaluator.settings.tail_share)[1]
        return rounding.pruned(result, bits) if left is not None and result.is_cut else result

    def _check_for_a_way_out(self, function: Function) -> None:
        if self.evaluator.remembered((_only_calls, function), lambda: _only_calls(function)):
            message = f"'{function.name}' never ends: every case of it leads to another call"
            hint = "give it a case that stops, as in if n >= 10 then n else ..."
            raise DiceError("value", message, hint)

    def _check_that_it_ends(self, start: Distribution, step: Step) -> None:
        """Sums make the states endless, so look at the calls alone."""
        calls = Chain(start.map(_bare), lambda x: step(x).map(_bare), _is_jump, self.budget)
        tail_share = self.evaluator.settings.tail_share
        if calls.is_small():
            calls.final(tail_share)  # this refuses a cycle that is never left
        elif not calls.has_faded(tail_share):
            raise Endless(DiceError("limit", "these calls have too many cases"))

    def _jumping(self, function: Function, adds_later: bool) -> Node:
        """The body, giving a `_Jump` in place of each tail call of a recursive function."""

        def jumped(node: Node) -> Node | None:
            if isinstance(node, nodes.Call) and self._is_recursive(node.function):
                return nodes.Op(_jump_to(node.function), node.args, origin=node.origin)
            return self._adding_later(node) if adds_later else None

        return rewrites.with_results(function.body, jumped)

    def _adding_later(self, total: Node) -> Node | None:
        if not (isinstance(total, nodes.Op) and total.operator is operators.ADD):
            return None
        calls, others = [], []
        for arg in total.args:
            inner = arg.args[0] if isinstance(arg, nodes.Op) and arg.operator is NUMBER else arg
            if isinstance(inner, nodes.Call) and self._is_recursive(inner.function):
                calls.append(inner)
            else:
                others.append(arg)
        if len(calls) != 1 or not others:
            return None
        callee, added = calls[0].function, total.replace(args=tuple(others))
        jump = Operator(callee.name, lambda more, *args: _Jump(callee, args, more))
        return nodes.Op(jump, (added, *calls[0].args), origin=total.origin)


class _Reduction:
    """A user's own summary of a pool. Its promise lets the pool be split anywhere."""

    def __init__(self, caller: _Caller, node: nodes.Reduce) -> None:
        self.caller, self.node, self.budget = caller, node, caller.budget

    def of(self, odds: Distribution) -> Distribution:
        return bind(odds, self._of_pool, self.budget)

    def _of_pool(self, pool: Value) -> Distribution:
        reader = self.caller.evaluator.reader
        match pool:
            case unrolled.Dice():
                return self._of_dice(pool.counts, self.of(pool.die))
            case unrolled.Joined():
                return reduce(self._join, map(self.of, pool.inner))
            case unrolled.Rounds():
                return self._of_pool(reader.unfolded(pool))
            case unrolled.Unrolled():
                return self.of(reader.listed(Distribution.certain(pool)))
        result = self._zero()
        for atom in reversed(elements(pool)):
            result = self._join(self._call(self.node.each, Distribution.certain(atom)), result)
        return result

    def _of_dice(self, counts: Distribution, die: Distribution) -> Distribution:
        limits.check_pool_size(most := max(counts.weights, default=0))
        results = [self._zero()]
        for _ in range(most):
            results.append(self._join(die, results[-1]))
        return bind(counts, results.__getitem__, self.budget)

    def _zero(self) -> Distribution:
        nothing = Function("zero", ())
        return self.caller.run(nothing, self.node.zero, (), self.caller.calls_left)

    def _join(self, a: Distribution, b: Distribution) -> Distribution:
        return self._call(self.node.join, a, b)

    def _call(self, function: Function, *args: Distribution) -> Distribution:
        # Remembered, so that its result is the same object if this is taken up again.
        key = (function, self.caller.calls_left, *map(binding, args))
        return self.caller.evaluator.remembered(key, lambda: self.caller.call(function, [*args]))


def _only_calls(function: Function) -> bool:
    """Whether each branch needs a call, and so does each branch of what is called."""
    return all(map(_needs, reachable([function.body], _needs)))


def _needs(node: Node) -> list[Node]:
    """The branches, bodies or calls that stand between a node and its result."""
    match node:
        case nodes.If():
            return [node.then, node.otherwise]
        case nodes.Let():
            return [node.body]
        case nodes.Op():
            return [arg for arg in node.args if _is_call(arg)][:1]
    return [node.function.body] if isinstance(node, nodes.Call) else []


def _is_call(node: Node) -> bool:
    while isinstance(node, nodes.Op) and len(node.args) == 1:
        node = node.args[0]
    return isinstance(node, nodes.Call)


def _jump_to(function: Function) -> Operator:
    return Operator(function.name, lambda *args: _Jump(function, args))


def _is_jump(outcome: Value) -> bool:
    return type(outcome) is _Jump


def _bare(outcome: Value) -> Value:
    return _Jump(outcome.function, outcome.args) if _is_jump(outcome) else None


def _with_added(added: Value, outcome: Value) -> Value:
    if _is_jump(outcome):
        return _Jump(outcome.function, outcome.args, operators.ADD(added, outcome.added or 0))
    return operators.ADD(added, operators.number(outcome))
