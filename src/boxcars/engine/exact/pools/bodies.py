"""A body that uses pools many times: find what it reads from them, and compute only that.

The parts of the body that roll nothing are traced into a graph. Each becomes a *hole* in what is
left of the body, and that rest runs once for each set of values that the holes can take.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import product
from typing import Any, TypeVar, cast

from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind
from boxcars.engine.exact import forcing, rewrites
from boxcars.engine.exact.arithmetic import together
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.engine.exact.pools.cases import Case, Group, cases_of
from boxcars.engine.exact.pools.derived import FEW_ROLLS
from boxcars.engine.exact.pools.exporting import SYMBOLIC, Twin, exported, symbolic
from boxcars.engine.exact.pools.strategies import joint
from boxcars.engine.exact.pools.symbolic import Pool
from boxcars.engine.exact.pools.terms import Expr, Term, Untraceable
from boxcars.engine.exact.pools.tracing import Path, Tracer, simplified
from boxcars.engine.exact.pure import Scope
from boxcars.engine.exact.traits import traits
from boxcars.engine.exact.unrolled import Unrolled, has_pools
from boxcars.errors import DiceError
from boxcars.tree import nodes
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Node
from boxcars.tree.operators import Operator

T = TypeVar("T")

_FEW_VALUES = 400  # single dice with up to so many cases are taken one case at a time
_FEW_BAGS = 2000
_UNKNOWN = Distribution({}, 1)

Traced = tuple[Node, list[str], Distribution]
"""What is left of a body, the names of its holes, and the odds of their values."""


def force(evaluator: Evaluator, node: Node, scope: Scope) -> Distribution:
    names = forcing.reused_names(node, scope)
    singles = [name for name in names if not has_pools(scope[name])]
    if singles and math.prod(scope[name].size for name in singles) <= _FEW_VALUES:
        return forcing.by_listing(evaluator, node, scope, singles)

    def for_cases(cases: Sequence[Case]) -> Distribution:
        # Each way for a hand to fall would leave another deck for the next hand.
        is_dealt = any(group.drawn and group.count > 1 for case in cases for group in case.groups)
        if is_dealt or math.prod(case.rolls for case in cases) > FEW_ROLLS:
            key = (Tracer, node, cases, *(scope[name] for name in node.facts.free))
            named = dict(zip(names, cases, strict=True))
            if traced := evaluator.remembered(key, lambda: _trace(evaluator, node, scope, named)):
                rest, holes, values = traced
                return forcing.for_each_case(evaluator, rest, scope, holes, values)
        listed = [case.listed(evaluator.reader) for case in cases]
        return forcing.by_listing(
            evaluator, node, scope | dict(zip(names, listed, strict=True)), names
        )

    options = [
        evaluator.remembered((Case, scope[x]), partial(_cases, evaluator, scope[x])) for x in names
    ]
    return bind(together(options, evaluator.budget), for_cases, evaluator.budget)


def _cases(evaluator: Evaluator, odds: Distribution) -> Distribution:
    """Each pool's cases, and one more for all the plain values together."""
    values = Distribution(odds.part(lambda outcome: not isinstance(outcome, Unrolled)).weights)
    as_one_die = Distribution.certain(Case((Group(1, values),)))

    def of(outcome: Any) -> Distribution:
        return cases_of(outcome, evaluator.reader) if isinstance(outcome, Unrolled) else as_one_die

    return bind(odds, of, evaluator.budget)


def _trace(evaluator: Evaluator, node: Node, scope: Scope, named: dict[str, Case]) -> Traced | None:
    """Other rolls are best left in the rest, unless that needs much of a pool to be listed."""
    for most_bags, may_roll in product((_FEW_BAGS, math.inf), (False, True)):
        splitter = _Splitter(evaluator, may_roll, most_bags)
        try:
            pools = {name: splitter.named(case) for name, case in named.items()}
            rest = splitter.rest(node, scope | pools, ())
            values = joint(splitter.tracer.graph, list(splitter.holes))
        except Untraceable:
            continue
        except DiceError as error:
            if error.kind == "value" and splitter.has_guessed:
                return None  # its branch may never run, and only listing can tell
            raise
        for name, value in pools.items():
            rest = _bound(name, value, rest)
        return rest, [hole.name for hole in splitter.holes.values()], values
    return None


class _Splitter:
    """Cuts the holes."""

    def __init__(self, evaluator: Evaluator, may_roll: bool, most_bags: float) -> None:
        self.evaluator, self.most_bags = evaluator, most_bags
        self.tracer = Tracer(evaluator, self._another_source if may_roll else None)
        self.holes: dict[Expr, nodes.Var] = {}
        self.has_guessed = False
        """Whether something was traced that a roll still to be made may skip."""

    def named(self, case: Case) -> Any:
        return simplified(symbolic(case, self.tracer.graph))

    def rest(self, node: Node, scope: Scope, path: Path) -> Node:
        if not _uses(node, scope, SYMBOLIC):
            return node
        if isinstance(node, nodes.Var):
            return self._hole(scope[node.name], path, node)
        whole = self._attempt(lambda: self._hole(self.tracer.value(node, scope, path), path, node))
        return whole or self.tracer.deeper(self._in_parts, node, scope, path)

    def _in_parts(self, node: Node, scope: Scope, path: Path) -> Node:
        match node:
            case nodes.Op() if (better := rewrites.part_by_part(node)) is not node:
                return self.rest(better, scope, path)
            case nodes.Op(ops.HIGHEST | ops.LOWEST, (nodes.Union(parts) as pool, nodes.Const())):
                kept = tuple(self._best_of(node, part, scope, path) for part in parts)
                return node.replace(args=(pool.replace(parts=kept), node.args[1]))
            case nodes.Let():
                return self._let(node, scope, path)
            case nodes.If() if tests := self._attempt(
                lambda: [self.tracer.test(node.test, scope, path)]
            ):
                return self._if(node, tests[0], scope, path)
            case nodes.Call() if self._can_inline(node):
                return self.rest(_inlined(node), scope, path)
            case nodes.Best() if not _uses(
                node, scope, (Pool, Twin)
            ):  # its strategy needs the names
                names = sorted(name for name in node.facts.free if type(scope[name]) is Term)
                holes = {name: self._hole(scope[name], path, nodes.Var(name)) for name in names}
                return reduce(lambda body, x: nodes.Let(x, holes[x], body), names, cast(Node, node))

        def part(field: str, child: Node) -> Node:
            self.has_guessed |= field in node.REPEATED or isinstance(node, nodes.If)
            with self.tracer.repeated(field in node.REPEATED):
                left = self.rest(child, scope | dict.fromkeys(node.bound_in(field), _UNKNOWN), path)
            return left.with_origin(child.origin) if isinstance(node, nodes.Best) else left

        return node.with_children(part)

    def _best_of(self, keep: nodes.Op, part: Node, scope: Scope, path: Path) -> Node:
        """The best few of a pool are among the best few of its parts."""
        few = keep.replace(args=(part, keep.args[1]))
        if _uses(part, scope, (Pool,)) and (
            hole := self._attempt(
                lambda: self._hole(self.tracer.value(few, scope, path), path, few)
            )
        ):
            return hole
        return self.rest(part, scope, path)

    def _let(self, node: nodes.Let, scope: Scope, path: Path) -> Node:
        def body(value: Any) -> Node:
            return self.rest(node.body, {**scope, node.name: value}, path)

        if known := self._attempt(lambda: [self.tracer.value(node.value, scope, path)]):
            return _bound(node.name, known[0], body(known[0]))
        return node.replace(value=self.rest(node.value, scope, path), body=body(_UNKNOWN))

    def _another_source(self, node: Node, scope: Scope) -> Any:
        if any(scope[name] is _UNKNOWN for name in node.facts.free):
            raise Untraceable
        self.has_guessed = True
        cases = _cases(self.evaluator, self.evaluator.odds(node, scope))
        if not cases.is_certain or cases.error:
            raise Untraceable
        return self.named(cases.only)

    def _if(self, node: nodes.If, test: Expr, scope: Scope, path: Path) -> Node:
        if type(test) is not Term:
            return self.rest(node.then if test else node.otherwise, scope, path)
        return node.replace(
            test=self._hole(test, path, node.test),
            then=self.rest(node.then, scope, (*path, test)),
            otherwise=self.rest(node.otherwise, scope, (*path, self.tracer.graph.negation(test))),
        )

    def _can_inline(self, call: nodes.Call) -> bool:
        counts_calls = self.evaluator.settings.rounds is not None
        return not (counts_calls or traits(self.evaluator, call.function).is_recursive)

    def _hole(self, value: Any, path: Path, node: Node) -> Node:
        if type(value) not in SYMBOLIC:
            return nodes.Const(value)
        if type(value) is Pool and value.is_whole:
            raise Untraceable  # that is all of the roll, so nothing would be gained
        terms, rebuild = exported(value)
        if type(value) is Pool and math.prod(term.variety for term in terms) > self.most_bags:
            raise Untraceable
        # Off its path a hole holds 0, so that the cases which do not need it merge.
        guard = self.tracer.guard(path)
        masked = [self.tracer.graph.select(guard, term, 0) for term in terms]
        called = node.name if isinstance(node, nodes.Var) else node.origin.phrase or "the dice"
        names = [
            self.holes.setdefault(x, nodes.Var(f"{called}#{id(self)} {len(self.holes)}"))
            for x in masked
        ]
        return names[0] if type(value) is Term else nodes.Op(Operator("hole", rebuild), (*names,))

    def _attempt(self, work: Callable[[], T]) -> T | None:
        """What the work gives, or None, leaving no trace, if it is untraceable."""
        holes, made = dict(self.holes), dict(self.tracer.graph.calls)
        try:
            return work()
        except Untraceable:
            self.holes, self.tracer.graph.calls = holes, made
            return None


def _bound(name: str, value: Any, body: Node) -> Node:
    """Holes stand for every use of a symbolic value, but a plain one still needs its name."""
    return body if type(value) in SYMBOLIC else nodes.Let(name, nodes.Const(value), body)


def _uses(node: Node, scope: Scope, kinds: tuple[type, ...]) -> bool:
    return any(type(scope[name]) in kinds for name in node.facts.free)


def _inlined(call: nodes.Call) -> Node:
    """The arguments get names of their own first, since they may use the parameters' names."""
    body, parameters = call.function.body, call.function.parameters
    for name in parameters:
        body = nodes.Let(name, nodes.Var(f"<argument {name}>"), body)
    for name, arg in reversed(list(zip(parameters, call.args, strict=True))):
        body = nodes.Let(f"<argument {name}>", arg, body)
    return body
