"""What `tag` and `associate` share: the options of a corpus run, and running it."""

import errno
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from mamba.cli.options import tag_options
from mamba.corpus.finder import InputFinder
from mamba.corpus.inputs import STANDARD_INPUT, Checkpoints, File, Input, Pmids
from mamba.corpus.output import FileOutput, Output, StreamOutput
from mamba.corpus.plan import RunPlan
from mamba.corpus.progress import Progress, counted
from mamba.corpus.run import Run, identity_of
from mamba.corpus.terminal import harmless
from mamba.document import ENTITIES
from mamba.errors import InputError, MambaError
from mamba.formats import (
    READ_FORMATS,
    ReadOptions,
    Writer,
    with_pages,
)
from mamba.formats.compression import compression_of
from mamba.formats.options import BIOC_OFFSETS
from mamba.mentions import TagOptions, comma_list
from mamba.store.edits import changes_in

_INTERRUPTED = 130
_STANDARD_OUTPUT = 1
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_TABLES = (".tsv", ".csv", ".parquet")
_PATH = click.Path(path_type=Path, readable=False)


@dataclass(frozen=True)
class RunOptions:
    files: tuple[str, ...]
    pmids: tuple[str, ...]
    dictionary: Path | None
    tagging: TagOptions
    source_format: str | None
    target_format: str | None
    output: Path | None
    pipeline: Path | None
    id_column: str | None
    text_columns: tuple[str, ...]
    encoding: str | None
    bioc_offsets: str
    on_error: str
    threads: int | None
    scheduler: str | None
    restart: bool
    state_dir: Path | None
    timings: bool
    quiet: bool

    @property
    def output_path(self) -> Path | None:
        """None for standard output."""
        return None if str(self.output) in ("-", "/dev/stdout") else self.output


_PARAMETERS: tuple[Callable[[Any], Any], ...] = (
    click.argument("files", nargs=-1, metavar="[FILE|FOLDER]..."),
    click.option(
        "--pmids",
        multiple=True,
        metavar="LIST|FILE",
        help="Get these PubMed ids, separated by commas or listed in a file.",
    ),
    click.option("--dictionary", type=_PATH, metavar="INDEX", help="By default, the starter."),
    tag_options,
    click.option(
        "--from",
        "source_format",
        type=click.Choice(READ_FORMATS, False),
        metavar="FORMAT",
        help=f"By default, detected for each file. One of {', '.join(READ_FORMATS)}.",
    ),
    click.option("-o", "--output", type=_PATH, metavar="OUT", help="By default, standard output."),
    click.option("--pipeline", type=_PATH, metavar="FILE", help="Run the steps of this YAML file."),
    click.option("--id-column", metavar="NAME", help="The column or JSON key that holds the id."),
    click.option(
        "--text-columns",
        "--text-column",
        multiple=True,
        metavar="A,B",
        help="The columns or JSON keys that hold the text.",
    ),
    click.option(
        "--encoding", metavar="NAME", help="Of text that is not UTF-8, such as windows-1252."
    ),
    click.option(
        "--bioc-offsets",
        type=click.Choice(list(BIOC_OFFSETS)),
        default="code-points",
        help="What BioC offsets count, in and out.",
    ),
    click.option(
        "--on-error",
        type=click.Choice(["stop", "skip"]),
        default="stop",
        help="What to do when a document fails. By default, stop.",
    ),
    click.option(
        "--threads",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="How many cores to use. By default, all.",
    ),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."
    ),
    click.option("--restart", is_flag=True, help="Discard an unfinished run; do not resume it."),
    click.option(
        "--state-dir",
        type=_PATH,
        metavar="DIR",
        help="Where checkpoints and PubMed documents are kept. A server's edits there apply.",
    ),
    click.option("--timings", is_flag=True, help="Print how long each step took."),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress and no summary."),
)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each field of `RunOptions` but `target_format`."""
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


def run_corpus(options: RunOptions, writer_for: Callable[[RunOptions, bool], Writer]) -> None:
    """`writer_for` is also told whether the output goes to a terminal."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.stdout is None and not options.output_path:
        raise InputError("standard output is closed; name a file with -o")
    # A bar would be drawn through text that goes to the same terminal.
    to_terminal = not options.output_path and sys.stdout.isatty()
    progress = Progress(quiet=options.quiet or to_terminal, bar=sys.stderr.isatty())
    try:
        with ExitStack() as stack:
            plan = _plan(options, writer_for(options, to_terminal))
            inputs = _inputs(options, plan, progress, stack)
            if any(isinstance(each, File) and each.has_pages for each in inputs):
                plan = replace(plan, writer=with_pages(plan.writer), run_id=f"{plan.run_id} paged")
            output = _output(options, plan, inputs, stack)
            _run(options, Run(plan, inputs, output, progress), output, progress)
    except MambaError as error:
        raise MambaError(harmless(str(error))) from error  # It may quote a file.
    except OSError as error:
        if error.errno not in _NO_ROOM or error.filename:
            raise
        target = options.output_path or "the output"
        raise MambaError(f"cannot write {target}: {error.strerror}") from None
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _plan(options: RunOptions, writer: Writer) -> RunPlan:
    definition = None
    if options.pipeline:
        from mamba.pipeline.definition import Definition

        if options.tagging.changed():
            raise InputError("with --pipeline, the tagging options go in its step `entities`")
        definition = Definition.read(options.pipeline)
    plan = RunPlan(
        writer=writer,
        compression=compression_of(options.output, writer) if options.output else None,
        dictionary=options.dictionary and options.dictionary.absolute(),
        options=options.tagging,
        pipeline=definition,
        state_dir=options.state_dir and options.state_dir.absolute(),
        edits=changes_in(options.state_dir) if options.state_dir else (),
        skip_failures=options.on_error == "skip",
    )
    if plan.engine().gives_scores:
        writer.add_scores()
    return plan


def _inputs(
    options: RunOptions, plan: RunPlan, progress: Progress, stack: ExitStack
) -> list[Input]:
    pipeline = plan.engine().pipeline
    if pipeline and pipeline.source:
        if options.files or options.pmids:
            raise InputError("this pipeline reads checkpoints, so it takes no files or PMIDs")
        return [Checkpoints(pipeline.source)]
    if pipeline and plan.writer.extension in _TABLES:
        layers = {layer for step in pipeline.steps.values() for layer in step.writes} - {ENTITIES}
        if layers:
            progress.note(
                f"A table holds only entities; for {', '.join(sorted(layers))} use --to jsonl."
            )
    reading = ReadOptions(
        id_column=options.id_column,
        text_columns=tuple(comma_list(*options.text_columns)),
        bioc_offsets=BIOC_OFFSETS[options.bioc_offsets],
        annotations=bool(pipeline and pipeline.takes_entities),
        encoding=options.encoding,
    )
    output = options.output_path or _STANDARD_OUTPUT
    finder = InputFinder(options.source_format, reading, plan.writer, output, progress.note, stack)
    for other in filter(None, (*options.pmids, options.dictionary, options.pipeline)):
        finder.refuse_output(Path(other))
    inputs = finder.find(options.files or (() if options.pmids else [STANDARD_INPUT]))
    return [*inputs, *([Pmids(options.pmids, plan.state_dir)] if options.pmids else [])]


def _output(
    options: RunOptions, plan: RunPlan, inputs: Sequence[Input], stack: ExitStack
) -> Output:
    path = options.output_path
    if path is None:
        return StreamOutput(plan, sys.stdout.buffer)
    if path.exists() and not (path.is_file() or path.is_dir()):  # A pipe or a device.
        return StreamOutput(plan, stack.enter_context(path.open("wb")))
    return FileOutput(plan, path.resolve(), identity_of(plan, inputs), restart=options.restart)


def _run(options: RunOptions, run: Run, output: Output, progress: Progress) -> None:
    if output.tally.documents:
        progress.note(f"Resuming after {counted(output.tally.documents, 'document')}.")
    start, interrupted = time.monotonic(), False
    try:
        with closing(progress):
            run.complete(threads=options.threads, scheduler=options.scheduler)
    except KeyboardInterrupt:
        interrupted = True
        raise
    finally:
        if kept := output.close(interrupted=interrupted):
            done = counted(output.tally.documents, "document")
            progress.warn(
                f"Stopped after {done}, kept in {kept}. The same command resumes the run."
            )
        if options.timings:
            click.echo(run.timings.table(), err=True)
    tally = output.tally
    if tally.failures or options.output_path:
        skipped = f"; skipped {tally.failures:,}" if tally.failures else ""
        progress.note(
            f"Found {counted(tally.entities, 'name')} in {counted(tally.documents, 'document')}"
            f" in {time.monotonic() - start:.1f} s{skipped}."
        )
