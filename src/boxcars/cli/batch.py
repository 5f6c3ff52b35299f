"""`boxcars batch`: the way in for other programs."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterator

import click

from boxcars import limits
from boxcars.cli import options as shared
from boxcars.cli.progress import abrupt_interrupts
from boxcars.cli.running import budget_for
from boxcars.questions import files
from boxcars.questions.asking import answer
from boxcars.questions.guard import refusal
from boxcars.questions.question import from_json, read
from boxcars.report.errors import error_data
from boxcars.report.json_form import answer_data, encode


@click.command("batch")
@shared.limit_options
def command(time_limit: float | None, memory_limit: int | None) -> None:
    """Answer JSON questions, one a line.

    Each line of standard input gets one line of JSON at once: its answer, or an error. Blank
    lines are skipped. A question's own time_limit replaces --time-limit.
    """
    with abrupt_interrupts():
        for line in _lines():
            reply = _reply(line, time_limit, memory_limit)
            sys.stdout.buffer.write(reply.encode(errors="replace") + b"\n")
            sys.stdout.buffer.flush()


def _reply(line: bytes, time_limit: float | None, memory_limit: int | None) -> str:
    try:
        files.check_size(len(line), "this line")
        question = read(files.leniently(from_json, files.decode(line, "this line")))
        seconds = time_limit if question.time_limit is None else question.time_limit
        budget = budget_for(seconds, memory_limit)
        return encode(answer_data(answer(question, budget), budget=budget))
    except Exception as error:
        return encode(error_data(refusal(error)))


def _lines() -> Iterator[bytes]:
    """The lines that are not blank. One that is too long is cut, just past the limit."""
    with open(0, "rb", closefd=False) as raw:
        # Latin-1 leaves bytes as they are, so that each line can have an encoding of its own.
        encoding = json.detect_encoding(raw.peek()[:4])
        wide = not encoding.startswith("utf-8")
        stream = io.TextIOWrapper(raw, encoding if wide else "latin-1", errors="replace")
        while line := stream.readline(limits.FILE_BYTES + 1):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = stream.readline(limits.FILE_BYTES)
            if not line.isspace():
                yield line.encode("utf-8" if wide else "latin-1")
