"""A command for each calculator, with a flag for each of its parameters."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.fields import plain_value, settings
from boxcars.cli.running import respond
from boxcars.games.catalogue import calculator
from boxcars.games.parameters import Parameter

_METAVARS = {"int": "N", "choice": "NAME", "sum": "DICE", "profiles": "'A=1 B=2'"}


class GameCommand(click.Command):
    def __init__(self, name: str) -> None:
        self._game = game = calculator(name)
        common_first = sorted(game.parameters, key=lambda parameter: not parameter.common)
        self._own = [_option(parameter) for parameter in common_first]
        self._shared = click.command()(shared.every_option(lambda: None)).params
        params = [*self._own, *self._shared]
        super().__init__(game.name, callback=self._run, params=params, help=f"{game.title}.")

    def _run(self, **options: Any) -> None:
        given = {each.name: _value(each, options.pop(each.name)) for each in self._game.parameters}
        params = {name: value for name, value in given.items() if value is not None}
        respond(options, game=self._game.name, params=params)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str] | None]] = {
            "Parameters": [option.get_help_record(ctx) for option in self._own],
            "Outputs": [(name, f"{each.meaning}.") for name, each in self._game.outputs.items()],
            "Options": [option.get_help_record(ctx) for option in self._shared],
        }
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl([row for row in rows if row])


def _option(parameter: Parameter) -> click.Option:
    """The calculator reads and checks the values, as it does for JSON and Python."""
    says = parameter.help[:1].upper() + parameter.help[1:].removesuffix(".")
    if parameter.kind == "flag":
        both = f"{parameter.flag}/--no-{parameter.flag.removeprefix('--')}"
        state = " (on by default)" if parameter.default else ""
        return click.Option([both], default=None, help=f"{says}{state}.")
    return click.Option(
        [parameter.flag],
        metavar=_METAVARS.get(parameter.kind, parameter.kind.upper()),
        multiple=parameter.kind == "profiles",
        help=f"{says}{_particulars(parameter)}.",
    )


def _particulars(parameter: Parameter) -> str:
    facts = [
        "repeatable" if parameter.kind == "profiles" else None,
        parameter.allowed if parameter.allowed != parameter.kind else None,
        "required" if parameter.required else None,
        None if parameter.default is None else f"default {parameter.default}",
    ]
    return f" ({'; '.join(filter(None, facts))})" if any(facts) else ""


def _value(parameter: Parameter, given: Any) -> Any:
    if parameter.kind == "profiles":
        return [settings(text) for text in given] or None
    return plain_value(given) if isinstance(given, str) else given
