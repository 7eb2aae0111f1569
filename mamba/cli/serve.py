"""`mamba-ner serve`."""

from pathlib import Path
from typing import Any

import click

_PATH = click.Path(path_type=Path)


@click.command("serve")
@click.option(
    "--config",
    metavar="FILE",
    help="A YAML file, a JensenLab .ini file, or a shipped profile's name.",
)
@click.option("--host", metavar="H", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help="The port; 0 takes a free one.  [default: 8201]",
)
@click.option(
    "--dictionary", metavar="INDEX", type=_PATH, help="A compiled index.  [default: the starter]"
)
@click.option("--state-dir", metavar="DIR", type=_PATH, help="Where jobs and edits are kept.")
@click.option(
    "--allow-host",
    metavar="HOST[:PORT]",
    multiple=True,
    help="Let downloads and callbacks reach this host, although it is not global. Repeatable.",
)
def command(
    config: str | None,
    host: str | None,
    port: int | None,
    dictionary: Path | None,
    state_dir: Path | None,
    allow_host: tuple[str, ...],
) -> None:
    """Run the server until it gets SIGTERM or Ctrl-C. Options override the config file."""
    from msgspec.structs import replace

    from mamba.server.config import merged, parse_config
    from mamba.server.config_file import find_config
    from mamba.server.event_log import log_to_stderr
    from mamba.server.lifecycle import serve

    path = find_config(config) if config else None
    folder = path.parent if path else Path.cwd()
    given = {"host": host, "port": port, "state_dir": _absolute(state_dir)}
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if dictionary:
        options["plugins"] = {"api": {"dictionary": _absolute(dictionary)}}
    settings = parse_config(merged(_read(path, dictionary) if path else {}, options), folder)
    log_to_stderr(settings.log.level)
    serve(replace(settings, allow_hosts=settings.allow_hosts + allow_host), folder)


def _read(path: Path, dictionary: Path | None) -> dict[str, Any]:
    """A package may read the files with some extension, as the JensenLab plugin does `.ini`."""
    from importlib.metadata import entry_points

    from mamba.server.config_file import read_config

    for reader in entry_points(group="mamba.config_readers", name=path.suffix.lower()[1:]):
        values: dict[str, Any] = reader.load()(path, with_dictionary=not dictionary)
        return values
    return read_config(path)


def _absolute(path: Path | None) -> str | None:
    return str(path.expanduser().absolute()) if path else None
