"""Advice for a position in a game of rerolls."""

from __future__ import annotations

import re
from typing import Any

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.numbers import read_number
from boxcars.questions.builds import subjects
from boxcars.questions.question import Question
from boxcars.questions.subject import Written, answer_about
from boxcars.report.answer import Answer
from boxcars.report.best_play import Position, Positions
from boxcars.tree.values import Value


def advise(question: Question, budget: Budget) -> Answer:
    [subject] = subjects(question, budget)
    positions: list[Position] = []
    for output in subject.program.outputs if isinstance(subject, Written) else ():
        assert isinstance(subject, Written)
        try:
            game = subject.solved(output).game
        except DiceError as error:
            raise subject.blame(error) from None
        games = list(game.rerolls.values()) if game else []
        if games[1:]:
            message = f"the best rerolls in '{output.label[:60]}' depend on more than the dice"
            raise DiceError("value", message, "use one best_rerolls, and give named rolls a value")
        for each in games:
            left = each.times if question.rerolls_left is None else question.rerolls_left
            picks = each.plan.picks(_faces(question.showing, subject.words), left)
            positions.append(Position(output.label, left, picks, each.is_chance))
    if not positions:
        hint = "as in five(p) = largest_set(p) == 5; best_rerolls(5d6, five, 2)"
        raise DiceError("usage", "advice for a position needs a program with best_rerolls", hint)
    summary = " ".join(each.sentence(is_named=len(positions) > 1) for each in positions)
    return answer_about([subject], summary=summary, exhibits=[Positions(positions)])


def _faces(showing: Any, words: Any) -> tuple[Value, ...]:
    if isinstance(showing, str):
        showing = showing.split(",") if "," in showing else showing.split()
    faces = [face.strip().strip('"') if isinstance(face, str) else face for face in showing]
    is_text = [isinstance(x, str) and (x in words or not re.search(r"\d", x)) for x in faces]
    return tuple(x if text else read_number(x) for x, text in zip(faces, is_text, strict=True))
