"""Counted work decides what is tried. The clock only refuses."""

import itertools
import time

import pytest

from boxcars import DiceError, ask, host
from boxcars.core import budget as budgets
from boxcars.core.budget import Budget, OverBudget

QUESTIONS = [
    {"program": "5d6!!kh3 >= 300"},
    {"program": "min(10d10!!kh5,400)"},
    {"program": "60d100kh30 + d6", "explain": True},
    {"program": "repeat x := sum largest 5 10d10 until x > 50", "mode": "roll", "seed": 1},
    {"program": "function: f N:n { result: [highest of 0 and N - d6] } output [f [f 30d6]]"},
    {"program": "4d6k3 + d66"},
]


def outcome(question, seconds):
    try:
        return ask(**question, time_limit=seconds).to_json()
    except OverBudget:
        return None
    except DiceError as error:
        return error.message


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question["program"])
def test_one_question_has_one_answer_on_any_clock(question, monkeypatch):
    answer, real = outcome(question, 0), time.monotonic
    assert answer
    for speed, seconds in itertools.product((1, 100), (0.3, 60)):
        monkeypatch.setattr(time, "monotonic", lambda speed=speed: real() * speed)
        assert outcome(question, seconds) in (answer, None)
    monkeypatch.setattr(time, "monotonic", lambda: real() / 100)
    assert outcome(question, 1) == answer


def test_an_attempt_ends_at_its_own_ceiling_or_an_outer_one():
    budget = Budget()

    def task():
        budget.charge("this", seconds=2)
        return "done"

    assert (budget.attempt(1, task), budget.attempt(3, task)) == (None, "done")
    assert budget.attempt(5, lambda: [budget.attempt(1, task)]) == [None]
    assert budget.attempt(1, lambda: [budget.attempt(5, task)]) is None


@pytest.mark.parametrize(
    "program",
    [
        "function: f S:s { if 1@S = 6 { result: d8 } result: 2@S } output [f 12d6]",
        "p := 12d6; if 6 = max p then d8 else sum largest 2 p",
        "4d6k3 + d66",
    ],
)
def test_a_refusal_at_any_moment_is_never_swallowed(program, monkeypatch):
    """Memory is over the limit for just one reading, so carrying on would go unpunished."""
    monkeypatch.setattr(budgets, "_SECONDS_BETWEEN_MEMORY_CHECKS", 0)
    answer, found = outcome({"program": program}, 0), set()
    for moment in range(1, 200):
        readings = (10**10 * (n == moment) for n in itertools.count())
        monkeypatch.setattr(host, "resident_bytes", readings.__next__)
        found.add(outcome({"program": program}, 0))
    assert found - {answer} == {None}


GAP = {"program": "(if N == 2 then 700d100 else N * 10000) >= 30000", "sweep": {"N": "1..4"}}


def test_a_sweep_with_a_gap_that_a_limit_left_is_partial():
    found = ask(**GAP, memory_limit=20_000_000)
    assert (found.sweep.series[0].values, found.stopped_by) == ([0, None, 1, 1], "limit")


def test_a_solve_never_steps_over_such_a_gap():
    assert ask(**GAP, solve="50%").solutions[0].at == 2
    found = ask(**GAP, solve="50%", memory_limit=20_000_000)
    assert (found.solutions[0].reached, found.stopped_by) == (False, "limit")
