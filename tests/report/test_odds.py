import math
import pickle
import random
import statistics
from fractions import Fraction

import pytest

from boxcars.core.dense import Dense, polynomial
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.report import FORMATS, VIEWS, render
from boxcars.report.figures import figures
from boxcars.report.intervals import Z, wilson
from boxcars.report.odds import Odds
from tests.answers import answer, dice, exploding_d6, result


def odds(weights, total=None, **options):
    return Odds(Distribution(weights, total), **options)


def random_faces(seed):
    rng = random.Random(seed)
    denominators = [1] if seed % 2 else [1, 2, 3, 7]
    faces = [Fraction(rng.randint(-20, 20), rng.choice(denominators)) for _ in range(seed + 1)]
    return [int(face) if face.denominator == 1 else face for face in faces]


@pytest.mark.parametrize("seed", range(30))
def test_statistics_agree_with_the_standard_library(seed):
    faces = random_faces(seed)
    exact = list(map(Fraction, faces))
    found, mean = Odds(Distribution.equally(faces)), statistics.mean(exact)
    assert list(found) == sorted(set(faces))
    assert found.mean() == mean
    assert found.variance() == statistics.pvariance(exact)
    assert found.stdev() == pytest.approx(statistics.pstdev(exact), rel=1e-15)
    assert found.mean_deviation() == statistics.mean(abs(face - mean) for face in exact)
    assert found.quantile(0.5) == figures(found).median == statistics.median_low(faces)
    for bar in (-21, 0, Fraction(5, 2), *faces):
        assert found.at_least(bar) == Fraction(sum(face >= bar for face in faces), len(faces))
        assert found.at_most(bar) == Fraction(sum(face <= bar for face in faces), len(faces))


def test_odds_are_a_read_only_mapping():
    found = odds({3: 2, 1: 4})
    assert dict(found) == {1: Fraction(2, 3), 3: Fraction(1, 3)}
    assert (list(found.weights.items()), found.total) == ([(1, 4), (3, 2)], 6)
    assert 2 not in found
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.raises(TypeError):
        found.weights[1] = 0
    with pytest.raises(TypeError):
        found.weights.pop(1)
    assert pickle.loads(pickle.dumps(found)).weights == {1: 4, 3: 2}


def test_odds_are_equal_when_their_chances_are():
    assert odds({1: 1, 2: 2}) == odds({2: 4, 1: 2}) == {1: Fraction(1, 3), 2: Fraction(2, 3)}
    assert odds({1: 1, 2: 2}) != odds({1: 2, 2: 1})
    assert odds({1: 1}, 2) != odds({1: 1})


def test_a_float_is_read_as_written():
    assert odds(dice(1, 10)).quantile(0.1) == 1
    assert odds({Fraction(1, 10): 1, 1: 1}).at_least(0.1) == 1


def test_a_cut_roll_keeps_its_true_mean_and_its_upper_tail():
    found = Odds(exploding_d6(3))
    assert (found.accuracy, found.left_out) == ("cut", Fraction(1, 216))
    assert found.mean() == Fraction(21, 5)
    assert found.at_least(7) == Fraction(1, 6)


@pytest.mark.parametrize(
    "ask, says",
    [
        (lambda: odds({"hit": 1}).mean(), "need numbers"),
        (lambda: odds({"hit": 1}).at_least(3), "cannot all be compared"),
        (lambda: odds({}, 0).stdev(), "no outcomes"),
        (lambda: odds({1: 1}).quantile(50), "from 0 to 1"),
        (lambda: odds({1: 1}, 2).quantile(0.9), "beyond the outcomes"),
        (lambda: odds({1: 1}).interval(1), "only sampled odds"),
        (lambda: odds({1: 1}, sampled=True).mean_interval(), "one roll is too few"),
    ],
)
def test_a_question_with_no_answer_is_refused(ask, says):
    with pytest.raises(DiceError, match=says):
        ask()


def test_long_weights_in_a_polynomial_read_like_any_others():
    weights = {2 * n + 5: math.comb(1100, n) for n in range(1101) if n != 500}
    dense = result("x", Distribution(Dense(5, 2, polynomial(weights, 5, 2))))
    plain = result("x", weights)
    for format_, view in zip(FORMATS * 2, VIEWS, strict=False):
        assert render(answer(dense), format_, view, True) == render(
            answer(plain), format_, view, True
        )
    assert dense.odds.variance() == plain.odds.variance()
    assert dense.odds.at_least(1111) == plain.odds.at_least(1111)
    assert {type(weight) for weight in dense.odds.weights.values()} == {int}


def test_rounded_statistics_are_as_good_as_a_float():
    count = 4000
    found = figures(odds({10**40 + Fraction(1, n): 1 for n in range(2, count + 2)}))
    floats = [1 / n for n in range(2, count + 2)]
    assert not found.mean_is_exact
    assert found.mean - 10**40 == pytest.approx(statistics.fmean(floats), rel=1e-12)
    assert found.stdev == pytest.approx(statistics.pstdev(floats), rel=1e-12)


def test_the_spread_of_huge_outcomes():
    unit = 7**20_000
    found = figures(odds({face * unit: 1 for face in range(1, 7)}))
    assert found.stdev / unit == pytest.approx(math.sqrt(35 / 12), rel=1e-14)


@pytest.mark.parametrize("count, samples", [(1, 10), (81, 263), (999_999, 10**6)])
def test_each_end_of_an_interval_is_as_far_as_the_score_test_allows(count, samples):
    for end in wilson(count, samples):
        assert abs(count / samples - end) / math.sqrt(end * (1 - end) / samples) == pytest.approx(Z)


def test_the_interval_for_a_mean():
    faces = [1, 2, 2, 5, 6] * 20
    reach = 1.96 * statistics.stdev(faces) / 10
    found = Odds(Distribution.equally(faces), sampled=True).mean_interval()
    assert found == pytest.approx((3.2 - reach, 3.2 + reach), abs=1e-4)


def test_the_spread_of_outcomes_that_all_but_coincide():
    unit = Fraction(1, 7**5000)
    found = figures(odds({Fraction(1, 3) + face * unit: 1 for face in range(1, 7)}))
    assert found.stdev / unit == pytest.approx(math.sqrt(35 / 12), rel=1e-14)
