"""The gold corpora, and what the shipped model takes from each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mamba.document import Document
from mamba.formats import read
from mamba.learning.examples import Example, examples_of
from mamba.learning.gold import is_held_out

GENE, CHEMICAL, ORGANISM, DISEASE = "GENE", "CHEMICAL", "ORGANISM", "DISEASE"
TISSUE, COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"
CELL_LINE, VARIANT = "CELL_LINE", "VARIANT"
LEARNED = GENE, CHEMICAL, ORGANISM, DISEASE, TISSUE, COMPONENT, CELL_LINE, VARIANT
SEEN = "GENE_FAMILY", "DRUG_CLASS"


class Lesson(NamedTuple):
    corpus: str
    types: tuple[str, ...]
    weight: float = 1.0
    every: int = 1  # Take each such document.


# dictionaries/ATTRIBUTION.md credits these. S800 states no licence and AnatEM's is share-alike,
# so they only measure.
LESSONS = (
    Lesson("s1000", (ORGANISM,)),
    Lesson("ncbi_disease", (DISEASE,)),
    Lesson("bc5cdr", (CHEMICAL, DISEASE)),
    Lesson("biored", (GENE, DISEASE, CHEMICAL, ORGANISM)),
    Lesson("biored_variants", (VARIANT, CELL_LINE)),
    Lesson("bioid", (CELL_LINE,), every=2),
    Lesson("gnormplus", (GENE,)),
    Lesson("nlm_gene", (GENE,)),
    Lesson("craft", (TISSUE, COMPONENT)),
    # Its few long papers repeat their genes, and would outweigh a thousand abstracts.
    Lesson("craft", (GENE,), weight=0.3, every=2),
)
# BioRED marks these as the species, and we do not.
_PEOPLE = re.compile(
    r"(?i)(in|out)?patients?|(wo)?m[ae]n|child(ren)?|boys?|girls?|persons?|people|participants?"
)


def documents_of(data: Path, corpus: str, *, held_out: bool) -> list[Document]:
    documents = read(data / "gold" / f"{corpus}.pubtator.gz", "pubtator")
    return [document for document in documents if is_held_out(document.id) == held_out]


def examples(data: Path, without: Collection[str] = ()) -> Iterator[Example]:
    """The development parts. Corpora share documents, so those of `without` go from all."""
    unseen = {each.id for name in without for each in documents_of(data, name, held_out=False)}
    for corpus, types, weight, every in LESSONS:
        documents = documents_of(data, corpus, held_out=False)[::every]
        kept = (document for document in documents if document.id not in unseen)
        yield from map(_without_people, examples_of(kept, types, LEARNED, corpus, weight))


def _without_people(example: Example) -> Example:
    if ORGANISM not in example.labels:
        return example
    text = example.document.text
    kept = [it for it in example.labels[ORGANISM] if not _PEOPLE.fullmatch(text[it.start : it.end])]
    return replace(example, labels=example.labels | {ORGANISM: kept})


def unlabelled_texts(data: Path) -> Iterator[str]:
    """Only which words stand beside which is taken from these."""
    yield from (document.text for document in read(data / "abstracts.tsv.gz", "tsv"))
    for corpus in ("craft", "bioid", "ncbi_disease"):
        yield from (document.text for document in documents_of(data, corpus, held_out=False))
