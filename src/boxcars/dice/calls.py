"""A user's functions as the tree calls them. They are opaque: called on each case, never traced."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from boxcars.dice.converting import has_dice, plain, tree_of
from boxcars.dice.rollable import Rollable
from boxcars.errors import DiceError
from boxcars.tree import operators
from boxcars.tree.build import FACE, op
from boxcars.tree.nodes import Const, Node
from boxcars.tree.operators import Operator
from boxcars.tree.values import Value, describe

Test = Any
"""A face, a collection of faces, or a function that says yes or no to a face."""

_AS_FUNCTION = "write a function of one face, such as lambda face: face >= 5"


class Called:
    """A function whose result is made fit for a `Native` node: a plain value, or a tree."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = checked_function(function)
        self.name = name_of(function)

    def __call__(self, *values: Value) -> Value:
        return self.settle(self.function(*values))

    def settle(self, result: Any) -> Value:
        if type(result) is int:
            return result
        if result is None:
            raise returned_nothing(self.function)
        return tree_of(result) if has_dice(result) else plain(result)


def checked_function(function: object) -> Callable[..., Any]:
    if not callable(function):
        raise DiceError("value", f"expected a function here, but got {describe(function)}")
    return function


def name_of(function: object) -> str:
    return getattr(function, "__name__", "function").strip("<>")


def returned_nothing(function: object) -> DiceError:
    message = f"'{name_of(function)}' returned None"
    return DiceError("value", message, "every path through it needs a `return`")


class Passes(Operator):
    """1 for a face that a function says yes to, otherwise 0."""

    def __init__(self, test: Callable[[Value], Any]) -> None:
        super().__init__(name_of(test), self._passes)
        self.test = test

    def __call__(self, *values: Value) -> Value:
        return self._passes(*values)  # a slip in the user's function is theirs to see

    def _passes(self, face: Value) -> int:
        return 1 if self.test(face) else 0


def test_tree(test: Test, face: Node = FACE) -> Node:
    """The tree that gives 1 if the face passes the test, and otherwise 0."""
    if isinstance(test, Rollable):
        raise DiceError("value", "a test cannot be a die", _AS_FUNCTION)
    if isinstance(test, str) and test.startswith(("<", ">", "=", "!=")):
        raise DiceError("value", f"{test!r} would match only a face with that label", _AS_FUNCTION)
    if callable(test):
        return op(Passes(test), face)
    if isinstance(test, Collection) and not isinstance(test, str | bytes):
        return op(Passes(_faces_in(test).__contains__), face)
    return op(operators.EQUAL, face, Const(plain(test)))


def _faces_in(faces: Collection[Any]) -> Collection[Value]:
    if isinstance(faces, range):
        return faces
    # A tuple or a frozenset may list faces, or be one itself, as a card is.
    itself = [faces] if isinstance(faces, tuple | frozenset) else []
    return frozenset(map(plain, [*faces, *itself]))
