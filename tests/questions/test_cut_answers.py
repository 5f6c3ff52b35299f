"""What is cut from an endless roll never decides a tie, and is always mentioned."""

import json
from fractions import Fraction

import pytest

from boxcars import ask, d, parse


@pytest.mark.parametrize(
    "program, measure, goal, at",
    [
        ("(N+1)d6!!kh1 >= 4", None, "75%", 1),
        ("Nd6!kh1", ">=4", "50%", 1),
        ("Nd6!kh1", None, 3.5, 1),
        ("Nd6!kh1", None, 3.5001, 2),
    ],
)
def test_a_goal_that_is_met_exactly_is_reached(program, measure, goal, at):
    [solution] = ask(program=program, sweep={"N": "1..4"}, measure=measure, solve=goal).solutions
    assert solution.at == at


def test_equal_builds_are_level():
    builds = {"exploding": {"program": "Nd6!kh1"}, "plain": {"program": "Nd6kh1"}}
    assert "The builds are level: the mean rises" in ask(builds=builds, sweep={"N": "1..4"}).summary


def test_a_mean_that_cancels_is_zero():
    program = "p = Nd6!; count(p == 6) - count(p == 1)"
    assert ask(program=program, sweep={"N": "1..3"}).summary.endswith("is 0 throughout.")
    assert ask(program=program, params={"N": 3}).summary.endswith("averages 0.")


@pytest.mark.parametrize(
    "question, said",
    [
        ({"program": "Nd6!", "measure": ">=20", "tail": 0.1}, "from at most 0.46% at N=1"),
        ({"program": "Nd6!kh1"}, "is left out at each point"),
        ({"program": "2^(Nd2!)"}, "may hide much of the true mean"),
    ],
)
def test_a_sweep_says_what_was_cut(question, said):
    assert said in " ".join(repr(ask(**question, sweep={"N": "1..2"})).split())


def test_the_median_at_a_tie():
    assert (10 - d(6).explode()).odds().quantile(0.5) == (10 - d(6)).odds().quantile(0.5) == 6
    assert "median 6," in repr(ask(program="10 - d6!"))


@pytest.mark.parametrize(
    "program, chance",
    [
        ("{d6!!, d6!!}kh1 >= 4", Fraction(3, 4)),
        ("3d6!!kh1 >= 120", 1 - (1 - Fraction(1, 6**20)) ** 3),
        ("3d6!!kh2 < 4", Fraction(4, 216)),
    ],
)
def test_comparing_the_best_exploding_dice_is_exact(program, chance):
    odds = parse(program).odds()
    assert (odds.accuracy, odds[1]) == ("exact", chance)


def test_an_irrational_tie_is_not_promised():
    assert "should be equal may not be" in " ".join(repr(ask(program="(d6^0.5)^2 == 2")).split())


def test_a_long_fraction_is_reduced():
    assert repr(ask(program="d6! >= 7", fractions=True)).endswith("exactly 1/6")


def test_the_working_of_a_condition_names_it():
    working = ask(program="a = d6; a given a > 2", explain=True).working
    assert working[0] == "Each chance is out of only the rolls where a > 2."


# d2! is 2k + 1 with a chance of 2^-(k + 1), so B^(d2!) has the mean B / (2 - B^2) while B^2 < 2,
# and a finite spread while B^4 < 2.
@pytest.mark.parametrize(
    "base, lacks", [(1.1, None), (1.19, "spread"), (1.2, "spread"), (1.42, "mean"), (2, "mean")]
)
def test_an_infinite_figure_is_not_given(base, lacks):
    data = json.loads(ask(program=f"{base}^(d2!)").to_json())
    [output] = data["outputs"]
    assert output["mean"] == (None if lacks == "mean" else pytest.approx(base / (2 - base**2)))
    assert (output["stdev"] is None) == bool(lacks)
    assert (f"has no {lacks}" in " ".join(data["notes"])) == bool(lacks)


@pytest.mark.parametrize("tail", [1e-4, 1e-6, 1e-7, 1e-9])
@pytest.mark.parametrize("program", ["max(d6!, d8!)", "abs(d20! - d20!)", "d6! * d6!"])
def test_an_early_cut_does_not_make_an_ordinary_mean_unknown(program, tail):
    early, late = (
        json.loads(ask(program=program, tail=x).to_json())["outputs"][0] for x in (tail, 1e-12)
    )
    assert early["mean"] == pytest.approx(late["mean"], rel=0.01)
    assert early["stdev"] == pytest.approx(late["stdev"], rel=0.05)


@pytest.mark.parametrize("asked", [{"solve": 1000}, {"measure": "spread"}])
def test_a_sweep_claims_nothing_about_infinite_figures(asked):
    summary = ask(program="B^(d2!)", sweep={"B": "2..3"}, **asked).summary
    assert summary.startswith(f"There is no {asked.get('measure', 'mean')} to give")
