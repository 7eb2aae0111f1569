"""The `mamba-ner` command. Each subcommand is the `command` of the module with its name."""

import errno
from importlib import import_module
from typing import Any

import click

from mamba import __version__
from mamba.errors import MambaError

# Listed here so that `--help` imports none of them.
_SUMMARIES = {
    "serve": "Run the server.",
    "tag": "Find and link names in files, folders or standard input.",
    "dict": "Build, inspect and verify dictionaries.",
    "evaluate": "Measure a dictionary against gold annotations.",
    "pubmed": "Keep a local copy of PubMed for jobs that need no network.",
    "tagcorpus": "Run as JensenLab's tagcorpus does.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        command: click.Command = import_module(f"mamba.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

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
