"""Rolling the dice of a question."""

from __future__ import annotations

import random
from collections.abc import Iterator

from boxcars.core.budget import Budget
from boxcars.engine import roller
from boxcars.errors import DiceError
from boxcars.questions.question import Question
from boxcars.questions.subject import Subject, answer_about, subjects
from boxcars.report.answer import Answer, Roll
from boxcars.report.outcomes import in_full

_SEED_BITS = 53  # as many as JavaScript holds
_BYTES_A_ROLL = 2000


def roll(question: Question, budget: Budget) -> Answer:
    """Each output of each build, rolled `times` times. The answer tells the seed."""
    seed = random.SystemRandom().getrandbits(_SEED_BITS) if question.seed is None else question.seed
    rng = random.Random(seed)
    rolled = subjects(question, budget)
    times = question.times or 1
    count = times * sum(len(each.program.outputs) for each in rolled)
    budget.charge("the list of rolls", memory=count * _BYTES_A_ROLL)
    rolls = [one for _ in range(times) for each in rolled for one in _rolls(each, rng, budget)]
    return answer_about(rolled, rolls=rolls, seed=seed)


def _rolls(subject: Subject, rng: random.Random, budget: Budget) -> Iterator[Roll]:
    budget.tick()
    program = subject.program
    try:
        results = roller.roll(program, rng, budget)
    except DiceError as error:
        raise subject.blame(error) from None
    for output, result in zip(program.outputs, results, strict=True):
        text = (program.show or in_full)(result.value)
        yield Roll(output.label, result.value, text, result.detail, result.terms, subject.build)
