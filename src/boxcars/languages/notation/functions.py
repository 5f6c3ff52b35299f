"""The functions. One entry gives a function its parsing, meaning, reading, help and completion."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from msgspec import Struct, structs

from boxcars.errors import DiceError
from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import ONE, WHOLE_HINT, Context, Meaning
from boxcars.tree import build, display
from boxcars.tree import operators as ops
from boxcars.tree.build import FACE, folded, op
from boxcars.tree.nodes import Best, Call, Chance, Const, Draw, If, Node, Origin, Repeat
from boxcars.tree.operators import Operator


class Use:
    """One call, with its arguments lowered."""

    def __init__(self, call: syntax.Call, context: Context) -> None:
        self.call, self.context = call, context
        self.values = [context.total(arg) for arg in call.args]

    def dice(self, place: int = 0) -> Node:
        return self.context.dice(self.call.args[place])

    def origin(self, hint: str | None = None) -> Origin:
        return self.context.origin(self.call, hint)

    def texts(self, args: list[syntax.Expr]) -> list[str]:
        for arg in args:
            if not isinstance(arg, syntax.Quoted):
                raise self.refusal(arg, "needs a text in quotes here")
        return [arg.text for arg in args if isinstance(arg, syntax.Quoted)]

    def refusal(self, part: syntax.Part, problem: str) -> DiceError:
        name = self.call.function
        return self.context.refusal(part, f"{name}(...) {problem}", FUNCTIONS[name].hint)


Lower = Callable[[Use], Node | Meaning]


class Function(Struct, frozen=True):
    example: str
    help: str
    reading: str
    """{0}, {1}... are its arguments, {all} and {rest} list them, and [...] needs the one in it."""
    arguments: tuple[int, int | None]
    """The fewest and the most."""
    lower: Lower | None
    """None for `count`, which is parsed as a form of its own, and for one that takes a rule."""
    gives_dice: bool = False
    pools: int = 0
    """How many of its first arguments are read as dice."""

    @property
    def hint(self) -> str:
        return f"for example, {self.example}"


def _of_values(operator: Operator, *more: Any) -> Lower:
    def lower(use: Use) -> Node:
        use.context.has_fractions |= operator is ops.POWER
        return folded(operator, *use.values, *map(Const, more), origin=use.origin())

    return lower


def _of_pools(operator: Operator, *defaults: Node, hint: str | None = None) -> Lower:
    def lower(use: Use) -> Node:
        pools, rest = map(use.dice, range(operator.pools)), use.values[operator.pools :]
        return folded(operator, *pools, *(rest or defaults), origin=use.origin(hint))

    return lower


def _chance(use: Use) -> Meaning:
    origin = structs.replace(use.origin("write 25% as 0.25 or 1/4"), role=display.TERM)
    return Meaning(Chance(use.values[0], origin=origin), yes_no=True)


def _clamp(use: Use) -> Node:
    value, low, high = use.values
    return folded(ops.MIN, folded(ops.MAX, value, low), high, origin=use.origin())


def _bands(use: Use) -> Node:
    roll, first, *rest = use.values
    if len(rest) % 2 or use.context.source.words(use.call).count(":") < len(rest) // 2:
        raise use.refusal(use.call, "needs a threshold, a colon and a text for each later band")
    use.texts(use.call.args[1::2])
    return build.bands(roll, [first, *rest[1::2]], rest[::2], use.origin())


def _symbols(use: Use) -> Node:
    context, args = use.context, use.call.args[1:]
    known = sorted({word for face in context.faces_in_words for word in face.split()})
    for arg, word in zip(args, use.texts(args), strict=True):
        if word not in known:
            hint = f"the faces have these words: {', '.join(known[:40]) or 'none'}"
            raise context.refusal(arg, f"no face has the word {context.source.quote(arg)}", hint)
    return build.symbols(use.dice(), use.texts(args), use.origin())


def _longest_run(use: Use) -> Node:
    pool = use.dice()
    if use.context.has_fractions or use.context.words:
        pool = build.matching(pool, op(ops.IS_WHOLE, FACE))
    return op(ops.LONGEST_RUN, pool, origin=use.origin())


def _choice(wants_least: bool) -> Lower:
    def lower(use: Use) -> Meaning:
        def quotable(arg: syntax.Expr, node: Node) -> Node:
            origin = use.context.origin(arg, node.origin.hint)
            if isinstance(node, Call):  # left bare, so that the game can put it off
                return node
            return (
                op(ops.NUMBER, node, origin=origin)
                if node.origin.role
                else node.with_origin(origin)
            )

        options = map(quotable, use.call.args, use.values)
        yes_no = all(use.context.meanings[arg].yes_no for arg in use.call.args)
        return Meaning(Best(tuple(options), wants_least, origin=use.origin()), yes_no=yes_no)

    return lower


_ONE, _TWO, _MANY = (1, 1), (2, 2), (2, None)

FUNCTIONS = {
    "floor": Function(
        "floor(d6/2)", "rounds down", "{0}, rounded down", _ONE, _of_values(ops.FLOOR)
    ),
    "ceil": Function("ceil(d6/2)", "rounds up", "{0}, rounded up", _ONE, _of_values(ops.CEIL)),
    "round": Function(
        "round(d6/2)",
        "rounds to the nearest, halves up",
        "{0}, rounded",
        _ONE,
        _of_values(ops.ROUND),
    ),
    "trunc": Function(
        "trunc(d6/2)", "rounds toward zero", "{0}, cut toward zero", _ONE, _of_values(ops.TRUNCATE)
    ),
    "abs": Function(
        "abs(d6 - d6)",
        "the value without its sign",
        "the absolute value of {0}",
        _ONE,
        _of_values(ops.ABS),
    ),
    "sign": Function("sign(d6 - d6)", "-1, 0 or 1", "the sign of {0}", _ONE, _of_values(ops.SIGN)),
    "sqrt": Function(
        "sqrt(d100)",
        "the square root",
        "the square root of {0}",
        _ONE,
        _of_values(ops.POWER, Fraction(1, 2)),
    ),
    "pow": Function("pow(d4, 2)", "a power", "{0} to the power {1}", _TWO, _of_values(ops.POWER)),
    "min": Function(
        "min(d6, d8)",
        "the lowest of several totals",
        "the lowest of {all}",
        _MANY,
        _of_values(ops.MIN),
    ),
    "max": Function(
        "max(d6, d8)",
        "the highest of several totals",
        "the highest of {all}",
        _MANY,
        _of_values(ops.MAX),
    ),
    "clamp": Function(
        "clamp(d20, 5, 15)",
        "a value held between two others",
        "{0}, held from {1} to {2}",
        (3, 3),
        _clamp,
    ),
    "sum": Function("sum(3d6)", "the total, as a number", "{0}", _ONE, lambda use: use.values[0]),
    "chance": Function(
        "chance(0.25)",
        "1 with this chance, else 0",
        "an event of chance {0} happens",
        _ONE,
        _chance,
    ),
    "repeat": Function(
        "repeat(5, d6 >= 3)",
        "a pool of separate rolls",
        "the total of {0} separate rolls of {1}",
        _TWO,
        lambda use: Repeat(*use.values, origin=use.origin(WHOLE_HINT)),
        gives_dice=True,
        pools=2,
    ),
    "highest": Function(
        "highest(4d6, 3)",
        "the highest die of a pool, or the highest few",
        "the highest[ {1}] of {0}",
        (1, 2),
        _of_pools(ops.HIGHEST, ONE, hint=WHOLE_HINT),
        gives_dice=True,
        pools=1,
    ),
    "lowest": Function(
        "lowest(4d6, 3)",
        "the lowest die of a pool, or the lowest few",
        "the lowest[ {1}] of {0}",
        (1, 2),
        _of_pools(ops.LOWEST, ONE, hint=WHOLE_HINT),
        gives_dice=True,
        pools=1,
    ),
    "count": Function("count(8d10 >= 8)", "how many dice pass a test", "", _ONE, None),
    "size": Function(
        "size(3d6k>=5)",
        "how many dice a pool has",
        "the number of dice in {0}",
        _ONE,
        _of_pools(ops.SIZE),
        pools=1,
    ),
    "nth": Function(
        "nth(4d6, 2)",
        "the nth highest die",
        "die number {1} from the top of {0}",
        _TWO,
        lambda use: build.nth(
            use.dice(), use.values[1], use.origin("nth needs at least n dice, and n of 1 or more")
        ),
        pools=1,
    ),
    "distinct": Function(
        "distinct(4d6)",
        "a pool with one die of each face",
        "one die of each face of {0}",
        _ONE,
        _of_pools(ops.DISTINCT),
        gives_dice=True,
        pools=1,
    ),
    "largest_set": Function(
        "largest_set(5d6)",
        "the most dice that show one face",
        "the most dice of {0} that match",
        _ONE,
        _of_pools(ops.LARGEST_SET),
        pools=1,
    ),
    "largest_set_face": Function(
        "largest_set_face(5d6)",
        "the face of the largest set, the highest if they tie",
        "the face of the largest set in {0}",
        _ONE,
        _of_pools(ops.LARGEST_SET_FACE, hint="a pool with no dice has no largest set"),
        pools=1,
    ),
    "sets": Function(
        "sets(6d6, 2)",
        "how many faces show at least n times",
        "how many faces show {1} or more times in {0}",
        _TWO,
        _of_pools(ops.SETS),
        pools=1,
    ),
    "longest_run": Function(
        "longest_run(5d6)",
        "the length of the longest run, such as 3, 4, 5",
        "the length of the longest run in {0}",
        _ONE,
        _longest_run,
        pools=1,
    ),
    "without": Function(
        "without(4d6, 2d6)",
        "a pool, less a matching die for each of another",
        "{0} without the dice that match {1}",
        _TWO,
        _of_pools(ops.MINUS),
        gives_dice=True,
        pools=2,
    ),
    "wins": Function(
        "wins(3d6, 2d6)",
        "how many pairs the first pool wins, from the top",
        "how many pairs {0} wins against {1}, from the top",
        _TWO,
        _of_pools(ops.WINS),
        pools=2,
    ),
    "draw": Function(
        "draw(deck{1..13:4}, 5)",
        "some of a deck or pool, without replacement",
        "{1} drawn from {0}",
        _TWO,
        lambda use: Draw(use.dice(), use.values[1], needs_all=True, origin=use.origin()),
        gives_dice=True,
        pools=1,
    ),
    "symbols": Function(
        'symbols(2d{"", "s", "s s"}, "s")',
        "how often some words show on the faces",
        "how many times {rest} show on {0}",
        _MANY,
        _symbols,
        pools=1,
    ),
    "bands": Function(
        'bands(2d6, "miss", 7: "weak", 10: "strong")',
        "the text of the last threshold that a roll reaches",
        "{0}, read as {bands}",
        (4, None),
        _bands,
    ),
    "best": Function(
        "best(d6, 3)",
        "the option with the highest mean, for a player who has seen the named rolls",
        "whichever of {all} is best on average",
        _MANY,
        _choice(wants_least=False),
    ),
    "worst": Function(
        "worst(d6, 3)",
        "the option with the lowest mean, as an opponent would choose",
        "whichever of {all} is worst on average",
        _MANY,
        _choice(wants_least=True),
    ),
    "best_rerolls": Function(
        "best_rerolls(5d6, score, 2)",
        "a rule's value after the best rerolls",
        "{1} of {0}, after up to {2} rounds of the best rerolls[ of at most {3} dice]",
        (3, 4),
        None,
        pools=2,
    ),
}

FROM_OTHER_TOOLS = {
    "ternary": Function(
        "ternary(gte(d6, 4), 2, 0)",
        "",
        "{1} if {0}, else {2}",
        (3, 3),
        lambda use: If(use.context.test(use.call.args[0]), *use.values[1:]),
    ),
    "clamped": FUNCTIONS["clamp"],
    **{
        name: Function(
            f"{name}(d6, 4)",
            "",
            f"1 if {{0}} {sign} {{1}}, else 0",
            _TWO,
            _of_values(ops.COMPARISONS[sign]),
        )
        for name, sign in zip(
            ("eq", "ne", "gt", "gte", "lt", "lte"), ("==", "!=", ">", ">=", "<", "<="), strict=True
        )
    },
}
"""Foundry's game systems add these. They are understood, and not offered."""

OFFERED = dict(FUNCTIONS)
FUNCTIONS |= FROM_OTHER_TOOLS
