"""What a worker does for each route."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, structs

from boxcars.advice import SERVER, worded
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.errors import DiceError
from boxcars.languages import loading
from boxcars.questions import guard, saved
from boxcars.questions.asking import answer, answer_in_view
from boxcars.questions.builds import subjects
from boxcars.questions.question import Question, read
from boxcars.questions.subject import Subject
from boxcars.report.answer import Answer
from boxcars.report.json_form import answer_data, encode
from boxcars.web import controls, exports, presenting
from boxcars.web.messages import Job, Reply, page_for, refusal
from boxcars.web.server_limits import ServerLimits

_WARM_UPS = ("4d6kh3", "output 2d6", "sum 2d6")

Request = TypeVar("Request")


class Showing(Struct, frozen=True):
    """A question, and how the page is showing its answer."""

    question: dict[str, Any]
    view: str = "exactly"
    output: str | None = None
    working: bool = False


class Typing(Struct, frozen=True):
    """The editor's text."""

    program: str
    language: str = "auto"


class Importing(Struct, frozen=True):
    """The text of a saved question."""

    text: str


class _Shown(NamedTuple):
    answer: Answer
    in_hand: Subject | None
    sweep_views: list[str]
    view: str


class Jobs:
    def __init__(self, limits: ServerLimits) -> None:
        self._limits = limits
        self._last: tuple[tuple[Question, str], Answer] | None = None

    def warm_up(self) -> None:
        """Import what most questions need, so that the first one does not wait for it."""
        exact.preload()
        for program in _WARM_UPS:
            self.do(Job.PRESENT, encode({"question": {"program": program}}).encode())

    def do(self, job: Job, body: bytes) -> Reply:
        method = {
            Job.ASK: self._ask,
            Job.PRESENT: self._present,
            Job.CSV: self._csv,
            Job.HIGHLIGHT: self._highlight,
            Job.IMPORT: self._import,
            Job.ROSTER: self._roster,
            Job.ARMY: self._army,
        }[job]
        try:
            return Reply(200, self._within_limit(encode(method(body)).encode()))
        except Exception as problem:
            return self.refuse(job, body, guard.refusal(problem))

    def refuse(self, job: Job, body: bytes, error: DiceError) -> Reply:
        return refusal(error, job=job, game=_game_in(body))

    def _ask(self, body: bytes) -> object:
        self._last = None
        question = read(body)
        budget = self._budget(question)
        return answer_data(answer(question, budget), budget=budget, front_end=SERVER)

    def _present(self, body: bytes) -> object:
        showing = _decode(body, Showing)
        question = _question(showing)
        budget = self._budget(question)
        if question.mode == "roll":
            from boxcars.web.tray import tray

            return tray(answer(question, budget), subjects(question, budget)[-1])
        found, last, views, view = self._shown(question, showing, budget)
        return {
            **presenting.page(found, view, showing.output, views),
            **controls.controls(question, found, last),
            "notes": [worded(note, page_for(question.game)) for note in found.notes],
            "title": exports.picture_title(question, found),
        }

    def _csv(self, body: bytes) -> object:
        showing = _decode(body, Showing)
        question = _question(showing)
        budget = self._budget(question)
        found, *_, view = self._shown(question, showing, budget)
        return {"csv": exports.spreadsheet(question, found, view, budget)}

    def _import(self, body: bytes) -> object:
        return {"question": msgspec.to_builtins(read(saved.parse(_decode(body, Importing).text)))}

    def _roster(self, body: bytes) -> object:
        from boxcars.web import army

        return army.opened(_decode(body, army.Upload))

    def _army(self, body: bytes) -> object:
        from boxcars.web import army

        filling = _decode(body, army.Filling)
        question = read(filling.question)
        return army.more_cells(question, filling.start, self._budget(question))

    def _highlight(self, body: bytes) -> object:
        typing = _decode(body, Typing)
        budget = Budget(self._limits.seconds, self._limits.memory)
        language, tokens = loading.highlight(typing.program, typing.language, budget)
        return {"language": language, "tokens": [(t.kind, t.start, t.end) for t in tokens]}

    def _shown(self, question: Question, showing: Showing, budget: Budget) -> _Shown:
        view, output, last = showing.view, showing.output, controls.in_hand(question, budget)
        if not question.sweep:
            return _Shown(self._recalled(question, "exactly", budget), last, [], view)
        if question.game and not question.measure and last and output and output in last.labels:
            question = structs.replace(question, outputs=[output])
            last = controls.in_hand(question, budget)
        views = controls.sweep_views(question, last)
        if view in views[1:]:
            try:
                return _Shown(self._recalled(question, view, budget), last, views, view)
            except DiceError as error:  # these results may be too many, or have no order
                if error.kind != "value":
                    raise
                views.remove(view)
        return _Shown(self._recalled(question, "exactly", budget), last, views, "exactly")

    def _recalled(self, question: Question, view: str, budget: Budget) -> Answer:
        """The answer, worked out again only if the question is new."""
        is_repeatable = question.mode == "odds" or question.seed is not None
        if not (is_repeatable and self._last and self._last[0] == (question, view)):
            self._last = None
            self._last = (question, view), answer_in_view(question, view, budget)
        return self._last[1]

    def _budget(self, question: Question) -> Budget:
        most = self._limits.seconds
        return Budget(min(question.time_limit or most, most), self._limits.memory)

    def _within_limit(self, reply: bytes) -> bytes:
        if len(reply) > (most := self._limits.reply_bytes):
            message = f"the answer is longer than the server's limit of {most / 1e6:g} MB"
            raise DiceError("limit", message, "ask for fewer outcomes, or use the command line")
        return reply


def _question(showing: Showing) -> Question:
    return structs.replace(read(showing.question), explain=showing.working)


def _game_in(body: bytes) -> str | None:
    try:
        question = _decode(body, Showing).question
    except (DiceError, RecursionError):
        return None
    game = "warhammer" if question.get("army") else question.get("game")
    return game if isinstance(game, str) else None


def _decode(body: bytes, shape: type[Request]) -> Request:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise DiceError("usage", f"the request could not be read: {error}") from None
