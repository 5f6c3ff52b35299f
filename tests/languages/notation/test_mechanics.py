"""Words, rules, pools and cards: against plain listing, samples and their Python twins."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from boxcars import Deck, DiceError, Die, Pool, ask, d, parse
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.engine.exact.pools import bodies, derived
from boxcars.languages.loading import load
from boxcars.report import fit
from tests.trees import chances

PRELUDE = """
order "low" < "mid" < "high"
die T = d{"low", "mid":2, "high"}
die S = d{"", "s", "s a", 2}
die P = d2 + d2
K = deck{1..3:2}
spread(p) = highest(p) - lowest(p)
"""


def pool(rng, depth):
    simple = ["2d3", "3d4", "d3 + d4", "p", "p", "q", "2dP", "3d3k>=2", "draw(K, 3)", "4d3kh2"]
    if not depth:
        return rng.choice(simple)
    a, b, n = pool(rng, depth - 1), pool(rng, 0), number(rng, depth - 1)
    forms = [f"distinct({a})", f"without({a}, {b})", f"{a} + {b}", f"(w = {a}; highest(w, 2))"]
    return rng.choice([*forms, f"(if {n} > 2 then {a} else {b})", a])


def number(rng, depth):
    if not depth:
        return rng.choice(
            ["2", "d3", "x", "P", "p", 'symbols(2dS, "s", "a")', 'count(2dT > "low")']
        )
    a, b, m, n = pool(rng, depth - 1), pool(rng, 0), number(rng, depth - 1), number(rng, 0)
    readers = [f"{name}({a})" for name in ("size", "largest_set", "longest_run", "spread", "less")]
    return rng.choice(
        [
            *readers,
            f"largest_set_face({a})",
            f"nth({a}, 2)",
            f"sets({a}, 2)",
            f"wins({a}, {b})",
            f"count({a} in {{1, 3..4}})",
            f"({m} + {n})",
            f"(y = {m}; y * y - x)",
            f'(bands({m}, "low", 2: "mid", 4: "high") >= nth(2dT, 1))',
            f"best({m}, {n})",
            f"worst({m}, {n})",
        ]
    )


def program(seed):
    rng = random.Random(seed)
    output = number(rng, 2) + rng.choice(["", f" by {number(rng, 1)}", f" + {number(rng, 1)}"])
    return f"{PRELUDE}x = d2; p = 3d3; q = d2 + d3; less(v) = count(v < x + 1)\n{output}"


def outcome(text, fast):
    loaded = load(text, budget=Budget())
    try:
        return chances(exact.odds(loaded.closed(loaded.outputs[0]), Budget(30), fast=fast))
    except DiceError as error:
        return error.kind


@pytest.mark.parametrize("first", range(0, 120, 20))
def test_random_programs_agree_with_plain_listing_and_samples(first, monkeypatch):
    for module in (derived, bodies):
        monkeypatch.setattr(module, "FEW_ROLLS", 0)
    answered = 0
    for seed in range(first, first + 20):
        text = program(seed)
        found = outcome(text, fast=True)
        assert found == outcome(text, fast=False), text
        if found != "value":
            die, answered = parse(text), answered + 1
            assert fit.check(die.simulate(600, seed=seed), die.odds()).p_value > 1e-6, text
            assert die.roll(seed=seed).value in found and die.explain()
    assert answered >= 12


def run_of(roll):
    return max(n for x in roll for n in range(1, 6) if {*range(x, x + n)} <= {*roll})


@pytest.mark.parametrize(
    "text, twin, literally",
    [
        ("nth(p, 2)", lambda p, q: p.nth(2), lambda p, q: p[1]),
        ("sets(p, 2)", lambda p, q: p.sets(2), lambda p, q: sum(p.count(x) > 1 for x in {*p})),
        ("longest_run(p)", lambda p, q: p.longest_run(), lambda p, q: run_of(p)),
        (
            "largest_set_face(p)",
            lambda p, q: p.largest_set_face(),
            lambda p, q: max(p, key=p.count),
        ),
        ("wins(p, q)", Pool.wins, lambda p, q: (p[0] > q[0]) + (p[1] > q[1])),
        (
            "without(p, q)",
            lambda p, q: p.without(q).sum(),
            lambda p, q: sum((Counter(p) - Counter(q)).elements()),
        ),
    ],
)
def test_a_reader_of_pools(text, twin, literally):
    rolls = product(*[range(1, 6)] * 4, *[range(1, 5)] * 2)
    ways = Counter(literally(sorted(x[:4])[::-1], sorted(x[4:])[::-1]) for x in rolls)
    truth = {x: Fraction(n, ways.total()) for x, n in ways.items()}
    assert parse(f"p = 4d5; q = 2d4; {text}").odds() == truth
    assert twin(d(5).pool(4), d(4).pool(2)).odds() == truth


def test_python_has_words_hands_and_dice_as_parameters():
    grade = Die(["hit", "miss", "miss"], order=["miss", "hit"])
    assert (grade >= "hit").chance() == grade.odds().at_least("hit") == Fraction(1, 3)
    assert (grade.odds().median(), grade.odds().mode()) == ("miss", "miss")
    assert Die(["s s", "a"]).pool(2).symbols("s").mean() == 2
    hands = Deck(range(3)).deal(2, 1)
    assert hands.odds()[(0, 2), (1,)] == Fraction(1, 3) == hands[1].odds()[0,]
    assert ask(program="highest(X)", params={"X": d(2).pool(2)}).outputs[0].odds[2] == 0.75
    assert parse("die X = d6; X - X", params={"X": d(2)}).odds()[0] == 0.5
    with pytest.warns(UserWarning, match="alphabetically"):
        Die(["hit", "miss"]).odds().at_least("hit")


def test_texts_are_listed_by_scale_after_numbers():
    program = 'order "z" < "a"; d{"m", "a", 3, "b", "z"}'
    assert list(parse(program).odds()) == [3, "z", "a", "m", "b"]
    assert "At least" in repr(ask(program='bands(d6, "z", 4: "a")'))
    assert "At least" not in repr(ask(program='d{"z", "a"}'))


def test_a_sweep_of_words_has_a_series_for_each():
    answer = ask(program='bands(d2 + B, "miss", 2: "hit", 4: "crit")', sweep={"B": "0..2"})
    assert {series.measure: series.values for series in answer.sweep.series} == {
        "miss": [0.5, 0, 0],
        "hit": [0.5, 1, 0.5],
        "crit": [0, 0, 0.5],
    }
    assert answer.plot().spec["mark"] == "bar"


def test_two_results_make_a_grid_with_totals():
    rows = [line.split() for line in repr(ask(program="a = d2; a by a > 1")).splitlines()]
    assert ["no", "yes", "Total"] in rows and ["Total", "50.00%", "50.00%"] in rows


@pytest.mark.parametrize(
    "program, says",
    [
        ("A = d{1, 2}; 3dA", "write die A = d{1, 2}"),
        ("a = d6; repeat(3, a > 3)", "make it a rule: a() = d6"),
        ("K = deck{1..3}; draw(K, 1) + draw(K, 1)", "draw(without(K, hand), 1)"),
        ('if d8 > 2d6 then "win" else "lose"', "In Troll, a comparison"),
    ],
)
def test_a_likely_slip_gets_a_note(program, says):
    assert says in ask(program=program).notes[0]


@pytest.mark.parametrize(
    "programs",
    [
        ("max(d6, d8) + 2", "max(d6, d8 + 2)"),
        ("abs(d6 - d8) + 1", "abs(d6 - d8 + 1)"),
        ("max(d6, min(d8, d10), d4)", "max(d6, min(d8, d10, d4))"),
        ("count(3d6 >= 2) + 1", "count(3d6 >= 2 + 1)"),
        ("a = d6; a", "a = d8; a"),
    ],
)
def test_rolls_with_different_odds_are_read_differently(programs):
    first, second = (ask(program=program).outputs[0].reading for program in programs)
    assert first != second


def test_a_reading_says_what_its_rules_are():
    [output] = ask(program="twice(x) = x + x; twice(d6)").outputs
    assert output.reading == "twice(d6), where twice(x) is x + x"


def test_a_text_that_nothing_gives_is_noted():
    notes = ask(program='die X = d{"hit", "miss"}; count(3dX == "hti") + d4').notes
    assert list(notes) == ['Nothing is ever "hti". The texts are "hit" and "miss".']


def test_a_die_deep_in_a_large_pool_is_exact():
    [found] = ask(program="nth(101d100, 51)", time_limit=10, fractions=True).outputs
    assert found.odds.mean() == Fraction(101, 2)
