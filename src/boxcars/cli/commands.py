"""Finding the command that was meant, and turning the way it ends into an exit status."""

from __future__ import annotations

import os
import re
import sys
from importlib import import_module
from typing import cast

import click

from boxcars.cli import terminal
from boxcars.cli.terminal import ANSWERED, INTERRUPTED, REFUSED, WRONG_USAGE
from boxcars.errors import DiceError

COMMANDS = ("odds", "roll", "simulate", "ask", "army", "examples", "batch", "troll", "serve")
"""Each is the `command` in the module of its name, which is imported only if it is run."""

_OWN_OPTIONS = ("-h", "--help", "--version")
_EXAMPLES = """\b
Examples:
  boxcars 4d6kh3
  boxcars 2d6+3 d12+3
  boxcars "Nd10cs>=8 >= 3" --sweep N=1..20 --solve 90%
  boxcars roll 4d6kh3 -n 6
  boxcars examples
  boxcars dnd5e --ac 15 --bonus 5 --damage 2d6+3

Run 'boxcars COMMAND --help' for the options of a command.
"""


class Commands(click.Group):
    """The commands and the calculators. Anything else is a program, for `odds`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"]:
            args = [*args[1:2], "--help"]
        if args and not self._is_meant_as_command(args):
            args = ["odds", *args]
        return super().parse_args(ctx, args)

    def _is_meant_as_command(self, args: list[str]) -> bool:
        first = args[0]
        if first in COMMANDS or first in _OWN_OPTIONS:
            return True
        if not (first[:2].isalpha() and first.replace("-", "").isalnum()):
            return False
        # A bare word that nothing gives a value is a mistyped command, unless it is a die.
        is_set = any(f"{first}=" in arg for arg in args[1:])
        is_die = "d" in first[:2].lower() and not first.startswith(("dn", "od"))
        return first in _games() or not (is_set or is_die)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *_games()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return cast(click.Command, import_module(f"boxcars.cli.{cmd_name}").command)
        if cmd_name in _games():
            from boxcars.cli.games import GameCommand

            return GameCommand(cmd_name)
        from boxcars.questions.mistakes import suggestion

        otherwise = "see 'boxcars --help'; a program with spaces goes in double quotes"
        hint = suggestion(cmd_name, self.list_commands(ctx), otherwise)
        raise DiceError("usage", f"there is no command '{cmd_name}'", hint)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in (("Commands", COMMANDS), ("Game calculators", _games())):
            commands = [(name, self.get_command(ctx, name)) for name in names]
            rows = [(name, each.get_short_help_str(200)) for name, each in commands if each]
            with formatter.section(heading):
                formatter.write_dl(rows)


def _games() -> tuple[str, ...]:
    from boxcars.games.catalogue import NAMES

    return tuple(NAMES)


@click.group(cls=Commands, epilog=_EXAMPLES, subcommand_metavar="PROGRAM... | COMMAND [ARGS]...")
@click.version_option(package_name="boxcars", message="%(prog)s %(version)s")
def boxcars() -> None:
    """Exact odds for dice, written in everyday notation, Troll or AnyDice."""


def run(args: list[str]) -> int:
    """Carry out a command line, and give its exit status."""
    terminal.prepare()
    try:
        with boxcars.make_context("boxcars", args, help_option_names=["-h", "--help"]) as context:
            boxcars.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as plea:
        plea.show()
        return WRONG_USAGE
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except Exception as error:
        if terminal.is_closed_pipe(error):
            # The reader has all it wants. Python flushes once more at exit, so give that a home.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return ANSWERED
        refused = terminal.show_error(error, _about_single_quotes(args))
        return WRONG_USAGE if refused.kind == "usage" else REFUSED
    return ANSWERED


def _about_single_quotes(args: list[str]) -> str | None:
    """A better hint for any refusal, if the shell has left them in as cmd.exe does."""
    quoted = re.search(r"(?:^|\0|\0--[\w-]+=)'(?:([^'\"\n]{1,200})'(?:$|\0))?", "\0".join(args))
    if not quoted:
        return None
    example = f', as in "{quoted[1]}"'.replace("\0", " ") if quoted[1] else ""
    return f"use double quotes{example}: the Windows command prompt passes single ones on"
