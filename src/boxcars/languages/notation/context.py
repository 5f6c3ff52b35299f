"""What the parts of a program have been lowered to so far."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import Struct

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.notation import syntax
from boxcars.languages.notation.dialects import Dialect
from boxcars.languages.notation.faces import Stretch
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import Expr, Part, Quoted
from boxcars.tree import operators
from boxcars.tree.build import folded
from boxcars.tree.nodes import Const, Node, Op, Origin, Union
from boxcars.tree.values import Word, scale_of

ZERO, ONE = Const(0), Const(1)
WHOLE_HINT = "it must be a whole number, 0 or more: try floor(...) or max(0, ...)"


class Die(Struct, frozen=True):
    node: Node
    ends: Callable[[], tuple[Node, Node]] = lambda: (ZERO, ZERO)
    """Its lowest and highest faces, which a modifier may match by default."""
    faces: list[Stretch] | None = None
    """None if they are rolled or are texts, or if the die is faulty."""


class Meaning(Struct, frozen=True):
    total: Node
    pool: Node | None = None
    """The single dice, if this is a pool."""
    yes_no: bool = False
    faces: list[Stretch] | None = None
    """The faces, if this is a pool of several dice and they are known."""
    is_one_total: bool = False
    """Whether a group takes this pool as one total, as it does a named `2d6 + d8`."""
    die: Die | None = None
    """If this is one plain die, or the name of a die."""


class Context:
    def __init__(
        self, source: Source, dialect: Dialect, budget: Budget, script: syntax.Script
    ) -> None:
        self.source, self.dialect, self.budget = source, dialect, budget
        self.words = _vocabulary(script, source) if script.texts else {}
        self.faces_in_words = script.faces
        self.meanings: dict[Expr, Meaning] = {}
        self.has_fractions = False
        """Until this is true, every number is whole and needs no rounding."""

    def total(self, expr: Expr) -> Node:
        return self.meanings[expr].total

    def test(self, expr: Expr) -> Node:
        """The total, where 0 is false and any other number true."""
        meaning = self.meanings[expr]
        if meaning.yes_no or not self.words:
            return meaning.total
        return folded(operators.NUMBER, meaning.total, origin=self.origin(expr))

    def dice(self, expr: Expr) -> Node:
        """The dice of what must be a pool."""
        for sign, addend in syntax.addends(expr):
            if self.meanings[addend].pool is None or sign == "-":
                what = "is subtracted" if self.meanings[addend].pool else "is a number"
                message = f"a pool of dice is needed here, but {self.source.quote(addend)!r} {what}"
                hint = (
                    "a pool is a dice term with no count or brackets, such as 3d6, or a sum of them"
                )
                raise self.refusal(addend, message, hint)
        return self.meanings[expr].pool or ZERO

    def origin(self, part: Part, hint: str | None = None) -> Origin:
        return Origin(self.source.span(part.start, part.end), None, self.source.quote(part), hint)

    def pool(self, pool: Node, part: Part, faces: list[Stretch] | None = None) -> Meaning:
        return Meaning(Op(operators.SUM, (pool,), origin=self.origin(part)), pool, faces=faces)

    def refusal(self, part: Part, message: str, hint: str | None = None) -> DiceError:
        return self.source.error("value", message, hint, part)


def joined(pools: list[Node]) -> Node:
    return pools[0] if len(pools) == 1 else Union(tuple(pools))


def _vocabulary(script: syntax.Script, source: Source) -> dict[str, Word]:
    """Each text on its scale: that of an `order`, or of a `bands` none of whose texts is taken."""
    first = {text: place for place, text in enumerate(dict.fromkeys(script.texts))}
    words: dict[str, Word] = {}
    seen: set[str] = set()
    for order in script.orders:
        for quoted in order:
            if quoted.text in seen:
                message = f"{source.quote(quoted)} is put in order twice"
                hint = "give each scale in one statement, and each text one scale"
                raise source.error("value", message, hint, quoted)
            seen.add(quoted.text)
    bands = (call.args[1::2] for call in sorted(script.bands, key=lambda call: call.start))
    scales: list[Sequence[Expr]] = [*script.orders, *bands]
    for scale in scales:
        texts = [each.text for each in scale if isinstance(each, Quoted)]
        if texts and len(set(texts) - words.keys()) == len(scale):
            words |= scale_of(texts, min(map(first.__getitem__, texts)))
    return {text: Word(text, first=place) for text, place in first.items()} | words
