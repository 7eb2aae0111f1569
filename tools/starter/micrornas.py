"""The names of microRNAs, from miRBase."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mamba.tagger import NameRule
from tools.starter.drafts import Draft, Rank
from tools.starter.ncbi_genes import FLY, HUMAN, MOUSE, RAT, WORM
from tools.starter.pinned import Packages
from tools.starter.reading import rows

_TAXA = {"hsa": HUMAN, "mmu": MOUSE, "rno": RAT, "dme": FLY, "cel": WORM}
_HAIRPIN = re.compile(r"([a-z]{3})-(mir|let)-(\d+)([a-z]{0,2})(-\d+)?")


def add_micrornas(packages: Packages, genes: list[Draft]) -> None:
    """Name the genes that are there, and add the others."""
    links: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for _, hairpin, database, identifier, label in rows(packages.indra("mirbase.tsv"), header=True):
        links[hairpin][database] = identifier, label
    by_id = {key: gene for gene in genes for key in (gene.id, *gene.xrefs)}
    by_symbol = {(gene.name, gene.organism): gene for gene in genes}
    for hairpin, elsewhere in links.items():
        parts = _HAIRPIN.fullmatch(hairpin)
        if not parts or parts[1] not in _TAXA or "ENTREZGENE" not in elsewhere:
            continue
        (number, symbol), taxon = elsewhere["ENTREZGENE"], _TAXA[parts[1]]
        identifier = f"NCBIGene:{number}"
        others = (
            f"{prefix}:{elsewhere[prefix][0]}" for prefix in ("HGNC", "MGI") if prefix in elsewhere
        )
        draft = next(filter(None, map(by_id.get, (identifier, *others))), None)
        draft = draft or by_symbol.get((symbol, taxon))
        if not draft:
            draft = Draft(identifier, "GENE", symbol or hairpin, taxon, obscure=True)
            draft.add(draft.name, Rank.LABEL)
            genes.append(by_id.setdefault(identifier, draft))
        elif not draft.id.startswith("NCBIGene:") and identifier not in by_id:
            draft.id = identifier
            by_id[identifier] = draft
        draft.add(hairpin, Rank.SYNONYM, NameRule.NONE)
        for text in _spellings(parts[1], parts[2], parts[3] + parts[4]):
            draft.add(text, Rank.SYNONYM, NameRule.NONE)
        if parts[4] == "a":  # miR-21 became miR-21a when a second was found.
            for text in _spellings(parts[1], parts[2], parts[3]):
                draft.add(text, Rank.BORROWED, NameRule.NONE)


def _spellings(species: str, kind: str, number: str) -> Iterator[str]:
    """Papers name the mature RNA, with or without the arm of the hairpin that it comes from."""
    stem = f"{kind.replace('mir', 'miR')}-{number}"
    for text in (stem, f"{species}-{stem}"):
        yield from (text, f"{text}-5p", f"{text}-3p")
    if kind == "mir":
        yield from (f"microRNA-{number}", f"miRNA-{number}")
