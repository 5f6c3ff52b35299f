"""The last line of defence: whatever goes wrong, the asker gets a `DiceError`."""

from __future__ import annotations

import os

from boxcars.advice import SIMULATE, Advice
from boxcars.errors import DiceError


def refusal(error: Exception) -> DiceError:
    """The error itself if it is a refusal, otherwise a refusal that describes it."""
    if isinstance(error, DiceError):
        return error
    if isinstance(error, MemoryError):
        ways_out = Advice("ask about fewer dice", SIMULATE)
        return DiceError("limit", "the system has no more memory to give", ways_out)
    if isinstance(error, RecursionError):
        hint = "give some of the inner parts names"
        return DiceError("limit", "this is nested too deeply to work out", hint)
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__, limit=-1)
    place = "".join(f" at {os.path.basename(x.filename)}:{x.lineno}" for x in frames)
    message = f"boxcars failed on {type(error).__name__}{place}: {str(error)[:200]}"
    return DiceError("internal", message, "this is our bug; please report it with your question")
