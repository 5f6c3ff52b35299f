from fractions import Fraction

import pytest

from boxcars import DiceError, ask, compare, d


def test_builds_report_what_they_share_and_how_they_differ():
    builds = {"axe": {"params": {"S": 12}}, "club": {"params": {"S": 4}}}
    found = ask(program="dS + M", params={"M": Fraction(1, 2)}, builds=builds)
    assert [(each.build, each.odds.mean()) for each in found.outputs] == [("axe", 7), ("club", 3)]
    assert found.settings == {"M": Fraction(1, 2)}
    assert found.notes == ["axe has S=12.", "club has S=4."]


def test_an_error_names_its_build_and_points_into_its_program():
    with pytest.raises(DiceError, match="in 'axe'") as caught:
        ask(program="d6", builds={"sword": {}, "axe": {"program": "d6\n6/(d3-1)"}})
    assert caught.value.line == 2


def test_an_output_that_a_calculator_lacks_is_explained():
    with pytest.raises(DiceError, match="hp was not given"):
        ask(game="dnd5e", params={"ac": 10, "damage": "d6"}, outputs=["kill"])


def test_compare_names_each_die():
    found = compare(hit=d(20) >= 15, axe=d(12))
    assert [(each.label, each.odds.mean()) for each in found.outputs] == [
        ("hit", Fraction(3, 10)),
        ("axe", Fraction(13, 2)),
    ]
    with pytest.raises(DiceError, match="axe is not a die"):
        compare(axe=[1, 2])


@pytest.mark.parametrize("fault, kind", [(KeyError, "internal"), (MemoryError, "limit")])
def test_a_fault_in_the_engine_becomes_a_refusal(monkeypatch, fault, kind):
    def broken(*_, **__):
        raise fault

    monkeypatch.setattr("boxcars.engine.exact.solved", broken)
    with pytest.raises(DiceError) as caught:
        ask(program="d6")
    assert caught.value.kind == kind


@pytest.mark.parametrize(
    "program, is_noted",
    [
        ("d20 >= 1", True),
        ("a = d6; b = a; b - a", True),
        ("a = d6; 5", False),
        ("f(x) = x * 2; f(3)", False),
        ("best(1, 2)", False),
        ("f(x) = d6 > x; f(0)", True),
    ],
)
def test_dice_with_only_one_outcome_get_a_note(program, is_noted):
    assert any("only one outcome" in note for note in ask(program=program).notes) == is_noted


def test_a_roll_equals_its_value():
    roll = d(6).roll(seed=1)
    assert [face for face in range(1, 7) if roll == face] == [roll.value]
    assert [face for face in range(1, 7) if face != roll] == sorted({*range(1, 7)} - {roll.value})
    assert roll in {roll.value}


def test_a_calculator_rolls_its_main_output_and_shows_no_dice():
    question = {"game": "proc", "params": {"chance": 0.3, "dice": 1.5}, "mode": "roll"}
    assert [(roll.label, roll.detail) for roll in ask(**question).rolls] == [("proc", "")]
    assert "need not agree" in ask(**question, outputs=["proc", "procs"]).notes[-1]


@pytest.mark.parametrize("slip", [{"memory_limit": "2GB"}, {"executor": 3}])
def test_a_slip_in_how_to_run_is_a_usage_error(slip):
    with pytest.raises(DiceError, match=next(iter(slip))) as caught:
        ask(program="Nd6", sweep={"N": "1..3"}, **slip)
    assert caught.value.kind == "usage"


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"game": "proc", "params": {"chance": 0.5}}, "outputs="),
        ({"program": "30d6"}, ".to_csv()"),
        ({"program": "d2;" * 201}, "use .to_csv()"),
    ],
)
def test_python_gets_no_advice_about_options(fields, advice):
    answer = ask(**fields)
    for shown in (repr(answer), answer._repr_html_()):
        assert advice in shown
        assert "--" not in shown


WAITS = {"game": "proc", "params": {"chance": 0.5}}
BUILDS = {"one": {}, "two": {"params": {"dice": 2}}}


@pytest.mark.parametrize(
    ("fields", "opening"),
    [
        (WAITS | {"sweep": {"dice": "1..2"}, "measure": "first_proc"}, "The mean of first proc "),
        (WAITS | {"builds": BUILDS, "outputs": ["first_proc"]}, "first proc averages 2 with one"),
        ({"program": '"my_roll": Nd6', "sweep": {"N": "1..2"}}, "The mean of my_roll "),
    ],
)
def test_a_summary_reads_only_a_calculators_labels_as_words(fields, opening):
    assert ask(**fields).summary.startswith(opening)


def test_the_headline_of_a_grid_uses_its_words():
    assert "the likeliest is [1, no]" in ask(program="x = d4; max(x - 2, 1) by x == 4").summary
