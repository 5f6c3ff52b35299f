"""`rule`, `fold` and `chain` against brute force, Icepool and known results."""

import math
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import icepool
import pytest

from boxcars import Deck, DiceError, Pool, chain, chance, d, fold, highest, rule
from tests.dice.truth import chances, of_icepool

D4 = range(1, 5)


def test_a_rule_may_return_dice():
    @rule
    def strike(roll, armor):
        return 2 @ d(8) + 3 if roll == 20 else d(8) + 3 if roll + 5 >= armor else 0

    assert strike(highest(d(20), d(20)), armor=15).mean() == Fraction(321, 50)


def test_each_argument_is_rolled_once():
    spread = rule(lambda a, *, b: (a - a, a * b))(d(4), b=d(4))
    assert spread.odds() == chances((0, a * b) for a, b in product(D4, D4))


@pytest.mark.parametrize("size", [0, 1, 3])
def test_a_pool_arrives_as_a_sorted_tuple(size):
    seen = rule(lambda roll: (type(roll) is tuple, roll))(d(4).pool(size))
    assert seen.odds() == chances((1, tuple(sorted(roll))) for roll in product(D4, repeat=size))


def test_plain_arguments_arrive_in_their_places():
    @rule
    def look_up(table, roll, cap, scale, default=None):
        return min(table.get(roll, default), cap) * scale

    found = look_up({1: 30}, d(2), math.inf, default=d(1), scale=0.1)
    assert found.odds() == chances([3, Fraction(1, 10)])


def test_a_rule_may_return_a_tuple_with_dice_in_it():
    assert rule(lambda a: (a, d(a)))(d(2)).odds() == chances([(1, 1), (1, 1), (2, 1), (2, 2)])


def test_a_rule_may_call_itself():
    @rule
    def blows(hp):
        return 0 if hp <= 0 else 1 + blows(hp - d(4))

    assert blows(60).odds() == d(4).rolls_to_reach(60).odds()


def test_nothing_is_called_until_the_die_is_read():
    calls = []
    die = fold(lambda *args: calls.append(args) or 0, 0, d(2).pool(2).map(calls.append))
    repr(rule(calls.append)(die).explode())
    assert calls == []


def test_fold_sees_every_face_in_order_with_counts_of_zero():
    seen = fold(lambda state, *row: (*state, row), (), Pool(1, 3), d(2).pool(1))
    first, second = ((1, 1, 1), (2, 0, 0), (3, 1, 0)), ((1, 1, 0), (2, 0, 1), (3, 1, 0))
    assert seen.odds() == chances([first, second])


def test_fold_reads_a_pool_too_large_to_list():
    pairs = fold(lambda pairs, face, count: pairs + count // 2, 0, d(10).pool(40))
    assert pairs.odds() == of_icepool((icepool.d10.pool(40) // 2).size())


def test_fold_reads_several_pools():
    def matches(state, face, ours, theirs):
        return state + min(ours, theirs)

    both = fold(matches, 0, d(6).pool(5), Deck(list(range(1, 9)) * 2).deal(4))
    hand = icepool.Deck(range(1, 9), times=2).deal(4)
    assert both.odds() == of_icepool((icepool.d6.pool(5) & hand).size())


def test_a_chain_until_it_stops():
    fight = chain(lambda hp: hp - d(4), 3, until=lambda hp: hp <= 0)

    def run(rolls):
        return next((3 - sum(rolls[:n]), n) for n in range(4) if sum(rolls[:n]) >= 3)

    runs = [run(rolls) for rolls in product(D4, repeat=3)]
    assert fight.both.odds() == chances(runs)
    assert fight.final.odds() == chances(final for final, _ in runs)
    assert fight.steps.odds() == chances(steps for _, steps in runs)


def test_a_chain_with_cycles_has_an_exact_mean():
    ruin = chain(lambda coins: coins + 2 * chance(0.5) - 1, 3, until={0, 10})
    assert ruin.steps.mean() == 3 * 7
    assert ruin.final.odds() == {0: Fraction(7, 10), 10: Fraction(3, 10)}


def test_a_chain_for_a_rolled_number_of_steps():
    assert chain(lambda x: x + d(6), 0, times=d(4)).final.odds() == (d(4) @ d(6)).odds()


def test_a_chain_ends_at_whichever_comes_first():
    tries = chain(lambda _: d(2), 0, until=2, times=3).steps
    assert tries.odds() == chances([1, 1, 2, 3])


def test_a_state_may_be_a_named_tuple():
    class Duel(NamedTuple):
        ours: int
        theirs: int

    duel = chain(lambda s: s._replace(theirs=s.theirs - d(2)), Duel(d(2), 5), times=1)
    assert duel.final.map(lambda s: s.ours + s.theirs).odds() == chances([4, 5, 5, 6])


@pytest.mark.parametrize(
    "slip, words",
    [
        (lambda: rule(5), "function"),
        (lambda: rule(lambda x: [x])(d(6)).odds(), "tuple"),
        (lambda: rule(lambda x: x if x > 3 else None)(d(6)).odds(), "return"),
        (lambda: rule(lambda x: 1 if d(6) > x else 0)(d(6)).odds(), "rule"),
        (lambda: rule(lambda x: d(x).roll())(d(6)).odds(), "the die itself"),
        (
            lambda: rule(max)(d(10).pool(500)).odds(),
            "ask about fewer dice, or estimate the odds with .simulate()",
        ),
        (lambda: fold(max, 0), "pools"),
        (lambda: fold(max, d(6).pool(2), d(6)), "plain value"),
        (lambda: fold(lambda *_: None, 0, d(6).pool(2)).odds(), "return"),
        (lambda: chain(abs, 0), "until="),
        (lambda: chain(abs, 0, times=-1), "negative"),
        (lambda: chain(lambda x: d(6), 0, until=7).final.odds(), "never"),
    ],
)
def test_slips_fail_with_a_hint(slip, words):
    with pytest.raises(DiceError) as caught:
        slip()
    assert words in str(caught.value)
