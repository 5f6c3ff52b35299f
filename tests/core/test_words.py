from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from boxcars.core import words

TINY = Fraction(1, 10**5000)


@pytest.mark.parametrize(
    "chance, text",
    [
        (0, "0%"),
        (1, "100%"),
        (Fraction(11, 36), "30.56%"),
        (Fraction(1, 8), "12.5%"),
        (Fraction(1, 32), "3.13%"),
        (Fraction(50001, 100000), "50.00%"),
        (Fraction(1, 1296), "0.077%"),
        (Fraction(1, 10**5), "0.001%"),
        (Fraction(1, 3 * 10**9), "3.3e-8%"),
        (TINY, "1e-4998%"),
        (Fraction(99999, 100000), "99.999%"),
        (1 - TINY, ">99.999999%"),
        (0.25, "25%"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_percentage(chance, text):
    assert words.percent(chance) == text


@pytest.mark.parametrize("write", [words.percent, words.column_percent])
def test_what_is_possible_is_never_0_or_100_percent(write):
    for total in [k * 10**n + step for n in range(1, 30) for k in (1, 2, 5) for step in (-1, 0, 1)]:
        for text in (write(1, total), write(total - 1, total)):
            assert text[0] in "<>" or 0 < Decimal(text[:-1]) < 100


def test_a_column_rounds_as_decimal_arithmetic_does():
    for total in (36, 160, 1296, 8000):
        for weight in range(total + 1):
            wanted = (Decimal(100 * weight) / total).quantize(Decimal("0.01"), ROUND_HALF_UP)
            assert words.column_percent(weight, total) == f"{wanted}%"


@pytest.mark.parametrize(
    "value, text",
    [
        (0, "0"),
        (100, "100"),
        (Fraction(-21, 5), "-4.2"),
        (Fraction(15869, 1296), "12.24"),
        (10**15 - 1, "999,999,999,999,999"),
        (10**15, "1e15"),
        (10**20 - 1, "1e20"),
        (-3 * 10**300_000, "-3e300000"),
        (-TINY, "-1e-5000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_number(value, text):
    assert words.number(value) == text


def test_a_chance_keeps_its_counts_unreduced():
    assert words.chance(3, 6) == ("50%", "3/6, 1 in 2")
    assert words.chance(1, 36) == ("2.78%", "1/36")
    assert words.chance(3, 6, exact=False) == ("50%", "1 in 2")
    assert words.chance(1, 10**5000) == ("under 1 in a billion", "1e-4998%")
