"""`mamba-ner evaluate`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import msgspec

from mamba.cli.options import tag_options
from mamba.document import Document
from mamba.errors import InputError
from mamba.files import atomic_write
from mamba.formats import RecordError, read
from mamba.learning.evaluation import TypeResult, evaluate
from mamba.learning.gold import dictionary_type, gold_types, is_held_out
from mamba.live import Tagger
from mamba.mentions import TAG_OPTIONS, TagOptions

_JSON_VERSION = 1
_MAX_WARNINGS = 10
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
@click.option("--together", is_flag=True, help="Ask for all types at once, not one at a time.")
@click.option(
    "--part",
    type=click.Choice(["all", "development", "held-out"]),
    default="all",
    help="Score a fixed fifth of the documents (held-out), or the rest (development).",
)
@click.option(
    "--top", type=click.IntRange(0), default=10, help="How many mistakes of each kind to list."
)
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), metavar="OUT",
              help="Write to this file; as JSON if it ends in .json.")  # fmt: skip
def command(
    gold: Path,
    dictionary: str | None,
    tagging: TagOptions,
    together: bool,
    part: str,
    top: int,
    as_json: bool,
    output: Path | None,
) -> None:
    """Measure a dictionary against the annotations in GOLD, a PubTator file.

    Without --types, it scores the types that GOLD has.
    """
    if output and output.exists() and output.samefile(gold):
        raise InputError(f"{output} is the gold file; write the scores to another")
    documents = _read_gold(gold)
    if part != "all":
        documents = [d for d in documents if is_held_out(d.id) == (part == "held-out")]
        if not any(document.matches() for document in documents):
            raise InputError(f"the {part} part of {gold} has no annotations")

    tagger = Tagger(dictionary)
    scored = _types_to_score(tagger, documents, tagging.types)
    options = {name: getattr(tagging, name) for name in TAG_OPTIONS if name != "types"}
    results = evaluate(tagger, documents, scored, together=together, **options)

    if as_json or (output and output.suffix.lower() == ".json"):
        report = {"version": _JSON_VERSION, "documents": len(documents), "part": part}
        report |= {"together": together, **msgspec.to_builtins(options)}
        by_type = {name: result.to_dict(top) for name, result in results.items()}
        text = json.dumps(report | {"types": by_type}, indent=2)
    else:
        lines = (line for name, result in results.items() for line in _table(name, result, top))
        text = "\n".join([f"{gold.name}: {len(documents):,} documents", *lines])
    if output:
        with atomic_write(output) as stream:
            stream.write(f"{text}\n".encode(errors="replace"))
    else:
        click.echo(text)


def _read_gold(path: Path) -> list[Document]:
    faults: list[RecordError] = []
    documents = list(read(path, "pubtator", on_error=faults.append))
    if not any(document.matches() for document in documents):
        cause = f" ({faults[0]})" if faults else ""
        raise InputError(f"{path} has no PubTator annotations to compare with{cause}")
    for fault in faults[:_MAX_WARNINGS]:
        _warn(str(fault))
    if len(faults) > _MAX_WARNINGS:
        _warn(f"{len(faults):,} unusable lines were skipped in all")
    return documents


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
        _warn(f"the dictionary has no type {name}; {annotated[name]:,} annotations are not scored")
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
            # repr keeps a control character in the gold from reaching the terminal.
            yield f"  {count:>7,}  {text if text.isprintable() else repr(text)}"


def _warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
