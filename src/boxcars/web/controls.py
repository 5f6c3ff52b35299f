"""What the page's controls need to know about the build being edited, which is the last."""

from __future__ import annotations

from contextlib import suppress

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.loading import Loader
from boxcars.languages.notation import LEFT_OUT
from boxcars.questions.axes import axis
from boxcars.questions.builds import builds_of, subject
from boxcars.questions.question import Question
from boxcars.questions.subject import Subject
from boxcars.report.answer import Answer, captions_of, menus_of
from boxcars.report.chart.parts import Json, in_words
from boxcars.report.outcomes import as_typed
from boxcars.report.phrases import brief


def in_hand(question: Question, budget: Budget) -> Subject | None:
    """The last build at the sweep's last point. An answer has only what all its parts share."""
    if question.builds or question.sweep:
        with suppress(DiceError):  # a sweep may have gaps
            point = {name: axis(name, values).values[-1] for name, values in question.sweep.items()}
            return subject(question, Loader(budget), builds_of(question)[-1], point)
    return None


def controls(question: Question, answer: Answer, last: Subject | None) -> Json:
    known = last or answer
    menus, captions = (
        (last.menus, last.captions) if last else (menus_of(answer), captions_of(answer))
    )
    labels = last.labels if last else [result.label for result in answer.outputs]
    found: Json = {"language": known.language, "dialect": known.dialect, "measures": labels}
    if answer.sweep:
        found["readings"] = _left_out(last)
    if question.game is None:
        parameters = {name: as_typed(value) for name, value in known.settings.items()}
        choices = {
            name: [(label, as_typed(value)) for label, value in menu.items()]
            for name, menu in menus.items()
        }
        return found | {"parameters": parameters, "menus": choices}
    named = captions.outputs if captions else {}
    found["captions"] = {x: in_words(named[x].label if x in named else x) for x in labels}
    if last and answer.sweep:
        measure = answer.sweep.series[0].measure
        found["output"] = measure if question.measure else last.main_outputs[0].label
    return found


def _left_out(last: Subject | None) -> list[tuple[str, str]]:
    """A sweep has no readings, yet must own up to any words of the program that it ignored."""
    outputs = last.program.outputs if last and last.language == "notation" else ()
    return [(x.label, brief(x.reading, 400)) for x in outputs if LEFT_OUT in x.reading]


def sweep_views(question: Question, last: Subject | None) -> list[str]:
    """The views that tell a sweep what to measure, the usual one first."""
    with suppress(DiceError):
        if last and not question.measure and question.solve is None:
            outputs = last.main_outputs
            if outputs and not any(output.yes_no or output.sides for output in outputs):
                return ["exactly", "at-least", "at-most", "summary"]
    return ["exactly"]
