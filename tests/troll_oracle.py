"""Troll's odds by brute force, straight from its syntax: no tree, no engine, no shortcuts.

A collection is a sorted tuple. Odds are a dict from value to Fraction.
"""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from boxcars.core.budget import Budget
from boxcars.languages.troll.parser import parse
from boxcars.languages.troll.syntax import Definition
from boxcars.tree import values


class Fault(Exception):
    """The program meets an error with a chance above zero."""


class TooBig(Exception):
    """Brute force would take too long."""


@dataclass(frozen=True)
class Pair:
    first: object
    second: object


@dataclass(frozen=True)
class Text:
    lines: tuple


def plain(value):
    """One of the engine's values in this module's form."""
    if isinstance(value, values.Pair):
        return Pair(plain(value.first), plain(value.second))
    if isinstance(value, values.Text):
        return Text(value.lines)
    assert type(value) is int or (type(value) is values.Bag and len(value) != 1), repr(value)
    return (value,) if type(value) is int else tuple(value)


def need(condition):
    if not condition:
        raise Fault


def bag(value):
    need(isinstance(value, tuple))
    return value


def number(value, least=None):
    need(len(bag(value)) == 1 and (least is None or value[0] >= least))
    return value[0]


def filled(value):
    need(bag(value))
    return value


def pair(value):
    need(isinstance(value, Pair))
    return value


def union(*parts):
    return tuple(sorted(x for part in parts for x in bag(part)))


def text(value):
    if isinstance(value, Text):
        return value
    if isinstance(value, tuple):
        return Text((" ".join(map(str, value)),))
    first, second = text(value.first), text(value.second)
    sign = "|>" if max(len(first.lines), len(second.lines)) > 1 else "||"
    result = Text(("[",))
    for piece in (first, Text((" , ",)), second, Text(("]",))):
        result = join(sign, result, piece)
    return result


def join(sign, a, b):
    a, b = text(a).lines, text(b).lines
    widths = [len(box[0]) if box else 0 for box in (a, b)]
    if sign == "||":
        height = max(len(a), len(b))
        a, b = ((box + (" " * w,) * height)[:height] for box, w in zip((a, b), widths, strict=True))
        return Text(tuple(map(operator.add, a, b)))
    align = {"|>": "<", "<|": ">", "<>": "^"}[sign]
    return Text(tuple(f"{line:{align}{max(widths)}}" for line in a + b))


def string(word):
    place = 0
    while place < len(word):
        if word[place : place + 2] in ("||", "|>", "<|", "<>"):
            return join(word[place : place + 2], Text((word[:place],)), string(word[place + 2 :]))
        place += 2 if word[place] in "|<" else 1
    return Text((word,))


def arithmetic(function, divides=False):
    def apply(*operands):
        numbers = [number(operand) for operand in operands]
        need(not divides or numbers[1] != 0)
        return (function(*numbers),)

    return apply


def comparison(holds):
    def apply(left, right):
        bar = number(left)
        return tuple(x for x in bag(right) if holds(bar, x))

    return apply


def sift(wanted):
    def apply(a, b):
        listed = bag(b)
        return tuple(x for x in bag(a) if (x in listed) == wanted)

    return apply


PURE = {
    "(": lambda a: a,
    "{": union,
    "U": union,
    "+": arithmetic(operator.add),
    "-": arithmetic(operator.sub),
    "*": arithmetic(operator.mul),
    "/": arithmetic(operator.floordiv, divides=True),
    "mod": arithmetic(operator.mod, divides=True),
    "negate": arithmetic(operator.neg),
    "sgn": arithmetic(lambda n: (n > 0) - (n < 0)),
    "=": comparison(operator.eq),
    "=/=": comparison(operator.ne),
    "<": comparison(operator.lt),
    ">": comparison(operator.gt),
    "<=": comparison(operator.le),
    ">=": comparison(operator.ge),
    "..": lambda a, b: tuple(range(number(a), number(b) + 1)),
    "sum": lambda a: (sum(bag(a)),),
    "count": lambda a: (len(bag(a)),),
    "min": lambda a: bag(a)[:1],
    "max": lambda a: bag(a)[-1:],
    "least": lambda n, a: bag(a)[: number(n, 0)],
    "largest": lambda n, a: bag(a)[::-1][: number(n, 0)][::-1],
    "minimal": lambda a: tuple(x for x in bag(a) if x == a[0]),
    "maximal": lambda a: tuple(x for x in bag(a) if x == a[-1]),
    "median": lambda a: (filled(a)[len(a) // 2],),
    "different": lambda a: tuple(sorted(set(bag(a)))),
    "keep": sift(True),
    "drop": sift(False),
    "--": lambda a, b: tuple(sorted((Counter(bag(a)) - Counter(bag(b))).elements())),
    "!": lambda a: (1,) if a == () else (),
    "[": Pair,
    "%1": lambda p: pair(p).first,
    "%2": lambda p: pair(p).second,
    **{sign: lambda a, b, sign=sign: join(sign, a, b) for sign in ("||", "|>", "<|", "<>")},
}


def sure(value):
    return {value: Fraction(1)}


def evenly(outcomes):
    outcomes = list(outcomes)
    return {x: Fraction(n, len(outcomes)) for x, n in Counter(outcomes).items()}


class Oracle:
    """Follows loops for `depth` rounds and calls `depth` deep, and drops what goes further."""

    def __init__(self, program, depth=12, effort=10**6):
        self.syntax = parse(program, Budget())
        self.depth, self.effort, self.open_calls = depth, effort, 0

    def odds(self, **variables):
        return self.run(self.syntax.main, {name: (n,) for name, n in variables.items()})

    def then(self, odds, follow):
        result = defaultdict(Fraction)
        for value, chance in odds.items():
            for outcome, further in follow(value).items():
                result[outcome] += chance * further
                self.effort -= 1
            if self.effort < 0:
                raise TooBig
        return {outcome: chance for outcome, chance in result.items() if chance}

    def together(self, forms, names, follow, *given):
        if not forms:
            return follow(*given)
        return self.then(
            self.run(forms[0], names), lambda x: self.together(forms[1:], names, follow, *given, x)
        )

    def combined(self, a, b, combine):
        return self.then(a, lambda x: self.then(b, lambda y: sure(combine(x, y))))

    def copies(self, count, roll, start=(), combine=union):
        result = sure(start)
        for _ in range(number(count, 0)):
            result = self.combined(result, roll(), combine)
        return result

    def die(self, kind, sides, names):
        low = 1 if kind == "d" else 0
        return self.then(
            self.run(sides, names), lambda n: evenly((x,) for x in range(low, number(n, low) + 1))
        )

    def run(self, form, names):
        def first(follow):
            return self.then(self.run(form.parts[0], names), follow)

        def second(value):
            return self.run(form.parts[1], names | {form.word: value})

        match form.kind, form.parts:
            case "number", _:
                return sure((int(form.word),))
            case "string", _:
                return sure(string(form.word))
            case "name", _:
                need(form.word in names)
                return sure(names[form.word])
            case "~", [default]:
                return sure(names[form.word]) if form.word in names else self.run(default, names)
            case ":=", _:
                return first(second)
            case "?", _:
                return self.then({(1,): Fraction(form.word), (): 1 - Fraction(form.word)}, sure)
            case "d" | "z", [sides]:
                return self.die(form.kind, sides, names)
            case "d" | "z", [_, sides]:
                return first(lambda n: self.copies(n, lambda: self.die(form.kind, sides, names)))
            case "#", [_, body]:
                return first(lambda n: self.copies(n, lambda: self.run(body, names)))
            case "'", [_]:
                return first(lambda value: sure(text(value)))
            case "'", [_, row]:
                stack = Text(()), lambda a, b: join("<|", a, b)
                return first(lambda n: self.copies(n, lambda: self.run(row, names), *stack))
            case "choose", _:
                return first(lambda pool: evenly((x,) for x in filled(pool)))
            case "pick", parts:
                return self.together(parts, names, self.pick)
            case "if", [_, yes, no]:
                return first(lambda test: self.run(no if test == () else yes, names))
            case "&", [_, rest]:
                return first(lambda test: sure(()) if test == () else self.run(rest, names))
            case "foreach", _:
                return first(lambda pool: self.foreach(pool, second))
            case "call", parts:
                return self.together(parts, names, lambda *args: self.call(form.word, args))
            case kind, parts if kind in PURE:
                return self.together(parts, names, lambda *args: sure(PURE[kind](*args)))
        return self.loop(form, first(lambda x: self.then(second(x), lambda c: sure((x, c != ())))))

    def pick(self, pool, count):
        if len(bag(pool)) > 12:
            raise TooBig
        return evenly(combinations(pool, min(number(count, 0), len(pool))))

    def foreach(self, pool, body):
        result = sure(())
        for x in bag(pool):
            result = self.combined(result, body((x,)), union)
        return result

    def loop(self, form, rounds):
        """`rounds` has the odds of one round: its value, and whether the test was true."""
        keyword, ending = form.kind.split()
        again = {x: p for (x, true), p in rounds.items() if true == (ending == "while")}
        last = {x: p for (x, true), p in rounds.items() if true != (ending == "while")}
        need(sum(again.values()) < 1)
        if keyword == "repeat":
            return {x: p / (1 - sum(again.values())) for x, p in last.items()}
        union(*again, *last)
        result, so_far = Counter(), sure(())
        for _ in range(self.depth):
            result.update(self.combined(so_far, last, union))
            so_far = self.combined(so_far, again, union)
        return dict(result)

    def call(self, name, args):
        need(name in self.syntax.functions)
        function = self.syntax.functions[name]
        if not isinstance(function, Definition):
            need(len(args) == 1)
            return self.fold(function, bag(args[0]))
        need(len(args) == len(function.parameters))
        if self.open_calls == self.depth:
            return {}
        self.open_calls += 1
        result = self.apply(function, *args)
        self.open_calls -= 1
        return result

    def apply(self, function, *args):
        return self.run(function.body, dict(zip(function.parameters, args, strict=True)))

    def fold(self, function, pool):
        if not pool:
            return self.run(function.zero, {})
        rest = self.fold(function, pool[1:])
        return self.then(
            self.apply(function.each, pool[:1]),
            lambda x: self.then(rest, lambda y: self.apply(function.join, x, y)),
        )
