"""`mamba-ner evaluate`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from mamba.cli.gold_files import read_gold, warn, warn_of
from mamba.cli.options import tag_options
from mamba.document import Document
from mamba.errors import InputError
from mamba.files import atomic_write
from mamba.formats import RecordError, read
from mamba.learning.evaluation import TypeResult, evaluate
from mamba.learning.gold import dictionary_type, gold_types, is_held_out
from mamba.learning.survey import TypeSurvey, survey
from mamba.live import Tagger
from mamba.mentions import TAG_OPTIONS, TagOptions

_JSON_VERSION = 1
_WITHOUT_GOLD = "; for text without any, add --unlabelled"
_TOP_MISTAKES, _TOP_PAIRS = 10, 300
_TITLES = {
    "exact_span": "Exact span",
    "first_id": "First id, all types at once",
    "overlap_with_id": "Overlap with the right id",
    "document_ids": "Ids of each document",
    "false_hits": "Commonest false hits",
    "misses": "Commonest misses",
    "wrong_ids": "Commonest wrong ids",
}


@click.command()
@click.argument("gold", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--dictionary", metavar="INDEX", help="A compiled index. Default: the starter.")
@tag_options
@click.option(
    "--unlabelled",
    is_flag=True,
    help="GOLD is text without annotations: list each type's commonest pairs of text and first id.",
)
@click.option(
    "--samples", type=click.IntRange(0), default=2, help="How many sentences to show of each pair."
)
@click.option("--together", is_flag=True, help="Ask for all types at once, not one at a time.")
@click.option(
    "--part",
    type=click.Choice(["all", "development", "held-out"]),
    default="all",
    help="Score a fixed fifth of the documents (held-out), or the rest (development).",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    help="How many mistakes of each kind to list (10), or pairs of each type (300).",
)
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), metavar="OUT",
              help="Write to this file; as JSON if it ends in .json.")  # fmt: skip
def command(
    gold: Path,
    dictionary: str | None,
    tagging: TagOptions,
    unlabelled: bool,
    samples: int,
    together: bool,
    part: str,
    top: int | None,
    as_json: bool,
    output: Path | None,
) -> None:
    """Measure a dictionary against the annotations in GOLD, a PubTator file.

    Without --types, it scores the types that GOLD has. With --unlabelled, GOLD may be any file
    that `tag` reads, and the result is a list for you to judge.
    """
    if output and output.exists() and output.samefile(gold):
        raise InputError(f"{output} is the gold file; write the scores to another")
    if unlabelled:
        top = _TOP_PAIRS if top is None else top
        report, lines = _survey(gold, Tagger(dictionary), tagging, part, samples, top)
    else:
        top = _TOP_MISTAKES if top is None else top
        report, lines = _score(gold, dictionary, tagging, part, together, top)

    if as_json or (output and output.suffix.lower() == ".json"):
        text = json.dumps({"version": _JSON_VERSION, "part": part} | report, indent=2)
    else:
        text = "\n".join([f"{gold.name}: {report['documents']:,} documents", *lines])
    if output:
        with atomic_write(output) as stream:
            stream.write(f"{text}\n".encode(errors="replace"))
    else:
        click.echo(text)


def _score(
    gold: Path, dictionary: str | None, tagging: TagOptions, part: str, together: bool, top: int
) -> tuple[dict[str, Any], Iterator[str]]:
    """The report for JSON, and its lines for a reader."""
    documents = [
        document
        for document in read_gold(gold, "pubtator", hint=_WITHOUT_GOLD)
        if _is_in(part, document)
    ]
    if not any(document.matches() for document in documents):
        raise InputError(f"the {part} part of {gold} has no annotations")
    tagger = Tagger(dictionary)
    scored = _types_to_score(tagger, documents, tagging.types)
    options = {name: getattr(tagging, name) for name in TAG_OPTIONS if name != "types"}
    results = evaluate(tagger, documents, scored, together=together, **options)
    report = {"documents": len(documents), "together": together, **msgspec.to_builtins(options)}
    report["types"] = {name: result.to_dict(top) for name, result in results.items()}
    return report, (line for name, result in results.items() for line in _table(name, result, top))


def _survey(
    path: Path, tagger: Tagger, tagging: TagOptions, part: str, samples: int, top: int
) -> tuple[dict[str, Any], Iterator[str]]:
    faults: list[RecordError] = []
    documents = (each for each in read(path, on_error=faults.append) if _is_in(part, each))
    count, by_type = survey(tagger, documents, tagging, samples)
    if not count:
        raise InputError(f"{path} has no documents" + (f" ({faults[0]})" if faults else ""))
    warn_of(faults)
    report = {"documents": count, "types": {n: each.to_dict(top) for n, each in by_type.items()}}
    return report, (line for name, each in by_type.items() for line in _pairs(name, each, top))


def _is_in(part: str, document: Document) -> bool:
    return part == "all" or is_held_out(document.id) == (part == "held-out")


def _types_to_score(
    tagger: Tagger, documents: list[Document], asked: Sequence[str] | None
) -> list[str]:
    annotated = gold_types(documents, tagger.types)
    if asked is not None:
        wanted = [dictionary_type(name, tagger.types) for name in asked]
        tagger.check_types(wanted)
        for name in wanted:
            for whose, types in (("the gold", annotated), ("the dictionary", tagger.types)):
                if name not in types:
                    raise InputError(f"{whose} has no {name}; its types are {', '.join(types)}")
        return wanted
    shared = [name for name in tagger.types if name in annotated]
    if not shared:
        raise InputError(
            f"the gold's types ({', '.join(annotated)}) are none of "
            f"the dictionary's ({', '.join(tagger.types)})"
        )
    for name in sorted(annotated.keys() - shared):
        warn(f"the dictionary has no type {name}; {annotated[name]:,} annotations are not scored")
    return shared


def _table(name: str, result: TypeResult, top: int) -> Iterator[str]:
    yield f"\n{name:<30}{'Precision':>10}{'Recall':>8}{'F1':>7}{'Found':>9}{'Gold':>9}"
    for measure, score in result.scores().items():
        yield (
            f"  {_TITLES[measure]:<28}{100 * score.precision:>10.1f}{100 * score.recall:>8.1f}"
            f"{100 * score.f1:>7.1f}{score.found:>9,}{score.gold:>9,}"
        )
    for kind, texts in result.mistakes(top).items():
        if texts:
            yield f"  {_TITLES[kind]}"
        for text, count in texts:
            yield f"  {count:>7,}  {_printable(text)}"


def _pairs(name: str, found: TypeSurvey, top: int) -> Iterator[str]:
    pairs = found.commonest(top)
    share = sum(pair.count for pair in pairs) / found.mentions
    yield f"\n{name}: {found.mentions:,} mentions, {share:.0%} of them in these {len(pairs)} pairs"
    for pair in pairs:
        yield f"{pair.count:>9,}  {_printable(f'{pair.text}  {pair.id}  {pair.name}'.rstrip())}"
        yield from (f"{'':>13}{_printable(sentence)}" for sentence in pair.samples)


def _printable(text: str) -> str:
    """repr keeps a control character in a user's file from reaching the terminal."""
    return text if text.isprintable() else repr(text)
