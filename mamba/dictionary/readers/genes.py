"""NCBI's gene_info files and HGNC's tables."""

import re
from collections.abc import Iterable, Iterator

from mamba.dictionary import priors
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.columns import named_rows
from mamba.dictionary.readers.spreadsheet_damage import damage
from mamba.dictionary.records import Name, NamedEntity, is_taxon, standard_xref
from mamba.dictionary.source import Vocabulary
from mamba.tagger import NameRule, is_english_word

_HUMAN = 9606
# What stands in for a name where a gene has none.
PLACEHOLDER = re.compile(
    r"\W*$|(putative )?(uncharacteri[sz]ed|hypothetical|unnamed|predicted protein|novel )"
    r"|annotation not available",
    re.IGNORECASE,
)
_PROTEIN_WORD = re.compile(r"\w{3,}(?:(?<![aeiou])in|[^eh]ase|agon)")

_GENE_INFO_COLUMNS = {
    "taxon": ["tax_id"],
    "id": ["GeneID"],
    "symbol": ["Symbol"],
    "locus": ["LocusTag"],
    "synonyms": ["Synonyms"],
    "xrefs": ["dbXrefs"],
    "description": ["description"],
    "kind": ["type_of_gene"],
    "official symbol": ["Symbol_from_nomenclature_authority"],
    "official name": ["Full_name_from_nomenclature_authority"],
    "designations": ["Other_designations"],
}
# The complete set's heading, then those of custom downloads.
_HGNC_COLUMNS = {
    "id": ["hgnc_id", "HGNC ID"],
    "symbol": ["symbol", "Approved symbol"],
    "name": ["name", "Approved name"],
    "status": ["status"],
    "kind": ["locus_type", "Locus type"],
    "aliases": ["alias_symbol", "Alias symbols", "Synonyms"],
    "previous": ["prev_symbol", "Previous symbols"],
    "alias names": ["alias_name", "Alias names"],
    "previous names": ["prev_name", "Previous name"],
    "NCBIGene": ["entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"],
    "Ensembl": ["ensembl_gene_id", "Ensembl gene ID", "Ensembl ID(supplied by Ensembl)"],
    "UniProt": ["uniprot_ids", "UniProt ID(supplied by UniProt)"],
    "OMIM": ["omim_id", "OMIM ID(supplied by OMIM)"],
}


class GeneInfoOptions(Options, frozen=True):
    taxa: frozenset[int] = frozenset()
    gene_types: frozenset[str] = frozenset()


class HgncOptions(Options, frozen=True):
    locus_types: frozenset[str] = frozenset()


def _read_gene_info(source: Vocabulary, options: GeneInfoOptions) -> Iterator[NamedEntity]:
    for line, row in named_rows(source, _GENE_INFO_COLUMNS, ("taxon", "id", "symbol")):
        if not is_taxon(row["taxon"]):
            source.warn(f"skipped a row whose tax_id, {row['taxon']!r}, is no taxon id", line)
            continue
        taxon, kind = int(row["taxon"]), row["kind"]
        wanted = kind in options.gene_types if options.gene_types else kind != "biological-region"
        if row["symbol"] == "NEWENTRY":
            continue
        if options.taxa and taxon not in options.taxa:
            source.leave_out("genes of other organisms than a recipe's `taxa`")
            continue
        if not wanted:
            source.leave_out(f"entries of the kind {kind} (a recipe's `gene_types` keeps them)")
            continue
        names = _names(
            source,
            line,
            [row["symbol"], row["official symbol"], row["official name"], row["description"]],
            [row["locus"], *row["synonyms"].split("|"), *row["designations"].split("|")],
        )
        xrefs = [standard_xref(xref) for xref in row["xrefs"].split("|") if ":" in xref]
        if names:
            identifier = f"NCBIGene:{row['id']}"
            note = "" if PLACEHOLDER.match(row["description"]) else row["description"]
            yield NamedEntity(identifier, "GENE", names[0].text, names, xrefs, taxon, note)


def _read_hgnc(source: Vocabulary, options: HgncOptions) -> Iterator[NamedEntity]:
    for line, row in named_rows(source, _HGNC_COLUMNS, ("id", "symbol")):
        if "withdrawn" in (row["status"] + row["symbol"]).lower():
            source.leave_out("withdrawn genes")
            continue
        if options.locus_types and row["kind"] not in options.locus_types:
            source.leave_out("genes of other kinds than a recipe's `locus_types`")
            continue
        aliases = [
            *_items(row["aliases"]),
            *_items(row["previous"]),
            # Names hold commas, so custom downloads put each in quotes.
            *re.split(r'\||", "', row["alias names"]),
            *re.split(r'\||", "', row["previous names"]),
        ]
        names = _names(source, line, [row["symbol"], row["name"]], aliases)
        xrefs = [
            f"{database}:{accession}"
            for database in ("NCBIGene", "Ensembl", "UniProt", "OMIM")
            for accession in _items(row[database])
        ]
        if names:
            identifier = "HGNC:" + row["id"].removeprefix("HGNC:")
            yield NamedEntity(identifier, "GENE", names[0].text, names, xrefs, _HUMAN)


def _items(cell: str) -> list[str]:
    return [item for item in re.split(r"\||, ", cell) if item]


def _names(source: Vocabulary, line: int, own: Iterable[str], aliases: Iterable[str]) -> list[Name]:
    """A listed alias is a fallback, since it is often another gene's own symbol."""
    names: dict[str, Name] = {}
    for texts, rules, prior in (
        (own, NameRule.NONE, priors.OWN_NAME.start),
        (aliases, NameRule.FALLBACK, priors.FALLBACK.start),
    ):
        for text in texts:
            if cause := damage(text):
                source.warn(f"skipped a name: {cause}", line)
            elif not PLACEHOLDER.match(text):
                names.setdefault(text, Name(text, rules | _guard(text), prior=prior))
    return list(names.values())


def _guard(text: str) -> NameRule:
    """Flies have the genes `not`, `white` and `Dad`, and also make insulin and catalase."""
    if is_english_word(text) and not text.isupper() and not _PROTEIN_WORD.fullmatch(text):
        return NameRule.EXACT_CASE | NameRule.DEFINED_ONLY
    return NameRule.NONE


GENE_INFO = Reader(_read_gene_info, GeneInfoOptions)
HGNC = Reader(_read_hgnc, HgncOptions)
