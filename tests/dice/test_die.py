"""Dice against brute force: every combination of plain faces, counted."""

import math
import operator
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import boxcars
from boxcars import DiceError, Die, chance, d, highest, lowest, parse
from boxcars.dice.converting import tree_of


def brute(function, *sides):
    results = Counter(function(*roll) for roll in product(*(range(1, n + 1) for n in sides)))
    return {result: Fraction(count, math.prod(sides)) for result, count in results.items()}


OPERATORS = ["add", "sub", "mul", "floordiv", "mod", "pow", "lt", "le", "gt", "ge", "eq", "ne"]


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_work_with_a_die_on_either_side(name):
    apply = getattr(operator, name)
    assert apply(d(6), d(4)).odds() == brute(apply, 6, 4)
    assert apply(d(6), 3).odds() == brute(lambda a: apply(a, 3), 6)
    assert apply(3, d(6)).odds() == brute(lambda a: apply(3, a), 6)
    assert apply(np.int64(3), d(6)).odds() == brute(lambda a: apply(3, a), 6)


@pytest.mark.parametrize(
    "die, function, sides",
    [
        (d(6) / d(4), Fraction, (6, 4)),
        (1 / d(4), lambda a: Fraction(1, a), (4,)),
        (d(6) * 0.1, lambda a: Fraction(a, 10), (6,)),
        (abs(-d(6) + 3), lambda a: abs(3 - a), (6,)),
        (math.floor(d(6) / 4), lambda a: a // 4, (6,)),
        (math.ceil(d(6) / 4), lambda a: (a + 3) // 4, (6,)),
        (round(d(6) / 2), lambda a: (a + 1) // 2, (6,)),
        (math.trunc(-d(6) / 4), lambda a: -(a // 4), (6,)),
        (d(6) - d(4) - 1 + d(3), lambda a, b, c: a - b - 1 + c, (6, 4, 3)),
        (sum([d(4), d(6), 2]), lambda a, b: a + b + 2, (4, 6)),
        (d(2) @ d(4), lambda n, a, b: a + b * (n == 2), (2, 4, 4)),
        (highest(d(6), d(4), 3), lambda a, b: max(a, b, 3), (6, 4)),
        (lowest(d(6), d(8)), min, (6, 8)),
        (d(6).map(lambda a: a > 4), lambda a: int(a > 4), (6,)),
        (d(2).map(lambda a: d(4) if a == 1 else 0), lambda a, b: b * (a == 1), (2, 4)),
        (d(6).reroll([1, 2], times=1), lambda a, b: a if a > 2 else b, (6, 6)),
        (d(6).reroll((1, 2)), lambda a: a + 2, (4,)),
        (d(6).given(lambda a: a % 2), lambda a: 2 * a - 1, (3,)),
        (d(3).explode(times=2), lambda a, b, c: a + (a == 3) * (b + (b == 3) * c), (3, 3, 3)),
        ((d(3) + 1).explode(times=1), lambda a, b: a + 1 + (a == 3) * (b + 1), (3, 3)),
        (Die([d(2), 0, 0]), lambda a, b: b * (a == 1), (3, 2)),
        (Die(range(-1, 2)), lambda a: a - 2, (3,)),
        (Die({"hit": 0.5, "miss": 1, "never": 0}), lambda a: "hit" if a == 1 else "miss", (3,)),
        (Die(["hit", "miss"]) == "hit", lambda a: a - 1, (2,)),
        (d(d(2)), lambda sides, a: min(sides, a), (2, 2)),
    ],
    ids=lambda value: repr(value) if isinstance(value, Die) else "",
)
def test_odds_agree_with_brute_force(die, function, sides):
    assert die.odds() == brute(function, *sides)


def test_each_mention_is_a_new_roll():
    x = d(6)
    assert (x + x).odds() == (2 @ x).odds() != (2 * x).odds()


def test_outcomes_have_one_form():
    assert [type(face) for face in Die([True, 2.0, Fraction(3), np.int8(4)]).odds()] == [int] * 4
    assert chance(0.29).chance() == Fraction(29, 100)


def test_a_long_sum_is_one_node():
    total = sum(d(2) for _ in range(5000)) - 1
    assert len(tree_of(total).args) == 5001
    assert total.mean() == 7499


def test_a_deep_tree_needs_no_recursion():
    die = d(2)
    for _ in range(3000):
        die = highest(die, 1)
    assert die.mean() == Fraction(3, 2)
    assert die.roll().value in (1, 2)
    assert set(die.simulate(100, seed=1)) == {1, 2}
    assert len(repr(die)) < 80


def test_an_endless_roll_is_cut_but_its_mean_is_not():
    die = d(6).explode()
    assert die.mean() == Fraction(21, 5)
    assert 0 < die.odds().left_out <= 1e-12 < die.odds(tail=1e-3).left_out <= 1e-3
    assert (die + die.explode(1)).odds().accuracy == "cut"


def test_rolls_to_reach():
    def rolls(*faces):
        return next(n for n in range(4) if 2 + sum(faces[:n]) >= 5)

    assert d(3).rolls_to_reach(5, start=2).odds() == brute(rolls, 3, 3, 3)


def test_a_seed_repeats_a_roll():
    die = d(6).pool(4).highest(3).sum()
    rolls = [die.roll(seed=seed) for seed in range(20)]
    assert [str(roll) for roll in rolls] == [str(die.roll(rng=random.Random(n))) for n in range(20)]
    for roll in rolls:
        faces = sorted(int(letter) for letter in roll.detail if letter.isdigit())
        assert (len(faces), sum(faces[1:])) == (4, roll.value)


def test_a_yes_no_roll_can_be_tested():
    assert chance(1).roll()
    assert not chance(0).roll()


@pytest.mark.parametrize(
    "text, options",
    [
        ("3d6", {}),
        ("sum 3d6", {"language": "troll"}),
        ("output 3d6", {}),
        ("Nd6", {"params": {"N": 3.0}}),
        ('output d4 named "a" output 3d6 named "b"', {"output": "b"}),
        ("output d4 output 3d6", {"output": 1}),
    ],
)
def test_parse_reads_every_language(text, options):
    assert (parse(text, **options) + 1).odds() == (3 @ d(6) + 1).odds()


def test_an_error_points_into_parsed_text():
    with pytest.raises(DiceError) as caught:
        parse("1 + d0").odds()
    assert caught.value.line == 1


@pytest.mark.parametrize(
    "slip, words",
    [
        (lambda: bool(d(6) > 3), "rule"),
        (lambda: 2 <= d(6) <= 4, "rule"),
        (lambda: max(d(6), d(6)), "highest"),
        (lambda: (d(6) > 1) & (d(6) < 5), "rule"),
        (lambda: ~(d(6) > 1), "rule"),
        (lambda: list(d(6)), ".odds()"),
        (lambda: int(d(6)), ".roll()"),
        (lambda: d(6) @ 3, "3 @ d(6)"),
        (lambda: -1 @ d(6), "negative"),
        (lambda: 1.5 @ d(6), "whole"),
        (lambda: (1 / 3) ** d(6), "Fraction"),
        (lambda: d(0), "at least one side"),
        (lambda: d("2d6"), "parse"),
        (lambda: d([1, 2]), "Die"),
        (lambda: Die(6), "d(6)"),
        (lambda: Die([]), "at least one side"),
        (lambda: Die({1: -1}), "0 or more"),
        (lambda: Die([math.nan]), "finite"),
        (lambda: Die([{1}]), "frozenset"),
        (lambda: chance(29), "0.29"),
        (lambda: chance("29%"), "0.29"),
        (lambda: d(6).chance(), "compare it first"),
        (lambda: highest([d(6), d(8)]), "*dice"),
        (lambda: (Die(["a", "b"]) * 2).odds(), "number"),
        (lambda: Die(["a", "b"]).mean(), "number"),
        (lambda: d(6).map(lambda face: None).odds(), "return"),
        (lambda: d(6).map(3), "function"),
        (lambda: d(6).reroll(d(6) < 3), "lambda"),
        (lambda: d(6).reroll("<3"), "lambda"),
        (lambda: d(6).reroll(range(7)).odds(), "never"),
        (lambda: d(6).given(7).odds(), "no roll"),
        (lambda: d(1).explode().odds(), "times="),
        (lambda: d(6).explode().explode().odds(), "no highest face"),
        (lambda: d(6).roll(seed=1, rng=random.Random()), "not both"),
        (lambda: d(6).roll(rng=1), "seed="),
        (lambda: d(6).simulate(0), "1 or more"),
        (lambda: parse("output 1 output 2"), "output="),
        (lambda: parse("d6", params={"N": 1}), "does not use"),
    ],
)
def test_slips_fail_with_a_hint(slip, words):
    with pytest.raises(DiceError) as caught:
        slip()
    assert words in str(caught.value)


def test_a_slip_in_the_users_function_is_theirs_to_see():
    with pytest.raises(ZeroDivisionError):
        d(6).reroll(lambda face: 1 / (face - 1)).odds()


@pytest.mark.parametrize(
    "text",
    [
        "d(20) + 5 >= 15",
        "2 @ d(8) - d(4) + 3",
        "(d(6) + 1) * 2",
        "5 @ (d(10) >= 8)",
        "d(6).pool(4).highest(3).sum()",
        "d(6).pool(4).count(6)",
        "d(6).reroll(1).explode(6)",
        "highest(d(20), d(20))",
        "Die({'hit': 1, 'miss': 2})",
    ],
)
def test_a_die_is_named_as_it_was_written(text):
    assert repr(eval(text)) == f"<Die {text}>"


def test_a_notebook_shows_the_odds_unless_they_are_out_of_reach():
    assert "<table" in d(6)._repr_html_()
    assert (10**12 @ d(6))._repr_html_() is None


def test_every_public_name_loads():
    assert [getattr(boxcars, name).__name__ for name in boxcars.__all__] == boxcars.__all__
    assert not hasattr(boxcars, "no_such_name")


def test_importing_the_package_imports_nothing_else():
    code = "import sys; old = {*sys.modules}; import boxcars; print(*{*sys.modules} - old)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["boxcars"]
