"""`boxcars ask`."""

from __future__ import annotations

from typing import Any

import click

from boxcars.cli import options as shared
from boxcars.cli.running import respond
from boxcars.questions import links, saved


@click.command("ask")
@click.argument("path", metavar="FILE")
@shared.every_option
@shared.position_options
def command(path: str, **options: Any) -> None:
    """Answer a saved question, in TOML or JSON, or a share link.

    Options override what the file says. A FILE of - is standard input.
    """
    is_link = path.startswith(("http://", "https://"))
    respond(options, **(links.fields_in(path) if is_link else saved.load(path)))
