"""The roller agrees with the exact engine, goes to any depth and never hangs."""

import math
from collections import Counter
from random import Random

import pytest

from boxcars.core.budget import Budget
from boxcars.engine import exact, roller
from boxcars.errors import DiceError
from boxcars.languages.loading import load
from boxcars.tree import operators
from boxcars.tree.build import op
from boxcars.tree.nodes import Chain, Const, Native, Uniform, Var

D4 = Uniform(Const(1), Const(4))
HP = Var("hp")


def tree(text):
    program = load(text, budget=Budget())
    return program.closed(program.outputs[0])


def wearing_down(gives, times=None, blow=D4):
    step = op(operators.ADD, HP, op(operators.NEGATE, blow))
    return Chain("hp", Const(6), step, op(operators.AT_MOST, HP, Const(0)), times, gives)


def assert_agrees(node, rolls=1500):
    """Pearson's statistic, with rare outcomes pooled, stays within five standard deviations."""
    odds, rng = exact.odds(node, Budget()), Random(1)
    seen = Counter(roller.value(node, rng, Budget()) for _ in range(rolls))
    assert seen.keys() <= odds.weights.keys()
    expected = {x: rolls * weight / odds.total for x, weight in odds.weights.items()}
    cells = [(seen[x], mean) for x, mean in expected.items() if mean >= 10]
    rare = rolls - sum(n for n, _ in cells), rolls - sum(mean for _, mean in cells)
    statistic = sum((n - mean) ** 2 / max(mean, 1) for n, mean in [*cells, rare])
    assert statistic < len(cells) + 5 * math.sqrt(2 * len(cells))


TEXTS = [
    "4d6kh3",
    "(d3)d(d4)",
    "3d4!kh2",
    "2d4!!pdl1",
    "3d6r1ro6min3",
    "3d4rol2ra4",
    "5d10>=7f1",
    "2d{1:3, 5/2, 7}",
    "{2d4, d8}kl1 + chance(0.3)",
    "p = 3d6; highest(p) - lowest(p) given p > 9",
    "(1..6) pick 2",
    "x := 3d3; [min x, count different x]",
    'if ?0.25 then "hit" else "miss"',
    "repeat x := 2d4 until 5 < sum x",
    "x := d2; (x := d3; x) + x",
    "function f(n) = if 1=d3 then n else call f(n+1)\ncall f(0)",
    "compositional product(1, sum, *)\ncall product(3d3)",
    "output [highest 2 of 3d4]",
]


@pytest.mark.parametrize("text", TEXTS)
def test_rolls_agree_with_the_exact_odds(text):
    assert_agrees(tree(text))


@pytest.mark.parametrize(
    "node",
    [
        wearing_down("final"),
        wearing_down("steps"),
        wearing_down("both", times=D4),
        Native(lambda a, b: D4 if a == b else (a, b), (D4, D4)),
    ],
    ids=["final", "steps", "both", "native"],
)
def test_python_only_nodes_agree_with_the_exact_odds(node):
    assert_agrees(node)


@pytest.mark.parametrize("text", TEXTS)
def test_keeping_a_record_changes_no_value(text):
    program = load(text, budget=Budget())
    for seed in range(20):
        [rolled] = roller.roll(program, Random(seed), Budget())
        value = roller.value(program.closed(program.outputs[0]), Random(seed), Budget())
        assert (rolled.value, type(rolled.value)) == (value, type(value))


def test_names_can_be_given():
    assert roller.value(op(operators.ADD, HP, HP), Random(0), Budget(), {"hp": 4}) == 8


def test_calls_go_100_000_deep():
    text = "function f(n) = if n=0 then 0 else 1 + call f(n-1)\ncall f(100000)"
    assert roller.value(tree(text), Random(0), Budget()) == 100_000


def test_a_deep_tree_is_rolled_and_shown():
    program = load("d1" + "/d1" * 4000, budget=Budget())
    [rolled] = roller.roll(program, Random(0), Budget())
    assert (rolled.value, len(rolled.terms)) == (1, 4001)


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("d(d1)!", "value", "never ends"),
        ("d6r<(d1+6)", "value", "never ends"),
        ("a = d6; a given a > 6", "value", "never true"),
        ("a = 20d6; a given a == 120", "limit", "tries"),
        ("accumulate x := d6 while x<7", "value", "never"),
        ("n := d2; repeat x := d6 until x<(n-1)", "value", "never"),
        ("function f(n) = call f(n+1)\ncall f(1)", "limit", "200,000"),
        ("1000000000d6", "limit", "10,000,000"),
    ],
)
def test_what_cannot_end_is_refused_without_a_time_limit(text, kind, words):
    with pytest.raises(DiceError, match=words) as caught:
        roller.roll(load(text, budget=Budget()), Random(0), Budget())
    assert caught.value.kind == kind
    assert caught.value.span


def test_a_chain_that_cannot_stop_is_refused():
    with pytest.raises(DiceError, match="never"):
        roller.value(wearing_down("steps", blow=Const(0)), Random(0), Budget())


def test_a_rare_condition_is_waited_for():
    assert roller.value(tree("a = d20000; a given a == 7"), Random(0), Budget()) == 7
