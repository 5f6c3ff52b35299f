"""What passes between the server and a worker: a number, a length, then that many bytes.

The number is a `Job` on the way in, and an HTTP status on the way out.
"""

import struct
from enum import IntEnum
from typing import Any, NamedTuple

from boxcars.advice import PAGE, SERVER, FrontEnd, Set, remedies, worded
from boxcars.errors import DiceError
from boxcars.games import catalogue
from boxcars.report.errors import error_data
from boxcars.report.json_form import encode

HEADER = struct.Struct(">HI")
BUSY = 503


class Job(IntEnum):
    ASK = 1
    PRESENT = 2
    CSV = 3
    HIGHLIGHT = 4
    IMPORT = 5
    ROSTER = 6
    ARMY = 7


class Reply(NamedTuple):
    status: int
    body: bytes


def frame(number: int, body: bytes) -> bytes:
    return HEADER.pack(number, len(body)) + body


def refusal(
    error: DiceError, status: int | None = None, job: Job = Job.ASK, game: str | None = None
) -> Reply:
    if job != Job.ASK:
        # A browser logs every 4xx as a failure, and half-typed programs are no such thing.
        return Reply(200, encode(problem(error, game, is_passing=status == BUSY)).encode())
    usual = {"usage": 400, "internal": 500}.get(error.kind, 422)
    return Reply(status or usual, encode(error_data(error, SERVER)).encode())


def problem(
    error: DiceError, game: str | None = None, *, is_passing: bool = False
) -> dict[str, Any]:
    """A refusal for the page, with its place and what the page can offer to do about it."""
    page = page_for(game)
    found = error_data(error, page)["error"]
    settings = {each.setting: each.value for each in remedies(error.hint, Set)}
    found |= {
        "in_build": error._in_build and [worded(text, page) for text in error._in_build],
        "missing": settings.get("params") or {},
        "can_simulate": "simulate" in settings or "simulate_game" in settings,
        "is_passing": is_passing,
    }
    if error.span and error.source is not None:
        found |= {"span": list(error.span), "source": error.source}
    return {"error": found}


def page_for(game: str | None) -> FrontEnd:
    return catalogue.calculator(game).page if game in catalogue.NAMES else PAGE
