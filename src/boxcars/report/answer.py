"""An answer as data: odds, rolls or a sweep, with the words that go with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from boxcars.errors import Fix, StoppedBy
from boxcars.report import render
from boxcars.report.captions import Caption, Captions
from boxcars.report.odds import TRIFLE, Accuracy, Odds
from boxcars.report.outcomes import as_typed
from boxcars.tree.program import Side
from boxcars.tree.values import Number, Value

if TYPE_CHECKING:
    from boxcars.report.blocks import Section
    from boxcars.report.chart.parts import Panel
    from boxcars.report.pictures import Chart


class Check(Struct, frozen=True):
    """How well a sample fits the exact odds."""

    exact: Odds
    p_value: float
    verdict: str


class Result(Struct, frozen=True):
    """The odds of one output."""

    label: str
    reading: str
    odds: Odds
    yes_no: bool = False
    build: str | None = None
    check: Check | None = None
    sides: tuple[Side, Side] | None = None
    """If its outcomes are pairs that belong in a grid."""
    caption: Caption | None = None

    def __repr__(self) -> str:
        return f"<Result {self.label!r}{f' of {self.build!r}' if self.build else ''}>"


class Roll(Struct, frozen=True):
    """One roll: its `value`, and in `detail` the dice behind it."""

    label: str
    value: Value
    text: str
    """The value as its language prints it."""
    detail: str = ""
    terms: Sequence[Any] = ()
    """The dice with their marks, as the roller recorded them."""
    build: str | None = None

    def __bool__(self) -> bool:
        return bool(self.value)

    def __eq__(self, other: object) -> bool:
        """It equals its value too, so that `if roll == 20` means what it says."""
        if isinstance(other, Roll):
            return structs.astuple(self) == structs.astuple(other)
        return bool(self.value == other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value)

    def __str__(self) -> str:
        return f"{self.text}  {self.detail}" if self.detail not in ("", self.text) else self.text

    def __repr__(self) -> str:
        return f"<Roll {self}>"


class Axis(Struct, frozen=True):
    name: str
    values: Sequence[Any]
    caption: Caption | None = None

    @property
    def title(self) -> str:
        return self.caption.label if self.caption else self.name

    def say(self, value: Any) -> str:
        return self.caption.say(value) if self.caption else as_typed(value)

    def at(self, value: Any) -> str:
        return f"{self.title}{' ' if self.caption else '='}{self.say(value)}"


class Series(Struct, frozen=True):
    """A measure at each point of a sweep, or None where it was refused."""

    build: str | None
    measure: str
    accuracy: Accuracy
    values: Sequence[Number | None]
    is_chance: bool = False
    lower_wins: bool = False
    """True of a wait, where the build with the least is the best."""
    left_out: Fraction = Fraction(0)
    """The most that was cut at a point that is not exact."""
    doubt: Fraction = Fraction(0)
    """How far a value may be off."""
    is_partial: bool = False
    """Whether what was cut may well move a mean."""
    statistic: str = "mean"
    """What it is if it is no chance: a mean, a spread or a median."""
    is_share: bool = False
    """Whether it is the chance of one result, so that it and its like add up to 1."""
    is_zero_exact: bool = True
    title: str | None = None
    """The measure in a player's words, if they differ."""

    @property
    def kind(self) -> str:
        return "chance" if self.is_chance else self.statistic

    @property
    def tie(self) -> Fraction:
        """Values that are no further apart than this count as equal."""
        return tie(self.doubt)


def tie(doubt: Fraction) -> Fraction:
    return doubt if doubt < TRIFLE else Fraction(0)


class Sweep(Struct, frozen=True):
    """With two axes, the last varies fastest."""

    axes: Sequence[Axis]
    series: Sequence[Series]


class Point(Struct, frozen=True):
    at: Any
    value: Number | None


class Solution(Struct, frozen=True):
    """The first swept value that reaches the goal or, if none does, the best."""

    build: str | None
    reached: bool
    at: Any
    value: Number | None
    before: Point | None = None
    goal: Fraction | None = None
    boundary: Point | None = None
    """Where the measure falls again: the last value that still reaches the goal."""
    after: Point | None = None


class Exhibit:
    """Something more that an answer carries. A subclass fills in the forms that suit it."""

    def sections(self) -> list[Section]:
        """Its tables and paragraphs, which follow the answer's own."""
        return []

    def panels(self) -> list[Panel]:
        """Its charts, which go below the answer's own."""
        return []

    def fields(self) -> dict[str, Any]:
        """What it adds to the answer's JSON."""
        return {}

    def rows(self) -> Iterable[Sequence[str | Number | None]]:
        """Its CSV, header first, which takes the place of the answer's own if it has any rows."""
        return ()


class Answer:
    """What a question gives: `outputs`, `rolls` or a `sweep`. It prints as a table."""

    def __init__(
        self,
        language: str | None,
        summary: str | Callable[[], str] | None = None,
        settings: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
        outputs: Sequence[Result] = (),
        rolls: Sequence[Roll] = (),
        seed: int | None = None,
        sweep: Sweep | None = None,
        solutions: Sequence[Solution] = (),
        working: Sequence[str] | None = None,
        *,
        fractions: bool = False,
        dialect: str | None = None,
        main_output: str | None = None,
        brief_settings: Mapping[str, Any] | None = None,
        exhibits: Sequence[Exhibit] = (),
        stopped_by: StoppedBy | None = None,
        captions: Captions | None = None,
        menus: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.language = language
        self.dialect = dialect
        self._summary = summary
        self.settings = dict(settings or {})
        self._brief_settings = self.settings if brief_settings is None else brief_settings
        self.notes = list(notes)
        self.fixes: list[Fix] = []
        """Edits that the notes speak of, as changes to the question."""
        self.outputs = list(outputs)
        self.rolls = list(rolls)
        self.seed = seed
        self.sweep = sweep
        self.solutions = list(solutions)
        self.working = None if working is None else list(working)
        self.fractions = fractions
        self.main_output = main_output
        """A calculator's main output: it is shown in full, and the others in brief."""
        self.exhibits = list(exhibits)
        self.stopped_by = stopped_by
        self._captions = captions
        self._menus = menus or {}

    @property
    def partial(self) -> bool:
        """Whether the work was stopped before its end. A note says why."""
        return self.stopped_by is not None

    @property
    def summary(self) -> str:
        """The answer in a sentence."""
        if self._summary is None:
            from boxcars.report.sentences import summary

            self._summary = summary(self)
        elif callable(self._summary):
            self._summary = self._summary()
        return self._summary

    def to_json(self) -> str:
        return render(self, "json")

    def to_csv(self, *, view: str = "exactly") -> str:
        return render(self, "csv", view) + "\n"

    def plot(self, path: str | PathLike[str] | None = None, *, view: str = "exactly") -> Chart:
        """A chart, which a notebook draws. With `path`, it is saved as PNG, SVG, PDF or HTML."""
        from boxcars.report.chart import spec
        from boxcars.report.pictures import Chart

        chart = Chart(spec(self, view))
        if path is not None:
            chart.save(path)
        return chart

    def __repr__(self) -> str:
        from boxcars.report.interactive import prompt_text

        return prompt_text(self)

    def _repr_html_(self) -> str:
        from boxcars.report.interactive import notebook_html

        return notebook_html(self)


def captions_of(answer: Answer) -> Captions | None:
    return answer._captions


def menus_of(answer: Answer) -> Mapping[str, Mapping[str, Any]]:
    """The options of each parameter that has some."""
    return answer._menus


def brief_settings_of(answer: Answer) -> Mapping[str, Any]:
    return answer._brief_settings
