"""The `mamba-ner` command. Each subcommand is the `command` of the module with its name."""

import errno
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from mamba import __version__
from mamba.errors import MambaError
from mamba.exports import lazy_exports

if TYPE_CHECKING:
    from mamba.cli.build_progress import TerminalReporter

__all__ = ["Subcommand", "TerminalReporter"]


class Subcommand(NamedTuple):
    """Names a module with a click `command`, so that `--help` need not import it.

    A package adds one through the entry point group `mamba.commands`.
    """

    summary: str
    module: str


_BUILT_IN = {
    name: Subcommand(summary, f"mamba.cli.{name}")
    for name, summary in {
        "serve": "Run the server.",
        "tag": "Find and link names in files, folders or standard input.",
        "associate": "Rank the pairs of entities that a corpus names together.",
        "ground": "Give ids to a column of names in a table.",
        "dict": "Build, inspect and verify dictionaries.",
        "evaluate": "Measure a dictionary against gold annotations.",
        "train": "Teach a dictionary's model your own annotations.",
        "mcp": "Offer tagging, grounding and entities to an assistant.",
        "pubmed": "Keep a local copy of PubMed for jobs that need no network.",
    }.items()
}

__getattr__ = lazy_exports(__name__, {"TerminalReporter": ".build_progress"})


def _subcommands() -> dict[str, Subcommand]:
    from importlib.metadata import entry_points

    added = (entry for entry in entry_points(group="mamba.commands") if entry.name not in _BUILT_IN)
    return _BUILT_IN | {entry.name: entry.load() for entry in added}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_subcommands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (found := _BUILT_IN.get(cmd_name) or _subcommands().get(cmd_name)):
            return None
        command: click.Command = import_module(found.module).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.summary) for name, each in _subcommands().items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            error.ctx = None  # Without it click prints the cause alone, on one line.
            raise
        except MambaError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly, as `| head` expects.
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mamba-ner")
def main() -> None:
    """Find biomedical names in text and link them to database identifiers."""
