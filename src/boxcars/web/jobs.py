"""What a worker does for each route."""

from __future__ import annotations

from typing import Any, TypeVar

import msgspec
from msgspec import Struct, structs

from boxcars.advice import PAGE, SERVER
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.errors import DiceError
from boxcars.languages import loading
from boxcars.questions import guard
from boxcars.questions.asking import answer
from boxcars.questions.question import Question, read
from boxcars.report import render
from boxcars.report.answer import Answer
from boxcars.report.json_form import answer_data, encode
from boxcars.web import presenting
from boxcars.web.messages import Job, Reply, refusal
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


class Jobs:
    def __init__(self, limits: ServerLimits) -> None:
        self._limits = limits
        self._last: tuple[Question, Answer] | None = None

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
        }[job]
        try:
            return Reply(200, self._within_limit(encode(method(body)).encode()))
        except Exception as problem:
            return self.refuse(job, body, guard.refusal(problem))

    def refuse(self, job: Job, body: bytes, error: DiceError) -> Reply:
        if job == Job.ASK:
            return refusal(error)
        # A browser logs every 4xx as a failure, and half-typed programs are no such thing.
        return Reply(200, encode(presenting.problem(error)).encode())

    def _ask(self, body: bytes) -> object:
        self._last = None
        question = read(body)
        budget = self._budget(question)
        return answer_data(answer(question, budget), budget=budget, front_end=SERVER)

    def _present(self, body: bytes) -> object:
        showing = _decode(body, Showing)
        question = structs.replace(read(showing.question), explain=showing.working)
        budget = self._budget(question)
        found = self._recalled(question, budget)
        if question.mode == "roll":
            return answer_data(found, budget=budget, front_end=PAGE)
        controls = presenting.controls(question, found, budget)
        return controls | presenting.page(found, showing.view, showing.output)

    def _csv(self, body: bytes) -> object:
        showing = _decode(body, Showing)
        question = read(showing.question)
        budget = self._budget(question)
        found = self._recalled(question, budget)
        return {"csv": render(found, "csv", showing.view, budget=budget) + "\n"}

    def _highlight(self, body: bytes) -> object:
        typing = _decode(body, Typing)
        budget = Budget(self._limits.seconds, self._limits.memory)
        language, tokens = loading.highlight(typing.program, typing.language, budget)
        return {"language": language, "tokens": [(t.kind, t.start, t.end) for t in tokens]}

    def _recalled(self, question: Question, budget: Budget) -> Answer:
        """The answer, worked out again only if the question is new: a view changes nothing."""
        is_repeatable = question.mode == "odds" or question.seed is not None
        if not (is_repeatable and self._last and self._last[0] == question):
            self._last = None
            self._last = question, answer(question, budget)
        return self._last[1]

    def _budget(self, question: Question) -> Budget:
        most = self._limits.seconds
        return Budget(min(question.time_limit or most, most), self._limits.memory)

    def _within_limit(self, reply: bytes) -> bytes:
        if len(reply) > (most := self._limits.reply_bytes):
            message = f"the answer is longer than the server's limit of {most / 1e6:g} MB"
            raise DiceError("limit", message, "ask for fewer outcomes, or use the command line")
        return reply


def _decode(body: bytes, shape: type[Request]) -> Request:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise DiceError("usage", f"the request could not be read: {error}") from None
