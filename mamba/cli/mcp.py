"""`mamba-ner mcp`."""

from importlib.util import find_spec
from pathlib import Path

import click

from mamba.errors import InputError


@click.command()
@click.option(
    "--dictionary",
    type=click.Path(path_type=Path),
    metavar="INDEX",
    help="By default, the starter.",
)
def command(dictionary: Path | None) -> None:
    """Serve the Model Context Protocol on standard input and output."""
    if find_spec("mcp") is None:
        raise InputError('this command needs the MCP SDK: pip install ".[mcp]" in a clone')
    from mamba.cli.mcp_tools import server_for

    server_for(dictionary).run()
