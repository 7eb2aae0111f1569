"""`mamba-ner tagcorpus`."""

import io
import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import click

from mamba.cli import TerminalReporter
from mamba.cooccurrence import Weights
from mamba.errors import InputError
from mamba.files import open_binary
from mamba.formats import COMPRESSORS
from mamba.tagger import IndexTagger
from mamba_jensenlab.corpus.dictionary import open_dictionary
from mamba_jensenlab.corpus.documents import read_documents
from mamba_jensenlab.corpus.pairs import PairScores
from mamba_jensenlab.corpus.run import CorpusTagger, Outputs
from mamba_jensenlab.corpus.type_files import read_type_pairs, read_types

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]


@dataclass(frozen=True)
class _Options:
    entities: Path
    names: Path
    types: Path
    stopwords: Path | None
    local_stopwords: Path | None
    groups: Path | None
    type_pairs: Path | None
    documents: Path | None
    out_matches: Path | None
    out_segments: Path | None
    out_pairs: Path | None
    threads: int | None
    autodetect: bool
    tokenize_characters: bool
    document_weight: float
    paragraph_weight: float
    sentence_weight: float
    normalization_factor: float


def _input(flag: str, help: str, **settings: Any) -> _Decorator:
    return click.option(
        flag, type=click.Path(exists=True, dir_okay=False, path_type=Path), help=help, **settings
    )


def _output(flag: str, help: str) -> _Decorator:
    return click.option(
        flag, type=click.Path(dir_okay=False, readable=False, path_type=Path), help=help
    )


def _number(flag: str, default: float, help: str, most: float | None = None) -> _Decorator:
    def finite(context: click.Context, option: click.Parameter, value: float) -> float:
        if not math.isfinite(value):
            raise click.BadParameter(f"{value} is not a finite number")
        return value

    limits = click.FloatRange(0, most)
    return click.option(
        flag, type=limits, default=default, show_default=True, callback=finite, help=help
    )


@click.command("tagcorpus")
@_input("--entities", "Serial, type, identifier.", required=True)
@_input("--names", "Serial, name.", required=True)
@_input("--types", "The numeric types to report, one a line.", required=True)
@_input("--stopwords", "Exact text, then t to block it or f to allow it.")
@_input("--local-stopwords", "Exact text, document key, t or f.")
@_input("--groups", "Child serial, parent serial.")
@_input("--type-pairs", "Two types a line: the pairs to score.  [default: all]")
@_input("--documents", "Keys, authors, journal, year, paragraphs.  [default: standard input]")
@_output("--out-matches", "Where matches go.  [default: standard output]")
@_output("--out-segments", "Where the offsets of sentences go.")
@_output("--out-pairs", "Where co-occurrence scores go.")
@click.option("--threads", type=click.IntRange(1, 1024), help="Scanning threads.  [default: cores]")
@click.option("--autodetect", is_flag=True, help="Add proteins of organisms that a document names.")
@click.option("--tokenize-characters", is_flag=True, help="Let a match start and end anywhere.")
@_number("--document-weight", 1, "What a pair earns for sharing a document.")
@_number("--paragraph-weight", 2, "What it earns for sharing a paragraph.")
@_number("--sentence-weight", 0.2, "What it earns for sharing a sentence.")
@_number("--normalization-factor", 0.6, "The share of the raw sum in a score.", most=1)
def command(**values: Any) -> None:
    """Tag documents as JensenLab's tagcorpus does. All files are tab-separated."""
    options = _Options(**values)
    _refuse_to_overwrite(values)
    types = read_types(options.types)
    if not types and not options.autodetect:
        raise InputError(f"{options.types} lists no type")
    weights = Weights(
        options.document_weight,
        options.paragraph_weight,
        options.sentence_weight,
        options.normalization_factor,
    )
    scores = PairScores(
        weights, read_type_pairs(options.type_pairs) if options.type_pairs else None
    )
    tagger = CorpusTagger(
        _open_dictionary(options),
        types,
        auto_detect=options.autodetect,
        tokenize_characters=options.tokenize_characters,
        use_groups=options.groups is not None,
    )
    _tag(tagger, scores, options)


def _refuse_to_overwrite(values: dict[str, Any]) -> None:
    files = {name: path for name, path in values.items() if isinstance(path, Path)}
    for name, path in files.items():
        if not name.startswith("out_") or (path.exists() and not path.is_file()):
            continue
        for other, other_path in files.items():
            if other != name and other_path.resolve() == path.resolve():
                raise InputError(f"--{name} and --{other} are the same file".replace("_", "-"))
        with suppress(OSError):
            if not values["documents"] and os.path.samestat(path.stat(), os.fstat(0)):
                raise InputError(f"{path} is both an output and standard input")


def _open_dictionary(options: _Options) -> IndexTagger:
    with TerminalReporter() as reporter:
        return open_dictionary(
            reporter,
            entities=options.entities,
            names=options.names,
            groups=options.groups,
            stopwords=options.stopwords,
            local_stopwords=options.local_stopwords,
        )


@contextmanager
def _created(path: Path) -> Iterator[IO[bytes]]:
    compressor = COMPRESSORS.get(path.suffix.lower(), nullcontext)
    with path.open("wb") as file, compressor(file) as stream:
        yield stream


def _tag(tagger: CorpusTagger, scores: PairScores, options: _Options) -> None:
    skipped: Counter[str] = Counter()
    with ExitStack() as stack:

        def created(path: Path | None) -> IO[bytes] | None:
            return stack.enter_context(_created(path)) if path else None

        path = options.documents
        source = stack.enter_context(open_binary(path)) if path else sys.stdin.buffer
        # The original takes any bytes, so one stray byte must not end a long run.
        lines = io.TextIOWrapper(source, "utf-8", "surrogateescape", newline="")
        matches = created(options.out_matches) or sys.stdout.buffer
        segments, pairs = created(options.out_segments), created(options.out_pairs)
        outputs = Outputs(matches, segments, scores if pairs else None)
        count = tagger.run(read_documents(lines, skipped), outputs, options.threads)
        matches.flush()
        if pairs:
            pairs.writelines(map(str.encode, scores.rows()))
    for fault, number in skipped.items():
        click.echo(f"Warning: skipped {number:,} line{'s' * (number > 1)} {fault}", err=True)
    if skipped and not count:
        raise InputError(f"{path or 'standard input'} holds no document in tab-separated UTF-8")
