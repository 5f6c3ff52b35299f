"""JSON and CSV, which programs read."""

import csv
import io
import json
from decimal import Decimal
from fractions import Fraction

import pytest

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.report import render
from boxcars.report.answer import Answer, Check, Point, Roll, Solution
from boxcars.report.style import Style
from boxcars.tree.values import EMPTY, Bag, Pair, Text
from tests.answers import answer, dice, exploding_d6, hit_sweep, result


def output(*arguments, **fields):
    return json.loads(answer(result("x", *arguments, **fields), fractions=True).to_json())[
        "outputs"
    ][0]


def rows(given, view="exactly", fractions=False):
    return list(csv.reader(io.StringIO(render(given, "csv", view, fractions))))


def test_the_json_of_an_exact_answer():
    assert json.loads(answer(result("2d2", dice(2, 2)), fractions=True).to_json()) == {
        "language": "notation",
        "summary": "2d2 averages 3.",
        "settings": {},
        "notes": [],
        "outputs": [
            {
                "label": "2d2",
                "reading": "2d2",
                "accuracy": "exact",
                "outcomes": [2, 3, 4],
                "probabilities": [0.25, 0.5, 0.25],
                "left_out": 0.0,
                "weights": ["1", "2", "1"],
                "total": "4",
                "mean": 3.0,
                "mean_fraction": "3",
                "stdev": 0.7071067811865476,
                "mean_deviation": 0.5,
            }
        ],
    }


@pytest.mark.parametrize(
    "outcome, written",
    [
        (2**53, 2**53),
        (-(2**53) - 1, "-9007199254740993"),
        (Fraction(7, 2), "7/2"),
        (EMPTY, []),
        (Bag((1, 2)), [1, 2]),
        (Pair(1, Bag((2, 2))), {"tuple": [1, [2, 2]]}),
        (Text(("a ", "bc")), {"text": "a\nbc"}),
        (None, {"text": "None"}),
    ],
)
def test_each_kind_of_outcome(outcome, written):
    assert output({outcome: 1})["outcomes"] == [written]


def test_only_known_figures_are_given():
    assert output(exploding_d6())["mean_fraction"] == "21/5"
    assert "mean_fraction" not in output({1: 1}, 2)
    assert {"weights", "mean_fraction"}.isdisjoint(output(Distribution({1: 1, 2: 1}, 2, 1e-20)))
    assert output({"hit": 1})["mean"] is None
    assert output({}, 0)["outcomes"] == []


def test_a_mean_beyond_a_float_is_only_a_fraction():
    found = output({10**5000: 1})
    assert (found["mean"], found["mean_fraction"]) == (None, "1" + "0" * 5000)


def test_a_sample_has_intervals_and_no_weights():
    check = Check(result("x", dice(1, 2)).odds, 0.5, "It fits.")
    found = output({1: 81, 2: 182}, sampled=True, check=check)
    assert (found["accuracy"], found["samples"]) == ("sampled", 263)
    assert found["intervals"][0] == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert found["check"]["probabilities"] == [0.5, 0.5]
    assert "weights" not in found


def test_a_sweep_takes_the_place_of_outputs():
    solved = Solution("plain", True, 12, Fraction(7, 10), Point(Fraction(1, 3), None))
    found = json.loads(Answer(None, sweep=hit_sweep([12, 13]), solutions=[solved]).to_json())
    assert "outputs" not in found
    assert found["sweep"]["axes"] == [{"name": "ac", "values": [12, 13]}]
    assert found["sweep"]["series"][0]["values"] == [0.7, 0.65]
    assert found["solutions"][0]["before"] == {"at": "1/3", "value": None}


def test_a_roll():
    given = Answer("notation", rolls=[Roll("2d6", 7, "7", "[3, 4]")], seed=1)
    found = json.loads(given.to_json())
    assert found["rolls"] == [{"label": "2d6", "value": 7, "text": "7", "detail": "[3, 4]"}]
    assert found["seed"] == 1
    assert rows(given) == [["output", "value", "detail"], ["2d6", "7", "[3, 4]"]]


@pytest.mark.parametrize("label", ["é🎲", "\ud800", "a\u2028b\x9b"], ids=ascii)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_json_is_one_printable_line_in_any_encoding(label, encoding):
    text = render(answer(result(label, {1: 1})), "json", style=Style(encoding=encoding))
    assert text.isprintable()
    assert json.loads(text.encode(encoding))["outputs"][0]["label"] == label


def test_csv_lists_every_outcome():
    found = rows(answer(result("30d6", dice(30, 6))), fractions=True)
    assert found[0] == ["output", "outcome", "probability", "weight", "total"]
    assert {int(row[1]): int(row[3]) for row in found[1:]} == dice(30, 6)


def test_the_views_in_csv():
    both = answer(result("a", {1: 1, 2: 3}), result("b", {2: 1}))
    assert [row[2] for row in rows(both, "at-least")] == ["at_least", "1.0", "0.75", "1.0"]
    assert [row[2] for row in rows(both, "at-most")] == ["at_most", "0.25", "1.0", "1.0"]
    assert rows(both, "transposed") == [
        ["output", "1", "2"],
        ["a", "0.25", "0.75"],
        ["b", "0", "1.0"],
    ]
    assert rows(both, "summary")[2] == ["b", "2", "0", "0", "2", "2", "2"]
    assert rows(Answer(None, sweep=hit_sweep([12])))[1] == ["12", "0.7", "0.91"]


@pytest.mark.parametrize("label", ["=1+1", "+d6", "-d6", "@SUM(A1)", " =1", "\t=1", "\n=1"])
def test_a_label_is_never_a_formula(label):
    given = answer(result(label, {label: 1, -3: 1}, build=label))
    number, text = rows(given)[1:]
    assert number[2] == "-3"
    assert all(cell.startswith("'") for cell in text[:3])
    assert rows(given, "summary")[1][0].startswith("'")
    assert rows(given, "transposed")[1][0].startswith("'")


def test_a_chance_below_any_float_is_not_0_in_csv():
    found = rows(answer(result("x", {0: 10**5000 - 3, 1: 3})))
    assert Decimal(found[2][2]) == Decimal("3e-5000")


@pytest.mark.parametrize("format_", ["json", "csv"])
def test_a_listing_that_would_not_fit_is_refused(format_):
    huge = answer(result("x", {(1 << 10**6) + n: 1 for n in range(20)}))
    with pytest.raises(DiceError, match="memory limit"):
        render(huge, format_, budget=Budget(memory=10**7))


@pytest.mark.parametrize("format_", ["table", "markdown", "json", "csv"])
def test_an_answer_that_would_take_too_long_to_write_is_refused(format_):
    many = result("x", dict.fromkeys(range(10_000), 1))
    with pytest.raises(DiceError, match=r"time limit of 1 s.*time_limit="):
        render(answer(*[many] * 1000), format_, budget=Budget(1, memory=10**12))


@pytest.mark.parametrize("format_", ["table", "markdown", "json", "csv"])
def test_weights_that_are_slow_to_go_through_are_refused(format_, monkeypatch):
    many = answer(result("x", dict.fromkeys(range(30_000), 1)))
    assert render(many, format_, budget=Budget(60))
    monkeypatch.setattr("boxcars.report.costs.perf_counter", iter([0, 10]).__next__)
    with pytest.raises(DiceError, match="time limit of 60 s"):
        render(many, format_, budget=Budget(60))


def test_a_long_label_counts_on_every_row_of_csv():
    with pytest.raises(DiceError, match=r"memory limit.*memory_limit="):
        render(answer(result("x" * 10**6, dict.fromkeys(range(10_000), 1))), "csv")


def test_a_small_answer_is_written_even_when_the_time_is_up():
    assert "0.91" in render(Answer(None, sweep=hit_sweep()), "json", budget=Budget(1e-9))
