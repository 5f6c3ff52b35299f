"""AnyDice programs from end to end: detection, views, rolls, and sizes that cannot be listed."""

from fractions import Fraction
from functools import cache
from math import comb

import pytest

import boxcars
from tests import command
from tests.languages.anydice.helpers import odds

TWO_OUTPUTS = 'loop N over {1..2} { output Nd2 named "[N] dice" }'


@pytest.mark.parametrize(
    "text", ["output d6", "output3d6", "\\ sum 3d6 \\ output d6", "X: #3 output X", "output{1}"]
)
def test_detection(text):
    assert boxcars.ask(program=text).language == "anydice"


@pytest.mark.parametrize(
    "view, figures",
    [
        ("at-least", ["100", "75", "25"]),
        ("at-most", ["25", "75", "100"]),
        ("transposed", ["25", "50", "25"]),
        ("summary", ["3", "0.71"]),
    ],
)
def test_views(view, figures):
    shown = iter(command.run("odds", TWO_OUTPUTS, "--view", view).stdout.split()[8:])
    assert all(any(word.startswith(figure) for word in shown) for figure in figures)


def test_a_roll_draws_from_each_output():
    rolls = command.answer("roll", TWO_OUTPUTS, "-n", 40, "--seed", 1)["rolls"]
    seen = {(roll["label"], roll["value"]) for roll in rolls}
    assert seen == {("1 dice", 1), ("1 dice", 2), ("2 dice", 2), ("2 dice", 3), ("2 dice", 4)}


def test_an_empty_output_can_be_shown():
    assert command.answer("odds", "output d{} output 1")["outputs"][0]["outcomes"] == []
    assert command.run("odds", "output d{} output 1").returncode == 0


@pytest.mark.parametrize(
    "body",
    [
        "result: S >= 8",
        "result: [count {8..10} in S]",
        "H: 0 loop X over S { if X > 7 { H: H + 1 } } result: H",
        "H: 0 loop I over {1..#S} { if I@S = 10 { H: H + 1 } else { H: H + (I@S > 7) } } result: H",
    ],
)
def test_successes_in_a_large_pool(body):
    expected = {k: Fraction(comb(60, k) * 3**k * 7 ** (60 - k), 10**60) for k in range(61)}
    assert odds(f"function: f S:s {{ {body} }} output [f 60d10]") == expected


def test_ones_that_cancel_the_best_dice():
    """A 10 is left only if the tens outnumber the ones."""
    ways = sum(
        comb(30, tens) * comb(30 - tens, ones) * 8 ** (30 - tens - ones)
        for tens in range(31)
        for ones in range(min(tens, 31 - tens))
    )
    chances = odds("function: f S:s { result: ((S = 1) + 1)@S } output [f 30d10]")
    assert chances[10] == Fraction(ways, 10**30)


@pytest.mark.parametrize("depth, damage", [(200, (1, 1, 4, 7)), (30, (0, 0, 2, 5))])
def test_rounds_to_win(depth, damage):
    @cache
    def rounds(left, calls):
        if left <= 0:
            return {0: 1}
        if calls == depth:
            return {1: 1}
        mixed = {}
        for hit in damage:
            for n, chance in rounds(left - hit, calls + 1).items():
                mixed[n + 1] = mixed.get(n + 1, 0) + Fraction(chance, 4)
        return mixed

    program = f"""set "maximum function depth" to {depth}
        function: f HP:n {{
            if HP <= 0 {{ result: 0 }}
            result: 1 + [f HP - d{{{",".join(map(str, damage))}}}]
        }}
        output [f 50]"""
    assert odds(program) == rounds(50, 1)
