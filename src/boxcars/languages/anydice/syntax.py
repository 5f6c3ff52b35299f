"""The statements and expressions of an AnyDice program, as parsed.

Whatever users write at length (sums, prefixes, `else if`) is a flat tuple and not a deep tree.
"""

from __future__ import annotations

from msgspec import Struct

from boxcars.errors import Span


class Located(Struct, frozen=True):
    span: Span


class Number(Located, frozen=True):
    value: int


class Variable(Located, frozen=True):
    name: str


class Prefixed(Located, frozen=True):
    signs: tuple[str, ...]
    """In the order in which they apply: the last one written comes first."""
    operand: Expression


class Step(Located, frozen=True):
    sign: str
    operand: Expression


class Operations(Located, frozen=True):
    """Binary operators, applied from left to right. Tighter ones are inside the operands."""

    first: Expression
    steps: tuple[Step, ...]


class Range(Located, frozen=True):
    low: Expression
    high: Expression


class Item(Located, frozen=True):
    value: Expression
    times: Expression | None


class Sequence(Located, frozen=True):
    items: tuple[Item, ...]


class Call(Located, frozen=True):
    pattern: str
    """The function's words, with a `?` for each argument."""
    arguments: tuple[Expression, ...]


class Assign(Located, frozen=True):
    name: str
    value: Expression


class If(Located, frozen=True):
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


class Loop(Located, frozen=True):
    name: str
    over: Expression
    body: Block


class Result(Located, frozen=True):
    value: Expression


class Output(Located, frozen=True):
    value: Expression
    name: str | None


class Set(Located, frozen=True):
    setting: str
    value: str | Expression


class Definition(Located, frozen=True):
    pattern: str
    names: tuple[str, ...]
    kinds: str
    """A letter for each parameter: n, s, d or ?."""
    body: Block
    assigned: frozenset[str]
    """The variables that the body assigns or loops with."""
    is_simple: bool
    """The body has no loop and calls only `ARITHMETIC`, so it is as quick to run as to look up."""
    length: int
    """The tokens in the body."""


class Script(Struct, frozen=True):
    text: str
    statements: Block
    has_output: bool
    first_reads: dict[str, int]
    """Where in the text each variable is first read."""
    assignments: dict[str, int]
    """How many statements outside functions assign each variable."""


Expression = Number | Variable | Prefixed | Operations | Range | Sequence | Call
Statement = Assign | If | Loop | Result | Output | Set | Definition
Block = tuple[Statement, ...]


def blocks_in(statement: Statement) -> list[Block]:
    """The blocks that running this statement may enter."""
    if isinstance(statement, If):
        return [*(then for _, then in statement.branches), statement.otherwise]
    return [statement.body] if isinstance(statement, Loop) else []


ARITHMETIC = frozenset(["lowest of ? and ?", "highest of ? and ?", "absolute ?"])
"""The built-in functions that cost no more than an operator."""
