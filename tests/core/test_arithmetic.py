"""Sums, products, comparisons, keeps and mixtures against every roll, listed."""

import itertools
import math
import operator
import random
from collections import Counter
from fractions import Fraction

import pytest

from boxcars.core import keep_formulas, keep_scan, listing, pairs, product_arrays, products, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.keeps import kept_sum
from boxcars.core.mixing import bind
from boxcars.errors import DiceError

SEEDS = range(60)


def chances(die):
    assert all(die.weights.values())
    return {outcome: Fraction(weight, die.total) for outcome, weight in die.weights.items()}


def every_roll(function, dice):
    ways = Counter()
    for roll in itertools.product(*(die.weights.items() for die in dice)):
        ways[function(*(face for face, _ in roll))] += math.prod(weight for _, weight in roll)
    total = math.prod(die.total for die in dice)
    return {outcome: Fraction(weight, total) for outcome, weight in ways.items()}


def one_at_a_time(count, die):
    total = Distribution.certain(0)
    for _ in range(count):
        total = Distribution.weighted(every_roll(operator.add, [total, die]).items())
    return total


def d(sides):
    return Distribution.equally(range(1, sides + 1))


def any_die(rng, most_faces=5):
    if rng.random() < 0.3:
        return d(rng.randint(1, most_faces))
    spacing = rng.choice([1, 1, 1, 3, 1000, Fraction(1, 2)])
    low = rng.randint(-4, 4)
    places = rng.sample(range(most_faces + 2), rng.randint(1, most_faces))
    faces = (Fraction(low + spacing * place) for place in places)
    return Distribution({int(f) if f.denominator == 1 else f: rng.randint(1, 4) for f in faces})


@pytest.mark.parametrize("seed", SEEDS)
def test_sums(seed):
    rng = random.Random(seed)
    dice = [any_die(rng, 20) for _ in range(3)]
    assert chances(sums.add(dice, Budget())) == every_roll(lambda *xs: sum(xs), dice)
    count, die = rng.randint(0, 12), any_die(rng, 7)
    assert chances(sums.times(count, die, Budget())) == chances(one_at_a_time(count, die))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rolled_number_of_dice(seed):
    rng = random.Random(seed)
    counts, die = Distribution.equally(rng.choices(range(9), k=8)), any_die(rng, 6)
    expected = Counter()
    for count, chance in chances(counts).items():
        for total, its_chance in chances(one_at_a_time(count, die)).items():
            expected[total] += chance * its_chance
    assert chances(sums.compound(counts, die, Budget())) == expected


def test_a_mixture_of_polynomials():
    def many(count):
        return sums.add([d(30 * count), d(40), Distribution.certain(-count)], Budget())

    expected = Counter()
    for count in (1, 2, 3):
        for total, chance in chances(many(count)).items():
            expected[total] += chance / 3
    assert chances(bind(d(3), many, Budget())) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_comparisons_and_extremes(seed):
    rng = random.Random(seed)
    a, b = any_die(rng), any_die(rng)
    signs = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
    for sign, name in signs.items():
        expected = every_roll(getattr(operator, name), [a, b])
        assert chances(pairs.compare(sign, a, b, Budget())) == expected
    assert chances(pairs.higher(a, b, Budget())) == every_roll(max, [a, b])
    assert chances(pairs.lower(a, b, Budget())) == every_roll(min, [a, b])


@pytest.mark.parametrize(
    "dice",
    [
        [d(40), d(50)],
        [d(60), d(60)],
        [d(40), d(40), sums.add([d(40), Distribution.certain(-9)], Budget())],
        [any_die(random.Random(seed)) for seed in range(4)],
    ],
)
def test_products(dice):
    assert chances(products.product(dice, Budget())) == every_roll(lambda *x: math.prod(x), dice)


def kept(skip, keep):
    return lambda *roll: sum(sorted(roll, reverse=True)[skip : skip + keep])


@pytest.mark.parametrize("seed", range(150))
def test_keeps(seed):
    rng = random.Random(seed)
    kinds = rng.randint(1, 3)
    groups = [(rng.randint(1, 6 // kinds), any_die(rng)) for _ in range(kinds)]
    dice = [die for count, die in groups for _ in range(count)]
    skip, keep = rng.randint(0, len(dice) - 1), rng.randint(1, len(dice))
    assert chances(kept_sum(groups, skip, keep, Budget())) == every_roll(kept(skip, keep), dice)


@pytest.mark.parametrize("faces", [range(1, 5), range(4), range(2, 9, 3)])
def test_a_count_that_is_a_sum_of_fair_dice(faces):
    counts, die = sums.times(3, Distribution.equally(faces), Budget()), Distribution({1: 2, 3: 5})
    plain = Distribution(counts.weights)
    assert counts.fair_dice
    assert chances(sums.compound(counts, die, Budget())) == chances(
        sums.compound(plain, die, Budget())
    )


@pytest.mark.parametrize("other", [(12, 20), (9, 31)], ids=["like", "unlike"])
def test_products_of_long_weights(other):
    a, b = sums.times(12, d(20), Budget()), sums.times(other[0], d(other[1]), Budget())
    expected = pairs.combine(operator.mul, a, b, Budget())
    assert product_arrays.of_long_weights(a, b, Budget()).weights == expected.weights


@pytest.mark.parametrize("seed", SEEDS)
def test_each_way_to_keep(seed):
    rng = random.Random(seed)
    faces = [rng.choices(range(7), k=rng.randint(1, 4)) for _ in range(rng.randint(1, 3))]
    groups = [(rng.randint(1, 2), rng.choice([Distribution.equally(f), d(len(f))])) for f in faces]
    dice = [die for count, die in groups for _ in range(count)]
    keep, total = rng.randint(1, len(dice)), math.prod(die.total for die in dice)
    skip, low = rng.randint(0, len(dice) - keep), min(die.lowest for die in dice)
    by_formula = keep_formulas.highest(groups, keep, low, 1, Budget())
    assert chances(Distribution(by_formula, total)) == every_roll(kept(0, keep), dice)
    for sparse in (True, False):
        families = keep_scan.families_of(groups)
        scanned = keep_scan.scan(families, skip, keep, low, 1, sparse, Budget())
        assert chances(Distribution(scanned, total)) == every_roll(kept(skip, keep), dice)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_highest_two_of_wide_dice(seed):
    rng = random.Random(seed)
    wide = [Distribution.equally(rng.choices(range(-9, 40, 3), k=9)) for _ in range(3)]
    groups = list(zip(rng.choice([(1, 1), (1, 2), (1, 1, 1), (3,)]), wide, strict=False))
    dice = [die for count, die in groups for _ in range(count)]
    weights = keep_formulas.highest_two(groups, min(x.lowest for x in dice), 3, Budget())
    total = math.prod(die.total for die in dice)
    assert chances(Distribution(weights, total)) == every_roll(kept(0, 2), dice)


@pytest.mark.parametrize("count, keep", [(5, 4), (6, 5), (10, 8)])
def test_dropping_a_few(count, keep):
    die = Distribution({1: 4, 2: 1, 4: 2})
    weights = keep_formulas.highest([(count, die)], keep, 1, 1, Budget())
    assert chances(Distribution(weights, 7**count)) == every_roll(kept(0, keep), [die] * count)


@pytest.mark.parametrize("count, keep", [(2, 1), (3, 2), (5, 2), (5, 4), (5, 5)])
@pytest.mark.parametrize("faces", [range(1, 3), range(1, 7), range(-4, 6, 3)])
def test_keeping_fair_dice(count, keep, faces):
    weights = keep_formulas.highest_of_fair_dice(count, faces, keep, Budget())
    expected = every_roll(kept(0, keep), [Distribution.equally(faces)] * count)
    assert chances(Distribution(weights, len(faces) ** count)) == expected


@pytest.mark.parametrize("length", [1, 2, 7, 12, 40])
def test_the_lowest_kept_totals_alone(length):
    die = Distribution({1: 4, 3: 2, 7: 3, 9: 1, 15: 1})
    weights = keep_formulas.highest_below(length, 4, die, 3, 2, Budget())
    expected = {x: p for x, p in every_roll(kept(0, 3), [die] * 4).items() if x < 3 + 2 * length}
    assert chances(Distribution(weights, die.total**4)) == expected


def test_keeping_cut_dice_at_most_doubles_what_is_left_out():
    die = Distribution({face: 2 ** (30 - face) for face in range(1, 31)}, 2**30)
    families = keep_scan.families_of([(8, die)])
    every = Distribution(keep_scan.scan(families, 0, 6, 1, 1, False, Budget()), die.total**8)
    result = kept_sum([(8, die)], 0, 6, Budget())
    assert result.weights.items() < every.weights.items()
    assert result.left_out <= 2 * every.left_out


@pytest.mark.parametrize("count", range(5))
def test_listing(count):
    die = Distribution({1: 2, 4: 1, 5: 3})
    faces = list(die.weights.items())
    rolls = Distribution(dict(listing.rolls_of(count, faces, Budget())), die.total**count)
    assert chances(rolls) == every_roll(lambda *roll: tuple(sorted(roll)), [die] * count)
    hands = Counter(itertools.combinations([1, 1, 4, 5, 5, 5], count))
    assert dict(listing.hands_of(count, faces, Budget())) == hands
    assert listing.count_hands(count, [2, 1, 3]) == len(hands)


def test_a_die_fed_back_into_itself_is_rounded_within_the_stated_error():
    die = Distribution({0: 1, 1: 10**15})
    for _ in range(50):
        die = pairs.lower(die, die, Budget())
    assert die.accuracy == "approximate"
    assert die.error < 1e-12
    assert die.weights[1] / die.total == pytest.approx(math.exp(-(2**50) / 1e15), abs=1e-12)


@pytest.mark.parametrize("count, sides", [(10**9, 6), (6000, 10**6), (10**400, 2)])
def test_an_impossible_sum_is_refused(count, sides):
    with pytest.raises(DiceError, match="memory limit"):
        sums.times(count, d(sides), Budget())


@pytest.mark.parametrize("seed", range(20))
def test_fair_dice_of_several_kinds(seed):
    rng = random.Random(seed)
    lows = [rng.randint(-3, 3) for _ in range(3)]
    kinds = [(rng.randint(2, 5), Distribution.equally(range(x, rng.randint(5, 9)))) for x in lows]
    parts = [sums.times(count, die, Budget()) for count, die in kinds]
    expected = every_roll(lambda *xs: sum(xs), [one_at_a_time(*kind) for kind in kinds])
    assert chances(sums.add(parts, Budget())) == expected


@pytest.mark.parametrize("faces", [{0: 7, 1: 3}, {-1: 1, 0: 6, 1: 3}, {2: 5, 8: 1}, {-7: 2, -4: 1}])
def test_many_dice_of_few_faces(faces):
    die = Distribution(faces)
    assert chances(sums.times(45, die, Budget())) == chances(one_at_a_time(45, die))


@pytest.mark.parametrize("fewest", [0, 2, 20])
def test_a_widely_rolled_number_of_dice(fewest):
    counts = Distribution({n: n % 4 + 1 for n in range(fewest, 40) if n % 7 != 3})
    die = Distribution({1: 2, 2: 1, 4: 3})
    expected = bind(counts, lambda n: sums.times(n, die, Budget()), Budget())
    assert chances(sums.compound(counts, die, Budget())) == chances(expected)


@pytest.mark.parametrize("seed", range(20))
def test_products_in_arrays(seed):
    rng = random.Random(seed)

    def die(lowest, bits):
        faces = rng.sample(range(lowest, 24), rng.randint(1, 7))
        return Distribution({face: rng.randrange(1, 2**bits) for face in faces})

    short = [die(rng.choice([-3, 1]), 3)] * rng.randint(1, 4) + [die(-3, 3)] * (seed % 2)
    found = product_arrays.of_short_weights(short, Budget())
    assert chances(found) == every_roll(lambda *xs: math.prod(xs), short)
    long = [die(1, rng.randint(1, 750)) for _ in range(2)]
    assert chances(product_arrays.of_long_weights(*long, Budget())) == every_roll(
        operator.mul, long
    )
