from fractions import Fraction
from textwrap import dedent

import pytest

from boxcars.report import render
from boxcars.report.answer import Answer, Axis, Point, Series, Solution, Sweep
from tests.answers import hit_sweep

GOAL = Fraction(9, 10)


def means(build, values, **fields):
    return Series(build, "damage", "exact", values, **fields)


def summary(*series):
    return Answer(None, sweep=Sweep([Axis("ac", [12, 13, 14, 15])], series)).summary


def solved(values, solution):
    axis = Axis("dice", list(range(1, len(values) + 1)))
    sweep = Sweep([axis], [Series(None, "proc", "exact", values, is_chance=True)])
    return Answer(None, sweep=sweep, solutions=[solution])


def test_a_short_sweep_runs_across_the_page():
    assert render(Answer(None, sweep=hit_sweep())) == dedent("""\
        The chance of hit is higher with advantage throughout.

        ac            12     14     16     18     20
        plain      70.0%  60.0%  50.0%  40.0%  30.0%
        advantage  91.0%  84.0%  75.0%  64.0%  51.0%""")


def test_a_long_sweep_runs_down_it():
    assert "\n13  65.00%     87.75%\n" in render(Answer(None, sweep=hit_sweep(range(10, 25))))


@pytest.mark.parametrize("view", ["exactly", "transposed"])
def test_the_last_of_two_axes_varies_fastest(view):
    axes = [Axis("a", [1, 2]), Axis("b", [Fraction(1, 4), Fraction(1, 3), 3])]
    text = render(Answer(None, sweep=Sweep(axes, [means(None, [1, 2, 3, 4, None, 6])])), view=view)
    lines = [line.split() for line in text.splitlines()]
    assert (["2", "4.00", "-", "6.00"] if view == "exactly" else ["1/3", "2.00", "-"]) in lines


def test_measures_with_no_axis_compare_builds():
    series = [means("axe", [Fraction(139, 10)]), Series("axe", "kill", "exact", [GOAL], True)]
    lines = render(Answer(None, sweep=Sweep([], series))).splitlines()
    assert lines[-2:] == ["     mean damage    kill", "axe        13.90  90.00%"]


@pytest.mark.parametrize(
    "values, sentence",
    [
        ([1, 2, 2, 4], "rises from 1 at ac=12 to 4 at ac=15"),
        ([None, 3, 2, 1], "falls from 3 at ac=13 to 1 at ac=15; 1 of 4 points have no answer"),
        ([2, 5, 1, 3], "varies from 1 at ac=14 to 5 at ac=13"),
        ([2, 2, 2, 2], "is 2 throughout"),
    ],
)
def test_how_a_measure_moves(values, sentence):
    assert summary(means(None, values)) == f"The mean of damage {sentence}."


def test_where_the_winner_changes():
    assert summary(means("axe", [9, 7, 5, 3]), means("sword", [7, 6, 5, 4])) == (
        "The mean of damage is higher with axe at ac=12 to 13, level at ac=14"
        " and higher with sword at ac=15."
    )
    waits = means("axe", [1, 1, 1, 1], lower_wins=True), means("sword", [2, 2, 2, None])
    assert "lower with axe" in summary(*waits)


def test_a_solution_comes_with_the_value_just_short_of_it():
    values = [Fraction(899_999, 10**6), Fraction(19, 20), 1]
    assert solved(
        values, Solution(None, True, 2, values[1], Point(1, values[0]), GOAL)
    ).summary == (
        "The chance of proc first reaches 90% at dice=2 (95%); 1 gives 89.9999%."
        " It is certain at 3."
    )


def test_a_goal_that_is_never_reached():
    values = [Fraction(1, 2), Fraction(1, 4)]
    assert solved(values, Solution(None, False, 1, values[0], None, GOAL)).summary == (
        "The chance of proc does not reach 90% for dice=1 to 2; it is highest at dice=1 (50%)."
    )


def test_small_chances_get_more_places():
    rare = Series(None, "x", "exact", [Fraction(n, 10**6) for n in (1, 2)], is_chance=True)
    text = render(Answer(None, sweep=Sweep([Axis("n", [1, 2])], [rare])))
    assert text.endswith("x  0.000100%  0.000200%")
