"""`mamba-ner train`."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import click

from mamba.cli.gold_files import read_gold, warn
from mamba.corpus.terminal import harmless
from mamba.dictionary.build import check_output
from mamba.document import Document
from mamba.errors import InputError, MambaError
from mamba.formats.options import BIOC_OFFSETS, ReadOptions
from mamba.learning.calibration import calibration_error, outcomes
from mamba.learning.evaluation import Score, evaluate
from mamba.learning.gold import dictionary_type, gold_types, is_held_out
from mamba.live import Tagger
from mamba.mentions import comma_list
from mamba.tagger.rewriting import copy_with_model

_FEW_LABELS = 50
_GOLD = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("gold", nargs=-1, required=True, type=_GOLD)
@click.option("--dictionary", metavar="INDEX", help="The index to build on. Default: the starter.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="INDEX",
    help="The index to write: the same names, with the new model.",
)
@click.option("--types", multiple=True, metavar="A,B", help="Learn only these. By default, all.")
@click.option("--seed", type=click.IntRange(0), default=0, help="The same seed, the same model.")
@click.option(
    "--bioc-offsets",
    type=click.Choice(list(BIOC_OFFSETS)),
    default="code-points",
    help="What BioC offsets count.",
)
def command(
    gold: tuple[Path, ...],
    dictionary: str | None,
    output: Path,
    types: tuple[str, ...],
    seed: int,
    bioc_offsets: str,
) -> None:
    """Teach a dictionary's model the annotations in GOLD, PubTator or BioC files.

    A file teaches only the types that it has, and must mark every name of those. A fixed fifth
    of the documents is held out, and scored at the end.
    """
    if not (find_spec("numpy") and find_spec("scipy")):
        raise MambaError('training needs NumPy and SciPy: pip install ".[train]" in a clone')
    from mamba.learning.examples import examples_of
    from mamba.learning.teaching import teach

    check_output(output)
    options = ReadOptions(bioc_offsets=BIOC_OFFSETS[bioc_offsets])
    files = {path: read_gold(path, options=options) for path in gold}
    before = Tagger(dictionary)
    asked = _asked_types(files, comma_list(*types), before.types)

    examples, scored = [], {}
    for path, documents in files.items():
        development = [document for document in documents if not is_held_out(document.id)]
        own = [name for name in gold_types(development, before.types) if name in asked]
        if own:
            examples += examples_of(development, own, before.types, path.name)
            scored[path] = own
    if not examples:
        raise InputError("every annotated document is in the held-out fifth; give more documents")
    for name in asked:
        count = sum(len(example.labels.get(name, ())) for example in examples)
        if count < _FEW_LABELS:
            warn(f"{harmless(name)} has only {count} annotations to learn from")

    model = teach(before.index, examples, seed, lambda line: click.echo(harmless(line), err=True))
    copy_with_model(before.index, model, output)
    after = Tagger(output)
    for path, names in scored.items():
        held_out = [document for document in files[path] if is_held_out(document.id)]
        click.echo(harmless("\n".join(_report(path, held_out, names, before, after))))
    click.echo(f"\nWrote {output}. Names that its dictionary lacks come with --unlinked.")


def _asked_types(
    files: dict[Path, list[Document]], asked: Sequence[str], known: tuple[str, ...]
) -> list[str]:
    annotated = gold_types((each for documents in files.values() for each in documents), known)
    names = [dictionary_type(name, (*known, *annotated)) for name in asked]
    for name in names:
        if name not in annotated:
            raise InputError(f"the gold has no {name}; its types are {', '.join(annotated)}")
    return names or list(annotated)


def _report(
    path: Path, documents: list[Document], types: list[str], before: Tagger, after: Tagger
) -> Iterator[str]:
    if not any(document.matches() for document in documents):
        yield f"\n{path.name}: no annotated document is held out, so there are no scores"
        return
    yield f"\n{path.name}: {len(documents):,} held-out documents"
    yield f"{'':<38}{'Precision':>10}{'Recall':>8}{'F1':>7}{'F1 before':>11}{'Gold':>8}"
    known = [name for name in types if name in before.types]
    old = evaluate(before, documents, known, together=True, unlinked=True)
    for name, new in evaluate(after, documents, types, together=True, unlinked=True).items():
        was = old.get(name)
        yield _row(f"{name}, exact span", new.exact_span, was.exact_span if was else Score())
        if new.first_id.gold:
            yield _row(f"{name}, first id", new.first_id, was.first_id if was else Score())
    with_ids = [
        document for document in documents if any(match.ids for match in document.matches())
    ]
    if found := outcomes(after, with_ids, types):
        yield f"Calibration error of {len(found):,} linked matches: {calibration_error(found):.3f}"


def _row(title: str, new: Score, old: Score) -> str:
    return (
        f"{title:<38}{100 * new.precision:>10.1f}{100 * new.recall:>8.1f}{100 * new.f1:>7.1f}"
        f"{100 * old.f1:>11.1f}{new.gold:>8,}"
    )
