"""`Pool` and `Deck`. Each method lowers to operators that the engine has fast methods for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, NoReturn, overload

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.rerolls import Pick, Plan
from boxcars.dice import rethrows
from boxcars.dice.calls import Called, Test, test_tree
from boxcars.dice.converting import count_tree, number_tree, plain, tree_of, weighted
from boxcars.dice.die import Die, die_of
from boxcars.dice.rollable import Rollable, output_of
from boxcars.engine import exact
from boxcars.errors import DiceError
from boxcars.tree import build, operators
from boxcars.tree.build import FACE, op
from boxcars.tree.nodes import Const, Draw, If, Let, Native, Node, Repeat, Rerolls, Union, Var
from boxcars.tree.operators import Operator
from boxcars.tree.values import Value, bag, elements


def _as_tuple(pool: Value) -> Value:
    return tuple(elements(pool))


AS_TUPLE = Operator("as_tuple", _as_tuple)


class _Group(NamedTuple):
    """Some of a pool's dice, and the die to throw if one of them is thrown again."""

    dice: Node
    die: Node | None

    @property
    def count_if_untouched(self) -> Node | None:
        dice = self.dice
        return dice.count if isinstance(dice, Repeat) and dice.body is self.die else None

    def known_die(self, verb: str) -> Node:
        if self.die is None:
            message = f"cannot {verb} here: these are cards, or unlike dice that have been sorted"
            raise DiceError("value", message, f"{verb} first, and keep afterwards")
        return self.die


def _like(count: Node, die: Node) -> _Group:
    return _Group(Repeat(count, die), die)


class Pool(Rollable):
    """Dice rolled together. Its outcome is the tuple of their faces, in rising order.

    >>> from boxcars import d
    >>> Pool(d(6), d(8), d(10)).highest(2).sum().mean()
    Fraction(355, 32)
    """

    _KIND = "Pool"
    _groups: tuple[_Group, ...]

    def __init__(self, *dice: Die | Pool | Any) -> None:
        if any(isinstance(die, list) for die in dice):
            raise DiceError("value", "Pool takes one argument for each die", "write Pool(*dice)")
        if any(isinstance(die, Deck) for die in dice):
            raise DiceError("value", "a deck is not a pool", "take cards from it with .deal(n)")
        loose = Counter(tree_of(die) for die in dice if not isinstance(die, Pool))
        self._groups = (
            *(_like(Const(count), die) for die, count in loose.items()),
            *(group for pool in dice if isinstance(pool, Pool) for group in pool._groups),
        )

    @cached_property
    def _dice(self) -> Node:
        parts = tuple(group.dice for group in self._groups)
        return parts[0] if len(parts) == 1 else Union(parts)

    @cached_property
    def _node(self) -> Node:  # type: ignore[override]
        return op(AS_TUPLE, self._dice)

    def highest(self, count: int | Die = 1) -> Pool:
        """The highest `count` dice, or all of them if there are fewer."""
        return self._kept(operators.HIGHEST, count_tree(count, "the number to keep"))

    def lowest(self, count: int | Die = 1) -> Pool:
        """The lowest `count` dice, or all of them if there are fewer."""
        return self._kept(operators.LOWEST, count_tree(count, "the number to keep"))

    def distinct(self) -> Pool:
        """One die of each face that shows."""
        return self._kept(operators.DISTINCT)

    def _kept(self, keep: Operator, *args: Node) -> Pool:
        kinds = {group.die for group in self._groups}
        die = kinds.pop() if len(kinds) == 1 else None
        return _pool_of([_Group(op(keep, self._dice, *args), die)])

    def map(self, function: Callable[[Any], Any]) -> Pool:
        """Replace each face with `function(face)`, which may be a value or a die."""
        call = Called(function)

        def mapped(group: _Group) -> _Group:
            die = group.die and Native(call, (group.die,))
            if die and (count := group.count_if_untouched):
                return _like(count, die)
            return _Group(build.each(group.dice, Native(call, (FACE,))), die)

        return _pool_of(map(mapped, self._groups))

    def reroll(self, test: Test, *, times: int | None = None) -> Pool:
        """Roll each die again while it passes the test, at most `times` more times if given."""
        again, times = test_tree(test), rethrows.checked_times(times)

        def rerolled(group: _Group) -> _Group:
            die = group.known_die("reroll")
            changed = rethrows.rerolled(die, again, times)
            if count := group.count_if_untouched:
                return _like(count, changed)
            rest = rethrows.rerolled(die, again, times and times - 1)
            return _Group(build.each(group.dice, If(again, rest, FACE)), changed)

        return self if times == 0 else _pool_of(map(rerolled, self._groups))

    def explode(self, test: Test | None = None, *, times: int | None = None) -> Pool:
        """Add a die for each that passes the test: by default, that shows its highest face."""
        times = rethrows.checked_times(times)

        def exploded(group: _Group) -> _Group:
            die = group.known_die("explode")
            again = rethrows.explosion_test(die, test)
            if count := group.count_if_untouched:
                return _Group(Repeat(count, rethrows.exploded(die, again, times)), die)
            extra = rethrows.exploded(die, again, times and times - 1)
            return _Group(build.adding(group.dice, again, extra), die)

        return self if times == 0 else _pool_of(map(exploded, self._groups))

    def sum(self) -> Die:
        """The total of the dice."""
        return die_of(op(operators.SUM, self._dice))

    def count(self, test: Test | None = None) -> Die:
        """How many dice pass the test, or with no test how many there are."""
        if test is None:
            return die_of(op(operators.SIZE, self._dice))
        return die_of(build.score(self._dice, test_tree(test)))

    def largest_set(self) -> Die:
        """The most dice that show one face."""
        return die_of(op(operators.LARGEST_SET, self._dice))

    def longest_run(self) -> Die:
        """The length of the longest run of consecutive faces, such as 3, 4, 5."""
        return die_of(op(operators.LONGEST_RUN, self._dice))

    def nth(self, place: int | Die) -> Die:
        """The die at this place, from 1 for the highest."""
        return die_of(build.nth(self._dice, number_tree(place)))

    def sets(self, size: int | Die) -> Die:
        """How many different faces show at least `size` times."""
        return die_of(op(operators.SETS, self._dice, number_tree(size)))

    def largest_set_face(self) -> Die:
        """The face that most dice show, or the highest of several."""
        return die_of(op(operators.LARGEST_SET_FACE, self._dice))

    def symbols(self, *words: str) -> Die:
        """How often these words stand on the faces, which are split at their spaces."""
        if not words or not all(isinstance(word, str) and word.split() == [word] for word in words):
            raise DiceError("value", "symbols takes single words", 'as in .symbols("hit", "crit")')
        return die_of(build.symbols(self._dice, words))

    def without(self, other: Pool | Die | Sequence[Any]) -> Pool:
        """These dice, less one that matches each die of the other pool."""
        return self._kept(operators.MINUS, _dice_of(other))

    def wins(self, other: Pool | Die | Sequence[Any]) -> Die:
        """With both pools sorted and paired from the top, how many pairs this one wins."""
        return die_of(op(operators.WINS, self._dice, _dice_of(other)))

    def best_rerolls(
        self, score: Callable[[tuple[Any, ...]], Any], times: int, most: int | None = None
    ) -> Rerolled:
        """The score of the faces after up to `times` best rerolls, each of at most `most` dice.

        >>> from boxcars import d
        >>> d(6).pool(2).best_rerolls(sum, 1).advice([2, 5], 1)[0]
        Pick(throw=(2,), keep=(5,), worth=Fraction(17, 2))
        """
        group = self._groups[0] if len(self._groups) == 1 else None
        if not (group and group.die and (count := group.count_if_untouched)):
            raise DiceError("value", "best_rerolls needs like dice", "as in d(6).pool(5)")
        rounds = count_tree(times, "the number of rerolls")
        limit = None if most is None else count_tree(most, "the most dice to throw again")
        scored = Native(Called(score), (op(AS_TUPLE, FACE),))
        return Rerolled(Rerolls(FACE.name, count, rounds, limit, group.die, scored))

    def _as_one(self, *_: object) -> NoReturn:
        hint = "read it with .sum() or .count(test), or join pools with Pool(a, b)"
        raise DiceError("value", "a pool is several dice, not one number", hint)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __rmatmul__ = _as_one
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _as_one


class Rerolled(Die):
    """What `best_rerolls` gives: a die that can also advise."""

    _node: Rerolls

    def __init__(self, node: Rerolls) -> None:
        self._node = node

    def advice(self, roll: Iterable[Any], times_left: int) -> list[Pick]:
        """Each way to reroll these faces, the best first: what to `throw`, `keep`, its `worth`."""
        left = operators.how_many(plain(times_left), "the number of rerolls left")
        return self._plan.picks(tuple(map(plain, roll)), left)

    @cached_property
    def _plan(self) -> Plan:
        game = exact.solved(self._program, output_of(self), Budget()).game
        plans = [x.plan for x in game.rerolls.values() if x.node is self._node] if game else []
        if len(plans) != 1:
            raise DiceError("value", "advice needs a fixed number of dice and of rerolls")
        return plans[0]


def _dice_of(pool: Pool | Die | Sequence[Any]) -> Node:
    """A pool that has been rolled is the tuple of its faces, as a rule gets it."""
    return (Pool(*pool) if isinstance(pool, tuple | list) else Pool(pool))._dice


def _pool_of(groups: Iterable[_Group]) -> Pool:
    pool = Pool()
    pool._groups = tuple(groups)
    return pool


def like_dice(count: Node, die: Node) -> Pool:
    return _pool_of([_like(count, die)])


class Deck:
    """Cards, from a list or a mapping from card to its number of copies.

    >>> Deck({"ace": 4, "other": 48}).deal(2).count("ace").odds()[2]
    Fraction(1, 221)
    """

    def __init__(self, cards: Iterable[Any] | Mapping[Any, int]) -> None:
        copies = [
            (plain(card), operators.how_many(count, "the number of copies"))
            for card, count in weighted(cards, "the cards of a deck", "write Deck(range(52))")
        ]
        self._size = sum(count for _, count in copies)
        limits.check_pool_size(self._size)
        self._cards = Const(bag(card for card, count in copies for _ in range(count)))

    @overload
    def deal(self, count: int | Die) -> Pool: ...
    @overload
    def deal(self, count: int | Die, second: int | Die, /, *more: int | Die) -> Die: ...

    def deal(self, count: int | Die, *more: int | Die) -> Pool | Die:
        """A hand, drawn without replacement. Each deal is from the whole deck, shuffled anew.

        Several counts give one die, whose outcome is a tuple of hands from one shuffle.
        """
        sizes = [count_tree(each, "the number of cards") for each in (count, *more)]
        if sum(size.value for size in sizes if isinstance(size, Const)) > self._size:
            raise DiceError("value", f"cannot deal more than the {self._size} cards in the deck")
        if not more:
            return _pool_of([_Group(Draw(self._cards, sizes[0]), None)])
        hands = [Var(f"<hand {place}>") for place in range(len(sizes))]
        node = tree_of(tuple(_pool_of([_Group(hand, None)]) for hand in hands))
        for place in reversed(range(len(hands))):
            left = op(operators.MINUS, self._cards, Union(tuple(hands[:place])))
            node = Let(hands[place].name, Draw(left, sizes[place], needs_all=True), node)
        return die_of(node)

    def __repr__(self) -> str:
        return f"<Deck of {self._size} cards>"
