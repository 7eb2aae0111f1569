"""`mamba-ner ground`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO

import click

from mamba.errors import InputError
from mamba.files import atomic_write, check_encoding
from mamba.formats.added_columns import Addition, Cell, add_columns, kind_of
from mamba.formats.compression import COMPRESSORS
from mamba.live import Tagger
from mamba.live.editor import Editor
from mamba.mentions import comma_list
from mamba.store.edits import changes_in
from mamba.tagger import Candidate

_PATH = click.Path(path_type=Path, readable=False)
_REMEMBERED_NAMES = 20_000
_NOTHING = ("",) * len(Candidate._fields)


@click.command()
@click.argument("file", type=_PATH)
@click.option("--column", required=True, metavar="NAME", help="The heading of the names.")
@click.option(
    "-o",
    "--output",
    type=_PATH,
    metavar="OUT",
    help="A .csv, .tsv or .xlsx file. By default, standard output.",
)
@click.option("--types", multiple=True, metavar="A,B", help="By default, all.")
@click.option("--organisms", multiple=True, metavar="A,B", help="Whose genes. Human comes first.")
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SCORE",
    help="Leave a row empty if its best candidate scores less.",
)
@click.option("--dictionary", type=_PATH, metavar="INDEX", help="By default, the starter.")
@click.option("--state-dir", type=_PATH, metavar="DIR", help="A server's edits there apply.")
@click.option("--encoding", metavar="NAME", help="Of a text file. By default, UTF-8.")
@click.option("-q", "--quiet", is_flag=True, help="Show no summary.")
def command(
    file: Path,
    column: str,
    output: Path | None,
    types: tuple[str, ...],
    organisms: tuple[str, ...],
    min_score: float,
    dictionary: Path | None,
    state_dir: Path | None,
    encoding: str | None,
    quiet: bool,
) -> None:
    """Give ids to a column of names in a CSV, TSV or Excel file.

    The table comes back with five more columns: each name's best id, type, name and score, and
    the listed name that matched.
    """
    output = None if str(output) in ("-", "/dev/stdout") else output
    kind = _kind(file, output)
    if encoding:
        check_encoding(encoding)
    tagger = Editor(Tagger(dictionary)).apply(changes_in(state_dir) if state_dir else ())
    grounder = tagger.grounder(comma_list(*types) or None, comma_list(*organisms), limit=1)
    ground = lru_cache(_REMEMBERED_NAMES)(grounder.ground)
    has_id: Counter[bool] = Counter()

    def cells_for(name: str) -> tuple[Cell, ...]:
        found = [candidate for candidate in ground(name) if candidate.score >= min_score]
        has_id[bool(found)] += bool(name.strip())
        return found[0] if found else _NOTHING

    with _opened(output) as target:
        add_columns(file, Addition(column, Candidate._fields, cells_for), target, kind, encoding)
    if not quiet:
        click.echo(f"Found an id for {has_id[True]:,} of {has_id.total():,} names.", err=True)


def _kind(file: Path, output: Path | None) -> str:
    if output is None:
        if sys.stdout is None:
            raise InputError("standard output is closed; name a file with -o")
        return ".csv" if kind_of(file) == ".csv" else ".tsv"
    kind = kind_of(output)
    if kind is None or (kind == ".xlsx" and output.suffix.lower() != kind):
        raise InputError(f"{output} must end in .csv, .tsv or .xlsx")
    if file.exists() and output.exists() and output.samefile(file):
        raise InputError(f"{output} is the input; write to another file")
    return kind


@contextmanager
def _opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_write(output) as file, ExitStack() as stack:
        compress = COMPRESSORS.get(output.suffix.lower())
        yield stack.enter_context(compress(file)) if compress else file
