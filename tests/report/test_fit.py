"""The goodness-of-fit test, against known values and by its own error rate."""

import random
from collections import Counter

import pytest

from boxcars.core.distribution import Distribution
from boxcars.report.fit import check, chi_squared_tail
from boxcars.report.odds import Odds

FAIR = Odds(Distribution.equally(range(1, 7)))


def sample(counts):
    return Odds(Distribution(dict(counts)), sampled=True)


@pytest.mark.parametrize(
    "value, freedom, tail",
    [(6.635, 1, 0.01), (5.991, 2, 0.05), (11.07, 5, 0.05), (124.34, 100, 0.05)],
)
def test_the_tail_matches_the_usual_tables(value, freedom, tail):
    assert chi_squared_tail(value, freedom) == pytest.approx(tail, rel=2e-3)


def test_one_fair_sample_in_ten_has_a_p_value_under_a_tenth():
    rng = random.Random(1)
    samples = (sample(Counter(rng.choices(range(1, 7), k=300))) for _ in range(1000))
    assert 70 < sum(check(each, FAIR).p_value < 0.1 for each in samples) < 130


@pytest.mark.parametrize(
    "counts, exact, words",
    [
        (dict.fromkeys(range(1, 7), 100), FAIR, "agrees"),
        (dict.fromkeys(range(1, 7), 100) | {6: 145}, FAIR, "further"),
        (dict.fromkeys(range(1, 7), 100) | {6: 200}, FAIR, "does not fit"),
        (dict.fromkeys(range(1, 8), 100), FAIR, "7, which cannot happen"),
        ({3: 1}, FAIR, "too few"),
        ({3: 9}, Odds(Distribution.certain(3)), "agrees"),
        ({0: 990, 1: 10}, Odds(Distribution({0: 10**6, 1: 1})), "does not fit"),
        ({1: 500, 2: 250, 3: 250}, Odds(Distribution({1: 2, 2: 1}, 4)), "agrees"),
    ],
)
def test_verdicts(counts, exact, words):
    assert words in check(sample(counts), exact).verdict
