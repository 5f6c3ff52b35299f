"""Chains and explosions against their textbook solutions."""

from fractions import Fraction

import pytest

from boxcars.core.budget import Budget
from boxcars.core.chains import Chain
from boxcars.core.distribution import Distribution
from boxcars.core.explosions import explosions
from boxcars.errors import DiceError

TAIL = 1e-13


def chain(start, step, is_state):
    return Chain(Distribution.certain(start), step, is_state, Budget())


def chance(die, outcome):
    return Fraction(die.weights[outcome], die.total)


def test_gamblers_ruin():
    walk = chain(7, lambda n: Distribution({n - 1: 1, n + 1: 1}), lambda n: 0 < n < 20)
    assert chance(walk.final(TAIL), 20) == Fraction(7, 20)
    assert walk.mean_steps(TAIL) == 7 * 13


def test_collecting_every_face():
    seen = chain(0, lambda n: Distribution.weighted([(n, n), (n + 1, 6 - n)]), lambda n: n < 6)
    assert seen.mean_steps(TAIL) == Fraction(147, 10)


def test_a_long_finite_chain_is_followed_to_its_end():
    halving = chain(3000, lambda n: Distribution({n - 1: 1, -1: 1}), lambda n: n > 0)
    assert chance(halving.final(TAIL), 0) == Fraction(1, 2**3000)


def test_an_endless_chain_is_cut():
    rising = chain(1, lambda n: Distribution({n + 1: 1, -n: 1}), lambda n: n > 0)
    final = rising.final(TAIL)
    assert 0 < final.left_out <= TAIL
    assert chance(final, -3) == Fraction(1, 8)


def test_an_endless_walk_with_cycles_is_cut():
    drifting = chain(2, lambda n: Distribution({n + 1: 1, n - 1: 3}), lambda n: n > 0)
    assert 0 < drifting.final(TAIL).left_out <= TAIL


def test_a_trap_is_an_error():
    trapped = chain(1, lambda n: Distribution({0: 1, 2: 1} if n == 1 else {5 - n: 1}), bool)
    with pytest.raises(DiceError, match="never stop"):
        trapped.final(TAIL)


@pytest.mark.parametrize("dice, sides", [(1, 6), (40, 6), (3, 2), (1, 10**6)])
def test_explosions(dice, sides):
    extra = explosions(dice, sides - 1, 1, sides, TAIL, Budget())
    assert 0 < extra.left_out <= TAIL
    assert chance(extra, 1) == dice * Fraction(sides - 1, sides) ** dice / sides
    assert extra.exact_mean() == Fraction(dice, sides - 1)


def test_a_long_wait_is_rounded_but_its_mean_is_not():
    wait = explosions(1, 1, 999, 1000, TAIL, Budget())
    assert wait.accuracy == "approximate"
    assert float(chance(wait, 500)) == pytest.approx(0.999**500 / 1000, rel=1e-12)
    assert wait.exact_mean() == 999
