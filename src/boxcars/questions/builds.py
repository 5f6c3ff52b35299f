"""The subject of each build of a question."""

from __future__ import annotations

from typing import Any

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.loading import Loader
from boxcars.questions import context
from boxcars.questions.question import Question
from boxcars.questions.subject import Subject, Written


def subjects(question: Question, budget: Budget) -> list[Subject]:
    """One for each build, or a single one if there are no builds."""
    found, loader = [], Loader(budget)
    for build in builds_of(question):
        try:
            found.append(subject(question, loader, build, {}))
        except DiceError as error:
            raise context.blame(build, error) from None
    return found


def builds_of(question: Question) -> list[str | None]:
    return [*question.builds] or [None]


def subject(
    question: Question, loader: Loader, build: str | None, swept: dict[str, Any]
) -> Subject:
    """One build, at one point of a sweep."""
    loader.budget.tick()
    if question.game is None:
        params = question.params | question.build(build).params | swept
        return Written(question, loader, build, params)
    from boxcars.questions.calculated import Calculated

    return Calculated(question, loader.budget, build, swept)
