"""STRING's protein.info and protein.aliases files."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from operator import itemgetter

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.genes import PLACEHOLDER
from mamba.dictionary.records import Name, NamedEntity, is_taxon
from mamba.dictionary.source import Vocabulary
from mamba.tagger import NameRule

# What an alias is, by the database field that it came from. The first pattern to match counts,
# and the aliases of all other fields are accession numbers, which are left out.
_ROLES = {
    "skip": r"_EC$|trans_name|paralog",
    "NCBIGene": r"_GeneID$|_entrez_id$",
    "HGNC": r"_hgnc_id$",
    "symbol": r"_GN_Name$|(SGD|KEGG)_NAME$|_HGNC(_symbol)?$|_EntrezGene$|BioMart_HUGO",
    "name": r"RecName_Full$|_HGNC_name$|OrderedLocusNames$|SGD_PRIMARY",
    "alias": r"name|synonym|symbol",
}
# Its name ends as that of an official symbol's field does: Ensembl_external_synonym_HGNC.
_EXTERNAL_SYNONYM = "ensembl_external_synonym"
_LONGEST_PROTEIN_NAME = 100


class StringOptions(Options, frozen=True):
    taxa: frozenset[int] = frozenset()


def _read(source: Vocabulary, options: StringOptions) -> Iterator[NamedEntity]:
    if version := re.search(r"\.v(\d+(\.\d+)?)\.", source.content.name):
        source.info["version"] = version[1]
    source.info["licence"] = "CC BY 4.0"
    is_info = "preferred_name" in next(source.lines(), "")
    describe = _from_info if is_info else partial(_from_aliases, source)
    for protein, rows in groupby(_rows(source), itemgetter(0)):
        taxon = int(protein.partition(".")[0])
        if not options.taxa or taxon in options.taxa:
            preferred, names, xrefs = describe(rows)
            yield NamedEntity(f"STRING:{protein}", "GENE", preferred, names, xrefs, taxon)
        else:
            source.leave_out("proteins outside the recipe's `taxa`")


def _rows(source: Vocabulary) -> Iterator[list[str]]:
    for line, cells in source.rows():
        if len(cells) >= 3 and is_taxon(cells[0].partition(".")[0]):
            yield cells
        elif line > 1:
            source.skip("row without a STRING id and two more columns", line)


def _from_info(rows: Iterable[list[str]]) -> tuple[str, list[Name], list[str]]:
    cells, *_ = rows
    symbol = cells[1]
    names = [Name(symbol)]
    # The annotation opens with the protein's name.
    name = cells[3].partition(";")[0].strip(" .") if len(cells) > 3 else ""
    if len(name) <= _LONGEST_PROTEIN_NAME and not PLACEHOLDER.match(name):
        names.append(Name(name, NameRule.FALLBACK))
    return symbol, names, []


def _from_aliases(
    source: Vocabulary, rows: Iterable[list[str]]
) -> tuple[str, list[Name], list[str]]:
    symbols, names, xrefs = [], [], []
    for _, alias, fields, *_ in rows:
        if not (roles := {_role(field) for field in fields.split()} - {"skip"}):
            source.leave_out("aliases that are accession numbers or descriptions")
        for role in roles:
            if role in ("NCBIGene", "HGNC"):
                xrefs.append(f"{role}:{alias.removeprefix('HGNC:')}")
            elif not PLACEHOLDER.match(alias):
                names.append(Name(alias, NameRule.FALLBACK if role == "alias" else NameRule.NONE))
                if role == "symbol":
                    symbols.append(alias)
    return max(symbols, key=symbols.count, default=""), names, xrefs


@cache
def _role(field: str) -> str:
    if field.lower().startswith(_EXTERNAL_SYNONYM):
        return "alias"
    found = (role for role, pattern in _ROLES.items() if re.search(pattern, field, re.IGNORECASE))
    return next(found, "skip")


STRING = Reader(_read, StringOptions)
