"""The jobs of the page's Army tab."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from boxcars.advice import worded
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.questions import army_files
from boxcars.questions.army import army_answer
from boxcars.questions.army_answer import MEASURES, Cell
from boxcars.questions.question import Question
from boxcars.web.messages import page_for

_CELLS_AT_ONCE = 6


class Upload(Struct, frozen=True):
    """A file, whose bytes are in base64. With none, the example is meant."""

    name: str = ""
    data: bytes | None = None


class Filling(Struct, frozen=True):
    """A question about an army, and the first of its cells that the page still lacks."""

    question: dict[str, Any]
    start: int = 0


def opened(upload: Upload) -> dict[str, Any]:
    if upload.data is None:
        return {"army": army_files.example()}
    return {"army": army_files.from_bytes(upload.data, f"'{upload.name[:200]}'")}


def more_cells(question: Question, start: int, budget: Budget) -> dict[str, Any]:
    if question.army is None:
        raise DiceError("usage", "this question has no 'army'")
    end = start + _CELLS_AT_ONCE
    answer = army_answer(question, budget, part=slice(start, end))
    return {
        "units": answer.units,
        "targets": answer.targets,
        "cells": [*map(_shown, answer.cells)],
        "notes": [worded(note, page_for("warhammer")) for note in answer.notes],
        "done": min(end, answer.matchups),
        "total": answer.matchups,
    }


def _shown(cell: Cell) -> dict[str, Any]:
    figures = {
        field: {"value": float(figure), "text": measure.say(figure)}
        for field, measure in MEASURES.items()
        if (figure := getattr(cell, field)) is not None
    }
    place = {"unit": cell.unit, "target": cell.target, "phase": cell.phase}
    return place | {"figures": figures, "question": cell.question}
