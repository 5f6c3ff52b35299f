"""`boxcars simulate`."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond


@click.command("simulate", cls=shared.ProgramCommand)
@shared.program_options
@shared.sample_options
@shared.worker_options
@shared.answer_options
def command(**options: Any) -> None:
    """Estimate the odds by rolling a million times."""
    respond(options, mode="simulate")
