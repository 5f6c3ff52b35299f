"""What passes between the server and a worker: a number, a length, then that many bytes.

The number is a `Job` on the way in, and an HTTP status on the way out.
"""

import struct
from enum import IntEnum
from typing import NamedTuple

from boxcars.advice import SERVER
from boxcars.errors import DiceError
from boxcars.report.errors import error_data
from boxcars.report.json_form import encode

HEADER = struct.Struct(">HI")


class Job(IntEnum):
    ASK = 1
    PRESENT = 2
    CSV = 3
    HIGHLIGHT = 4


class Reply(NamedTuple):
    status: int
    body: bytes


def frame(number: int, body: bytes) -> bytes:
    return HEADER.pack(number, len(body)) + body


def refusal(error: DiceError, status: int | None = None) -> Reply:
    usual = {"usage": 400, "internal": 500}.get(error.kind, 422)
    return Reply(status or usual, encode(error_data(error, SERVER)).encode())
