"""`boxcars troll`: the arguments and the output of the original `troll` command."""

from __future__ import annotations

import random
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

import click
from msgspec import Struct, structs

from boxcars.cli import terminal
from boxcars.cli.options import limit_options
from boxcars.cli.progress import abrupt_interrupts
from boxcars.cli.running import budget_for
from boxcars.core.budget import Budget
from boxcars.engine import exact, roller
from boxcars.errors import DiceError
from boxcars.languages import loading, troll
from boxcars.languages.numbers import read_number
from boxcars.languages.scanner import integer
from boxcars.languages.troll.boxes import show
from boxcars.questions.files import read_text
from boxcars.report import costs, troll_table
from boxcars.tree.nodes import Node
from boxcars.tree.values import Number, Text


class Request(Struct):
    rolls: int = 1
    """0 asks for the distribution."""
    depth: int | None = None
    file: str | None = None
    variables: dict[str, Number] = {}
    layout: troll_table.Layout = troll_table.Layout()


@click.command("troll", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("--seed", metavar="N", type=int, help="Repeat earlier rolls.")
@limit_options
def command(
    arguments: tuple[str, ...], seed: int | None, time_limit: float | None, memory_limit: int | None
) -> None:
    """Run a Troll program as the original `troll` command does.

    \b
    The arguments come in any order:
      FILE         the program (default: standard input)
      N            print N rolls (default: 1)
      0            print the distribution
      -D           the same, cutting loops and calls at depth D, such as -12
      -p           probabilities from 0 to 1, not percentages
      -gX          bars, X strokes to a percentage point
      ge gt le lt  the cumulative column (default: ge)
      NAME=5       an outside variable
    """
    request = _read(arguments)
    text = read_text(request.file or "-")
    try:
        with abrupt_interrupts():
            lines = _output(text, request, seed, lambda: budget_for(time_limit, memory_limit))
            sys.stdout.writelines(f"{line}\n" for line in lines)
    except DiceError as error:
        terminal.say(_complaint(error.at(source=text), request))
        sys.exit(1)


def _read(arguments: Iterable[str]) -> Request:
    request = Request()
    for argument in arguments:
        if re.fullmatch("[0-9]+", argument):
            request.rolls, request.depth = integer(argument), None
        elif re.fullmatch("-[0-9]+", argument):
            request.rolls, request.depth = 0, integer(argument[1:]) or None
        elif argument == "-p":
            request.layout = structs.replace(request.layout, percentages=False)
        elif argument.startswith("-g"):
            request.layout = structs.replace(request.layout, bar_scale=_scale(argument[2:]))
        elif argument in troll_table.SIGNS:
            request.layout = structs.replace(request.layout, cumulative=argument)
        elif variable := re.fullmatch("([A-Za-z]+)=(.*)", argument):
            request.variables.setdefault(variable[1], _whole(*variable.groups()))
        elif argument.startswith("-") and argument != "-":
            raise click.UsageError(f"there is no option {argument}")
        elif request.file is not None:
            raise click.UsageError(f"give one file, not {request.file} and {argument}")
        else:
            request.file = argument
    return request


def _scale(text: str) -> Fraction:
    if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+|", text):
        raise click.UsageError("-g takes a number of strokes, as in -g2 or -g0.5")
    return Fraction(read_number(text or 1))


def _whole(name: str, text: str) -> Number:
    if not re.fullmatch("[-−]?[0-9]+", text):
        raise click.UsageError(f"{name} must be a whole number, as in {name}=5")
    return read_number(text)


def _output(
    text: str, request: Request, seed: int | None, new_budget: Callable[[], Budget]
) -> Iterator[str]:
    budget = new_budget()
    program = loading.load(text, language="troll", params=request.variables, budget=budget)
    for note in program.notes:
        terminal.say(f"Note: {note}")
    node = program.closed(program.outputs[0], budget)
    if request.rolls:
        rng = random.Random(seed)
        return (_roll(node, rng, new_budget()) for _ in range(request.rolls))
    odds = exact.odds(node, budget, depth=request.depth)
    return troll_table.lines(odds, show, request.layout, budget)


def _roll(node: Node, rng: random.Random, budget: Budget) -> str:
    value = roller.value(node, rng, budget)
    costs.charge_roll(value, budget)
    return f"{show(value)}\n" if isinstance(value, Text) else show(value)


def _complaint(error: DiceError, request: Request) -> str:
    """One line, with the original's four kinds of error."""
    if error.kind != "syntax":
        kind = "Runtime" if request.rolls else "Distribution"
    else:
        tokens = troll.highlight(error.source or "")
        strays = [token.span for token in tokens if token.kind == "error"]
        kind = "Lexical" if error.span in strays else "Parse"
    return f"{kind} error at line {error.line or 1}, column {error.column or 1}: {error}"
