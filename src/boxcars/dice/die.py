"""`Die`, and the ways to make one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.dice import rethrows
from boxcars.dice.calls import Called, Test, test_tree
from boxcars.dice.converting import count_tree, has_dice, number_tree, plain, tree_of, weighted
from boxcars.dice.rollable import Rollable
from boxcars.errors import DiceError
from boxcars.tree import build, display, operators
from boxcars.tree.build import FACE, op
from boxcars.tree.nodes import (
    Best,
    Chain,
    Chance,
    Const,
    If,
    Let,
    Native,
    Node,
    Op,
    Origin,
    Repeat,
    Retry,
    Table,
    Uniform,
    Var,
)
from boxcars.tree.operators import Operator
from boxcars.tree.values import AGAIN, Number, Pair, Word, describe, scale_of

if TYPE_CHECKING:
    from boxcars.dice.pool import Pool

Amount: TypeAlias = "Die | float | Fraction"
"""A number, or a die of numbers."""


_CONDITION = Origin(role=display.CONDITION)
_NEVER = "no roll can pass this test"


def _unary(operator: Operator) -> Callable[[Die], Die]:
    return lambda die: die_of(op(operator, number_tree(die)))


def _binary(operator: Operator) -> Callable[[Die, Amount], Die]:
    return lambda die, other: die_of(op(operator, number_tree(die), number_tree(other)))


def _reflected(operator: Operator) -> Callable[[Die, Amount], Die]:
    return lambda die, other: die_of(op(operator, number_tree(other), number_tree(die)))


def _comparison(operator: Operator) -> Callable[[Die, object], Die]:
    return lambda die, other: die_of(op(operator, die._node, _one(other)), yes_no=True)


def _one(value: object) -> Node:
    """The tree for a die or a value, where a pool would be a slip."""
    return value._as_one() if isinstance(value, Rollable) else tree_of(value)


class Die(Rollable):
    """Something to roll, from a list of faces or a mapping from face to weight.

    A die is immutable and lazy. Each mention rolls it again, so `x + x` is `2 @ x`.

    >>> Die({"hit": 2, "miss": 4}).odds()["hit"]
    Fraction(1, 3)
    """

    _mean: Fraction | None = None
    """Set by a maker that knows it, for a die whose odds may be too many to list."""

    def __init__(
        self,
        faces: Iterable[Any] | Mapping[Any, float | Fraction],
        *,
        order: Sequence[str] | None = None,
    ) -> None:
        """`order` puts labels on a scale, worst first."""
        self._node = _faces_tree(faces, _scale(order) if order is not None else {})

    def bands(self, first: str, later: Mapping[Any, str]) -> Die:
        """The label of the last threshold in `later` that the roll reaches, or else `first`.

        >>> (2 @ d(6)).bands("miss", {7: "weak", 10: "strong"}).odds().at_least("weak")
        Fraction(7, 12)
        """
        if not isinstance(later, Mapping) or not all(
            type(x) is str for x in (first, *later.values())
        ):
            hint = 'write .bands("miss", {7: "weak", 10: "strong"})'
            raise DiceError("value", "bands needs a label, then a label for each threshold", hint)
        texts = [first, *later.values()]
        words = _scale(texts) if len(set(texts)) == len(texts) else {}
        labels = [Const(words.get(text) or Word(text, first=texts.index(text))) for text in texts]
        return die_of(build.bands(number_tree(self), labels, [*map(number_tree, later)]))

    def __getitem__(self, place: int) -> Die:
        """One part of each outcome, where the outcomes are tuples."""
        return die_of(op(_PART, self._node, Const(plain(place))))

    def map(self, function: Callable[[Any], Any]) -> Die:
        """Replace each face with `function(face)`, which may be a value or a die."""
        return die_of(Native(Called(function), (self._node,)))

    def given(self, test: Test) -> Die:
        """The die, counting only the rolls that pass the test."""
        attempt = Let(FACE.name, self._node, If(test_tree(test), FACE, Const(AGAIN)))
        return die_of(Retry(attempt, _NEVER, origin=_CONDITION), yes_no=self._yes_no)

    def reroll(self, test: Test, *, times: int | None = None) -> Die:
        """Roll again while the face passes the test, at most `times` more times if given."""
        node = rethrows.rerolled(self._node, test_tree(test), rethrows.checked_times(times))
        return die_of(node, yes_no=self._yes_no)

    def explode(self, test: Test | None = None, *, times: int | None = None) -> Die:
        """Roll again and add while the face passes the test: by default, on the highest face."""
        again = rethrows.explosion_test(self._node, test)
        throws = rethrows.exploded(self._node, again, rethrows.checked_times(times))
        return die_of(op(operators.SUM, throws))

    def pool(self, count: int | Die) -> Pool:
        """A pool of this many such dice."""
        from boxcars.dice.pool import like_dice

        return like_dice(count_tree(count, "the number of dice"), self._node)

    def rolls_to_reach(self, total: float | Fraction, *, start: Amount = 0) -> Die:
        """How many rolls it takes until their sum, added to `start`, is `total` or more."""
        so_far = Var("<so far>")
        step = op(operators.ADD, so_far, number_tree(self))
        stop = op(operators.AT_LEAST, so_far, number_tree(plain(total)))
        return die_of(Chain(so_far.name, number_tree(start), step, stop, None, "steps"))

    def mean(self) -> Fraction:
        """The mean: exact wherever it is known, otherwise that of the outcomes listed."""
        mean = self._mean or self._distribution(Budget(in_python=True)).exact_mean()
        return self.odds().mean() if mean is None else mean

    def chance(self) -> Fraction:
        """The chance of yes, for a die that gives 1 for yes and 0 for no."""
        odds = self._distribution(Budget(in_python=True))
        if not odds.weights or not odds.weights.keys() <= {0, 1}:
            hint = "compare it first, as in (die >= 4).chance(), or read all of .odds()"
            raise DiceError("value", "only a yes/no die has one chance", hint)
        return Fraction(odds.weights.get(1, 0), odds.total)

    def __add__(self, other: Amount) -> Die:
        return _Total(self, number_tree(other))

    def __sub__(self, other: Amount) -> Die:
        term = number_tree(other)
        is_fixed = isinstance(term, Const)
        return _Total(self, Const(-term.value) if is_fixed else op(operators.NEGATE, term))  # type: ignore[attr-defined]

    def __radd__(self, other: Amount) -> Die:
        return self if other == 0 else die_of(number_tree(other)) + self  # `sum` starts at 0

    def __rsub__(self, other: Amount) -> Die:
        return die_of(number_tree(other)) - self

    def __matmul__(self, other: Die) -> Die:
        if not isinstance(other, Rollable):
            raise DiceError("value", "the count goes before the @", "three dice are 3 @ d(6)")
        return other.__rmatmul__(self)

    def __rmatmul__(self, count: int | Die) -> Die:
        dice = Repeat(count_tree(count, "the number of dice"), self._node)
        return die_of(op(operators.SUM, dice))

    def __rpow__(self, base: Amount) -> Die:
        # Before Python 3.13, `Fraction(1, 3) ** die` turns the third into a float on its way here.
        if isinstance(base, float) and float(f"{base:.12g}") != base:
            hint = "for a fraction, write Die([Fraction(1, 3)]) ** die"
            raise DiceError("value", f"the base {base} looks rounded", hint)
        return die_of(number_tree(base)) ** self

    def __round__(self, digits: None = None) -> Die:
        if digits is not None:
            raise DiceError("value", "a die rounds only to whole numbers", "use .map for digits")
        return die_of(op(operators.ROUND, number_tree(self)))

    def __pos__(self) -> Die:
        return self

    __mul__, __rmul__ = _binary(operators.MULTIPLY), _reflected(operators.MULTIPLY)
    __truediv__, __rtruediv__ = _binary(operators.DIVIDE), _reflected(operators.DIVIDE)
    __floordiv__ = _binary(operators.FLOOR_DIVIDE)
    __rfloordiv__ = _reflected(operators.FLOOR_DIVIDE)
    __mod__, __rmod__ = _binary(operators.MODULO), _reflected(operators.MODULO)
    __pow__ = _binary(operators.POWER)
    __neg__, __abs__ = _unary(operators.NEGATE), _unary(operators.ABS)
    __floor__, __ceil__ = _unary(operators.FLOOR), _unary(operators.CEIL)
    __trunc__ = _unary(operators.TRUNCATE)

    __lt__, __le__ = _comparison(operators.LESS), _comparison(operators.AT_MOST)
    __gt__, __ge__ = _comparison(operators.GREATER), _comparison(operators.AT_LEAST)
    __eq__ = _comparison(operators.EQUAL)  # type: ignore[assignment]
    __ne__ = _comparison(operators.UNEQUAL)  # type: ignore[assignment]

    def _refuse_logic(self, *_: object) -> NoReturn:
        hint = "each mention is a new roll; to test one roll twice, use a rule with `and` or `or`"
        raise DiceError("value", "dice have no &, |, ^ or ~", hint)

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _refuse_logic


class _Total(Die):
    """A die plus one more term. The terms become one node when it is first needed, so that
    adding up many dice takes neither quadratic time nor a deep tree."""

    def __init__(self, rest: Die, last: Node) -> None:
        self._rest, self._last = rest, last

    @cached_property
    def _node(self) -> Node:  # type: ignore[override]
        terms: list[Node] = []
        first: Die = self
        while isinstance(first, _Total):
            terms.append(first._last)
            first = first._rest
        return Op(operators.ADD, (number_tree(first), *reversed(terms)))


def die_of(node: Node, *, yes_no: bool = False, mean: Fraction | None = None) -> Die:
    """The die for a tree that uses no names. `tree_of` is the way back."""
    die = Die.__new__(Die)
    die._node, die._yes_no, die._mean = node, yes_no, mean
    return die


def _scale(order: Sequence[str]) -> dict[str, Word]:
    is_labels = isinstance(order, list | tuple) and all(isinstance(text, str) for text in order)
    if not is_labels or len(set(order)) < len(order):
        raise DiceError("value", "an order lists each label once", 'as in order=["miss", "hit"]')
    return scale_of(order)


def _part(outcome: Any, place: int) -> Any:
    parts = (outcome.first, outcome.second) if isinstance(outcome, Pair) else outcome
    if not isinstance(parts, tuple) or place not in range(-len(parts), len(parts)):
        raise DiceError("value", f"{describe(outcome)} has no part {describe(place)}")
    return parts[place]


_PART = Operator("part", _part)


def _faces_tree(faces: object, words: Mapping[str, Word]) -> Node:
    if isinstance(faces, range) and faces.step == 1 and faces:
        return Uniform(Const(faces[0]), Const(faces[-1]))
    hint = "for a fair die use d(6), and for text use parse('2d6')"
    pairs = weighted(faces, "the faces of a die", hint)
    pairs = [(words.get(x, x) if isinstance(x, str) else x, weight) for x, weight in pairs]
    if not any(weight for _, weight in pairs):
        raise DiceError("value", "a die needs at least one side")
    if any(has_dice(face) for face, _ in pairs):
        choices = {side: tree_of(face) for side, (face, _) in enumerate(pairs, 1)}
        return Native(choices.__getitem__, (_fair(len(choices)),))
    return Table(Distribution.weighted((plain(face), weight) for face, weight in pairs))


def d(sides: int | Die) -> Die:
    """A fair die that shows 1 to `sides`.

    >>> (2 @ d(6)).mean()
    Fraction(7, 1)
    """
    if type(sides) is int:
        return die_of(_fair(sides))
    if isinstance(sides, list | tuple | range | Mapping):
        raise DiceError("value", "d takes a number of sides", "for faces of your own, use Die")
    high = number_tree(sides)
    return die_of(_fair(high.value) if isinstance(high, Const) else Uniform(Const(1), high))


@lru_cache(maxsize=256)
def _fair(sides: Number) -> Node:
    """Like dice share a node, so that the engine sees that they are alike."""
    operators.faces(1, sides)
    return Uniform(Const(1), Const(sides))


def chance(probability: Amount) -> Die:
    """A yes/no die: 1 with this probability, otherwise 0.

    >>> chance(0.29).chance()
    Fraction(29, 100)
    """
    hint = "for 29%, write 0.29 or Fraction(29, 100)"
    if isinstance(probability, str):
        raise DiceError("value", f"a chance must be a number, not {probability!r}", hint)
    node = number_tree(probability)
    if isinstance(node, Const) and not 0 <= node.value <= 1:
        raise DiceError("value", f"a chance must be from 0 to 1, not {describe(node.value)}", hint)
    return die_of(Chance(node), yes_no=True)


def highest(*dice: Amount) -> Die:
    """The best of separate rolls.

    >>> highest(d(20), d(20)).mean()
    Fraction(553, 40)
    """
    return _extreme(operators.MAX, "highest", dice)


def lowest(*dice: Amount) -> Die:
    """The worst of separate rolls."""
    return _extreme(operators.MIN, "lowest", dice)


def best(*options: Amount) -> Die:
    """The option with the highest mean, or the first of several. In a rule, it is a choice.

    >>> d(6).map(lambda first: best(first, d(6))).mean()
    Fraction(17, 4)
    """
    return _choice(options, wants_least=False)


def worst(*options: Amount) -> Die:
    """The option with the lowest mean, as an opponent would choose."""
    return _choice(options, wants_least=True)


def _choice(options: tuple[Amount, ...], wants_least: bool) -> Die:
    if len(options) < 2:
        raise DiceError("value", "a choice needs two options or more", "as in best(d(6), 3)")
    yes_no = all(isinstance(option, Die) and option._yes_no for option in options)
    return die_of(Best(tuple(map(number_tree, options)), wants_least), yes_no=yes_no)


def _extreme(operator: Operator, name: str, dice: tuple[Amount, ...]) -> Die:
    if not dice or (len(dice) == 1 and isinstance(dice[0], list | tuple | Iterator)):
        hint = f"write {name}(d(20), d(20)), or {name}(*dice) for a list"
        raise DiceError("value", f"{name} takes one argument for each die", hint)
    return die_of(Op(operator, tuple(map(_one, dice))))
