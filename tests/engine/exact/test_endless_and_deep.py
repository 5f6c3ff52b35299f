"""Explosions, recursion and very deep trees, against closed forms."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb

import pytest

from boxcars import DiceError, d, parse
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.languages.loading import load

RANKS = "scan by face, comparing ranks"


def troll(text):
    return parse(text, language="troll").odds()


def strategies_for(text, language):
    budget = Budget()
    program = load(text, language=language, budget=budget)
    exact.odds(program.closed(program.outputs[0]), budget)
    return {line.split(":")[0] for line in budget.log}


@pytest.mark.parametrize(
    "text, mean",
    [
        ("d6!", Fraction(21, 5)),
        ("40d6!", 168),
        ("(d6!)d4 - d8!/2", Fraction(21, 2) - Fraction(18, 7)),
        ("a = d6!; 2*a + 1", Fraction(47, 5)),
        ("if d2 == 1 then 3d6!! else 0", Fraction(63, 10)),
        ("max(d6! - 3, 0)", Fraction(21, 5) - 3 + Fraction(3, 6)),
    ],
)
def test_the_mean_of_a_cut_roll_is_exact(text, mean):
    odds = parse(text).odds()
    assert 0 < odds.left_out <= 1e-12
    assert odds.mean() == mean


@pytest.mark.parametrize("sixes", [1, 10, 40])
def test_comparing_an_exploding_die_is_exact(sixes):
    odds = (d(6).explode() >= 6 * sixes).odds()
    assert (odds.accuracy, odds[1]) == ("exact", Fraction(1, 6**sixes))


def test_each_listed_chance_of_a_short_table_is_exact():
    odds = parse("3d2!cs=2").odds()
    assert dict(odds) == {n: Fraction(comb(n + 2, 2), 2 ** (n + 3)) for n in odds}


def test_a_condition_does_not_magnify_what_is_left_out():
    odds = parse("a = d6!; a given a > 120").odds()
    assert odds.left_out <= 1e-12
    assert odds[121] == pytest.approx(1 / 6, abs=1e-12)


def test_deep_finite_recursion_is_exact():
    odds = troll("function f(n) = if n=0 then d2 else 1 + call f(n-1)  call f(3000)")
    assert dict(odds) == {3001: Fraction(1, 2), 3002: Fraction(1, 2)}


def test_a_cycle_of_tail_calls_is_solved():
    walk = "function f(n) = if n={0,10} then n else call f(n + choose {-1,1})  call f(3)"
    assert dict(troll(walk)) == {0: Fraction(7, 10), 10: Fraction(3, 10)}


def test_counting_the_rounds_of_a_cycle():
    odds = troll("function f(n) = if n=0 then 0 else 1 + call f(count 1<(n d6))  call f(8)")
    gone = [(1 - Fraction(5, 6) ** rounds) ** 8 for rounds in range(max(odds) + 1)]
    assert dict(odds) == {n: gone[n] - gone[n - 1] for n in range(1, len(gone))}
    assert 0 < odds.left_out <= 1e-12


def test_branching_recursion_is_cut():
    odds = troll("function f(n) = if ?0.1 then call f(n) + call f(n) else 1  call f(0)")
    assert 0 < odds.left_out <= 1e-12
    assert odds[4] == pytest.approx(5 * 0.1**3 * 0.9**4, abs=1e-12)  # Catalan's five trees


@pytest.mark.parametrize(
    "text",
    [
        "function f(n) = call f(n)  call f(1)",
        "function f(n) = 1 + call f(n)  call f(1)",
        "function f(n) = if n=3 then call f(n) else n  call f(d6)",
        "function f(n) = d2 + call f(n)  call f(1)",
        "repeat x := d6 while x<7",
        "accumulate x := d6 while x<7",
    ],
)
def test_what_never_ends_is_an_error(text):
    with pytest.raises(DiceError, match="never") as refusal:
        troll(text)
    assert refusal.value.kind == "value"


def test_a_long_chain_of_conditions():
    text = "a = d2000; " + " else ".join(f"if a <= {n} then {n}" for n in range(1, 200)) + " else 0"
    assert parse(text).odds()[0] == Fraction(2000 - 199, 2000)


def test_a_long_run_of_names():
    text = "x0 = d2; " + "; ".join(f"x{n + 1} = x{n} + 1" for n in range(2000)) + "; x2000"
    assert list(parse(text).odds()) == [2001, 2002]


@pytest.mark.parametrize(
    "text, strategy",
    [
        ("x := 200d10; (count 7<x) - (count 1=x)", "one summary"),
        ("count different 60d20", "scan by the faces that show"),
        ("x := 100d10; max (foreach i in 1..10 do count i=x)", "one summary"),
        ("x := 50d100; (max x) * (min largest 2 x)", "scan by rank"),
        ("count (25d4 -- 25d4)", "scan by face"),
        ("x := 20d6; sum {(count 1=x)d6, 1<x}", "scan by face"),
        ("a := 30d6; b := 30d8; (sum a) * (sum b) + (sum a) - (sum b)", "scan by rank"),
        ("sum largest 5 (x := 10d10; {largest 7 x, foreach y in least 3 x do d10})", RANKS),
        ("x := 30d10; (count 7<x) + sum (count 10=x)d10", "scan by face"),
        ("x := 30d10; t := d10; (count t<x) - (count t>x)", "one summary"),
        ("x := 30d10; (count d10<x) - (count 1=x)", RANKS),
    ],
)
def test_large_pools_are_not_listed(text, strategy):
    assert strategies_for(text, "troll") == {strategy}


@pytest.mark.parametrize("text", ["p = 10d20; count(p == highest(p))", "20d6rol1cs>=4"])
def test_ranks_that_are_only_compared_are_not_listed(text):
    assert strategies_for(text, "notation") == {RANKS}


@pytest.mark.parametrize(
    "rules",
    [
        "f(n) = f(n + 1)",
        "f(n) = d6 + f(n + 1)",
        "f(n) = if n > d6 then g(n) else f(n + 1); g(n) = (x = d2; f(n + x))",
    ],
)
def test_a_rule_with_no_way_out_is_refused_at_once(rules):
    with pytest.raises(DiceError, match=r"never ends.*a case that stops"):
        parse(f"{rules}; f(1)").odds()
    assert parse(f"{rules}; if d6 > 6 then f(1) else 2").mean() == 2


def test_a_loop_that_scores_each_die_is_one_summary():
    budget = Budget()
    text = "p := 100d10; sum (foreach i in 1..100 do if (min (largest i p)) >= 7 then 1 else 0)"
    program = load(text, language="troll", budget=budget)
    odds = exact.odds(program.closed(program.outputs[0]), budget)
    assert budget.log == ["one summary: 101 states"]
    assert Fraction(odds.weights[3], odds.total) == comb(100, 3) * Fraction(4**3 * 6**97, 10**100)


@cache
def rounds_to_kill(left, hit, miss, last):
    """A d6 of 3 or more takes that much off and adds `hit`; any other takes 1 and adds `miss`."""
    if left <= 0:
        return {last * left: 1}
    mixed = Counter()
    for damage, add in [(1, miss)] * 2 + [(face, hit) for face in range(3, 7)]:
        for total, chance in rounds_to_kill(left - damage, hit, miss, last).items():
            mixed[total + add] += Fraction(chance, 6)
    return mixed


@pytest.mark.parametrize("adds", [(1, 1, 0), (2, 0, 1), (-3, 6, -2), (0, 0, 1)])
@pytest.mark.parametrize(
    "language, text",
    [
        (
            "notation",
            "r(h) = if h <= 0 then {2} * h else (if d3 == 1 then {1} + r(h - 1) "
            "else {0} + r(h - 2 - d4))\nr(40 + d2)",
        ),
        (
            "troll",
            "function r(h) = if h <= 0 then ({2}) * h else (x := d6; "
            "if x >= 3 then ({0}) + call r(h - x) else (call r(h - 1)) + ({1}))\ncall r(40 + d2)",
        ),
    ],
)
def test_calls_that_only_add_are_summed_forward(language, text, adds):
    text, expected = text.format(*adds), Counter()
    for start in (41, 42):
        expected.update({x: chance / 2 for x, chance in rounds_to_kill(start, *adds).items()})
    assert dict(parse(text, language=language).odds()) == expected
    assert "recursion" in strategies_for(text, language)
