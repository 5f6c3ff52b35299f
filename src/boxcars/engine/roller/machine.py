"""What it means to roll each node.

A node that needs a child's value yields the child and is sent the value. `run` keeps the
waiting generators in a list, so no tree or recursion is too deep for Python's stack.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Generator, Iterable
from functools import lru_cache
from itertools import accumulate
from random import Random
from types import GeneratorType
from typing import Any

from boxcars import limits
from boxcars.core import speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.roller import endless
from boxcars.errors import DiceError
from boxcars.tree import nodes, operators
from boxcars.tree.nodes import Const, Node, Uniform
from boxcars.tree.operators import Operator
from boxcars.tree.values import AGAIN, EMPTY, Value, bag, elements

Steps = Generator[Node, Value, Value]

_UNBOUND = object()
_THROWS_BETWEEN_TICKS = 10_000


class Roller:
    """Rolls and remembers nothing. `Recorder` overrides the public methods to watch the dice."""

    def __init__(self, rng: Random, budget: Budget, names: dict[str, Value]) -> None:
        self.rng, self.budget, self.names = rng, budget, names
        self._open_calls = 0

    def run(self, node: Node) -> Value:
        path: list[Node] = []
        waiting: list[Steps] = []
        try:
            while True:
                self.budget.tick()
                path.append(node)
                result = self.begin(node)
                if type(result) is GeneratorType:
                    waiting.append(result)
                    result = None
                else:
                    path.pop()
                while waiting:
                    try:
                        node = waiting[-1].send(result)
                        break
                    except StopIteration as finished:
                        result = finished.value
                        waiting.pop()
                        path.pop()
                else:
                    return result
        except DiceError as error:
            for node in reversed(path):
                if node.origin.blame(error).span:
                    break
            raise

    def begin(self, node: Node) -> Value | Steps:
        """The node's value, or the steps that lead to it."""
        return _WAYS[type(node)](self, node)

    def throw(self, face: Value, die: Node) -> Value:
        """A die has come up with this face."""
        return face

    def hand_over(self, value: Value) -> Value:
        """The value as code outside the roller may see it."""
        return value

    def apply(self, operator: Operator, values: list[Value]) -> Value:
        return operator(*values)

    def evaluate_with(self, name: str, value: Value, body: Node) -> Steps:
        hidden = self.names.get(name, _UNBOUND)
        self.names[name] = value
        result = yield body
        if hidden is _UNBOUND:
            del self.names[name]
        else:
            self.names[name] = hidden
        return result

    def repeat(self, node: nodes.Repeat, times: int) -> Steps:
        limits.check_pool_size(times)
        atoms: list[Value] = []
        match node.body:
            case Uniform(Const(low), Const(high)) as die if times and not die.origin.role:
                first = yield die  # which also checks the faces
                return bag([first, *self._fair_throws(low, high, die, times - 1)])
        for _ in range(times):
            _extend(atoms, (yield node.body))
        return bag(atoms)

    def attempt(self, loop: nodes.Retry) -> Steps:
        return (yield loop.body)

    def go_on(self, latest: Value) -> None:
        """This round of an `Accumulate` has earned another."""

    def draw(self, pool: tuple[Value, ...], size: int, node: nodes.Draw) -> Value:
        size = min(size, len(pool))
        self.budget.charge("this draw", seconds=2 * size * speeds.ENTRY)
        return bag(self.rng.sample(pool, size))

    def choose(self, node: nodes.Best, option: Node) -> None:
        """The player has taken this option."""

    def throw_hand(self, node: nodes.Rerolls, size: int) -> Generator[Node, Value, list[Value]]:
        dice = []
        for _ in range(size):
            dice.append((yield node.die))
        return dice

    def pick_up(self, node: nodes.Rerolls, kept: list[Value], picked: list[Value]) -> None:
        """The player keeps some dice, and is to throw the others again."""

    # Dice

    def _uniform(self, node: Uniform) -> Value | Steps:
        low, high = node.low, node.high
        if type(low) is Const and type(high) is Const:
            return self._fair_throw(low.value, high.value, node)
        return self._uniform_with_rolled_bounds(node)

    def _uniform_with_rolled_bounds(self, node: Uniform) -> Steps:
        return self._fair_throw((yield node.low), (yield node.high), node)

    def _fair_throw(self, low: Value, high: Value, die: Uniform) -> Value:
        faces = operators.faces(low, high)
        return self.throw(self.rng.randrange(faces.start, faces.stop), die)

    def _fair_throws(self, low: int, high: int, die: Uniform, times: int) -> list[Value]:
        memory = times * (40 + high.bit_length() // 3)
        self.budget.charge("this pool", memory=memory, seconds=times * speeds.ENTRY)
        throw, randrange, atoms = self.throw, self.rng.randrange, []
        for done in range(0, times, _THROWS_BETWEEN_TICKS):
            self.budget.tick()
            batch = range(min(times - done, _THROWS_BETWEEN_TICKS))
            atoms += [throw(randrange(low, high + 1), die) for _ in batch]
        return atoms

    def _table(self, node: nodes.Table) -> Value:
        faces, bounds = _lottery(node.odds)
        if not faces:
            return EMPTY
        return self.throw(faces[bisect_right(bounds, self.rng.randrange(bounds[-1]))], node)

    def _chance(self, node: nodes.Chance) -> Steps:
        chance = operators.probability(self.hand_over((yield node.probability)))
        return self.throw(int(self.rng.randrange(chance.denominator) < chance.numerator), node)

    def _draw(self, node: nodes.Draw) -> Steps:
        pool = elements((yield node.pool))
        count = operators.how_many((yield node.count), "the number to draw")
        if node.needs_all:
            operators.enough_to_draw(len(pool), count)
        return self.draw(pool, count, node)

    # Values and choices

    def _let(self, node: nodes.Let) -> Steps:
        return (yield from self.evaluate_with(node.name, (yield node.value), node.body))

    def _if(self, node: nodes.If) -> Steps:
        return (yield node.then if (yield node.test) != 0 else node.otherwise)

    def _op(self, node: nodes.Op) -> Steps:
        values = []
        for arg in node.args:
            values.append(arg.value if type(arg) is Const else (yield arg))
        return self.apply(node.operator, values)

    def _fail(self, node: nodes.Fail) -> Value:
        raise DiceError("value", node.message)

    def _best(self, node: nodes.Best) -> Steps:
        from boxcars.engine.exact import player

        option = node.options[player.choice(node, self._known(node), self.budget)]
        self.choose(node, option)
        return (yield option)

    def _rerolls(self, node: nodes.Rerolls) -> Steps:
        from boxcars.engine.exact import player

        count, times = (yield node.count), (yield node.times)
        sizes = map(self.hand_over, (count, times, (yield node.most) if node.most else count))
        plan = player.plan(node, self._known(node), tuple(sizes), self.budget)
        dice = yield from self.throw_hand(node, count)
        for left in range(times, 0, -1):
            picked = [dice.pop(dice.index(face)) for face in plan.best(tuple(dice), left).throw]
            self.pick_up(node, dice, picked)
            if not picked:
                break
            dice[:0] = yield from self.throw_hand(node, len(picked))  # the next to be picked
        return (yield from self.evaluate_with(node.name, bag(dice), node.score))

    # Bags

    def _repeat(self, node: nodes.Repeat) -> Steps:
        return (yield from self.repeat(node, operators.how_many((yield node.count))))

    def _union(self, node: nodes.Union) -> Steps:
        atoms: list[Value] = []
        for part in node.parts:
            _extend(atoms, (yield part))
        return bag(atoms)

    def _each(self, node: nodes.Each) -> Steps:
        atoms: list[Value] = []
        for atom in elements((yield node.pool)):
            _extend(atoms, (yield from self.evaluate_with(node.name, atom, node.body)))
        return bag(atoms)

    def _reduce(self, node: nodes.Reduce) -> Steps:
        pool = elements((yield node.pool))
        result = yield node.zero
        for atom in reversed(pool):
            part = yield from self._invoke(node.each, [atom])
            result = yield from self._invoke(node.join, [part, result])
        return result

    # Loops

    def _retry(self, node: nodes.Retry) -> Steps:
        watch = endless.Watch(node, self._known, self.budget)
        while (result := (yield from self.attempt(node))) is AGAIN:
            watch.another_round()
        return result

    def _accumulate(self, node: nodes.Accumulate) -> Steps:
        atoms: list[Value] = []
        watch = endless.Watch(node, self._known, self.budget)
        while True:
            latest = yield node.body
            _extend(atoms, latest)
            if (yield from self.evaluate_with(node.name, latest, node.again)) == 0:
                return bag(atoms)
            self.go_on(latest)
            watch.another_round()

    def _chain(self, node: nodes.Chain) -> Steps:
        state, steps = (yield node.start), 0
        times = None if node.times is None else (yield node.times)
        times = None if times is None else operators.how_many(times, "the number of steps")
        watch = endless.Watch(node, self._known, self.budget)
        while steps != times and (yield from self.evaluate_with(node.name, state, node.stop)) == 0:
            state = self.hand_over((yield from self.evaluate_with(node.name, state, node.step)))
            steps += 1
            if times is None:
                watch.another_round(state)
        state = self.hand_over(state)
        return {"final": state, "steps": steps, "both": (state, steps)}[node.gives]

    def _known(self, node: Node) -> dict[str, Value]:
        """The values of the names that a node uses."""
        return {name: self.hand_over(self.names[name]) for name in node.facts.free}

    # Calls

    def _call(self, node: nodes.Call) -> Steps:
        values = []
        for arg in node.args:
            values.append((yield arg))
        return (yield from self._invoke(node.function, values))

    def _invoke(self, function: nodes.Function, values: list[Value]) -> Steps:
        return self._enter(function.body, zip(function.parameters, values, strict=True))

    def _native(self, node: nodes.Native) -> Steps:
        values = []
        for arg in node.args:
            values.append(self.hand_over((yield arg)))
        result = node.function(*values)
        return (yield from self._enter(result, ())) if isinstance(result, Node) else result

    def _enter(self, body: Node, arguments: Iterable[tuple[str, Value]]) -> Steps:
        """A body that sees only its arguments."""
        message, remedy = "calls are nested deeper than {}", "does the recursion ever end?"
        limits.check(self._open_calls + 1, limits.CALL_DEPTH, message, remedy)
        outside, self.names = self.names, dict(arguments)
        self._open_calls += 1
        result = yield body
        self._open_calls -= 1
        self.names = outside
        return result


_WAYS: dict[type[Node], Callable[[Roller, Any], Value | Steps]] = {
    nodes.Const: lambda roller, node: node.value,
    nodes.Var: lambda roller, node: roller.names[node.name],
    nodes.Let: Roller._let,
    nodes.If: Roller._if,
    nodes.Op: Roller._op,
    nodes.Fail: Roller._fail,
    nodes.Uniform: Roller._uniform,
    nodes.Table: Roller._table,
    nodes.Chance: Roller._chance,
    nodes.Draw: Roller._draw,
    nodes.Repeat: Roller._repeat,
    nodes.Union: Roller._union,
    nodes.Each: Roller._each,
    nodes.Accumulate: Roller._accumulate,
    nodes.Retry: Roller._retry,
    nodes.Call: Roller._call,
    nodes.Reduce: Roller._reduce,
    nodes.Native: Roller._native,
    nodes.Chain: Roller._chain,
    nodes.Best: Roller._best,
    nodes.Rerolls: Roller._rerolls,
}


def _extend(atoms: list[Value], more: Value) -> None:
    atoms += elements(more)
    limits.check_pool_size(len(atoms))


@lru_cache(maxsize=128)
def _lottery(odds: Distribution) -> tuple[list[Value], list[int]]:
    """The faces, and for each the first ticket that no longer draws it."""
    return list(odds.weights), list(accumulate(odds.weights.values()))
