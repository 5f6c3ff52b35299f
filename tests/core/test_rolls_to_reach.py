import random
from collections import Counter
from fractions import Fraction

import pytest

from boxcars import DiceError, Die, chain, d
from boxcars.core import rolls_to_reach
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution


def roll_by_roll(goal, die, start, most):
    short, ends = {x: Fraction(w, start.total) for x, w in start.weights.items()}, {}
    for rolls in range(most + 1):
        if reached := sum(chance for total, chance in short.items() if total >= goal):
            ends[rolls] = reached
        before, short = short, Counter()
        for total in (total for total in before if total < goal):
            for face, weight in die.weights.items():
                short[total + face] += before[total] * Fraction(weight, die.total)
    return ends


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_following_each_roll(seed):
    rng = random.Random(seed)
    die = Distribution({rng.randrange(6): rng.randint(1, 8) for _ in range(3)} | {7: 9})
    start = Distribution({rng.randrange(-3, 12): rng.randint(1, 4), 0: 1})
    goal = rng.randint(1, 20)
    assert rolls_to_reach.fits(goal, die, start)
    found = rolls_to_reach.rolls_to_reach(goal, die, start, Budget(), 1e-13)
    truth = roll_by_roll(goal, die, start, found.highest)
    assert {rolls: Fraction(w, found.total) for rolls, w in found.weights.items()} == truth
    assert found.left_out <= (1e-13 if 0 in die.weights else 0)
    assert float(found.exact_mean()) == pytest.approx(sum(n * p for n, p in truth.items()))


def test_a_die_that_is_a_wait_keeps_its_weights_short():
    wait = Distribution.weighted(
        (n, Fraction(9, 10) ** (n - 1) / (10 if n < 30 else 1)) for n in range(1, 31)
    )
    start = Distribution.certain(0)
    found = rolls_to_reach.rolls_to_reach(25, wait, start, Budget(), 0)
    assert found.total <= 10**25
    assert {n: Fraction(w, found.total) for n, w in found.weights.items()} == roll_by_roll(
        25, wait, start, 25
    )


def test_the_mean_is_that_of_the_plain_chain():
    die = Die([0, 0, 1, 4])
    plain = chain(lambda total: total + die, 0, until=lambda total: total >= 9).steps
    assert die.rolls_to_reach(9).mean() == plain.mean()


def test_far_apart_faces_are_left_to_the_plain_chain():
    assert dict(Die([10**12]).rolls_to_reach(3 * 10**12).odds()) == {3: 1}


def test_a_far_goal_is_refused_before_it_is_tried():
    with pytest.raises(DiceError, match="too large"):
        d(6).rolls_to_reach(10**50).odds()


@pytest.mark.parametrize("seed", range(20))
def test_rounded_chances_stay_within_their_stated_error(seed, monkeypatch):
    rng = random.Random(seed)
    die = Distribution({rng.randrange(4): rng.randint(1, 8) for _ in range(3)} | {5: 9})
    start, goal = Distribution({rng.randrange(-3, 12): 2, 0: 1}), rng.randint(1, 30)
    monkeypatch.setattr(rolls_to_reach, "_EXACT_BITS", 0)
    found = rolls_to_reach.rolls_to_reach(goal, die, start, Budget(), 1e-13)
    truth = roll_by_roll(goal, die, start, found.highest)
    assert found.weights.keys() == truth.keys()
    assert 0 < found.error < 1e-30 and found.left_out <= 1e-13
    assert all(abs(Fraction(found.weights[n], found.total) - truth[n]) < found.error for n in truth)
