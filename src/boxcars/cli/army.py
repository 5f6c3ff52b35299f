"""`boxcars army`."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond
from boxcars.report import FORMATS

_SWITCHES = ("stationary", "charged", "unseen", "cover", "half_range")


@click.command("army")
@click.argument("path", metavar="LIST")
@click.option(
    "--against",
    metavar="LIST",
    default="standard",
    help="The targets: another list, or standard (the default), which is six typical units.",
)
@click.option(
    "--phase",
    type=click.Choice(["shooting", "melee"], case_sensitive=False),
    help="Show only this phase.",
)
@click.option("--stationary", is_flag=True, default=None, help="Heavy weapons get +1 to hit.")
@click.option("--charged", is_flag=True, default=None, help="Lance weapons get +1 to wound.")
@click.option("--unseen", is_flag=True, default=None, help="Indirect Fire takes its penalties.")
@click.option("--cover", is_flag=True, default=None, help="The targets have cover from shooting.")
@click.option(
    "--half-range/--no-half-range",
    default=None,
    help="Whether Rapid Fire and Melta apply. They do by default.",
)
@click.option(
    "--all", metavar='"A=1 B=2"', multiple=True, help="Settings for every weapon: reroll-hits=ones."
)
@click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="How to print the answer.",
)
@click.option("--plot", metavar="FILE", help="Draw heat maps in a .png, .svg, .pdf or .html file.")
@click.option("--save-as", metavar="FILE", help="Save the question, for 'boxcars ask FILE'.")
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
