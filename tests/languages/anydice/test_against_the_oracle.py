"""Tracing, remembered calls and late mixing give exactly what plain listing gives."""

import pytest

from boxcars.errors import DiceError
from boxcars.languages.anydice import expansion, mixtures
from tests.languages.anydice.helpers import chances, run
from tests.languages.anydice.oracle import Oracle, Refused, TooLong
from tests.languages.anydice.programs import Writer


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
    return chances(program), bool(program.notes)


def take_every_shortcut(monkeypatch):
    """Small pools are normally listed, since that is quicker."""
    for threshold in ("_FEW_RUNS", "_MANY_RUNS", "_FEW_ROWS", "_FEW_FACES"):
        monkeypatch.setattr(expansion, threshold, 0)
    monkeypatch.setattr(expansion, "_EFFORT_PER_RUN", 1000)
    monkeypatch.setattr(mixtures, "_COST_OF_PUSHING", 0)


@pytest.mark.parametrize("first_seed", range(0, 200, 20))
def test_random_programs_agree_with_the_oracle(first_seed, monkeypatch):
    answered = 0
    for seed in range(first_seed, first_seed + 20):
        text = Writer(seed).program()
        try:
            truth = expected(text)
        except TooLong:
            continue
        assert actual(text) == truth, text
        with monkeypatch.context() as patch:
            take_every_shortcut(patch)
            assert actual(text) == truth, text
        answered += truth != "refused"
    assert answered >= 5
