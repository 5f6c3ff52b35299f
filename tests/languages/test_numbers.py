from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from boxcars import DiceError
from boxcars.languages.numbers import read_number


@pytest.mark.parametrize(
    "number, forms",
    [
        (Fraction(29, 100), [0.29, ".29", "0,29", "0,290", "29%", "29\u202f%", Decimal("0.29")]),
        (Fraction(-3, 2), ["-1.5", "−1,5", "– 3/2", "-15e-1", np.float64(-1.5)]),
        (1_000_000, ["1,000,000", "1\xa0000\xa0000", "1_000_000", "+1e6", 1e6, np.int64(10**6)]),
        (Fraction(1, 200), ["0,5 %", "1/2%", "1 / 200"]),
    ],
)
def test_each_way_of_writing_gives_the_same_number(number, forms):
    for form in forms:
        assert read_number(form) == number
        assert type(read_number(form)) is type(number)


@pytest.mark.parametrize(
    "given, words",
    [
        ("1,500", "1500 or 1.500"),
        ("1/0", "divides by zero"),
        ("1e999999999999", "limit"),
        *((each, "expected a number") for each in ["", ".", "1 1/2", "1½", "1.2.3", "1,2,3", "%"]),
        *((each, "expected a number") for each in [True, None, [1], float("inf"), float("nan")]),
    ],
)
def test_anything_unclear_is_refused(given, words):
    with pytest.raises(DiceError, match=words):
        read_number(given)


def test_a_number_may_be_longer_than_int_allows():
    assert read_number("1" + "0" * 5000) == 10**5000
