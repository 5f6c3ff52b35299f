"""Best play. A game is a graph of positions, each solved once.

Means are worked out backwards from the endings, which settles every choice. The odds are then
pushed forwards along the choices that were made.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from boxcars import limits
from boxcars.core import costs, rerolls, speeds
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.growth import Forecast
from boxcars.core.mixing import bind
from boxcars.engine.exact import rewrites
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.engine.exact.pure import Scope
from boxcars.engine.exact.traits import is_steered, traits
from boxcars.errors import DiceError
from boxcars.tree import operators
from boxcars.tree.nodes import Best, Call, Function, Node, Op, Rerolls, Var
from boxcars.tree.operators import Operator
from boxcars.tree.values import Number, Value, describe, in_order, sorted_bag

_CAP_IT = "cap it, as in: if total >= 100 then total else best(...)"
_PLAIN = frozenset([int, Fraction])


class Position(Struct, frozen=True, gc=False):
    """A call or a choice that is yet to be made, with the values that it sees."""

    at: Function | Best
    values: tuple[Value, ...]


class Worth(NamedTuple):
    """The mean is `top` over `unit`, and every chance from here on is whole over `unit`."""

    top: Number | None
    unit: int


class Solved(NamedTuple):
    order: int
    """All that it leads to was solved earlier."""
    choice: int
    worths: list[Worth]
    """Of each option."""


class RerollGame(NamedTuple):
    node: Rerolls
    seen: dict[str, Value]
    plan: rerolls.Plan
    times: int
    is_chance: bool
    """Whether the score is always 0 or 1."""


class Game:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._budget = evaluator, evaluator.budget
        self._bodies: dict[Function | Best, tuple[list[str], list[Node]]] = {}
        self._rows: dict[Position, list[Distribution]] = {}
        """Where each option leads: to endings and other positions. A call has one option."""
        self._worths: dict[Position, Worth] = {}
        self.solved: dict[Position, Solved] = {}
        self.rerolls: dict[tuple[object, ...], RerollGame] = {}

    def odds(self, at: Function | Best, values: tuple[Value, ...]) -> Distribution:
        start = Position(at, values)
        if self._evaluator.depth > limits.GAME_MOVES:
            raise _endless(start)
        if start not in self.solved:
            self._explore(start)
            self._solve(start)
        return self._evaluator.remembered(start, lambda: self._pushed_from(start))

    def after_rerolls(self, node: Rerolls, scope: Scope) -> Distribution:
        def score(roll: rerolls.Faces) -> Distribution:
            return self._evaluator.values(node.score, scope | {node.name: sorted_bag(roll)})

        def played(count: Value, times: Value, most: Value) -> Distribution:
            plan = self._plan(node, scope, count, times, most).plan
            last = plan.last_roll(times if self._evaluator.settings.plays_well else 0)
            return bind(last, score, self._budget).reduced()

        if node.most is None:
            sizes = [node.count, node.times]
            return self._evaluator.for_each(sizes, scope, lambda n, times: played(n, times, n))
        return self._evaluator.for_each([node.count, node.times, node.most], scope, played)

    def _plan(self, node: Rerolls, scope: Scope, *sizes: Value) -> RerollGame:
        def mean(roll: rerolls.Faces) -> Fraction:
            odds = self._evaluator.values(node.score, scope | {node.name: sorted_bag(roll)})
            if (found := odds.exact_mean()) is None:
                raise _no_mean(odds)
            scores.update(odds.weights)
            return found

        scores: set[Value] = set()
        key = reroll_key(node, scope, sizes)
        if key not in self.rerolls:
            whats = "the number of dice", "the number of rerolls", "the most dice to throw again"
            count, times, most = map(operators.how_many, sizes, whats)
            die = self._evaluator.values(node.die, scope) if count else Distribution.certain(0)
            if die.accuracy != "exact":
                raise DiceError("value", "these dice need a fixed list of faces with exact odds")
            faces = [(face, die.weights[face]) for face in in_order(die.weights)]
            plan = rerolls.Plan(count, faces, most, mean, self._budget)
            self.rerolls[key] = RerollGame(node, _seen(node, scope), plan, times, scores <= {0, 1})
        return self.rerolls[key]

    # Finding the positions

    def _explore(self, start: Position) -> None:
        level, found = [start], {start}
        forecast = Forecast("this game", self._longest, self._budget)
        while level:
            before, level = level, []
            for position in before:
                for onward in self._ahead(position):
                    if onward not in found:
                        found.add(onward)
                        level.append(onward)
            if not forecast.has_an_end(level, self._ahead):
                raise _endless(start)

    def _longest(self) -> int:
        """If no test reads an argument, then what goes round a few times goes round for ever."""
        if any(is_steered(at) for at in self._bodies if isinstance(at, Function)):
            return limits.GAME_MOVES
        return 100 * len(self._bodies)

    def _ahead(self, position: Position) -> Iterator[Position]:
        """Those that follow it and are not solved yet."""
        rows = self._rows.get(position)
        if rows is None:
            names, options = self._bodies.get(position.at) or self._learn(position.at)
            scope = self._evaluator.outermost | dict(zip(names, position.values, strict=True))
            rows = self._rows[position] = [self._evaluator.values(x, scope) for x in options]
            self._budget.work += 2 * (speeds.NODE + sum([row.size for row in rows]) * speeds.ENTRY)
        for row in rows:
            for outcome in row.weights:
                if type(outcome) is Position and outcome not in self.solved:
                    yield outcome

    def _learn(self, at: Function | Best) -> tuple[list[str], list[Node]]:
        if isinstance(at, Function):
            names, options = list(at.parameters), [at.body]
        else:
            names = sorted(at.facts.free)
            options = list(at.options[: None if self._evaluator.settings.plays_well else 1])
        self._bodies[at] = names, [rewrites.with_results(x, self._put_off) for x in options]
        return self._bodies[at]

    def _put_off(self, node: Node) -> Node | None:
        """A node that gives the position, in place of a choice or of a call that leads to one."""
        at: Function | Best
        if isinstance(node, Best):
            at, args = node, tuple[Node, ...](map(Var, sorted(node.facts.free)))
        elif isinstance(node, Call) and traits(self._evaluator, node.function).chooses:
            at, args = node.function, node.args
        else:
            return None
        return Op(Operator("position", lambda *values: Position(at, values)), args)

    # Backwards

    def _solve(self, start: Position) -> None:
        path = {start: self._ahead(start)}
        while path:
            position = next(reversed(path))
            onward = next(path[position], None)
            if onward is None:
                self._settle(path.popitem()[0])
            elif onward in path:
                raise _endless(onward)
            else:
                path[onward] = self._ahead(onward)

    def _settle(self, position: Position) -> None:
        self._budget.tick()
        worths = [self._worth(row) for row in self._rows[position]]
        choice = self._chosen(position, position.at, worths) if type(position.at) is Best else 0
        self._worths[position] = worths[choice]
        self.solved[position] = Solved(len(self.solved), choice, worths)

    def _worth(self, row: Distribution) -> Worth:
        if Position not in row.kinds:
            if row.kinds <= _PLAIN and row.accuracy == "exact" and not row.dense:
                return Worth(sum([x * weight for x, weight in row.weights.items()]), row.total)
            mean = row.exact_mean()
            return Worth(None if mean is None else mean * row.total, row.total)
        parts = [
            (weight, *(self._worths[x] if type(x) is Position else (x, 1)))
            for x, weight in row.weights.items()
        ]
        unit = math.lcm(*[unit for _, _, unit in parts])
        if row.accuracy != "exact" or any(type(top) not in _PLAIN for _, top, _ in parts):
            return Worth(None, row.total * unit)
        return Worth(sum([w * top * (unit // own) for w, top, own in parts]), row.total * unit)

    def _chosen(self, position: Position, node: Best, worths: list[Worth]) -> int:
        choice, sign, best = 0, -1 if node.wants_least else 1, None
        for place, (top, unit) in enumerate(worths):
            if top is None:
                error = _no_mean(self._rows[position][place])
                raise error.at(node.options[place].origin.span).at(node.origin.span)
            if best is None or sign * (top * best[1] - best[0] * unit) > 0:
                choice, best = place, (top, unit)
        return choice

    # Forwards

    def _pushed_from(self, start: Position) -> Distribution:
        top, unit = self._worths[start]
        if Position not in (row := self._rows[start][self.solved[start].choice]).kinds:
            return row
        endings: Weights = {}
        masses, waiting, error = {start: unit}, [(0, start)], 0.0
        each = costs.step_seconds(unit.bit_length())
        while waiting:
            _, position = heapq.heappop(waiting)
            row = self._rows[position][self.solved[position].choice]
            self._budget.charge("this game", seconds=row.size * each)
            share, error = masses.pop(position) // row.total, error + row.error
            for outcome, weight in row.weights.items():
                table = masses if type(outcome) is Position else endings
                if table is masses and outcome not in masses:
                    heapq.heappush(waiting, (-self.solved[outcome].order, outcome))
                table[outcome] = table.get(outcome, 0) + share * weight
        result = Distribution(endings, unit, error).reduced()
        if top is not None and result.accuracy != "exact":
            result.true_mean = Fraction(top, unit)
        return result


def reroll_key(node: Rerolls, scope: Scope, sizes: tuple[Value, ...]) -> tuple[object, ...]:
    return node, *_seen(node, scope).values(), *sizes


def _seen(node: Rerolls, scope: Scope) -> dict[str, Value]:
    names = node.die.facts.free | (node.score.facts.free - {node.name})
    return {name: scope[name] for name in sorted(names)}


def _endless(position: Position) -> DiceError:
    message = (
        f"this game may never end, or lasts more than the limit of {limits.GAME_MOVES:,} moves"
    )
    node = position.at if isinstance(position.at, Best) else position.at.body
    return DiceError("value", message, _CAP_IT, node.origin.span)


def _no_mean(odds: Distribution) -> DiceError:
    for outcome in odds.weights:
        if type(outcome) not in (*_PLAIN, Position):
            message = f"a choice goes by means, so it needs numbers, not {describe(outcome)}"
            return DiceError("value", message, 'test it, as in best(a == "win", b == "win")')
    message = "a choice goes by exact means, and this has none"
    return DiceError("value", message, "use numbers, and cap any roll or rule that has no end")
