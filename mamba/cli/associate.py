"""`mamba-ner associate`."""

from pathlib import Path
from typing import Any

import click

from mamba.associations.question import Question, wanted_ids
from mamba.associations.writer import FORMATS, AssociationWriter, table_for
from mamba.cli.corpus_run import RunOptions, run_corpus, run_options
from mamba.errors import InputError
from mamba.formats import Writer
from mamba.live import Tagger
from mamba.mentions import comma_list


@click.command()
@click.option(
    "--between", nargs=2, required=True, metavar="TYPE TYPE", help="Such as CHEMICAL DISEASE."
)
@click.option(
    "--with",
    "wanted",
    multiple=True,
    metavar="ID",
    help="Keep the rows whose second entity is this one, counting all under it as it. Repeatable.",
)
@click.option("--roll-up", is_flag=True, help="Count each entity for its ancestors too.")
@click.option("--merge-orthologs", is_flag=True, help="Count a gene as its human ortholog.")
@click.option(
    "--min-documents",
    type=click.IntRange(1, 1 << 32),
    default=1,
    metavar="N",
    help="Leave out pairs that fewer documents share.",
)
@click.option(
    "--evidence",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Write every sentence that a pair shares to this table.",
)
@run_options
@click.option(
    "--to",
    "target_format",
    type=click.Choice(FORMATS, False),
    help="By default, by OUT's extension, else tsv.",
)
def command(
    between: tuple[str, str],
    wanted: tuple[str, ...],
    roll_up: bool,
    merge_orthologs: bool,
    min_documents: int,
    evidence: Path | None,
    **values: Any,
) -> None:
    """Write a row for each pair of entities that the documents name together, best first.

    It reads whatever `tag` reads, and resumes in the same way.

    \b
    mamba-ner associate pubmed.txt --between CHEMICAL DISEASE --with MESH:D002318 -o drugs.tsv
    """

    def writer(options: RunOptions, to_terminal: bool) -> Writer:
        tagger = Tagger(options.dictionary)
        first, second = (name.strip().upper() for name in between)
        _check_types(tagger, options, {first, second})
        if evidence:
            _check_evidence(evidence, options)
        question = Question(
            first=first,
            second=second,
            wanted=wanted_ids(tagger, comma_list(*wanted), second),
            roll_up=roll_up,
            merge_orthologs=merge_orthologs,
        )
        return AssociationWriter(
            question,
            options.dictionary and options.dictionary.absolute(),
            table_for(options.output_path, options.target_format),
            evidence=evidence and evidence.absolute(),
            least_documents=min_documents,
        )

    run_corpus(RunOptions(**values), writer)


def _check_types(tagger: Tagger, options: RunOptions, types: set[str]) -> None:
    if not (options.pipeline or options.tagging.terms or options.state_dir):  # These add types.
        tagger.check_types(types)
    found = options.tagging.types
    if found is not None and (missing := types - {name.upper() for name in found}):
        raise InputError(f"--types leaves out {min(missing)}, which --between asks for")


def _check_evidence(path: Path, options: RunOptions) -> None:
    """Said now, and not after the whole run."""
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    others = (*options.files, *options.pmids, options.output, options.dictionary, options.pipeline)
    places = {path.resolve(), *path.resolve().parents}
    if clash := next((each for each in others if each and Path(each).resolve() in places), None):
        raise InputError(f"the evidence cannot go to {path}, as the run uses {clash}")
