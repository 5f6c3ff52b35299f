"""`boxcars odds`, which is also what runs when no command is named."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond


@click.command("odds", cls=shared.ProgramCommand)
@shared.program_options
@shared.sweep_options
@shared.odds_options
@shared.position_options
@shared.answer_options
@shared.worker_options
def command(**options: Any) -> None:
    """Work out exact odds (the default command).

    Several programs are compared side by side. Put each in double quotes.
    """
    respond(options)
