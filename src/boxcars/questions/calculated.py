"""A calculator as the subject of a question."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from boxcars.advice import SIMULATE, Advice, Name, Set, phrase, swapped
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.dice.converting import tree_of
from boxcars.errors import DiceError
from boxcars.games import spelling
from boxcars.games.catalogue import calculator
from boxcars.questions.question import Question
from boxcars.questions.subject import Subject
from boxcars.report.answer import Exhibit
from boxcars.tree.program import Output, Program


class Calculated(Subject):
    """Even the trees of its outputs are built only when they are wanted."""

    def __init__(
        self, question: Question, budget: Budget, build: str | None, swept: dict[str, Any]
    ) -> None:
        self.build = build
        self._calculator = calculator(question.game or "")
        form = self._calculator.settings
        params = spelling.merged(form, question.params, question.build(build).params, swept)
        self.captions = self._calculator.captions
        self._game = game = self._calculator.build(params, budget, question.tail)
        self.settings, self.brief_settings = (
            spelling.without(form, each, swept) for each in (game.settings, game.changed)
        )
        self.notes, self.waits = game.notes, game.waits
        unwieldy = game.unwieldy if question.mode == "odds" and not question.is_measured else {}
        # Outputs are separate dice, so rolls of them all would contradict one another.
        offered = [game.main_output] if question.mode == "roll" else game.outputs
        usual = (label for label in offered if label not in unwieldy)
        self._wanted = list(dict.fromkeys(question.outputs or usual))
        for label in self._wanted:
            self.check_label(label)
        if question.mode == "roll" and len(self._wanted) > 1:
            self.notes = [*self.notes, "Each output is rolled on its own, so they need not agree."]
        self._is_whole = not question.outputs
        if self._is_whole:  # or else its own sentence would work out those not asked for
            self.main_output, self.summary = game.main_output, lambda: game.summary
            self.notes += unwieldy.values()

    @cached_property
    def program(self) -> Program:
        return Program("game", tuple(map(self.output, self._wanted)))

    @property
    def labels(self) -> list[str]:
        return list(self._game.outputs)

    def output(self, label: str) -> Output:
        self.check_label(label)
        game = self._game
        return Output(
            label, tree_of(game.outputs[label]), game.meaning(label), label in game.yes_no
        )

    def odds(self, output: Output) -> Distribution:
        try:
            return self._game.distribution(output.label)
        except DiceError as error:
            raise self._too_large(output.label, error) if error.kind == "limit" else error from None

    def _too_large(self, label: str, error: DiceError) -> DiceError:
        """The other outputs may well be within reach."""
        others = [each for each in (self.main_output, *self._wanted) if each and each != label]
        less = Set("ask for less, as with {}", "outputs", others[0]) if others else None
        usual = swapped(error.hint, SIMULATE, Set(SIMULATE.text, "simulate_game"))
        message = phrase("for the output {}, {}", Name(label), error.message)
        return type(error)("limit", message, Advice(less, usual) or None)

    def working(self) -> list[str]:
        return self._game.explain()

    def exhibits(self, explain: bool) -> list[Exhibit]:
        return self._game.exhibits(self.build) if self._is_whole else []

    def check_label(self, label: str) -> None:
        """The game knows why it lacks an output: a parameter is missing, or a wait is endless."""
        if label not in self._game.outputs and label in self._calculator.outputs:
            try:
                getattr(self._game, label)
            except AttributeError as why:
                raise DiceError("value", why.args[0]) from None
        super().check_label(label)
