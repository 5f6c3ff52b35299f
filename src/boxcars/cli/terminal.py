"""Writing to a terminal, whatever it can show."""

from __future__ import annotations

import errno
import io
import os
import sys
from contextlib import suppress
from importlib import import_module

from boxcars import host
from boxcars.errors import DiceError
from boxcars.questions.files import reason
from boxcars.questions.guard import refusal
from boxcars.report.style import Style, harmless

ANSWERED, REFUSED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130


def prepare() -> None:
    """Make sure that both streams exist, and that no character can make them fail."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"  # a file has no code page
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if host.IS_WINDOWS:
        import_module("colorama").just_fix_windows_console()


def is_closed_pipe(error: Exception) -> bool:
    """Windows reports a write to one as an invalid argument."""
    is_write = isinstance(error, OSError) and error.filename is None
    return is_write and getattr(error, "errno", None) in (errno.EPIPE, errno.EINVAL)


def say(text: str) -> None:
    """One line on standard error."""
    print(harmless(text), file=sys.stderr)


def show_error(error: Exception, hint: str | None = None) -> DiceError:
    """Show any exception as a refusal, and give that. A hint replaces that of a mistake."""
    from boxcars.report.errors import error_text

    refused = _as_refusal(error)
    if hint and refused.kind not in ("limit", "internal"):
        refused.hint = hint
    with suppress(OSError):  # nobody may be listening, and the exit status still tells
        print(error_text(refused, Style.of(sys.stderr)), file=sys.stderr)
    return refused


def _as_refusal(error: Exception) -> DiceError:
    if isinstance(error, OSError):
        return DiceError("limit", f"cannot read or write: {reason(error)}")
    return refusal(error)
