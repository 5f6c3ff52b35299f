"""`boxcars examples`."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond
from boxcars.questions import cookbook


@click.command("examples")
@click.argument("name", required=False)
@click.option("--print", "only_print", is_flag=True, help="Print its program, and do not run it.")
@shared.every_option
@shared.position_options
def command(name: str | None, only_print: bool, **options: Any) -> None:
    """List the cookbook of real games, or run one of them."""
    if name is None:
        for shelf, recipes in groupby(cookbook.recipes().values(), lambda recipe: recipe.shelf):
            print(shelf, *(f"  {each.name:<20}{each.title}" for each in recipes), "", sep="\n")
        print("Run one with `boxcars examples NAME`, or add --print for its program alone.")
        return
    recipe = cookbook.recipe(name)
    if only_print or options["format"] in (None, "table"):
        print(recipe.commented, end="\n" * (not only_print))
    if not only_print:
        respond(options, program=recipe.program)
