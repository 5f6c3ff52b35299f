"""Pools and decks against brute force and Icepool."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import icepool
import pytest

from boxcars import Deck, DiceError, Die, Pool, d
from tests.dice.truth import chances, of_icepool


def longest_run(roll):
    return max(n for low in roll for n in range(1, 8) if set(range(low, low + n)) <= set(roll))


READINGS = [
    (lambda pool: pool, lambda roll: roll),
    (lambda pool: pool.sum(), sum),
    (lambda pool: pool.count(), len),
    (lambda pool: pool.count(2), lambda roll: roll.count(2)),
    (lambda pool: pool.count({1, 3}), lambda roll: roll.count(1) + roll.count(3)),
    (lambda pool: pool.count(lambda x: x > 2), lambda roll: sum(x > 2 for x in roll)),
    (lambda pool: pool.highest(), lambda roll: roll[-1:]),
    (lambda pool: pool.highest(2).sum(), lambda roll: sum(roll[-2:])),
    (lambda pool: pool.highest(9).sum(), sum),
    (lambda pool: pool.lowest(0), lambda roll: ()),
    (lambda pool: pool.lowest(3).highest(1).sum(), lambda roll: roll[2]),
    (lambda pool: pool.distinct().sum(), lambda roll: sum(set(roll))),
    (lambda pool: pool.largest_set(), lambda roll: max(Counter(roll).values())),
    (lambda pool: pool.longest_run(), longest_run),
    (lambda pool: pool.map(lambda x: x % 3).lowest().sum(), lambda roll: min(x % 3 for x in roll)),
    (lambda pool: pool.highest(2).map(lambda x: x * x).sum(), lambda r: r[-1] ** 2 + r[-2] ** 2),
]
CARDS = [1, 1, 1, 2, 3, 3, 4, 6]
POOLS = [
    (d(4).pool(4), list(product(range(1, 5), repeat=4))),
    (Pool(d(3), d(6), d(3), 2), list(product([1, 2, 3], [1, 2, 3], range(1, 7), [2]))),
    (Pool(d(2).pool(2), Die([1, 1, 4])), list(product([1, 2], [1, 2], [1, 1, 4]))),
    (Deck(CARDS).deal(4), list(combinations(CARDS, 4))),
]


@pytest.mark.parametrize("pool, rolls", POOLS)
@pytest.mark.parametrize("read, function", READINGS)
def test_pools_agree_with_brute_force(pool, rolls, read, function):
    assert read(pool).odds() == chances(function(tuple(sorted(roll))) for roll in rolls)


@pytest.mark.parametrize(
    "ours, theirs",
    [
        (d(10).pool(20).largest_set(), icepool.d10.pool(20).largest_count()),
        (d(10).pool(12).longest_run(), icepool.d10.pool(12).largest_straight()),
        (d(12).pool(15).distinct().count(), icepool.d12.pool(15).unique().size()),
        (d(6).reroll(1).pool(30).highest(4).sum(), icepool.Die(range(2, 7)).highest(30, 4)),
        (d(6).pool(5).explode(times=3).sum(), 5 @ icepool.d6.explode(depth=3)),
        (
            d(6).pool(4).explode(times=2).highest(3).sum(),
            icepool.d6.explode_to_pool(4, depth=2).highest(3).sum(),
        ),
        (
            Deck(list(range(13)) * 4).deal(7).longest_run(),
            icepool.Deck(range(13), times=4).deal(7).largest_straight(),
        ),
    ],
    ids=lambda die: repr(die) if isinstance(die, Die) else "",
)
def test_large_pools_agree_with_icepool(ours, theirs):
    assert ours.odds() == of_icepool(theirs)


def test_each_die_explodes_on_its_own_highest_face():
    assert Pool(d(4), d(6)).explode().sum().mean() == Fraction(10, 3) + Fraction(21, 5)
    assert Pool(d(4), d(6)).explode().count().mean() == Fraction(4, 3) + Fraction(6, 5)


def test_kept_dice_can_be_thrown_again():
    best = d(3).pool(2).highest()
    rolls = list(product([1, 2, 3], repeat=3))
    rerolled = chances(c if max(a, b) == 2 else max(a, b) for a, b, c in rolls)
    exploded = chances(3 + c if max(a, b) == 3 else max(a, b) for a, b, c in rolls)
    assert best.reroll(2, times=1).sum().odds() == rerolled
    assert best.explode(times=1).sum().odds() == exploded


def test_the_size_of_a_pool_may_be_rolled():
    assert d(6).pool(d(3) - 1).count(6).mean() == Fraction(1, 6)


def test_cards_may_be_labels_or_tuples():
    lands = Deck({"land": 24, "spell": 36}).deal(7).count("land")
    assert lands.odds().at_least(2) == Fraction(139357, 162545)
    deck = Deck(product(range(4), "SH"))
    assert deck.deal(2).count((0, "S")).mean() == Fraction(1, 4)
    assert deck.deal(2).map(lambda card: card[1]).largest_set().odds()[2] == Fraction(3, 7)
    assert set(deck.deal(1).odds()) == {(card,) for card in product(range(4), "SH")}


@pytest.mark.parametrize(
    "slip, words",
    [
        (lambda: d(6).pool(3) + 1, ".sum()"),
        (lambda: d(6) + d(6).pool(3), ".sum()"),
        (lambda: d(6).pool(3) >= 4, ".count(test)"),
        (lambda: d(6) == d(6).pool(3), ".sum()"),
        (lambda: d(6).pool(-1), "negative"),
        (lambda: Pool([d(6), d(8)]), "*dice"),
        (lambda: Pool(d(6), d(8)).highest().explode(), "keep afterwards"),
        (lambda: Deck([1, 2]).deal(1).reroll(1), "cards"),
        (lambda: Deck([1, 2]).deal(3), "2 cards"),
        (lambda: Deck({"land": 1.5}), "whole"),
        (lambda: Deck({"land": 10**12}), "limit"),
    ],
)
def test_slips_fail_with_a_hint(slip, words):
    with pytest.raises(DiceError) as caught:
        slip()
    assert words in str(caught.value)


def test_a_rolled_pool_may_stand_for_the_other_pool():
    pool = d(6).pool(3)
    assert pool.wins((3, 4)).odds() == pool.wins(Pool(3, 4)).odds()
    assert pool.without((6, 6)).count().odds()[1] == Fraction(16, 216)


def test_a_symbol_is_one_word():
    with pytest.raises(DiceError, match="single words"):
        Die(["s a"]).pool(2).symbols("s a")
