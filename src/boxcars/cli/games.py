"""A command for each calculator, with a flag for each of its parameters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click
from msgspec import structs

from boxcars.cli import options as shared
from boxcars.cli import terminal
from boxcars.cli.fields import plain_value, settings
from boxcars.cli.running import respond
from boxcars.games.catalogue import calculator
from boxcars.games.parameters import Parameter, as_flag
from boxcars.games.settings import Settings
from boxcars.games.spelling import within

_METAVARS = {"int": "N", "choice": "NAME", "sum": "DICE", "profile": "'A=1 B=2'"}
_METAVARS["profiles"] = _METAVARS["profile"]


class GameCommand(click.Command):
    def __init__(self, name: str) -> None:
        self._game = game = calculator(name)
        self._shared = click.command()(shared.every_option(lambda: None)).params
        self._parameters = [*game.parameters, *_other_names(game.settings)]
        params = [*map(_option, self._parameters), *self._shared]
        super().__init__(game.name, callback=self._run, params=params, help=f"{game.title}.")

    def _run(self, **options: Any) -> None:
        given = {each.name: _value(each, options.pop(each.name)) for each in self._parameters}
        params = {name: value for name, value in given.items() if value is not None}
        respond(options, game=self._game.name, params=params)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        parameters = sorted(
            self._game.parameters, key=lambda each: (not each.required, not each.common)
        )
        sections: dict[str, list[tuple[str, str] | None]] = {
            "Parameters": [_help_row(parameter) for parameter in parameters],
            "Outputs": [(name, f"{each.meaning}.") for name, each in self._game.outputs.items()],
            "Options": [option.get_help_record(ctx) for option in self._shared],
        }
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl([row for row in rows if row])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        words = ["boxcars", self._game.name]
        for name, value in self._game.example.items():
            inside = value.items() if isinstance(value, dict) else ()
            text = " ".join(f"{key}={x}" for key, x in inside) or str(value)
            words += [as_flag(name), *([] if value is True else [text])]
        formatter.write(f"\nExample:\n  {' '.join(map(_quoted, words))}\n")


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word else word


def _other_names(settings: type[Settings]) -> Iterator[Parameter]:
    for word, name in settings.ALIASES.items():
        yield structs.replace(settings.PARAMETERS[name], name=word)
    for word in settings.SHORTHANDS:
        yield Parameter(name=word, kind="flag", label="", help="")


def _option(parameter: Parameter) -> click.Option:
    """The calculator reads and checks the values, as it does for JSON and Python."""
    if parameter.kind == "flag":
        return click.Option([f"{parameter.flag}/{_off(parameter)}"], default=None)
    return click.Option([parameter.flag], multiple=True)


def _off(parameter: Parameter) -> str:
    return f"--no-{parameter.flag.removeprefix('--')}"


def _help_row(parameter: Parameter) -> tuple[str, str]:
    says = parameter.help.removesuffix(".") + "."
    if "_" not in says.split()[0]:  # it may start with another parameter's name
        says = says[0].upper() + says[1:]
    if parameter.kind == "flag":
        return parameter.flag, f"{says} On unless {_off(parameter)}." if parameter.default else says
    facts = [
        "repeatable" if parameter.kind == "profiles" else None,
        parameter.allowed if parameter.allowed != parameter.kind else None,
        "required" if parameter.required else None,
        None if parameter.default is None else f"default {parameter.default}",
        *(f"or {as_flag(word)}" for word in parameter.aliases),
    ]
    usage = f"{parameter.flag} {_METAVARS.get(parameter.kind, parameter.kind.upper())}"
    return usage, f"{says} [{'; '.join(filter(None, facts))}]" if any(facts) else says


def _value(parameter: Parameter, given: Any) -> Any:
    if parameter.kind == "profiles":
        return [_profile(f"{parameter.name}.{n}", x) for n, x in enumerate(given, 1)] or None
    if parameter.kind == "flag":
        return given
    if not given:
        return None
    if parameter.kind == "profile":
        return _profile(parameter.name, " ".join(given))
    if parameter.kind == "text" and parameter.name != "name":
        return ", ".join(given)
    if len(set(given)) > 1:
        terminal.say(f"note: {parameter.flag} is given more than once, and only the last counts.")
    return plain_value(given[-1])


def _profile(path: str, text: str) -> dict[str, Any]:
    with within(path):
        return settings(text)
