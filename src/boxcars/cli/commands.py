"""The commands and the calculators, as click parses them."""

from __future__ import annotations

from importlib import import_module
from typing import cast

import click

from boxcars.advice import suggestion
from boxcars.cli.names import COMMANDS
from boxcars.cli.terminal import ANSWERED, INTERRUPTED, WRONG_USAGE
from boxcars.errors import DiceError
from boxcars.games.catalogue import NAMES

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
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *NAMES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return cast(click.Command, import_module(f"boxcars.cli.{cmd_name}").command)
        if cmd_name in NAMES:
            from boxcars.cli.games import GameCommand

            return GameCommand(cmd_name)
        otherwise = "see 'boxcars --help'; a program with spaces goes in double quotes"
        hint = suggestion(cmd_name, self.list_commands(ctx), otherwise)
        raise DiceError("usage", f"there is no command '{cmd_name}'", hint)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in (("Commands", COMMANDS), ("Game calculators", NAMES)):
            commands = [(name, self.get_command(ctx, name)) for name in names]
            rows = [(name, each.get_short_help_str(200)) for name, each in commands if each]
            with formatter.section(heading):
                formatter.write_dl(rows)


@click.group(
    cls=Commands,
    epilog=_EXAMPLES,
    subcommand_metavar="PROGRAM... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="boxcars", message="%(prog)s %(version)s")
def boxcars() -> None:
    """Exact odds for dice, written in everyday notation, Troll or AnyDice."""


def invoke(args: list[str]) -> int:
    """Run the command that comes first, and give its exit status."""
    try:
        with boxcars.make_context("boxcars", args) as context:
            boxcars.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as plea:
        plea.show()
        return WRONG_USAGE
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        where = getattr(error, "ctx", None)
        message = error.format_message().removesuffix(".")
        hint = where and f"see '{where.command_path} --help'"
        raise DiceError("usage", message[:1].lower() + message[1:], hint) from None
    return ANSWERED
