"""Rolling the dice of a question."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator

from boxcars.core.budget import Budget
from boxcars.engine import roller
from boxcars.errors import DiceError
from boxcars.questions.builds import subjects
from boxcars.questions.question import Question
from boxcars.questions.subject import Subject, answer_about
from boxcars.report.answer import Answer, Roll
from boxcars.report.costs import charge_roll
from boxcars.report.outcomes import in_full

_SEED_BITS = 53  # as many as JavaScript holds
_BYTES_A_ROLL = 2000
_ROUNDS_BETWEEN_ESTIMATES = 100
_COST_OF_SHOWING = 0.5
"""How long a roll takes to print, beside how long it took to make."""


def roll(question: Question, budget: Budget) -> Answer:
    """Each output of each build, rolled `times` times. The answer tells the seed."""
    seed = random.SystemRandom().getrandbits(_SEED_BITS) if question.seed is None else question.seed
    rng = random.Random(seed)
    rolled = subjects(question, budget)
    times = question.times or 1
    count = times * sum(len(each.program.outputs) for each in rolled)
    budget.charge("the list of rolls", memory=count * _BYTES_A_ROLL)
    rolls: list[Roll] = []
    started = time.monotonic()
    for done in range(1, times + 1):
        for each in rolled:
            rolls += _rolls(each, rng, budget)
        if done % _ROUNDS_BETWEEN_ESTIMATES == 0 and (spent := time.monotonic() - started) > 0.5:
            to_come = times - done + times * _COST_OF_SHOWING
            budget.check_time("the list of rolls", to_come * spent / done)
    return answer_about(rolled, rolls=rolls, seed=seed)


def _rolls(subject: Subject, rng: random.Random, budget: Budget) -> Iterator[Roll]:
    budget.tick()
    program = subject.program
    try:
        results = roller.roll(program, rng, budget)
    except DiceError as error:
        raise subject.blame(error) from None
    for output, result in zip(program.outputs, results, strict=True):
        charge_roll(result.value, budget)
        text = (program.show or in_full)(result.value)
        # What a calculator rolls inside is not the dice that its players would.
        dice = (result.detail, result.terms) if program.language != "game" else ("", ())
        yield Roll(output.label, result.value, text, *dice, subject.build)
