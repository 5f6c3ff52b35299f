"""Files made from an answer. They travel without the page, so each says what was asked."""

from __future__ import annotations

import csv
import io
from textwrap import wrap

from boxcars.core.budget import Budget
from boxcars.games import catalogue
from boxcars.questions.question import Question
from boxcars.report import phrases, render
from boxcars.report.answer import Answer, brief_settings_of, captions_of
from boxcars.report.chart.parts import Json, label

_EXCEL_MARK = "\ufeff"
"""Without a byte-order mark, Excel takes UTF-8 for the system's own code page."""

_LONGEST_PROGRAM = 400


def picture_title(question: Question, answer: Answer) -> Json:
    return {
        "text": wrap(label(answer.summary), 84, max_lines=3, placeholder=" ..."),
        "subtitle": wrap(label(_asked(question, answer)), 110, max_lines=4, placeholder=" ..."),
    }


def spreadsheet(question: Question, answer: Answer, view: str, budget: Budget) -> str:
    text = render(answer, "csv", view, budget=budget) + "\n"
    if question.game:  # a program's outputs are labelled with their rolls already
        header, *rows = csv.reader(io.StringIO(text))
        asked, written = _asked(question, answer), io.StringIO()
        body = ([*row, "" if place else asked] for place, row in enumerate(rows))
        csv.writer(written, lineterminator="\n").writerows([[*header, "settings"], *body])
        text = written.getvalue()
    return _EXCEL_MARK + text


def _asked(question: Question, answer: Answer) -> str:
    programs = [question.program or "", *(x.program or "" for x in question.builds.values())]
    texts = (" ".join(text[:_LONGEST_PROGRAM].split()) for text in dict.fromkeys(programs) if text)
    subject = (
        catalogue.calculator(question.game).title if question.game else " against ".join(texts)
    )
    settings = phrases.settings(brief_settings_of(answer), captions_of(answer))
    return f"{subject}, with {settings}" if settings else subject
