"""Writing to a terminal, whatever it can show."""

from __future__ import annotations

import io
import os
import sys
from contextlib import suppress

import click

from boxcars.errors import DiceError
from boxcars.questions.files import reason
from boxcars.questions.guard import refusal
from boxcars.report.style import Style, harmless


def prepare() -> None:
    """Make sure that both streams exist, and that no character can make them fail."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str) -> None:
    """One line on standard error."""
    print(harmless(text), file=sys.stderr)


def show_error(error: Exception) -> DiceError:
    """Show any exception as a refusal, and give that."""
    from boxcars.report.errors import error_text

    refused = _as_refusal(error)
    with suppress(OSError):  # nobody may be listening, and the exit status still tells
        print(error_text(refused, Style.of(sys.stderr)), file=sys.stderr)
    return refused


def _as_refusal(error: Exception) -> DiceError:
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        hint = context and f"see '{context.command_path} --help'"
        message = error.format_message().removesuffix(".")
        return DiceError("usage", message[:1].lower() + message[1:], hint)
    if isinstance(error, OSError):
        return DiceError("limit", f"cannot read or write: {reason(error)}")
    return refusal(error)
