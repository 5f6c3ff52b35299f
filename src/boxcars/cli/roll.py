"""`boxcars roll`."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond


@click.command("roll", cls=shared.ProgramCommand)
@shared.program_options
@shared.roll_options
@shared.common_options
def command(**options: Any) -> None:
    """Roll the dice, and show each of them."""
    respond(options, mode="roll")
