"""Random Troll bodies over two named pools give the same odds with and without the fast methods."""

import random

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
