"""What a question is about: one build of a program or a calculator, loaded and ready to read."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec import structs

from boxcars.advice import about, suggestion
from boxcars.core.distribution import Distribution
from boxcars.core.graphs import reachable
from boxcars.engine import exact
from boxcars.engine.exact import Solved
from boxcars.errors import DiceError
from boxcars.languages.loading import Loader
from boxcars.questions import context
from boxcars.questions.axes import is_dice
from boxcars.questions.context import Context
from boxcars.questions.question import Question
from boxcars.report.answer import Answer, Check, Exhibit, Result
from boxcars.report.captions import Captions
from boxcars.report.odds import Odds
from boxcars.tree.nodes import Call, Chance, Draw, Node, Table, Uniform
from boxcars.tree.program import Output, Program
from boxcars.tree.values import Word


class Subject(ABC):
    build: str | None
    language: str | None = None
    dialect: str | None = None
    settings: dict[str, Any]
    brief_settings: dict[str, Any]
    """Those that are worth repeating to a reader."""
    notes: list[str]
    main_output: str | None = None
    """The label of what a calculator is chiefly asked about."""
    waits: Collection[str] = ()
    """The labels of outputs for which lower is better."""
    captions: Captions | None = None
    words: Sequence[Word] = ()
    menus: Mapping[str, Mapping[str, Any]] = {}
    summary: Callable[[], str] | None = None
    """The answer in a sentence, if the subject has words of its own for it."""

    @property
    @abstractmethod
    def program(self) -> Program:
        """The outputs that the question wants, as trees."""

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """Of every output, wanted or not."""

    @abstractmethod
    def output(self, label: str) -> Output: ...

    @abstractmethod
    def odds(self, output: Output) -> Distribution: ...

    @abstractmethod
    def working(self) -> list[str]: ...

    def exhibits(self, explain: bool) -> list[Exhibit]:
        """What it has to show beside the odds that were asked of it."""
        return []

    def result(self, output: Output, odds: Odds, check: Check | None = None) -> Result:
        caption = self.captions.outputs.get(output.label) if self.captions else None
        more = self.build, check, output.sides, caption
        return Result(output.label, output.reading, odds, output.yes_no, *more)

    @property
    def main_outputs(self) -> Sequence[Output]:
        """What is measured when the question does not say."""
        return self.program.outputs if self.main_output is None else [self.output(self.main_output)]

    @property
    def context(self) -> Context:
        settings = (self.settings, self.brief_settings)
        notes = [*self.notes]
        return Context(
            self.build, self.language, self.dialect, *settings, notes, self.captions, self.menus
        )

    def blame(self, error: DiceError) -> DiceError:
        """The error, told where it arose."""
        return context.blame(self.build, error)

    def check_label(self, label: str) -> None:
        if label not in self.labels:
            message = f"there is no output '{label[:60]}'"
            raise DiceError("usage", message, suggestion(label, self.labels))


class Written(Subject):
    """A program in one of the languages."""

    def __init__(
        self, question: Question, loader: Loader, build: str | None, params: dict[str, Any]
    ) -> None:
        own = question.build(build)
        self.build, self._budget, self._tail = build, loader.budget, question.tail
        self._text = (question.program if own.program is None else own.program) or ""
        self._whole = self._wanted = loader.load(
            self._text,
            language=own.language or question.language,
            dialect=own.dialect or question.dialect,
            params={name: given(value) for name, value in params.items()},
            wanted=question.wants,
        )
        self.language = self._whole.language
        self.words, self.menus = self._whole.words, self._whole.menus
        self._solved: dict[Output, Solved] = {}
        self.notes = [about(self._text, note) for note in self._whole.notes]
        self.dialect = self._whole.dialect
        self.settings = self.brief_settings = dict(self._whole.parameters)
        if question.outputs:
            for label in question.outputs:
                self.check_label(label)
            wanted = [each for each in self._whole.outputs if each.label in question.outputs]
            self._wanted = structs.replace(self._whole, outputs=tuple(wanted))

    @property
    def program(self) -> Program:
        return self._wanted

    @property
    def labels(self) -> list[str]:
        return [output.label for output in self._whole.outputs]

    def output(self, label: str) -> Output:
        self.check_label(label)
        if self.labels.count(label) > 1:
            raise DiceError("usage", f"several outputs are called '{label}'", "rename one of them")
        return self._whole.outputs[self.labels.index(label)]

    def odds(self, output: Output) -> Distribution:
        try:
            odds = self.solved(output).odds
        except DiceError as error:
            raise error.at(source=self._text) from None
        is_sure = odds.is_certain and not odds.error
        if is_sure and self.language == "notation" and self._rolls_dice(output):
            note = f"{output.label} rolls dice, yet has only one outcome. Was it read as you meant?"
            self.notes.append(note)
        return odds

    def solved(self, output: Output) -> Solved:
        if output not in self._solved:
            self._budget.precision.begin(self._budget.work)
            self._solved[output] = exact.solved(self._whole, output, self._budget, self._tail)
        return self._solved[output]

    def exhibits(self, explain: bool) -> list[Exhibit]:
        games = {output.label: found.game for output, found in self._solved.items() if found.game}
        if not (explain and games):
            return []
        from boxcars.engine.working.policies import policies
        from boxcars.report.best_play import Strategy

        return [Strategy(self.build, {label: policies(game) for label, game in games.items()})]

    def _rolls_dice(self, output: Output) -> bool:
        needed, trees = set(output.node.facts.free), [output.node]
        for name, value in reversed(self._whole.named):
            if name in needed:
                needed |= value.facts.free
                trees.append(value)
        parts = reachable(trees, _rolled_within)
        return any(isinstance(part, Uniform | Table | Chance | Draw) for part in parts)

    def working(self) -> list[str]:
        from boxcars.engine.working import explain

        outputs = self._wanted.outputs
        return context.steps(
            [
                (output.label, explain(self._whole, output, self._budget, self.solved(output)))
                for output in outputs
            ]
        )

    def blame(self, error: DiceError) -> DiceError:
        return super().blame(error.at(source=self._text))


def _rolled_within(node: Node) -> list[Node]:
    return node.impure_children() + ([node.function.body] if isinstance(node, Call) else [])


def answer_about(subjects: Sequence[Subject], **parts: Any) -> Answer:
    """An answer of these parts, with the subjects' language, settings and notes."""
    return context.answer(
        [each.context for each in subjects], main_output=subjects[0].main_output, **parts
    )


def given(value: object) -> object:
    """A parameter's value, with any dice from Python as their tree."""
    if is_dice(value):
        from boxcars.dice.parsing import rolled

        return rolled(value)
    return value
