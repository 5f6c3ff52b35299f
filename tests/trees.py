"""Random small trees, and their odds by the definition: every way that each node can go."""

import itertools
from collections import Counter
from fractions import Fraction

from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.tree import operators as ops
from boxcars.tree.build import op
from boxcars.tree.nodes import (
    Call,
    Chance,
    Const,
    Draw,
    Each,
    Function,
    If,
    Let,
    Op,
    Repeat,
    Retry,
    Table,
    Uniform,
    Union,
    Var,
)
from boxcars.tree.values import AGAIN, EMPTY, bag, elements


class TooBig(Exception):
    pass


def chances(die):
    assert all(die.weights.values())
    return {outcome: Fraction(weight, die.total) for outcome, weight in die.weights.items()}


class BruteForce:
    def __init__(self, steps=60_000):
        self.steps = steps

    def then(self, odds, follow):
        result = Counter()
        for outcome, chance in odds.items():
            for final, its_chance in follow(outcome).items():
                result[final] += chance * its_chance
                self.steps -= 1
            if self.steps < 0:
                raise TooBig
        return dict(result)

    def all_of(self, nodes, names):
        odds = {(): 1}
        for node in nodes:
            one = self.odds(node, names)
            odds = self.then(odds, lambda done, one=one: {(*done, x): p for x, p in one.items()})
        return odds

    def joined(self, parts):
        odds = {EMPTY: 1}
        for part in parts:
            odds = self.then(
                odds,
                lambda done, part=part: {
                    bag(elements(done) + elements(x)): p for x, p in part.items()
                },
            )
        return odds

    def odds(self, node, names):
        match node:
            case Const(value):
                return {value: 1}
            case Var(name):
                return {names[name]: 1}
            case Table(die):
                return chances(die)
            case Let(name, value, body):
                rolled = self.odds(value, names)
                return self.then(rolled, lambda x: self.odds(body, {**names, name: x}))
            case If(test, yes, no):
                return self.then(
                    self.odds(test, names), lambda x: self.odds(yes if x else no, names)
                )
            case Op(operator, args):
                return self.then(self.all_of(args, names), lambda xs: {operator(*xs): 1})
            case Uniform(low, high):
                return self.then(self.all_of([low, high], names), lambda xs: evenly(ops.faces(*xs)))
            case Chance(Const(chance)):
                return {1: chance, 0: 1 - chance}
            case Draw(pool, count):
                return self.then(self.all_of([pool, count], names), lambda xs: hands(*xs))
            case Repeat(count, body):
                return self.then(
                    self.odds(count, names),
                    lambda n: self.joined(self.odds(body, names) for _ in range(ops.how_many(n))),
                )
            case Union(parts):
                return self.joined(self.odds(part, names) for part in parts)
            case Each(name, pool, body):
                return self.then(
                    self.odds(pool, names),
                    lambda xs: self.joined(
                        self.odds(body, {**names, name: x}) for x in elements(xs)
                    ),
                )
            case Call(function, args):
                return self.then(
                    self.all_of(args, names),
                    lambda xs: self.odds(
                        function.body, dict(zip(function.parameters, xs, strict=True))
                    ),
                )
            case Retry(body):
                odds = self.odds(body, names)
                stops = 1 - odds.pop(AGAIN, 0)
                if not stops:
                    raise DiceError("value", "never")
                return {x: Fraction(chance) / stops for x, chance in odds.items()}


def evenly(outcomes):
    counts = Counter(outcomes)
    return {outcome: Fraction(n, counts.total()) for outcome, n in counts.items()}


def hands(pool, count):
    cards = elements(pool)
    return evenly(map(bag, itertools.combinations(cards, min(ops.how_many(count), len(cards)))))


class Grower:
    """Few names, so that they hide one another; `rolls` is how often a leaf is a new roll."""

    def __init__(self, rng, rolls=0.15):
        self.rng, self.rolls = rng, rolls

    def program(self):
        names = dict.fromkeys("pq"[: self.rng.randint(1, 2)], "pool")
        node = self.any(names, self.rng.randint(2, 4))
        for name in names:
            node = Let(name, self.rolled_pool(), node)
        return node

    def any(self, names, depth):
        roll = self.rng.random()
        if roll < 0.1:
            return op(ops.PAIR, self.number(names, depth), self.pool(names, depth - 1))
        return self.pool(names, depth) if roll < 0.25 else self.number(names, depth)

    def constant(self, low=0, high=4):
        return Const(self.rng.randint(low, high))

    def die(self):
        faces = self.rng.choice([[1, 2, 3], [-1, 0, 0, 2], [1, 2, Fraction(5, 2)], [1, 4, 4]])
        is_fair = self.rng.random() < 0.7
        return (
            Uniform(Const(1), self.constant(2, 4))
            if is_fair
            else Table(Distribution.equally(faces))
        )

    def rolled_pool(self):
        dice = Repeat(self.constant(2, 4), self.die())
        return self.rng.choice(
            [
                *[dice] * 5,
                Repeat(Uniform(Const(0), Const(3)), self.die()),
                Union((Repeat(Const(2), self.die()), self.die())),
                Union((dice, Const(2))),
                Draw(Const(bag([1, 1, 2, 3, 3, 3, 5])), self.constant(2, 4)),
                op(self.rng.choice(ops.KEEPS), dice, self.constant(1, 2)),
                Each("x", dice, If(op(ops.GREATER, Var("x"), Const(1)), Var("x"), Const(EMPTY))),
                Each(
                    "x",
                    dice,
                    If(op(ops.EQUAL, Var("x"), Const(2)), Union((Var("x"), self.die())), Var("x")),
                ),
                If(Chance(Const(Fraction(1, 3))), dice, self.die()),
            ]
        )

    def name(self, names, kind):
        known = [name for name, its_kind in names.items() if its_kind == kind]
        return Var(self.rng.choice(known)) if known else None

    def compound(self, make, names, depth):
        """The forms that give whatever their parts give."""
        rng, name = self.rng, self.rng.choice("xyp")
        kind = rng.choice(["number", "number", "pool"])
        value = getattr(self, kind)(names, depth)
        match rng.randrange(6):
            case 0 | 1:
                return If(self.test(names, depth), make(names, depth), make(names, depth))
            case 2:
                function = Function("f", (name,))
                function.body = make({name: kind}, depth)
                return Call(function, (value,))
            case 3 if rng.random() < 2 * self.rolls:
                inner = names | {name: kind}
                attempt = If(self.test(inner, depth), Const(AGAIN), make(inner, depth))
                return Retry(Let(name, value, attempt))
        return Let(name, value, make(names | {name: kind}, depth))

    def test(self, names, depth):
        sign = self.rng.choice(list(ops.COMPARISONS.values()))
        return op(sign, self.number(names, depth), self.number(names, depth - 1))

    def number(self, names, depth):
        rng, depth = self.rng, depth - 1
        if depth < 0:
            if rng.random() < self.rolls:
                return self.die()
            return (rng.random() < 0.6 and self.name(names, "number")) or self.constant()
        a, pool = lambda: self.number(names, depth), lambda: self.pool(names, depth)
        summaries = [ops.SUM, ops.SUM, ops.SUM, ops.SIZE, ops.SIZE, ops.ANY, ops.LARGEST_SET]
        return rng.choice(
            [
                *[lambda: op(rng.choice(summaries), pool())] * 8,
                *[
                    lambda: op(
                        rng.choice([ops.ADD, ops.ADD, ops.MULTIPLY, ops.MIN, ops.MAX]), a(), a()
                    )
                ]
                * 6,
                *[lambda: self.compound(self.number, names, depth)] * 4,
                lambda: op(rng.choice([ops.NEGATE, ops.ABS, ops.SIGN, ops.NOT, ops.FLOOR]), a()),
                lambda: op(
                    rng.choice([ops.FLOOR_DIVIDE, ops.MODULO, ops.DIVIDE]),
                    a(),
                    rng.choice([Const(2), Const(-3), a()]),
                ),
                lambda: op(
                    rng.choice([ops.MEDIAN, ops.LONGEST_RUN, ops.NUMBER]),
                    op(ops.HIGHEST, pool(), self.constant(1, 2)),
                ),
                lambda: op(ops.CONTAINS, pool(), a()),
                lambda: self.test(names, depth),
            ]
        )()

    def pool(self, names, depth):
        rng, depth = self.rng, depth - 1
        if depth < 0:
            named = rng.random() > self.rolls / 2 and self.name(names, "pool")
            return named or rng.choice([Const(bag([1, 2, 3])), Repeat(Const(2), self.die())])
        pool, inner = lambda: self.pool(names, depth), names | {"x": "number"}
        count = rng.choice([self.constant(0, 3)] * 3 + [op(ops.SIZE, pool())])
        return rng.choice(
            [
                *[lambda: self.pool(names, 0)] * 3,
                *[lambda: op(rng.choice(ops.KEEPS), pool(), count)] * 4,
                *[lambda: Each("x", pool(), If(self.test(inner, 0), Var("x"), Const(EMPTY)))] * 3,
                *[lambda: Each("x", pool(), self.number(inner, depth))] * 2,
                lambda: op(rng.choice([ops.DISTINCT, ops.MAXIMAL, ops.MINIMAL]), pool()),
                lambda: op(ops.MINUS, pool(), pool()),
                lambda: Union((pool(), pool())),
                lambda: rng.choice([Draw(pool(), count), Repeat(self.constant(0, 2), pool())]),
                lambda: self.compound(self.pool, names, depth),
            ]
        )()
