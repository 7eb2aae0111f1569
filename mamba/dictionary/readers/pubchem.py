"""PubChem's CID-Synonym files: a compound's number and a name, the best names first."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Annotated

import msgspec

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import Name, NamedEntity
from mamba.dictionary.source import Vocabulary

# The name of each group is the prefix of the cross-reference.
_XREF = re.compile(r"chebi:(?P<CHEBI>\d+)|(?P<CAS>\d{2,7}-\d\d-\d)", re.IGNORECASE)
# Most synonyms are structure keys and catalogue numbers. Drug codes such as SB203580 stay.
_NO_NAME = re.compile(
    r"inchi=.*|[a-z]{14}-[a-z]{10}-[a-z]|(unii|einecs|ec|brn|hsdb|ccris)[- ][\w-]*\d[\w-]*"
    r"|(akos|zinc|s?chembl|dtx[sc]id|mfcd|mcule|molport|ncgc|mls|smr|bdbm|cid|stk|stl)[- ]?\d[\d-]*"
    r"|[a-z]+[-_]?\d{7,}|[cd]\d{5,6}",
    re.IGNORECASE,
)


class PubChemOptions(Options, frozen=True):
    max_synonyms: Annotated[int, msgspec.Meta(ge=1)] | None = None


def _read(source: Vocabulary, options: PubChemOptions) -> Iterator[NamedEntity]:
    for cid, rows in groupby(_rows(source), itemgetter(0)):
        names, xrefs = [], []
        for _, text in rows:
            if (xref := _XREF.fullmatch(text)) and xref.lastgroup:
                xrefs.append(f"{xref.lastgroup}:{xref[xref.lastgroup]}")
            elif not _NO_NAME.fullmatch(text):
                names.append(Name(text))
            else:
                source.leave_out("structure keys and catalogue numbers")
        if names:
            kept = names[: options.max_synonyms]
            if len(kept) < len(names):
                source.leave_out("names past the recipe's `max_synonyms`", len(names) - len(kept))
            yield NamedEntity(f"CID:{cid}", "CHEMICAL", names[0].text, kept, xrefs)


def _rows(source: Vocabulary) -> Iterator[tuple[str, str]]:
    for line, (cid, *rest) in source.rows():
        if cid.isdecimal() and rest and rest[0].strip():
            yield cid, rest[0].strip()
        else:
            source.skip("row without a CID, a tab and a name", line)


PUBCHEM = Reader(_read, PubChemOptions)
