"""`mamba-ner tag`."""

import os
from typing import Any

import click

from mamba.cli.corpus_run import RunOptions, run_corpus, run_options
from mamba.corpus.terminal import TerminalWriter
from mamba.errors import InputError
from mamba.formats import WRITE_FORMATS, WriteOptions, Writer, get_writer, output_format
from mamba.formats.options import BIOC_OFFSETS

_NEVER_TSV = (".xlsx", ".xls", ".zip", ".ann")


@click.command()
@run_options
@click.option(
    "--to",
    "target_format",
    type=click.Choice(WRITE_FORMATS, False),
    metavar="FORMAT",
    help=f"By default, by OUT's extension, else tsv, or jsonl for a pipeline."
    f" One of {', '.join(WRITE_FORMATS)}.",
)
def command(**values: Any) -> None:
    """Find and link names in files, folders or standard input.

    On a terminal the names are highlighted. A run to OUT that is interrupted resumes when the
    same command is given again.
    """
    run_corpus(RunOptions(**values), _writer)


def _writer(options: RunOptions, to_terminal: bool) -> Writer:
    path = options.output_path
    format = options.target_format or (path and output_format(path))
    if to_terminal and not format and not options.pipeline:
        return TerminalWriter(colour=not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb")
    if path and not format and path.suffix.lower() in _NEVER_TSV:
        raise InputError(f"cannot tell the format from {path}; name one with --to")
    format = format or ("jsonl" if options.pipeline else "tsv")
    writer = get_writer(format, WriteOptions(bioc_offsets=BIOC_OFFSETS[options.bioc_offsets]))
    if format == "parquet" and not options.pipeline:
        # Arrow imports NumPy, whose idle threads would spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if to_terminal and writer.needs_assembly:
        raise InputError(f"{format} is not for a terminal; name a file or folder with -o")
    return writer
