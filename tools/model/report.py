"""`python -m tools.model.report DATA` prints the tables of docs/accuracy.md."""

from collections.abc import Iterable
from pathlib import Path

import click

from mamba.learning.calibration import calibration_error, outcomes, precision_of_surer_half
from mamba.learning.evaluation import Score, evaluate
from mamba.live import Tagger
from mamba.tagger import IndexTagger
from tools.model.corpora import (
    CELL_LINE,
    CHEMICAL,
    COMPONENT,
    DISEASE,
    GENE,
    ORGANISM,
    TISSUE,
    VARIANT,
    documents_of,
)

_MEASURED = {
    "ncbi_disease": (DISEASE,),
    "bc5cdr": (DISEASE, CHEMICAL),
    "gnormplus": (GENE,),
    "nlm_gene": (GENE,),
    "biored": (GENE, DISEASE, CHEMICAL),
    "s1000": (ORGANISM,),
    "craft": (TISSUE, COMPONENT),
    "biored_variants": (VARIANT,),
    "bioid": (CELL_LINE,),
}
# Neither the names nor the model learned these types from these corpora.
_UNSEEN = {
    "s800": (ORGANISM,),
    "linnaeus": (ORGANISM,),
    "craft": (ORGANISM, DISEASE, CHEMICAL),
    "anatem": (TISSUE, COMPONENT),
}
_MODES: tuple[dict[str, bool], ...] = {"model": False}, {}, {"unlinked": True}


def _f1(score: Score) -> str:
    return f"{100 * score.f1:.1f}" if score.gold else "–"


def _row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def _scores(
    tagger: IndexTagger, data: Path, corpus: str, types: tuple[str, ...], held: bool
) -> None:
    documents = documents_of(data, corpus, held_out=held)
    runs = [evaluate(tagger, documents, types, together=True, **mode) for mode in _MODES]
    for name in types:
        first_ids = (_f1(run[name].first_id) for run in runs[:2])
        _row(corpus, name, *first_ids, *(_f1(run[name].exact_span) for run in runs))


def _calibration(tagger: IndexTagger, data: Path, corpora: Iterable[str]) -> None:
    for corpus in corpora:
        found = outcomes(tagger, documents_of(data, corpus, held_out=True), _MEASURED[corpus])
        if any(is_right for _, is_right in found):
            surer = f"{100 * precision_of_surer_half(found):.1f}"
            _row(corpus, f"{len(found):,}", f"{calibration_error(found):.3f}", surer)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("corpora", nargs=-1, type=click.Choice(list(_MEASURED)))
@click.option("--dictionary", metavar="INDEX", help="By default, the starter.")
@click.option("--development", is_flag=True, help="Score the documents that were trained on.")
def report(data: Path, corpora: tuple[str, ...], dictionary: str | None, development: bool) -> None:
    """First id without and with the model; exact span without, with, and with `unlinked`."""
    tagger = Tagger(dictionary)
    for corpus in corpora or _MEASURED:
        _scores(tagger, data, corpus, _MEASURED[corpus], not development)
    if development:
        return
    click.echo("\nMatches, calibration error, right among the surer half")
    _calibration(tagger, data, corpora or _MEASURED)
    if not corpora:
        click.echo("\nNot trained on")
        for corpus, types in _UNSEEN.items():
            _scores(tagger, data, corpus, types, True)


if __name__ == "__main__":
    report()
