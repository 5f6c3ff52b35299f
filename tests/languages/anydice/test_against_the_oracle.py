"""Tracing, remembered calls and late mixing give exactly what plain listing gives."""

import pytest

from boxcars.core import chain_totals, speeds
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.engine.exact.pools import scores
from boxcars.errors import DiceError
from boxcars.languages.anydice import bands, expansion, mixtures
from tests.languages.anydice.helpers import chances, run
from tests.languages.anydice.oracle import Oracle, Refused, TooLong
from tests.languages.anydice.programs import KINDS


def expected(text):
    try:
        oracle = Oracle(text, steps=30_000)
    except Refused:
        return "refused"
    return oracle.outputs, oracle.was_cut


def actual(text):
    try:
        program = run(text)
    except DiceError as error:
        assert error.kind == "value" and error.span
        return "refused"
    for output in program.outputs:
        assert output.odds().accuracy == "exact"
        assert (
            exact.odds(output.node, Budget(30)).reduced().weights == output.odds().reduced().weights
        )
    return chances(program), bool(program.notes)


def take_every_shortcut(monkeypatch, seed):
    """Small pools are normally listed, since that is quicker."""
    for threshold in ("_FEW_RUNS", "_SECONDS_PER_TRACE", "_MANY_RUNS", "_FEW_FACES"):
        monkeypatch.setattr(expansion, threshold, 0)
    monkeypatch.setattr(expansion, "_FEW_ROWS", 24 * (seed % 2))
    monkeypatch.setattr(mixtures, "_FEW_ADDS", 0)
    monkeypatch.setattr(chain_totals, "_WORTH_FLINT_BITS", 50)
    monkeypatch.setattr(scores, "_FEW_DICE", 1)
    monkeypatch.setattr(speeds, "NODE", 1e-8)
    monkeypatch.setattr(mixtures, "_COST_OF_PUSHING", 0)


@pytest.mark.parametrize("first_seed", range(0, 100, 20))
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_random_programs_agree_with_the_oracle(kind, first_seed, monkeypatch):
    answered = 0
    for seed in range(first_seed, first_seed + 20):
        text = kind(seed).program()
        try:
            truth = expected(text)
        except TooLong:
            continue
        assert actual(text) == truth, text
        with monkeypatch.context() as patch:
            take_every_shortcut(patch, seed)
            assert actual(text) == truth, text
        answered += truth != "refused"
    assert answered >= 5


@pytest.mark.parametrize(
    "body",
    [
        "result: T + [lowest of D and 4 - (T - T / 4 * 4)]",
        "if T > 40 & D = 1 { result: T - 2 } if D > 1 { result: T + D }",
        "result: T + D * d2",
        "result: [lowest of T * 2 - D and 200]",
        "if T > 33 { result: T - D } result: [highest of T + D - 2 and 0]",
        "if T < 36 { result: T + D } result: T + 500",
        "if T < 36 { result: T + D }",
    ],
)
@pytest.mark.parametrize("between", ["", "if I = 4 { output T U: [f T + 5 by S] output U }"])
def test_a_die_that_a_loop_feeds_back(body, between, monkeypatch):
    monkeypatch.setattr(bands, "_WORTH_NUMPY_BITS", 0)
    monkeypatch.setattr(bands, "_MOST_PASSES", 4)
    text = f"""function: f T:n by D:n {{ {body} }} S: d{{1:2, 2, 3}} T: d30
        loop I over {{1..7}} {{ T: [f T by S] {between} }} output T"""
    assert actual(text) == (Oracle(text, steps=10**6).outputs, False)


def test_a_long_loop_keeps_its_weights_exact():
    text = """function: add T:n and D:n { result: T + D }
        S: d{-1, 0:5, 2} T: 0 loop I over {1..150} { T: [add T and S] } output T output 150dS"""
    fed, summed = chances(run(text))
    assert fed == summed


def test_arithmetic_heeds_a_redefined_library_and_long_numbers():
    text = """A: 2 ^ 40  B: 3  output [lowest of A and B] * A + B / 2
        function: lowest of X:n and Y:n { result: X + Y }  output [lowest of B and 1] - 1"""
    assert actual(text) == ([{3 * 2**40 + 1: 1}, {3: 1}], False)


@pytest.mark.parametrize("order", ["highest first", "lowest first"])
@pytest.mark.parametrize("given", ["2d3", "3d2", "{5}", "{}", "123"])
@pytest.mark.parametrize("kind", [":s", ""])
@pytest.mark.parametrize("value", ["1@S - 2@S * 2 > 0", "3@S + #S", "2@S ^ 2", "(#S > 1) & 1@S"])
def test_arithmetic_on_positions_and_lengths(value, kind, given, order):
    text = f'set "position order" to "{order}" function: f S{kind} {{ result: {value} }}'
    text += f" output [f {given}]"
    assert actual(text) == expected(text) != "refused"
