"""Random Troll bodies over two named pools give the same odds with and without the fast methods."""

import math
import random
from fractions import Fraction

import pytest

from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.engine.exact.pools import bodies, derived
from boxcars.languages.loading import load
from tests.trees import chances

DICE = ["d2", "d3", "z2", "(d3-2)", "(choose {1,1,2,5})"]
POOLS = [
    "(POOL -- POOL)",
    "(POOL drop POOL)",
    "(POOL keep POOL)",
    "{POOL, POOL}",
    "(largest FEW POOL)",
    "(least FEW POOL)",
    "(different POOL)",
    "(FEW SIGN POOL)",
    "(x := POOL; POOL)",
    "(w := POOL; {largest 2 w, foreach e in least 1 w do DIE})",
    "(if (count POOL) < (sum POOL) then POOL else POOL)",
    "(foreach i in 1..3 do count i=POOL)",
    "(foreach i in 1..3 do FEW <= (count i=x))",
    "(foreach i in 1..4 do (min largest i x) SIGN (min largest i y))",
    "(foreach e in POOL do if e=1 then DIE else e)",
    "((count 1=y)#d2)",
]
BODIES = ["sum POOL", "count POOL", "sum max POOL", "(sum POOL) * (count POOL)"]


def filled(rng, text, depth):
    choices = {"DIE": DICE, "FEW": ["1", "2", "3"], "SIGN": ["<", "<=", "=", "=/="]}
    first, *others = text.split("POOL")
    for after in others:
        inner = rng.choice(POOLS if rng.random() < depth / 2 else ["x", "y", "x", "(2#DIE)"])
        first += filled(rng, inner, depth - 1) + after
    for word, options in choices.items():
        while word in first:
            first = first.replace(word, rng.choice(options), 1)
    return first


@pytest.mark.parametrize("seed", range(150))
def test_the_fast_methods_equal_plain_listing(seed, monkeypatch):
    for module in (derived, bodies):
        monkeypatch.setattr(module, "FEW_ROLLS", 0)
    rng = random.Random(seed)
    text = filled(rng, f"x := 5#DIE; y := 4#DIE; {rng.choice(BODIES)}", depth=2)
    program = load(text, language="troll", budget=Budget())
    tree = program.closed(program.outputs[0])
    fast, listed = (chances(exact.odds(tree, Budget(), fast=fast)) for fast in (True, False))
    assert fast == listed, text


DECK = "deck := {1, 1, 2, 3, 3, 3, 5, 6}; a := deck pick 2;"
HANDS_AND_KEEPS = [
    f"{DECK} b := (deck -- a) pick 3; (sum a) - (sum b)",
    f"{DECK} left := deck -- a; b := left pick 2; (max a) * (count 3=b) + sum left",
    f"{DECK} b := (deck -- a) pick 2; c := (deck -- {{a, b}}) pick 2; (max a) + (min b) * (sum c)",
    f"{DECK} b := (deck -- a) pick 2; c := ((deck -- a) -- b) pick 9; (max a) + (min b) * (sum c)",
    f"{DECK} b := (deck -- a) pick 2; c := (deck -- a) pick 2; (sum b) - (sum c)",
    f"{DECK} b := (deck -- a) pick 2; c := (deck -- b) pick 2; (sum a) - (sum c) + (max b)",
    f"{DECK} b := ({{deck, 7}} -- a) pick 2; sum largest 3 {{a, b}}",
    f"{DECK} sum (foreach i in 1..2 do max ((deck -- a) pick 2))",
    f"{DECK} sum largest 2 {{a, (deck -- a) pick 2}}",
    "x := 6d4; sum largest 3 {1<x, (count 1=x) d4}",
    "x := 6d4; y := (count 4=x) d4; least 2 {4>x, y, 3}",
]


@pytest.mark.parametrize("text", HANDS_AND_KEEPS)
def test_hands_from_one_deck_and_keeps_of_mixed_pools(text):
    [output] = load(text, language="troll", budget=Budget()).outputs
    listed = exact.odds(output.node, Budget(), fast=False)
    assert chances(exact.odds(output.node, Budget())) == chances(listed)


def test_two_hands_take_one_scan():
    text = "deck := 4#(1..13); a := deck pick 5; b := (deck -- a) pick 5; (sum a) - (sum b)"
    odds = exact.odds(
        load(text, language="troll", budget=Budget()).outputs[0].node, budget := Budget()
    )
    assert "all hands at once" in budget.log[-1] and len(budget.log) < 3
    # Four kings and a queen, against four aces and a two.
    assert chances(odds)[64 - 6] == Fraction(4 * 4, math.comb(52, 5) * math.comb(47, 5))
