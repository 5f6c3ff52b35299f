"""`boxcars ask`."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond
from boxcars.questions import saved


@click.command("ask")
@click.argument("path", metavar="FILE")
@shared.every_option
def command(path: str, **options: Any) -> None:
    """Answer a saved question, in TOML or JSON.

    Options override what the file says. A FILE of - is standard input.
    """
    respond(options, **saved.load(path))
