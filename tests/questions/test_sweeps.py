import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import pytest

from boxcars import Deck, DiceError, ask, d
from boxcars.questions import points
from boxcars.questions.asking import answer
from boxcars.questions.question import read


def sweep(**fields):
    return json.loads(ask(**fields).to_json())["sweep"]


def chance_of(test, count, sides=6):
    rolls = product(range(1, sides + 1), repeat=count)
    return Fraction(sum(test(sum(roll)) for roll in rolls), sides**count)


@pytest.mark.parametrize(
    "given, values",
    [
        ("1..4", [1, 2, 3, 4]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("0..1:1/3", [0, "1/3", "2/3", 1]),
        ("2 .. −1", [2, 1, 0, -1]),
        ("1..6:2", [1, 3, 5]),
        ("1%..3%", [0.01, 0.02, 0.03]),
        ("5, 1, 2", [5, 1, 2]),
        ([0.1, "1/4"], [0.1, 0.25]),
        (range(3), [0, 1, 2]),
    ],
)
def test_the_values_of_an_axis(given, values):
    found = sweep(program="N", sweep={"N": given})
    assert found["axes"] == [{"name": "N", "values": values}]
    assert found["series"][0]["values"] == [float(Fraction(value)) for value in values]


def test_with_two_axes_the_last_varies_fastest():
    [series] = ask(program="Nd6 >= T", sweep={"N": "1..3", "T": [4, 9]}).sweep.series
    wanted = [chance_of(lambda x, t=t: x >= t, n) for n in (1, 2, 3) for t in (4, 9)]
    assert (series.values, series.is_chance) == (wanted, True)


@pytest.mark.parametrize("sign", ["<", "<=", ">", ">=", "==", "!="])
def test_a_measure_may_be_a_condition(sign):
    [series] = ask(program="Nd6", sweep={"N": [2, 3]}, measure=f"{sign}7").sweep.series
    assert series.values == [chance_of(lambda x: eval(f"{x} {sign} 7"), n) for n in (2, 3)]


def test_a_label_that_looks_like_a_condition_is_a_label():
    found = sweep(program="d6 >= 5, d6", measure=["d6 >= 5", "d6≥2", "d6"])
    assert [each["values"] for each in found["series"]] == [[2 / 6], [5 / 6], [3.5]]


def test_an_endless_roll_keeps_its_exact_mean():
    [series] = ask(program="Nd6!", sweep={"N": "1..2"}).sweep.series
    assert (series.values, series.accuracy) == ([Fraction(21, 5), Fraction(42, 5)], "exact")


def test_fractional_dice_follow_their_curve():
    found = sweep(game="proc", params={"chance": 0.5}, sweep={"dice": "0..10:0.25"})
    [series] = found["series"]
    assert series["values"] == pytest.approx([1 - 0.5 ** (n / 4) for n in range(41)], abs=1e-12)
    assert series["accuracy"] == "approximate"


def test_a_sweep_overrides_a_build_and_a_build_the_shared_parameters():
    builds = {"plain": {}, "big": {"params": {"S": 10, "N": 7}}, "flat": {"program": "N * S"}}
    found = sweep(program="NdS", params={"S": 4}, builds=builds, sweep={"N": [2]})
    assert [each["values"] for each in found["series"]] == [[5], [11], [8]]


def test_a_refused_point_is_a_gap_with_a_note():
    found = ask(program="6/N", sweep={"N": "-1..1"})
    assert found.sweep.series[0].values == [-6, None, 6]
    assert [note for note in found.notes if note.startswith("At N=0: No answer")]


@pytest.mark.parametrize(
    "program, series",
    [
        ('output Nd2 named "[N] dice"', {"1 dice to 2 dice": [1.5, 3]}),
        ('if N = 2 { output 7 named "b" } output N named "a"', {"a": [1, 2], "b": [None, 7]}),
    ],
)
def test_outputs_that_change_from_point_to_point_are_not_mixed_up(program, series):
    found = sweep(program=program, sweep={"N": "1..2"})
    assert {each["measure"]: each["values"] for each in found["series"]} == series


def test_an_executor_gives_the_same_sweep():
    fields = {"program": "Nd4 / (N - 2)", "sweep": {"N": "1..9", "M": "1..25"}}
    with ThreadPoolExecutor(2) as executor:
        assert ask(executor=executor, **fields).to_json() == ask(**fields).to_json()


def test_solving_takes_the_first_value_of_a_measure_that_rises_and_falls():
    fields = {"program": "Nd6 == 7", "sweep": {"N": "1..5"}}
    [found] = ask(solve="1/6", **fields).solutions
    assert (found.reached, found.at, found.before.at, found.before.value) == (True, 2, 1, 0)
    [best] = ask(solve="50%", **fields).solutions
    assert (best.reached, best.at, best.value) == (False, 2, Fraction(1, 6))


def test_solving_over_a_generous_range_stops_once_every_build_is_solved():
    builds = {"slow": {"program": "N"}, "quick": {"program": "10 * N"}}
    found = ask(builds=builds, sweep={"N": "1..40000"}, solve=70)
    assert [(each.build, each.at) for each in found.solutions] == [("slow", 70), ("quick", 7)]
    assert found.sweep.axes[0].values == list(range(1, 141))


@pytest.mark.parametrize(
    "fields, says",
    [
        ({"sweep": {"N": "1-5"}}, "two dots"),
        ({"sweep": {"N": "1..5:0"}}, "step cannot be 0"),
        ({"sweep": {"N": "1,5..9"}}, "comma"),
        ({"sweep": {"N": "0,5, 1,5"}}, "commas could"),
        ({"sweep": {"N": []}}, "no values"),
        ({"sweep": {"N": "1..1e30"}}, "limit of 100,000 points"),
        ({"sweep": {"N": "1..1000", "M": "1..1000"}}, "limit of 100,000 points"),
        ({"sweep": {"M": "1..3"}}, "N"),
        ({"measure": "damage"}, "no output 'damage'"),
        ({"measure": ">=lots"}, "expected a number"),
        ({"measure": ">=4", "solve": 90}, "did you mean 90%"),
        ({"solve": "90%"}, "the measure is a mean"),
        ({"measure": [">=4", ">=5"], "solve": 0.5}, "one measure"),
        ({"program": "N d6", "language": "troll", "sweep": {"N": [2]}}, "not numbers"),
    ],
)
def test_a_sweep_that_makes_no_sense_is_refused(fields, says):
    with pytest.raises(DiceError, match=says):
        ask(**{"program": "Nd6", "sweep": {"N": "1..3"}} | fields)


def test_an_interrupt_gives_the_points_that_are_done(monkeypatch):
    def interrupted(question, task, budget, measure=points._measure):
        if task[1]["N"] == 3:
            raise KeyboardInterrupt
        return measure(question, task, budget)

    monkeypatch.setattr(points, "_measure", interrupted)
    found = answer(read({"program": "Nd6", "sweep": {"N": "1..4"}}), progress=lambda *_: None)
    assert found.notes == ["Stopped by Ctrl-C after 2 of 4."]
    assert found.sweep.series[0].values == [Fraction(7, 2), 7, None, None]

    solve = read({"program": "Nd6", "sweep": {"N": "1..4"}, "solve": 10})
    assert answer(solve, progress=lambda *_: None).sweep.axes[0].values == [1, 2]


def test_dice_from_python_can_be_swept():
    found = sweep(program="X - X + X", sweep={"X": [d(6), 2 @ d(8), 3]})
    assert found["axes"][0]["values"] == ["d(6)", "2 @ d(8)", 3]
    assert found["series"][0]["values"] == [3.5, 9, 3]
    with pytest.raises(DiceError, match="cannot sweep X: expected a number, but got a Deck"):
        ask(program="X", sweep={"X": [Deck([1, 2])]})


@pytest.mark.parametrize("other, is_noted", [({"X": 1}, False), ({"X": 2}, True), ({}, True)])
def test_a_sweep_says_when_it_hides_a_difference_between_builds(other, is_noted):
    builds = {"a": {"params": {"X": 1}}, "b": {"params": other}}
    notes = ask(program="d6 + X", builds=builds, sweep={"X": "1..3"}).notes
    assert any("takes the place" in note for note in notes) == is_noted


@pytest.mark.parametrize(
    "dice, rows", [("3d6", range(3, 15)), ("3d10", [3, 4, 5, 6, "...", *range(14, 21)])]
)
def test_the_table_of_a_search_skips_no_row_unmarked(dice, rows):
    table = str(ask(program=f"{dice} >= T", sweep={"T": "3..30"}, solve="50%")).split("\n\n")[1]
    assert [line.split()[0] for line in table.splitlines()[1:]] == [*map(str, rows)]
