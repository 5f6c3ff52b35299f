"""The syntax tree of notation, and its vocabulary."""

from __future__ import annotations

from msgspec import Struct, structs

from boxcars.tree.values import Number

KEYWORDS = frozenset(["if", "then", "else", "and", "or", "not", "given", "vs", "output"])

RESERVED = KEYWORDS | {
    *("floor", "ceil", "round", "abs", "sum", "min", "max"),
    *("highest", "lowest", "count", "repeat", "chance"),
}
"""These cannot be names. Any other word of the language can, so that new ones break nothing."""

SOFT_KEYWORDS = frozenset(["die", "order", "deck", "by", "in"])

_KEYS = {
    "keep highest": "kh k",
    "keep lowest": "kl",
    "drop lowest": "dl d pl",
    "drop highest": "dh ph",
    "drop": "p",
    "reroll": "r rr",
    "reroll once": "ro",
    "reroll lowest": "rol",
    "reroll highest": "roh",
    "explode": "! x e",
    "explode once": "xo",
    "add one": "ra",
    "add one always": "rah ral",
    "advantage": "adv",
    "disadvantage": "dis",
    "compound": "!!",
    "penetrate": "!p",
    "compound and penetrate": "!!p",
    "raise": "min mi",
    "lower": "max ma",
    "sort up": "s sa",
    "sort down": "sd",
    "count successes": "cs",
    "count failures": "cf",
    "count even": "even",
    "count odd": "odd",
    "cancel": "f",
    "deduct": "df",
    "subtract": "sf",
    "margin": "ms",
    "mark sets": "m",
    "count sets": "mt",
    "unique dice": "u uo",
}
EFFECTS = {key: effect for effect, keys in _KEYS.items() for key in keys.split()}
"""What each modifier key does. `k` with a sign has the effect "keep"."""

KEEPS = frozenset(["keep highest", "keep lowest", "keep"])
DROPS = frozenset(["drop highest", "drop lowest", "drop"])
REROLLS = frozenset(["reroll", "reroll once"])
RANKED_REROLLS = frozenset(["reroll lowest", "reroll highest"])
COMPOUNDS = frozenset(["compound", "compound and penetrate"])
ENDLESS_EXPLOSIONS = COMPOUNDS | {"explode", "penetrate"}
EXPLOSIONS = ENDLESS_EXPLOSIONS | {"explode once", "add one", "add one always"}
ADVANTAGES = frozenset(["advantage", "disadvantage"])
CLAMPS = frozenset(["raise", "lower"])
SORTS = frozenset(["sort up", "sort down"])
MARKS = frozenset(["mark success", "mark failure", "mark sets"])
COUNTS = frozenset(["count successes", "count failures", "count even", "count odd", "count sets"])
PENALTIES = frozenset(["cancel", "deduct", "subtract"])
UNSUPPORTED = frozenset(["unique dice"])

SCORING = COUNTS | PENALTIES | {"margin"}
"""These apply last, and turn a pool into a number."""
FOR_DICE_ONLY = REROLLS | RANKED_REROLLS | EXPLOSIONS | CLAMPS | ADVANTAGES
TAKE_AN_AMOUNT = (KEEPS | DROPS | RANKED_REROLLS | CLAMPS | ADVANTAGES) - {"keep", "drop"}
TAKE_AN_AMOUNT |= {"add one always", "count sets"}
TAKE_NOTHING = SORTS | {"count even", "count odd"}
NEED_A_NUMBER = CLAMPS | {"keep", "drop", "cancel", "subtract", "margin"}
MATCH_THE_LOWEST_FACE = REROLLS | {"count failures", "mark failure"}


class Part(Struct, eq=False):
    """A stretch of the plain text."""

    start: int
    end: int


class Expr(Part):
    """A part that has a value."""


class Numeral(Expr):
    value: Number


class Name(Expr):
    name: str


class Quoted(Expr):
    text: str


class Bracket(Expr):
    inner: Expr


class Block(Expr):
    definitions: list[Definition]
    result: Expr


class Prefix(Expr):
    sign: str
    operand: Expr


class Infix(Expr):
    """`/`, `//`, `%` or `^`."""

    sign: str
    left: Expr
    right: Expr


class Comparison(Expr):
    sign: str
    left: Expr
    right: Expr


class Series(Expr):
    """Operands joined by `+` and `-`, or all by one of `*`, `and` and `or`.

    `signs` has the sign before each operand; the first stands for the whole series.
    """

    signs: list[str]
    operands: list[Expr]


class Conditional(Expr):
    """A whole chain of `if ... then ... else if ...`."""

    tests: list[Expr]
    results: list[Expr]
    otherwise: Expr


class Call(Expr):
    function: str
    args: list[Expr]
    is_rule: bool = False


class Count(Expr):
    """`count(pool >= target)`."""

    pool: Expr
    sign: str
    target: Expr


class Listed(Expr):
    """The fixed values of `in {...}`, or with `is_deck` the cards of `deck{...}`."""

    faces: list[Faces]
    is_deck: bool = False


class Modifier(Part):
    key: str
    """As written, in lower case; empty for a bare test."""
    effect: str
    sign: str = "=="
    number: Expr | None = None
    """Its amount, or the target of its test."""
    cap: Expr | None = None
    """The most times that it acts, in the whole term."""


class Faces(Part):
    """One entry of `d{...}`: a face, or the whole numbers from `low` to `high`."""

    low: Expr
    high: Expr | None = None
    weight: Expr | None = None


class Dice(Expr):
    count: Expr | None
    die: Faces | list[Faces]
    """A fair die with numbered sides, or a list of faces."""
    modifiers: list[Modifier]
    modifiers_start: int


class Group(Expr):
    members: list[Expr]
    modifiers: list[Modifier]
    modifiers_start: int


class Definition(Part):
    name: Name
    value: Expr
    is_die: bool = False


class Rule(Part):
    name: Name
    parameters: list[str]
    body: Expr


class Query(Part):
    """An output. Its stretch of text leaves out the label."""

    label: str | None
    value: Expr
    condition: Expr | None
    second: Expr | None = None
    """What follows `by`."""


class Script(Struct):
    statements: list[Definition | Query]
    ignored: list[Part]
    """Trailing text that the dialect takes for a comment."""
    rules: dict[str, Rule] = {}
    texts: list[str] = []
    faces: list[str] = []
    """The texts that stand on dice and cards."""
    orders: list[list[Quoted]] = []
    bands: list[Call] = []


def expressions(root: Part, into_blocks: bool = True) -> list[Expr]:
    """The expressions in a part, left to right, each after those that it holds."""
    found, waiting = [], [root]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Expr):
            found.append(part)
        if type(part) is Numeral or (type(part) is Block and not into_blocks):
            continue
        if type(part) is Definition:
            waiting.append(part.value)
            continue
        for held in structs.astuple(part)[2:]:
            if isinstance(held, Part):
                waiting.append(held)
            elif type(held) is list and held and isinstance(held[0], Part):
                waiting += held
    return found[::-1]


def addends(expr: Expr) -> list[tuple[str, Expr]]:
    """An expression split at its outermost `+` and `-`."""
    if isinstance(expr, Series) and expr.signs[0] == "+":
        return list(zip(expr.signs, expr.operands, strict=True))
    return [("+", expr)]


def having(modifiers: list[Modifier], effects: frozenset[str]) -> list[Modifier]:
    return [modifier for modifier in modifiers if modifier.effect in effects]


def rerolls_then_explosions(modifier: Modifier) -> int:
    """A key that sorts modifiers into the order in which Roll20 applies them."""
    return 0 if modifier.effect in REROLLS else 1 if modifier.effect in EXPLOSIONS else 2
