"""An army against its targets. Each cell is a task of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from typing import Any

import msgspec

from boxcars.advice import phrase
from boxcars.armies.army import PHASES, Army, Phase, Unit
from boxcars.armies.matchups import Matchup, Result
from boxcars.armies.standard import STANDARD
from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.engine.tasks import outcomes
from boxcars.errors import DiceError
from boxcars.games.catalogue import calculator
from boxcars.questions.army_answer import ArmyAnswer, Cell, distinct_names
from boxcars.questions.question import Progress, Question
from boxcars.questions.tasks import gathered, stopped_by

SITUATION = ("stationary", "charged", "unseen", "cover", "half_range", "all")
"""The calculator's parameters that a question about an army takes."""

_Task = tuple[Unit, Unit, Phase]
_MOST_REFUSALS = 10
_NO_ANSWER = "No answer for {} against {}: {}."


def army_answer(
    question: Question,
    budget: Budget,
    executor: Executor | None = None,
    progress: Progress | None = None,
    part: slice | None = None,
) -> ArmyAnswer:
    """The page asks for one `part` of the cells after another, so that its map fills in."""
    army = _army(question.army, "army")
    enemy = _army(question.against, "against") if isinstance(question.against, dict) else STANDARD
    situation = _situation(question.params, army, budget)
    places = [
        (u, t, phase)
        for phase in ([question.phase] if question.phase else PHASES)
        for u, unit in enumerate(army.units)
        for t, target in enumerate(enemy.units)
        if unit.can_attack(phase) and not target.problem
    ]
    count, places = len(places), places[part or slice(None)]
    tasks = ((army.units[u], enemy.units[t], phase) for u, t, phase in places)
    results = outcomes(partial(_work, situation), tasks, budget, executor)
    found, stop = gathered(results, len(places), progress)

    cells, refusals = [], []
    attackers, targets = distinct_names(army), distinct_names(enemy)
    for (u, t, phase), result in zip(places, found, strict=False):
        if isinstance(result, DiceError):
            refusals.append(phrase(_NO_ANSWER, attackers[u], targets[t], result.message))
        else:
            damage, wiped, params = result
            points = Fraction(army.units[u].points)
            worth = damage * 100 / points if points > 0 else None
            asked = {"game": "warhammer", "params": params}
            cells.append(Cell(u, t, phase, damage, wiped, worth, asked))
    if len(refusals) > _MOST_REFUSALS:
        refusals[_MOST_REFUSALS:] = [f"{len(refusals) - _MOST_REFUSALS:,} more have no answer."]
    notes = [*([stop.note] if stop else []), *refusals, *_notes_on(army, enemy)]
    return ArmyAnswer(army, enemy, cells, count, situation, notes, stopped_by(found, stop))


def _notes_on(army: Army, enemy: Army) -> list[str]:
    """What could not be read, every guess, and every ability that was not applied."""
    notes = list(_notes(army))
    if enemy is not STANDARD and enemy != army:
        if enemy.edition != army.edition:
            notes.append(f"The lists differ in edition; the {army.edition}th's rules are used.")
        notes += (f"Among the targets, {note}" for note in _notes(enemy))
    return notes


def _notes(army: Army) -> Iterator[str]:
    said = set()
    for name, unit in zip(distinct_names(army), army.units, strict=True):
        if unit.problem:
            yield f"{name} cannot be read: {unit.problem}."
        elif (story := (unit.name, unit.guesses, unit.not_applied)) not in said:
            said.add(story)
            if unit.guesses:
                yield f"{name}, guessed: {'; '.join(unit.guesses)}."
            if unit.not_applied:
                yield f"{name}, not applied: {'; '.join(unit.not_applied)}."
    if army.not_applied:
        yield f"{army.name}, army rules not applied: {'; '.join(army.not_applied)}."


def _army(data: object, field: str) -> Army:
    try:
        return msgspec.convert(data, Army)
    except msgspec.ValidationError as error:
        hint = "give the 'army' of an earlier answer, or what boxcars.read_army returns"
        raise DiceError("usage", f"'{field}' is not an army list as read: {error}", hint) from None


def _situation(params: Mapping[str, Any], army: Army, budget: Budget) -> dict[str, Any]:
    """The parameters, tried on one weapon, so that a mistake is not told once for every cell."""
    given = {name.replace("-", "_"): x for name, x in params.items() if x is not None}
    for name in given.keys() - set(SITUATION):
        hint = f"it takes {words.listed(SITUATION)}"
        raise DiceError("usage", f"an army has no parameter '{name[:40]}'", hint)
    given["edition"] = army.edition
    trial = {"skill": 4, "strength": 4, "toughness": 4, "models": 1}
    calculator("warhammer").build(trial | given, budget)
    return given


def _work(situation: dict[str, Any], task: _Task, budget: Budget) -> Result | DiceError:
    try:
        return Matchup(*task, situation, budget).result()
    except DiceError as error:
        if error.kind == "internal" or budget.seconds_left <= 0:
            raise
        return error.with_traceback(None)
