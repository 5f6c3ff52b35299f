"""The options that commands share, in groups. `running.respond` knows what each one means."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, get_args

import click

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.questions.question import Dialect, Language
from boxcars.report import FORMATS, VIEWS

Callback = Callable[..., Any]

_OWNERS = {
    **dict.fromkeys(["-n", "--times", "--seed"], "'boxcars roll' or 'boxcars simulate'"),
    **dict.fromkeys(["--simulate", "--precision", "--check"], "'boxcars simulate'"),
    **dict.fromkeys(["--sweep", "--solve", "--explain", "--fractions", "--plot"], "'boxcars odds'"),
}
"""Where to find an option that one of these commands lacks."""


class ProgramCommand(click.Command):
    """A command whose programs may start with a minus sign, as `-d6+7` does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, click.Option)]
        take_a_value = {name for each in options if not each.is_flag for name in each.opts}
        flags: list[str] = []
        programs: list[str] = []
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                programs += rest
            elif arg in take_a_value:
                value = next(rest, None)
                if value is None:
                    raise click.UsageError(f"{arg} needs a value", ctx)
                flags += [arg, value]
            elif arg.startswith("--") or re.fullmatch(r"-[a-zA-Z]|-n[\d,_]+", arg):
                flags.append(arg)
            else:
                programs.append(arg)
        try:
            return super().parse_args(ctx, [*flags, "--", *programs])
        except click.NoSuchOption as error:
            if owners := _OWNERS.get(error.option_name):
                message = f"'{ctx.info_name}' has no option {error.option_name}"
                raise DiceError("usage", message, f"use {owners}") from None
            raise


def _together(*decorators: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    def decorate(callback: Callback) -> Callback:
        for decorator in reversed(decorators):
            callback = decorator(callback)
        return callback

    return decorate


def option(names: str, metavar: str | None, says: str, **more: Any) -> Callable[..., Callback]:
    return click.option(*names.split(), metavar=metavar, help=says, **more)


def flag(name: str, says: str, **more: Any) -> Callable[..., Callback]:
    return click.option(name, is_flag=True, help=says, **more)


def choice(name: str, choices: tuple[str, ...], says: str) -> Callable[..., Callback]:
    listed = click.Choice(choices, case_sensitive=False)
    return option(name, "NAME", f"{says}: {', '.join(choices)}.", type=listed)


def whole_number(text: str) -> int:
    """A count, which may be written 1000000, 1,000,000 or 1e6."""
    if found := re.fullmatch(r"(\d+)e(\d\d?)", text):
        return int(found[1] + "0" * int(found[2]))
    if not re.fullmatch(r"\d{1,99}|\d{1,3}([,_]\d{3})+", text):
        raise ValueError(f"'{text[:40]}' is not a whole number")
    return int(text.replace(",", ""))


def chance(text: str) -> float:
    """Such as 1e-6 or 0.1%."""
    from boxcars.languages.numbers import read_number

    try:
        return float(read_number(text))
    except (DiceError, OverflowError):
        raise ValueError(f"'{text[:40]}' is not a chance such as 1e-6 or 0.1%") from None


def seconds(text: str) -> float:
    """
    >>> seconds("90"), seconds("0,5 s")
    (90.0, 0.5)
    """
    found = re.fullmatch(r"(\d*\.?\d+(?:e-?\d)?|\d+,\d\d?) ?s?", text.strip())
    if not found:
        raise ValueError(f"'{text[:40]}' is not a number of seconds; 0 means no limit")
    return float(found[1].replace(",", "."))


def memory_size(text: str) -> int:
    """Bytes, from a size in megabytes or gigabytes.

    >>> memory_size("1.5GB"), memory_size("500")
    (1500000000, 500000000)
    """
    found = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?(?:([mg])b?)?", text.strip().lower())
    if not found or not float(found[1]):
        raise ValueError(f"'{text[:40]}' is not a size such as 500MB or 8GB")
    return round(float(found[1]) * (1e9 if found[2] == "g" else 1e6))


def address(text: str) -> str:
    """
    >>> address("https://dice.example/odds#old")
    'https://dice.example/odds'
    """
    if not re.fullmatch(r"https?://[^\s\"<>/?#]+[^\s\"<>?]*", text, re.IGNORECASE):
        raise ValueError(f"'{text[:80]}' is not an address such as https://example.org/boxcars/")
    return text.partition("#")[0]


site_option = option(
    "--site",
    "URL",
    "Where share links point: a hosted workbench. BOXCARS_SITE also sets it.",
    type=address,
    envvar="BOXCARS_SITE",
)

_set_option = option("--set", "NAME=VALUE", "Give a parameter a value. Repeatable.", multiple=True)

program_options = _together(
    click.argument("programs", nargs=-1, metavar="PROGRAM..."),
    option("-f --file", "FILE", "Read a program from a file; - is standard input.", multiple=True),
    choice("--language", get_args(Language), "The programs' language"),
    choice("--dialect", get_args(Dialect), "Whose notation to follow"),
    _set_option,
)

position_options = _together(
    option("--showing", "DICE", "For best_rerolls: advise on these dice, such as 1,1,3,4,6."),
    option("--rerolls-left", "N", "How many rerolls are left there (default all).", type=int),
)

sweep_options = _together(
    option(
        "--sweep",
        "NAME=VALUES",
        "Vary a parameter: N=1..10, N=0..2:0.25 or N=1,2,5. At most twice.",
        multiple=True,
    ),
    option(
        "--measure",
        "MEASURE",
        'Report a mean (damage), a chance ("slain>=3", ">=15"), spread or median. Repeatable.',
        multiple=True,
    ),
    option("--solve", "TARGET", "Find the first swept value that reaches this, such as 90%."),
)

odds_options = _together(
    flag("--fractions", "Show exact fractions."),
    flag("--explain", "Show the working, or the strategy of best play."),
    option(
        "--tail",
        "CHANCE",
        f"The most that an endless roll may leave out (default {limits.TAIL:g}).",
        type=chance,
    ),
)

_seed_option = option("--seed", "N", "Repeat an earlier result.", type=int)

roll_options = _together(
    option("-n --times", "N", "How many times to roll (default 1).", type=whole_number),
    _seed_option,
)

sample_options = _together(
    option(
        "-n --times",
        "N",
        f"How many rolls to sample (default {limits.USUAL_ROLLS:,}).",
        type=whole_number,
    ),
    _seed_option,
    option("--precision", "CHANCE", "Sample until every chance is this close, such as 0.1%."),
    flag("--check", "Put the sample beside the exact odds, and judge the fit."),
)

worker_options = _together(
    option("--jobs", "N", "Share a sweep or sample among N processes.", type=whole_number),
    option("--scheduler", "ADDRESS", "Share it on the Dask cluster at this address."),
)

limit_options = _together(
    option(
        "--time-limit",
        "SECONDS",
        f"Give up after this long (default {limits.COMMAND_SECONDS:g}; 0 is never).",
        type=seconds,
    ),
    option(
        "--memory-limit",
        "SIZE",
        f"The most memory to use (default {limits.MEMORY_BYTES / 1e9:g}GB).",
        type=memory_size,
    ),
)

keeping_options = _together(
    choice("--format", FORMATS, "How to print the answer"),
    option("--save-as", "FILE", "Save the question, for 'boxcars ask FILE'."),
)

common_options = _together(
    option(
        "--build",
        '"NAME: A=1 B=2"',
        "Compare a named variant, with these parameters changed. Repeatable.",
        multiple=True,
    ),
    option("--output", "LABEL", "Work out only this output. Repeatable.", multiple=True),
    keeping_options,
    flag("--link", "Print a share link that opens the question in the workbench."),
    site_option,
    limit_options,
)

answer_options = _together(
    choice("--view", VIEWS, "What to show"),
    option("--plot", "FILE", "Draw a chart in a .png, .svg, .pdf or .html file."),
    common_options,
    flag("--verbose", "Say on standard error which methods were used."),
)

every_option = _together(
    _set_option,
    sweep_options,
    odds_options,
    answer_options,
    flag("--simulate", "Estimate the odds by rolling, rather than work them out."),
    sample_options,
    worker_options,
)
"""For a calculator or a saved question, which has one command for every kind of answer."""
