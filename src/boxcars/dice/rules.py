"""Rules written as plain Python functions: `rule`, `fold` and `chain`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cached_property, partial, wraps
from typing import Any

from msgspec import Struct

from boxcars.core.budget import Budget
from boxcars.dice.calls import Called, Test, checked_function, returned_nothing, test_tree
from boxcars.dice.converting import count_tree, has_dice, plain, tree_of
from boxcars.dice.die import Die, die_of
from boxcars.dice.pool import Deck, Pool
from boxcars.dice.rollable import Rollable
from boxcars.engine import exact
from boxcars.errors import DiceError
from boxcars.tree import nodes
from boxcars.tree.nodes import Const, Native, Node, Op, Var
from boxcars.tree.operators import Fold
from boxcars.tree.values import Value, describe, in_order

_STATE = Var("<state>")


def rule(function: Callable[..., Any]) -> Callable[..., Die]:
    """Make a function of plain values into a function of dice.

    Each argument is rolled once, and a pool arrives as a sorted tuple. The function may return
    a value, a die, or a tuple of these. It must not keep state: it is called once for each case.

    >>> from boxcars import d
    >>> rule(lambda roll: roll * roll)(d(6)).mean()
    Fraction(91, 6)
    """
    checked_function(function)
    # One object for every call with the same keywords lets the engine see a case that it has met.
    shared: dict[tuple[str, ...], _RuleCall] = {}

    @wraps(function)
    def rolled(*args: Any, **kwargs: Any) -> Die:
        given = (*args, *kwargs.values())
        fixed = {place: value for place, value in enumerate(given) if not _can_be_rolled(value)}
        call = _RuleCall(function, tuple(kwargs), fixed)
        if not fixed:
            call = shared.setdefault(call.keywords, call)
        trees = (tree_of(value) for place, value in enumerate(given) if place not in fixed)
        return die_of(Native(call, tuple(trees)))

    return rolled


def _can_be_rolled(value: object) -> bool:
    """Whether an argument goes through the tree. A table or an infinity is passed as it is."""
    if isinstance(value, Deck):
        return False
    try:
        return has_dice(value) or plain(value) is not None
    except DiceError:
        return False


class _RuleCall(Called):
    """A call whose last arguments go by keyword, and some of whose arguments are fixed."""

    def __init__(
        self, function: Callable[..., Any], keywords: tuple[str, ...], fixed: dict[int, Any]
    ) -> None:
        super().__init__(function)
        self.keywords, self.fixed = keywords, fixed

    def __call__(self, *values: Value) -> Value:
        if not self.keywords and not self.fixed:
            return self.settle(self.function(*values))
        args = list(values)
        for place, value in self.fixed.items():
            args.insert(place, value)
        split = len(args) - len(self.keywords)
        named = dict(zip(self.keywords, args[split:], strict=True))
        return self.settle(self.function(*args[:split], **named))

    def __getstate__(self) -> dict[str, Any]:
        """Pickle finds a function by its name, which `@rule` has given to the wrapper."""
        named = getattr(sys.modules.get(self.function.__module__), self.name, None)
        if getattr(named, "__wrapped__", None) is not self.function:
            return vars(self)
        return vars(self) | {"function": partial(_call_unwrapped, named)}


def _call_unwrapped(wrapper: Any, /, *args: Any, **kwargs: Any) -> Any:
    return wrapper.__wrapped__(*args, **kwargs)


def fold(step: Callable[..., Any], start: Any, *pools: Pool | Die) -> Die:
    """Read large pools one face at a time, without listing their rolls.

    `step(state, face, *counts)` gives the next state. It sees every face that any of the pools
    can show, once and in rising order, with how many dice of each pool show it, even if none do.

    >>> from boxcars import d
    >>> fold(lambda pairs, face, count: pairs + count // 2, 0, d(6).pool(2)).chance()
    Fraction(1, 6)
    """
    if not pools or not all(isinstance(pool, Rollable) for pool in pools):
        given = " and ".join(map(describe, pools)) or "none"
        hint = "write fold(step, start, d(6).pool(10))"
        raise DiceError("value", f"fold needs one or more pools, but got {given}", hint)
    dice = tuple(Pool(pool)._dice for pool in pools)
    return die_of(Native(_Folding(checked_function(step), plain(start), dice), ()))


class _Folding:
    """Gives the tree of a fold. Finding its faces is work, so that waits until it is read."""

    name = "fold"

    def __init__(self, step: Callable[..., Any], start: Value, pools: tuple[Node, ...]) -> None:
        self.function, self.start, self.pools = step, start, pools

    def __call__(self) -> Node:
        return self.tree

    @cached_property
    def tree(self) -> Node:
        faces = {face for pool in self.pools for face in exact.possible_elements(pool, Budget())}
        return Op(Fold(self.step, self.start, in_order(faces), len(self.pools)), self.pools)

    def step(self, *values: Value) -> Value:
        state = self.function(*values)
        if state is None and self.start is not None:
            raise returned_nothing(self.function)
        return plain(state)


class Chain(Struct, frozen=True, eq=False):
    """Where a chain ends and how long it takes. Each is a separate run; `both` is of one run."""

    final: Die
    steps: Die
    both: Die


def chain(
    step: Callable[[Any], Any],
    start: Any,
    *,
    until: Test | None = None,
    times: int | Die | None = None,
) -> Chain:
    """A Markov chain: `step(state)` gives the next state, usually as a die.

    It ends at the first state that passes `until`, the start included, or after `times` steps.

    >>> from boxcars import d
    >>> chain(lambda face: d(6), 0, until=6).steps.mean()
    Fraction(6, 1)
    """
    if until is None and times is None:
        raise DiceError("value", "this chain has no end", "give until=, times=, or both")
    first, after = tree_of(start), Native(Called(step), (_STATE,))
    stop = Const(0) if until is None else test_tree(until, _STATE)
    most = None if times is None else count_tree(times, "the number of steps")
    return Chain(
        final=die_of(nodes.Chain(_STATE.name, first, after, stop, most, "final")),
        steps=die_of(nodes.Chain(_STATE.name, first, after, stop, most, "steps")),
        both=die_of(nodes.Chain(_STATE.name, first, after, stop, most, "both")),
    )
