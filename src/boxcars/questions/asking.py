"""Answering a question. Every way in comes through here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Any

from msgspec import structs

from boxcars import limits
from boxcars.advice import Advice, Set
from boxcars.core.budget import Budget, OverBudget
from boxcars.engine.tasks import check_executor
from boxcars.errors import DiceError, Fix
from boxcars.host import seldom_collecting
from boxcars.languages.loading import Loader
from boxcars.questions import context
from boxcars.questions.builds import subjects
from boxcars.questions.guard import refusal
from boxcars.questions.question import Progress, Question, read
from boxcars.questions.subject import Subject, answer_about
from boxcars.report.answer import Answer, Result
from boxcars.report.caveats import warnings_about
from boxcars.report.odds import Odds

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from boxcars.dice import Die, Pool

_MEASURES_OF_VIEW = {
    "summary": ["mean", "spread", "median"],
    "at-least": ["at-least"],
    "at-most": ["at-most"],
}


def ask(
    *, executor: Executor | None = None, memory_limit: int = limits.MEMORY_BYTES, **fields: Any
) -> Answer:
    """Answer a question, given by the same fields as in JSON.

    A sweep or a sample runs on the `executor`, if there is one. `memory_limit` is in bytes.

    >>> ask(program="Nd6", params={"N": 2}).outputs[0].odds[7]
    Fraction(1, 6)
    """
    if not isinstance(memory_limit, int | float) or not memory_limit > 0:
        raise DiceError("usage", "memory_limit is a number of bytes", "such as 8_000_000_000")
    check_executor(executor)
    question = read(fields)
    return answer(question, Budget(question.time_limit, memory_limit, in_python=True), executor)


def compare(**dice: Die | Pool) -> Answer:
    """Dice side by side, each under the name of its keyword.

    >>> from boxcars import d
    >>> [each.odds.mean() for each in compare(sword=2 @ d(6), axe=d(12)).outputs]
    [Fraction(7, 1), Fraction(13, 2)]
    """
    from boxcars.dice.rollable import Rollable, output_of

    hint = "write compare(sword=2 @ d(6), axe=d(12))"
    if not dice:
        raise DiceError("usage", "there is nothing to compare", hint)
    results = []
    for name, die in dice.items():
        if not isinstance(die, Rollable):
            raise DiceError("usage", f"{name} is not a die or a pool", hint)
        output = output_of(die)
        results.append(Result(name, output.reading, die.odds(), output.yes_no))
    return Answer(None, outputs=results)


def answer(
    question: Question,
    budget: Budget | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Answer:
    """The answer, or a `DiceError`. A budget takes the place of the question's time limit."""
    budget = budget or Budget(question.time_limit)
    try:
        with seldom_collecting:
            found = _answer(question, budget, executor, progress)
    except DiceError as error:
        with suppress(OverBudget):  # the refusal stands without them
            error.fixes = _fixes(question, [error.hint], error.source, budget)
        raise
    except Exception as error:
        raise refusal(error) from error
    found.notes += warnings_about(found)
    with suppress(OverBudget) if found.partial else nullcontext():  # its time may be up
        found.fixes = _fixes(question, found.notes, question.program, budget)
    return found


def answer_in_view(
    question: Question,
    view: str,
    budget: Budget,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Answer:
    """The answer for a reader who wants this view, which tells a sweep what to measure."""
    if not question.sweep or view not in _MEASURES_OF_VIEW:
        return answer(question, budget, executor, progress)
    is_open = not question.measure and question.solve is None
    measured = structs.replace(question, measure=_MEASURES_OF_VIEW[view]) if is_open else question
    found = answer(measured, budget, executor, progress)
    if not is_open:
        found.notes.append(f"The view {view} has no effect on a sweep with a measure or a goal.")
    return found


def _answer(
    question: Question, budget: Budget, executor: Executor | None, progress: Progress | None
) -> Answer:
    if question.army is not None:
        from boxcars.questions.army import army_answer

        return army_answer(question, budget, executor, progress)
    if question.mode == "roll":
        from boxcars.questions.rolling import roll

        return roll(question, budget)
    if question.mode == "simulate":
        from boxcars.questions.simulating import simulate

        return simulate(question, budget, executor, progress)
    if question.showing is not None:
        from boxcars.questions.advising import advise

        return advise(question, budget)
    if question.is_measured:
        from boxcars.questions.sweeping import sweep

        return sweep(question, budget, executor, progress)
    try:
        return question.precisely(lambda: _odds(question, budget), budget)
    except OverBudget as error:
        if question.fractions:
            error.hint = Advice(
                Set("leave out {} to let long weights be rounded", "fractions"), error.hint
            )
        raise


def _fixes(
    question: Question, advice: Sequence[str | None], source: str | None, budget: Budget
) -> list[Fix]:
    if not any(isinstance(each, Advice) for each in advice):
        return []
    from boxcars.questions.fixes import offered

    return offered(question, advice, source, Loader(budget))


def _odds(question: Question, budget: Budget) -> Answer:
    about = subjects(question, budget)
    results: list[Result] = []
    workings = []
    for each in about:
        try:
            results += _results(each)
            if question.explain:
                workings.append((each.build, each.working()))
        except DiceError as error:
            raise each.blame(error) from None
    return answer_about(
        about,
        summary=None if question.builds else about[0].summary,
        outputs=results,
        working=context.steps(workings) if question.explain else None,
        fractions=question.fractions,
        exhibits=[exhibit for each in about for exhibit in each.exhibits(question.explain)],
    )


def _results(subject: Subject) -> Iterator[Result]:
    for output in subject.program.outputs:
        odds = Odds(subject.odds(output), output.label, yes_no=output.yes_no)
        yield subject.result(output, odds)
