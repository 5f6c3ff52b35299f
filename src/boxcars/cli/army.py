"""`boxcars army`."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.options import choice, flag, option
from boxcars.cli.running import respond

_SWITCHES = ("stationary", "charged", "unseen", "cover", "half_range")


@click.command("army")
@click.argument("path", metavar="LIST")
@option(
    "--against",
    "LIST",
    "The targets: another list, or standard (the default), which is six typical units.",
    default="standard",
)
@choice("--phase", ("shooting", "melee"), "Show only this phase")
@flag("--stationary", "Heavy weapons get +1 to hit.", default=None)
@flag("--charged", "Lance weapons get +1 to wound.", default=None)
@flag("--unseen", "Indirect Fire takes its penalties.", default=None)
@flag("--cover", "The targets have cover from shooting.", default=None)
@flag("--half-range/--no-half-range", "Rapid Fire and Melta apply (the default).", default=None)
@option("--all", '"A=1 B=2"', "Settings for every weapon: reroll-hits=ones.", multiple=True)
@option("--plot", "FILE", "Draw heat maps in a .png, .svg, .pdf or .html file.")
@shared.keeping_options
@shared.limit_options
@shared.worker_options
def command(path: str, against: str, **options: Any) -> None:
    """Set each unit of a Warhammer 40,000 army list on each target.

    LIST is a .rosz or .ros file from BattleScribe, or JSON from New Recruit. To try it, give the
    word example.
    """
    from boxcars.questions.army_files import read_army

    given = {name: options.pop(name) for name in _SWITCHES}
    given["all"] = " ".join(options.pop("all")) or None
    army = read_army(path)
    known = {path: army, "standard": "standard"}
    respond(
        options,
        army=army,
        against=known.get(against) or read_army(against),
        params={name: value for name, value in given.items() if value is not None},
    )
