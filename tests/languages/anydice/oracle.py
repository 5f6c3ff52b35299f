"""AnyDice the slow and obvious way: every roll is listed, and nothing is remembered.

It shares only the parser with the real interpreter.
"""

import operator
from collections import ChainMap, Counter
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from boxcars.core.budget import Budget
from boxcars.languages.anydice import syntax
from boxcars.languages.anydice.parser import parse


class Refused(Exception):
    pass


class TooLong(Exception):
    pass


class Dice(NamedTuple):
    faces: dict
    size: int = 1


EMPTY = Dice({}, 0)
TESTS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC = TESTS | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a, b) if b else 0,
    "^": lambda a, b: Fraction(a) ** b if a or b >= 0 else refuse(),
    "&": lambda a, b: bool(a and b),
    "|": lambda a, b: bool(a or b),
}


def refuse():
    raise Refused


def collected(pairs):
    odds = Counter()
    for outcome, chance in pairs:
        odds[outcome] += chance
    mass = sum(odds.values())
    return {outcome: Fraction(chance, mass) for outcome, chance in odds.items()}


def rolls(dice):
    if len(dice.faces) ** dice.size > 3000 or dice.size > 30:
        raise TooLong
    every = product(dice.faces.items(), repeat=dice.size) if dice.faces else []
    return collected((tuple(sorted(x for x, _ in r)), prod(p for _, p in r)) for r in every)


def total(value):
    if isinstance(value, Dice):
        return collected((sum(roll), chance) for roll, chance in rolls(value).items())
    return {summed(value): Fraction(1)}


def summed(value):
    return sum(value) if isinstance(value, list) else value


def number(value):
    return refuse() if isinstance(value, Dice) else summed(value)


def as_list(value):
    if isinstance(value, Dice):
        return sorted(total(value))
    return value if isinstance(value, list) else [value]


def is_empty(value):
    return isinstance(value, Dice) and not value.faces


def roll(count, sides):
    if isinstance(sides, int):
        sides = list(range(1, sides + 1)) or list(range(sides, 0)) or [0]
    if isinstance(sides, list):
        sides = Dice(collected((face, 1) for face in sides)) if sides else EMPTY
    count = summed(count)
    if isinstance(count, Dice):
        each = [(total(roll(n, sides)), chance) for n, chance in total(count).items()]
        return Dice(collected((x, p * chance) for odds, chance in each for x, p in odds.items()))
    if is_empty(sides) or count == 1:
        return sides
    if count < 0:
        return negated(roll(-count, sides))
    return Dice(total(sides), count) if count else Dice({0: Fraction(1)})


def negated(value):
    if isinstance(value, Dice):
        return Dice({-face: chance for face, chance in value.faces.items()}, value.size)
    return -summed(value)


def arithmetic(sign, a, b):
    if not (isinstance(a, Dice) or isinstance(b, Dice)):
        if sign in TESTS and isinstance(a, list) != isinstance(b, list):
            return sum(TESTS[sign](x, y) for x in as_list(a) for y in as_list(b))
        if sign == "^" and abs(summed(b)) > 12:
            raise TooLong
        return int(TESTS[sign](a, b) if sign in TESTS else ARITHMETIC[sign](summed(a), summed(b)))
    if is_empty(a) or is_empty(b):
        if sign not in ("+", "-", "|") or (is_empty(a) and is_empty(b)):
            return EMPTY
        return arithmetic(sign, 0 if is_empty(a) else a, 0 if is_empty(b) else b)
    pairs = product(total(a).items(), total(b).items())
    return Dice(collected((arithmetic(sign, x, y), p * q) for (x, p), (y, q) in pairs))


class Oracle:
    def __init__(self, text, steps=100_000):
        self.settings = {"position order": "highest first", "maximum function depth": 10}
        self.depth, self.was_cut, self.steps, self.outputs = 0, False, steps, []
        self.functions = {
            "absolute ?": ("n", abs),
            "? contains ?": ("sn", lambda held, x: int(x in held)),
            "count ? in ?": ("ss", lambda wanted, held: sum(map(held.count, wanted))),
            "highest of ? and ?": ("nn", max),
            "lowest of ? and ?": ("nn", min),
            "highest ? of ?": ("nd", lambda n, dice: self.kept(dice, 0, n)),
            "lowest ? of ?": ("nd", lambda n, dice: self.kept(dice, dice.size - n, n)),
            "middle ? of ?": ("nd", lambda n, dice: self.kept(dice, (dice.size - n) // 2, n)),
            "highest ? of ? and ?": ("nss", lambda n, a, b: sum(sorted(a + b)[::-1][: max(n, 0)])),
            "maximum of ?": ("d", lambda dice: max(total(dice), default=0)),
            "reverse ?": ("s", lambda held: held[::-1]),
            "sort ?": ("s", self.ordered),
        }
        self.block(parse(text, Budget()).statements, ChainMap())

    def ordered(self, values):
        return sorted(values, reverse=self.settings["position order"] == "highest first")

    def kept(self, dice, skip, keep):
        window = slice(max(skip, 0), max(skip, 0) + max(keep, 0))
        odds = collected((sum(r[::-1][window]), chance) for r, chance in rolls(dice).items())
        return Dice(odds) if odds else EMPTY

    def block(self, block, scope):
        for statement in block:
            if (result := self.statement(statement, scope)) is not None:
                return result
        return None

    def statement(self, node, scope):
        match node:
            case syntax.Assign():
                scope[node.name] = self.value(node.value, scope)
            case syntax.Result():
                return self.value(node.value, scope)
            case syntax.If():
                for test, then in node.branches:
                    holds = self.value(test, scope)
                    if holds if isinstance(holds, int) else refuse():
                        return self.block(then, scope)
                return self.block(node.otherwise, scope)
            case syntax.Loop():
                over = self.value(node.over, scope)
                for scope[node.name] in over if isinstance(over, list) else refuse():
                    if (result := self.block(node.body, scope)) is not None:
                        return result
            case syntax.Output():
                shown = self.value(node.value, scope)
                self.outputs.append(total(roll(1, shown) if isinstance(shown, list) else shown))
            case syntax.Set():
                is_text = isinstance(node.value, str)
                self.settings[node.setting] = node.value if is_text else node.value.value
            case syntax.Definition():
                self.functions[node.pattern] = node.kinds, node
        return None

    def value(self, node, scope):
        self.steps -= 1
        if self.steps < 0:
            raise TooLong
        match node:
            case syntax.Number():
                return node.value
            case syntax.Variable():
                return scope[node.name] if node.name in scope else refuse()
            case syntax.Operations():
                value = self.value(node.first, scope)
                for step in node.steps:
                    value = self.binary(step.sign, value, self.value(step.operand, scope))
                return value
            case syntax.Prefixed():
                value = self.value(node.operand, scope)
                for sign in node.signs:
                    value = self.prefix(sign, value)
                return value
            case syntax.Range():
                low, high = (number(self.value(end, scope)) for end in (node.low, node.high))
                return list(range(low, self.small(high - low) + low + 1))
            case syntax.Sequence():
                return [x for item in node.items for x in self.item(item, scope)]
        return self.call(node.pattern, [self.value(x, scope) for x in node.arguments], scope)

    def small(self, value):
        if isinstance(value, int) and abs(value) > 40:
            raise TooLong
        return value

    def item(self, item, scope):
        once = as_list(self.value(item.value, scope))
        return once * (self.small(number(self.value(item.times, scope))) if item.times else 1)

    def prefix(self, sign, value):
        if sign == "#" and isinstance(value, Dice):
            return value.size
        if sign == "#":
            return len(value if isinstance(value, list) else str(abs(value)))
        if sign == "!":
            return arithmetic("=", summed(value), 0)
        return {"d": lambda x: self.binary("d", 1, x), "-": negated, "+": lambda x: x}[sign](value)

    def binary(self, sign, a, b):
        if sign == "d":
            return roll(a, self.small(b))
        if sign != "@":
            return arithmetic(sign, a, b)
        positions = refuse() if isinstance(a, Dice) else as_list(a)
        if isinstance(b, Dice):
            if is_empty(b):
                return EMPTY if b.size == 0 or 1 in positions else Dice({0: Fraction(1)})
            found = ((self.binary("@", a, self.ordered(r)), p) for r, p in rolls(b).items())
            return Dice(collected(found))
        if isinstance(b, int):
            b = [int(digit) * (-1 if b < 0 else 1) for digit in str(abs(b))]
            b = b if self.settings["position order"] == "highest first" else b[::-1]
        return sum(b[p - 1] for p in positions if 1 <= p <= len(b))

    def cases(self, kind, value):
        """What an argument supplies, in order, and whether it makes the call expand."""
        if kind == "n" and not isinstance(value, int):
            return sorted(total(value).items()), True
        if kind == "s" and isinstance(value, Dice):
            cases = sorted((self.ordered(r), chance) for r, chance in rolls(value).items())
            is_descending = value.size > 1 and self.ordered([1, 2]) == [2, 1]
            return cases[::-1] if is_descending else cases, True
        if kind == "d" and not isinstance(value, Dice):
            value = Dice(total(value))
        return [(as_list(value) if kind == "s" else value, 1)], False

    def call(self, pattern, arguments, scope):
        kinds, function = self.functions.get(pattern) or refuse()
        if self.depth >= self.settings["maximum function depth"]:
            self.was_cut = True
            return EMPTY
        supplied = [self.cases(*pair) for pair in zip(kinds, arguments, strict=True)]
        local, runs = scope.new_child(), []
        self.depth += 1
        for chosen in product(*(cases for cases, _ in reversed(supplied))):
            result = self.run(function, [value for value, _ in reversed(chosen)], local)
            runs.append((EMPTY if result is None else result, prod(p for _, p in chosen)))
        self.depth -= 1
        if not any(expands for _, expands in supplied):
            return runs[0][0]
        odds = collected((x, p * q) for result, p in runs for x, q in total(result).items())
        return Dice(odds) if odds else EMPTY

    def run(self, function, values, local):
        if callable(function):
            return function(*values)
        local.update(zip(function.names, values, strict=True))
        return self.block(function.body, local)
