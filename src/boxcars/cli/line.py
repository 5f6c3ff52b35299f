"""A command line: whether it names a command, and the exit status that it ends with."""

from __future__ import annotations

import os
import re
import sys

from boxcars.cli import terminal
from boxcars.cli.names import COMMANDS
from boxcars.cli.terminal import ANSWERED, INTERRUPTED, REFUSED, WRONG_USAGE

_OWN_OPTIONS = ("-h", "--help", "--version")


def run(args: list[str]) -> int:
    """Carry out a command line, and give its exit status."""
    terminal.prepare()
    try:
        status = _carry_out(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if terminal.is_closed_pipe(error):
            # The reader has all it wants. Python flushes once more at exit, so give that a home.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return ANSWERED
        refused = terminal.show_error(error, _about_single_quotes(args))
        return WRONG_USAGE if refused.kind == "usage" else REFUSED
    return status


def _carry_out(args: list[str]) -> int:
    if args[:1] == ["help"]:
        args = [*args[1:2], "--help"]
    is_odds = bool(args) and not _is_meant_as_command(args)
    if is_odds and not any(arg.startswith("-") for arg in args):
        # With no options to parse, click is spared: it would take a quarter of the whole run.
        from boxcars.cli.running import respond

        respond({"programs": args})
        return ANSWERED
    from boxcars.cli.commands import invoke

    return invoke(["odds", *args] if is_odds else args)


def _is_meant_as_command(args: list[str]) -> bool:
    first = args[0]
    if first in COMMANDS or first in _OWN_OPTIONS:
        return True
    if not (first[:2].isalpha() and first.replace("-", "").isalnum()):
        return False
    from boxcars.games.catalogue import NAMES

    # A bare word that nothing gives a value is a mistyped command, unless it is a die.
    is_set = any(f"{first}=" in arg for arg in args[1:])
    is_die = "d" in first[:2].lower() and not first.startswith(("dn", "od"))
    return first in NAMES or not (is_set or is_die)


def _about_single_quotes(args: list[str]) -> str | None:
    """A better hint for any refusal, if the shell has left them in as cmd.exe does."""
    quoted = re.search(r"(?:^|\0|\0--[\w-]+=)'(?:([^'\"\n]{1,200})'(?:$|\0))?", "\0".join(args))
    if not quoted:
        return None
    example = f', as in "{quoted[1]}"'.replace("\0", " ") if quoted[1] else ""
    return f"use double quotes{example}: the Windows command prompt passes single ones on"
