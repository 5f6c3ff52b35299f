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


def table_of(view):
    lines = command.run("odds", TWO_OUTPUTS, "--view", view).stdout.splitlines()[2:]
    return " ".join(word for line in lines for word in line.split() if word.isascii())


@pytest.mark.parametrize(
    "view, table",
    [
        (
            "exactly",
            "Result 1 dice 2 dice 1 50.00% 2 50.00% 25.00% 3 50.00% 4 25.00% Mean 1.50 3.00 "
            "Spread 0.50 0.71 Mean deviation 0.50 0.50 Median 1 3 Range 1 to 2 2 to 4",
        ),
        (
            "at-least",
            "At least 1 dice 2 dice 1 100.00% 100.00% 2 50.00% 100.00% 3 75.00% 4 25.00% Mean"
            " 1.50 3.00 Spread 0.50 0.71 Mean deviation 0.50 0.50 Median 1 3 Range 1 to 2 2 "
            "to 4",
        ),
        (
            "at-most",
            "At most 1 dice 2 dice 1 50.00% 2 100.00% 25.00% 3 100.00% 75.00% 4 100.00% "
            "100.00% Mean 1.50 3.00 Spread 0.50 0.71 Mean deviation 0.50 0.50 Median 1 3 "
            "Range 1 to 2 2 to 4",
        ),
        ("transposed", "1 2 3 4 1 dice 50.00% 50.00% 2 dice 25.00% 50.00% 25.00%"),
        (
            "summary",
            "Mean Spread Mean deviation Median Range 1 dice 1.50 0.50 0.50 1 1 to 2 2 dice "
            "3.00 0.71 0.50 3 2 to 4",
        ),
    ],
)
def test_views(view, table):
    assert table_of(view) == table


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


@pytest.mark.parametrize(
    "anydice, notation",
    [
        ("[highest 3 of 4d6]", "4d6kh3"),
        ("[lowest 1 of 2d20] + 5", "2d20kl1 + 5"),
        ("2d6 + d8", "2d6 + d8"),
        ("d6 * d4", "d6 * d4"),
    ],
)
def test_a_roll_shows_the_same_dice_as_notation(anydice, notation):
    def dice(text):
        [roll] = boxcars.ask(program=text, mode="roll", seed=1).rolls
        return roll.value, [face for term in roll.terms for face in term.dice]

    assert dice(f"output {anydice}") == dice(notation)


def test_the_working_is_that_of_notation():
    steps = boxcars.parse("output [highest 3 of 4d6]").explain()
    spelt = [step.replace("the highest 3 of 4d6", "4d6kh3") for step in steps]
    assert spelt == boxcars.parse("4d6kh3").explain()


def test_a_sample_needs_no_exact_odds():
    sample = boxcars.parse("output d2000*d2000*d2000").simulate(100_000, seed=1)
    assert sample.mean() == pytest.approx(1000.5**3, rel=0.02)


def test_nor_does_a_rolled_number_of_dice():
    count = "([highest 500 of 1000d1000] / 100000)"  # 500 dice that average 750, so this is 3
    assert set(boxcars.parse(f"output {count}d2").simulate(200, seed=1)) == {3, 4, 5, 6}


def test_an_output_that_is_not_asked_for_is_not_worked_out():
    program = 'function: f X:n { result: 0^-X } output d6 named "a" output [f d6] named "b"'
    assert len(boxcars.ask(program=program, outputs=["a"]).outputs[0].odds) == 6


def test_a_die_that_doubles_its_throws_still_rolls():
    assert boxcars.parse("X: d6 loop N over {1..200} { X: X > X } output X").roll().value in (0, 1)
