"""With rounding forced on small programs, every chance is within the bound that is stated."""

import random
from fractions import Fraction

from boxcars import ask, limits
from boxcars.core.budget import Budget
from boxcars.core.precision import precisely
from boxcars.engine import exact
from boxcars.languages.loading import load

ROLLS = ["{N}d{S}", "{N}d{S}kh{K}", "{N}d{S}kl{K}", "({K}d{S} + 30)d{S}", "{N}d10cs>={S}"]
NOTATION = [
    "{A} + {B} - {A}",
    "({A}) // 7 * (({B}) // 9)",
    "max({A}, {B})",
    "({A}) > ({B})",
    "x = {A}; if x % 3 == 0 then {B} else x",
    "x = {A}; x given x % {S} == 1",
]
TROLL = [
    "sum largest {K} (least 25 {N}d{S}) + sum {N}d{S}",
    "function f(n) = if n <= 0 then 0 else 1 + call f(n - d{S} + d2 - 2)"
    "\ncall f({N} * 2) + sum {N}d6",
]
ANYDICE = [
    "output {{10..14}}@{N}d{S} + {N}d{S}",
    "function: f T:n by D:n {{ result: T + [lowest of D and 3 - T + T / 3 * 3] }}"
    " T: 0 loop I over {{1..{N}}} {{ T: [f T by d{S}] }} output T",
    'set "maximum function depth" to 999 function: r H:n {{ if H <= 0 {{ result: 0 }}'
    " result: 1 + [r H - d{S}] }} output [r {N} * 2]",
]


def any_program(rng):
    def filled(text, **rolls):
        return text.format(N=rng.randint(50, 70), S=rng.randint(5, 8), K=rng.randint(2, 9), **rolls)

    language, texts = rng.choice(
        [("notation", NOTATION)] * 2 + [("troll", TROLL), ("anydice", ANYDICE)]
    )
    rolls = {name: filled(rng.choice(ROLLS)) for name in "AB"}
    return filled(rng.choice(texts), **rolls), language


def odds_of(text, language, budget):
    program = load(text, language=language, budget=budget)
    return exact.solved(program, program.outputs[0], budget).odds


def test_each_chance_is_within_the_bound(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_WORK", 0)
    monkeypatch.setattr(limits, "PRECISIONS", (24, 32, 40))
    monkeypatch.setattr(limits, "ROUNDING_ERROR", 0.01)
    rounded = 0
    for seed in range(60):
        text, language = any_program(random.Random(seed))
        truth, budget = odds_of(text, language, Budget()), Budget()
        found = precisely(lambda: odds_of(text, language, budget), budget)  # noqa: B023
        assert truth.accuracy == "exact"
        for outcome in truth.weights | found.weights:
            chances = (
                Fraction(odds.weights.get(outcome, 0), odds.total) for odds in (truth, found)
            )
            assert abs(next(chances) - next(chances)) <= found.error, text
        rounded += found.accuracy == "approximate"
    assert rounded >= 30


def test_a_large_sum_is_rounded_unless_fractions_are_wanted(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_WORK", 0)
    budget = Budget()
    assert precisely(lambda: odds_of("500d6", "notation", budget), budget).error < 1e-20
    assert budget.precision.bits == 0
    assert ask(program="500d6", fractions=True).outputs[0].odds.total == 6**500
