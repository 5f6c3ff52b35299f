"""Dice for trying until something happens, which several calculators share."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from boxcars.core.distribution import Distribution
from boxcars.dice import Die, chain, chance
from boxcars.dice.converting import tree_of
from boxcars.dice.die import die_of
from boxcars.tree.nodes import Table
from boxcars.tree.values import Number, simplest

_DONE = -1


def steady_wait(rate: Number | Die, successes: int = 1) -> Die:
    """The tries until so many succeed, if each has the same chance, above 0."""
    wait = successes + chance(1 - rate).pool(successes).explode(1).sum()
    return wait if isinstance(rate, Die) else die_of(tree_of(wait), mean=successes / Fraction(rate))


def rising_wait(rate: Callable[[int], Number], failed: int = 0, most: int | None = None) -> Die:
    """Further tries until one succeeds, if try number n has the chance `rate(n)`.

    It starts after some tries have `failed`, and stops counting at `most`.
    """

    def attempt(failures: int) -> Die:
        success = min(rate(failures + 1), 1)
        ways, total = success.as_integer_ratio()
        return Die({_DONE: ways, failures + 1: total - ways})

    return chain(attempt, failed, until=_DONE, times=most).steps


def irrational(nearly: Number, error: float) -> Die:
    """A number that is known only this closely. Whatever is built on it says so."""
    return die_of(Table(Distribution({simplest(Fraction(nearly)): 1}, 1, error)))
