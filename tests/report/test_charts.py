import json
import re
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from boxcars import ask
from boxcars.errors import DiceError
from boxcars.report.answer import Answer, Axis, Check, Roll, Series, Solution, Sweep
from boxcars.report.chart import spec
from tests.answers import answer, chance, dice, exploding_d6, hit_sweep, result

LABELS = ["</script><img src=x onerror=a()>", "'\"]) + 1 \\ \x00\ud800", "constructor", "__proto__"]


def square(width):
    axes = [Axis("a", list(range(9))), Axis("b", list(range(width)))]
    return Answer(None, sweep=Sweep(axes, [Series(None, "x", "exact", list(range(9 * width)))]))


def drawn(given, view="exactly"):
    """The texts in the picture, and how many marks stand for data."""
    svg = given.plot(view=view)._repr_mimebundle_()["image/svg+xml"]
    elements = list(ElementTree.fromstring(svg).iter())
    roles = [element.get("aria-roledescription") for element in elements]
    marks = sum(role in ("bar", "rect mark", "point") for role in roles)
    assert "NaN" not in svg
    return {element.text for element in elements}, marks


BOTH = answer(result("d4", dice(1, 4)), result("2d2", dice(2, 2)))
CHECK = Check(result("x", dice(1, 2)).odds, 0.5, "It fits.")
SOLVED = Solution("plain", True, 12, Fraction(7, 10), None, Fraction(1, 2))
CHARTS = {
    "bars": (answer(result("2d6", dice(2, 6))), "exactly", 11, "Chance"),
    "lines": (BOTH, "at-least", 7, "2d2"),
    "transposed": (BOTH, "transposed", 8, "Result"),
    "summary": (BOTH, "summary", 2, "d4"),
    "labels": (answer(result("x", {"hit": 1, "miss": 2})), "at-most", 2, "miss"),
    "huge": (answer(result("x", {10**5000: 1, 1: 1})), "exactly", 2, "1e5000"),
    "grouped": (answer(result("x", dice(1, 2000))), "exactly", 200, "Chance per range of 10"),
    "two panels": (answer(result("d4", dice(1, 4)), chance("hit", 1, 4)), "exactly", 5, "25.00%"),
    "sample": (answer(result("x", {1: 4, 2: 6}, sampled=True, check=CHECK)), "exactly", 4, "exact"),
    "sampled chance": (answer(chance("hit", 4, 10, sampled=True)), "exactly", 1, "40.00%"),
    "sweep": (Answer(None, sweep=hit_sweep(), solutions=[SOLVED]), "exactly", 10, "advantage"),
    "two axes": (square(3), "exactly", 27, "b"),
    "heat map": (square(8), "exactly", 72, "Mean x"),
}


@pytest.mark.parametrize("given, view, marks, text", CHARTS.values(), ids=CHARTS)
def test_each_kind_of_chart_is_drawn(given, view, marks, text):
    texts, found = drawn(given, view)
    assert found == marks
    assert text in texts


def test_the_points_are_the_odds():
    def points(view):
        rows = spec(answer(result("d6!", exploding_d6())), view)["datasets"]["points"]
        return {row["x"]: row["y"] for row in rows}

    assert (points("exactly")[7], points("at-least")[7]) == (1 / 36, 1 / 6)
    assert points("at-most")[7] == pytest.approx(31 / 36)


@pytest.mark.parametrize("view, runs", [("exactly", [0, 1, 1, 1]), ("at-least", [0, 0, 0, 0])])
def test_a_line_does_not_cross_what_cannot_happen(view, runs):
    given = answer(result("x", {0: 3, 4: 1, 5: 1, 6: 1}), result("evens", {2: 1, 4: 1, 6: 1}))
    assert [row["run"] for row in spec(given, view)["datasets"]["points"]] == [*runs, 0, 0, 0]


def test_colours_and_shapes_share_one_legend():
    assert BOTH.plot()._repr_mimebundle_()["image/svg+xml"].count(">2d2</text>") == 1


def test_a_calculator_charts_the_amount_that_its_main_chance_is_about():
    amounts = [result("attacks", {18: 1}), result("slain", dice(1, 4))]
    given = Answer(None, "", outputs=[*amounts, chance("wiped", 1, 4)], main_output="wiped")
    assert [row["x"] for row in spec(given)["datasets"]["points"]] == [1, 2, 3, 4]


def test_a_long_curve_is_thinned_but_keeps_its_ends_spikes_and_gaps():
    odd = {777: 9, 5003: -9, 9001: None}
    series = Series(None, "x", "exact", [odd.get(n, 1) for n in range(20_000)])
    given = Answer(None, "", sweep=Sweep([Axis("n", range(20_000))], [series]))
    points = {row["x"]: row["y"] for row in spec(given)["datasets"]["points"]}
    assert len(points) < 1000
    assert points.items() >= (odd | {0: 1, 19_999: 1}).items()


def test_a_large_map_is_thinned_and_says_so():
    chart = spec(square(200))
    rows = chart["datasets"]["points"]
    assert len(rows) == 9 * 67
    assert all(row["y"] == 200 * int(row["first"]) + int(row["second"]) for row in rows)
    assert chart["encoding"]["y"]["title"] == "b (one value in 3)"


def test_maps_that_are_compared_have_names_and_one_scale():
    builds = {"small": {"params": {"N": 2}}, "wide": {"params": {"N": 50}}}
    maps = ask(program="a = dN; b = d2; a by b", builds=builds).plot().spec["vconcat"]
    assert [each["title"] for each in maps] == ["small", "wide"]
    assert [x["layer"][0]["encoding"]["color"]["scale"]["domain"] for x in maps] == [[0, 0.25]] * 2
    assert maps[1]["encoding"]["y"]["title"] == "a (40 of 50 values)"


def test_only_the_data_differs_between_steps_of_a_slider():
    first, second = (spec(answer(result("Nd6", dice(n, 6)), summary="")) for n in (2, 3))
    assert first.pop("datasets") != second.pop("datasets")
    assert first == second


def test_any_label_stays_text():
    texts, marks = drawn(answer(*(result(label, dice(1, 2)) for label in LABELS)))
    assert marks == 2 * len(LABELS)
    assert {LABELS[0], "constructor", "__proto__"} <= {text and text.strip() for text in texts}
    sweep = Sweep(
        [Axis(LABELS[1], LABELS)], [Series(None, '\\" + oops() + "', "exact", [1, 2, 3, 4])]
    )
    assert drawn(Answer(None, sweep=sweep))[1] == 4


@pytest.mark.parametrize("suffix, start", [("png", b"\x89PNG"), ("SVG", b"<svg"), ("pdf", b"%PDF")])
def test_a_file_is_what_its_name_says(tmp_path, suffix, start):
    BOTH.outputs[0].odds.plot(tmp_path / f"chart.{suffix}")
    assert (tmp_path / f"chart.{suffix}").read_bytes().startswith(start)


def test_a_label_cannot_end_the_script_of_a_page(tmp_path):
    chart = answer(result(LABELS[0], dice(1, 2))).plot(tmp_path / "chart.html")
    page = (tmp_path / "chart.html").read_text(encoding="utf-8")
    [written] = re.findall(r'vegaEmbed\("#chart", (.*), \{renderer', page)
    assert "<" not in written
    assert json.loads(written) == chart.spec


@pytest.mark.parametrize(
    "given, name, complaint",
    [
        (BOTH, "chart.bmp", "what kind of picture"),
        (BOTH, "missing/chart.png", "no such folder"),
        (answer(result("x", {}, 0)), "chart.png", "nothing to draw"),
        (Answer(None, rolls=[Roll("x", 1, "1")]), "chart.png", "no chart"),
    ],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, given, name, complaint):
    with pytest.raises(DiceError, match=complaint):
        given.plot(tmp_path / name)


def test_a_notebook_gets_a_chart_and_the_table():
    page = BOTH.outputs[0].odds._repr_html_()
    assert "data:image/svg+xml" in page
    assert page.count("25.00%") == 5


def test_without_the_extra_a_file_is_refused_and_a_notebook_still_works(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(DiceError, match="pip install"):
        BOTH.plot(tmp_path / "chart.png")
    assert "<table>" in BOTH._repr_html_()
    assert BOTH.plot().spec in BOTH.plot()._repr_mimebundle_().values()


def test_a_limit_on_virtual_memory_refuses_the_chart_and_spares_the_process(tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(resource, "getrlimit", lambda _: (4 << 30, 4 << 30))
    with pytest.raises(DiceError, match="ulimit"):
        BOTH.plot(tmp_path / "chart.png")
