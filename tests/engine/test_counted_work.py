"""Counted work decides what is tried. The clock only refuses."""

import itertools
import time

import pytest

from boxcars import DiceError, ask
from boxcars.core.budget import Budget, OverBudget

QUESTIONS = [
    {"program": "5d6!!kh3 >= 300"},
    {"program": "min(10d10!!kh5,400)"},
    {"program": "60d100kh30 + d6", "explain": True},
    {"program": "repeat x := sum largest 5 10d10 until x > 50", "mode": "roll", "seed": 1},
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
