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
# Marked in BioRED and CRAFT, but not what we mean by these types: people, and stages of life.
_NOT_NAMES = {
    ORGANISM: re.compile(
        r"(?i)(in|out)?patients?|(wo)?m[ae]n|child(ren)?|boys?|girls?|persons?|people"
    ),
    TISSUE: re.compile(r"(?i)life|life[- ]?(span|time|cycle|long)|live[sd]?|death|die[sd]?"),
}


def documents_of(data: Path, corpus: str, *, held_out: bool) -> list[Document]:
    documents = read(data / "gold" / f"{corpus}.pubtator.gz", "pubtator")
    return [document for document in documents if is_held_out(document.id) == held_out]


def examples(data: Path, without: Collection[str] = ()) -> Iterator[Example]:
    """The development parts. Corpora share documents, so those of `without` go from all."""
    unseen = {each.id for name in without for each in documents_of(data, name, held_out=False)}
    for corpus, types, weight, every in LESSONS:
        documents = documents_of(data, corpus, held_out=False)[::every]
        kept = (document for document in documents if document.id not in unseen)
        yield from map(_as_we_mean_it, examples_of(kept, types, LEARNED, corpus, weight))


def _as_we_mean_it(example: Example) -> Example:
    text, labels = example.document.text, dict(example.labels)
    for name in labels.keys() & _NOT_NAMES:
        fits = _NOT_NAMES[name].fullmatch
        labels[name] = [it for it in labels[name] if not fits(text[it.start : it.end])]
    return replace(example, labels=labels)


def unlabelled_texts(data: Path) -> Iterator[str]:
    """Only which words stand beside which is taken from these."""
    yield from (document.text for document in read(data / "abstracts.tsv.gz", "tsv"))
    for corpus in ("craft", "bioid", "ncbi_disease"):
        yield from (document.text for document in documents_of(data, corpus, held_out=False))
