"""The nodes. Each evaluation of a node is a new roll; only a `Var` repeats one.

Nodes are equal only if they are one object, and each learns its `Facts` from its children as it
is made. So hashing and asking cost nothing, however deep a tree is or however much it shares.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Struct, structs

from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError, Span
from boxcars.tree.operators import Operator
from boxcars.tree.values import Value

Names = frozenset[str]
_NO_NAMES: Names = frozenset()


class Origin(Struct, frozen=True):
    """Where a node came from. It never changes what the node means."""

    span: Span | None = None
    role: str | None = None
    """What the node is to a player, such as a dice "term"; the roller marks dice by it."""
    phrase: str | None = None
    """The node in the user's words, for the working."""
    hint: str | None = None
    """What to try if this very node fails."""

    def blame(self, error: DiceError) -> DiceError:
        """Point an error at this place, unless it points somewhere already."""
        if error.span is None and error.kind == "value":
            error.hint = self.hint or error.hint
        return error.at(self.span)


NOWHERE = Origin()


class Facts(NamedTuple):
    free: Names
    """The names that it uses and does not bind."""
    shared: Names
    """Those that one evaluation may use in two children, or in a child that runs many times."""
    reused: Names
    """Those that are shared here or anywhere below."""
    is_pure: bool
    """It rolls nothing, loops only over bags and calls nothing."""
    height: int
    nesting: int
    """The height, where a run of `Let` or a chain of else-ifs counts as one level."""


_NAMELESS = (_NO_NAMES, _NO_NAMES, _NO_NAMES)
_LEAF = Facts(*_NAMELESS, is_pure=True, height=1, nesting=1)
_PLAIN_DIE = Facts(*_NAMELESS, is_pure=False, height=2, nesting=2)


def _frozen(names: set[str]) -> Names:
    return frozenset(names) if names else _NO_NAMES


class Node(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    origin: Origin = NOWHERE

    facts: ClassVar[Facts]  # really one for each node; this keeps it out of the fields
    PURE: ClassVar[bool] = False
    SEE_NAME: ClassVar[tuple[str, ...]] = ()
    """The fields in which the node's `name` is bound."""
    REPEATED: ClassVar[tuple[str, ...]] = ()
    """The fields that may be evaluated many times."""
    LAST: ClassVar[str | None] = None
    """The field in which a long run of such nodes goes on."""

    def __post_init__(self) -> None:
        self.__dict__["facts"] = self._learn()

    def _learn(self) -> Facts:
        is_pure, height, nesting = self.PURE, 0, 1
        with_names = []
        for field, child in self.children():
            facts = child.facts
            is_pure = is_pure and facts.is_pure
            if facts.height > height:
                height = facts.height
            if facts.nesting >= nesting:
                nesting = facts.nesting + (field != self.LAST)
            if facts.free:
                with_names.append((field, facts))
        names = self._names_in(with_names) if with_names else _NAMELESS
        return Facts(*names, is_pure, height + 1, nesting)

    def _names_in(self, children: list[tuple[str, Facts]]) -> tuple[Names, Names, Names]:
        """The free, shared and reused names."""
        free: set[str] = set()
        shared: set[str] = set()
        reused: set[str] = set()
        for field, facts in children:
            bound = self.bound_in(field)
            names = facts.free - bound
            shared |= names if field in self.REPEATED else names & free
            free |= names
            reused |= facts.reused - bound
        return _frozen(free), _frozen(shared), _frozen(reused | shared)

    def children(self) -> list[tuple[str, Node]]:
        """Each child, with the name of the field that holds it."""
        found = []
        for field in type(self).__struct_fields__[:-1]:  # the last is the origin
            held = getattr(self, field)
            if type(held) is tuple:
                found += [(field, child) for child in held]
            elif isinstance(held, Node):
                found.append((field, held))
        return found

    def impure_children(self) -> list[Node]:
        return [child for _, child in self.children() if not child.facts.is_pure]

    def bound_in(self, field: str) -> Names:
        """The names that this node binds for the child in a field."""
        return frozenset([self.name]) if field in self.SEE_NAME else _NO_NAMES  # type: ignore[attr-defined]

    def with_children(self, change: Callable[[str, Node], Node]) -> Self:
        """A copy in which each child is `change(field, child)`."""
        changed: dict[str, object] = {}
        for field in type(self).__struct_fields__:
            held = getattr(self, field)
            if isinstance(held, Node):
                changed[field] = change(field, held)
            elif type(held) is tuple:
                changed[field] = tuple([change(field, child) for child in held])
        return self.replace(**changed)

    def with_origin(self, origin: Origin) -> Self:
        """A copy that means the same, so it need not learn its facts again."""
        twin: Self = self.__copy__()  # type: ignore[attr-defined]
        structs.force_setattr(twin, "origin", origin)
        twin.__dict__["facts"] = self.facts
        return twin

    def replace(self, **fields: object) -> Self:
        merged: dict[str, Any] = structs.asdict(self) | fields
        return type(self)(**merged)


class Const(Node, frozen=True):
    value: Value
    facts = _LEAF

    def __post_init__(self) -> None:
        """There is nothing to learn."""

    def children(self) -> list[tuple[str, Node]]:
        return []

    def with_children(self, change: Callable[[str, Node], Node]) -> Self:
        return self


class Var(Node, frozen=True):
    """A value that is rolled already."""

    name: str

    def _learn(self) -> Facts:
        return Facts(frozenset([self.name]), *_LEAF[1:])


class Let(Node, frozen=True):
    """Roll once, use many times. The value is rolled even if it is never used."""

    name: str
    value: Node
    body: Node
    PURE = True
    SEE_NAME = ("body",)
    LAST = "body"


class If(Node, frozen=True):
    """The test gives a number, and 0 is false. Only one branch runs."""

    test: Node
    then: Node
    otherwise: Node
    PURE = True
    LAST = "otherwise"

    def _learn(self) -> Facts:
        facts = super()._learn()
        if not facts.shared:
            return facts
        shared = facts.shared & self.test.facts.free  # the branches exclude each other
        reused = shared.union(*(child.facts.reused for _, child in self.children()))
        return facts._replace(shared=shared, reused=reused)


class Op(Node, frozen=True):
    """An operator applied to the values of its arguments."""

    operator: Operator
    args: tuple[Node, ...]
    PURE = True


class Fail(Node, frozen=True):
    """An error of kind "value", if it is reached."""

    message: str
    PURE = True


class Uniform(Node, frozen=True):
    """A fair die showing the whole numbers from `low` to `high`."""

    low: Node
    high: Node

    def _learn(self) -> Facts:
        return _PLAIN_DIE if type(self.low) is type(self.high) is Const else super()._learn()


class Table(Node, frozen=True):
    """A die with fixed faces."""

    odds: Distribution


class Chance(Node, frozen=True):
    """1 with this probability, otherwise 0."""

    probability: Node


class Draw(Node, frozen=True):
    """Elements of a bag, without replacement; all of them if it has too few."""

    pool: Node
    count: Node
    needs_all: bool = False
    """Whether too few is an error."""


class Repeat(Node, frozen=True):
    """Several evaluations of the body, joined into a bag. With a count of 0 it never runs."""

    count: Node
    body: Node
    REPEATED = ("body",)


class Union(Node, frozen=True):
    """The parts, joined into a bag."""

    parts: tuple[Node, ...]
    PURE = True


class Each(Node, frozen=True):
    """The body once for each element of a bag, joined. It maps, filters, rerolls and adds."""

    name: str
    pool: Node
    body: Node
    PURE = True
    SEE_NAME = REPEATED = ("body",)


class Accumulate(Node, frozen=True):
    """Rounds of the body, joined, until `again` gives 0 for the latest round."""

    name: str
    body: Node
    again: Node
    SEE_NAME = ("again",)
    REPEATED = ("body", "again")


class Retry(Node, frozen=True):
    """The body, evaluated until it gives something other than `AGAIN`.

    `AGAIN` may stand only as a result of the body, through `Let` and `If`.
    """

    body: Node
    never: str = "this loop may never stop"
    """The message if every try is discarded."""
    REPEATED = ("body",)


class Function:
    """A named body that sees only its parameters. Set `body` last, so that it can call itself."""

    body: Node

    def __init__(self, name: str, parameters: tuple[str, ...]) -> None:
        self.name = name
        self.parameters = parameters


class Call(Node, frozen=True):
    function: Function
    args: tuple[Node, ...]


class Reduce(Node, frozen=True):
    """`each` of every element, combined by `join`; `zero` for none.

    `join` is associative and commutative, and `zero` is neutral for it. `zero` uses no names.
    """

    pool: Node
    zero: Node
    each: Function
    join: Function


class Native(Node, frozen=True):
    """A Python function of plain values. It gives a value, or a node that uses no names."""

    function: Callable[..., Value]
    args: tuple[Node, ...]


class Shortcut(Struct, frozen=True, eq=False):
    """A `Native` function of no arguments: it gives a tree, and knows a quick way to its odds."""

    tree: Callable[[], Node]
    odds: Callable[[Any, float], Distribution | None]
    """From a budget and the share that may be left out. None leaves the work to the tree."""

    def __call__(self) -> Node:
        return self.tree()


class Best(Node, frozen=True):
    """The option with the highest mean, or the first of several, given the names that they use."""

    options: tuple[Node, ...]
    wants_least: bool = False
    REPEATED = ("options",)


class Rerolls(Node, frozen=True):
    """The `score` of like dice, after the rerolls that make its mean highest.

    There are up to `times` rerolls, each of at most `most` dice. The score sees the bag as `name`.
    """

    name: str
    count: Node
    times: Node
    most: Node | None
    die: Node
    score: Node
    SEE_NAME = ("score",)
    REPEATED = ("die", "score")


class Chain(Node, frozen=True):
    """A Markov chain: `step` gives the next state from the one called `name`.

    It ends when `stop` gives anything but 0 for a state, the first included, or after `times`
    steps. It gives the last state, the number of steps, or the Python tuple of both.
    """

    name: str
    start: Node
    step: Node
    stop: Node
    times: Node | None
    gives: Literal["final", "steps", "both"]
    SEE_NAME = REPEATED = ("step", "stop")
