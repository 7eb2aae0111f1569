"""MEDIC, the disease vocabulary of the Comparative Toxicogenomics Database."""

from collections.abc import Iterator
from itertools import takewhile

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.columns import named_rows
from mamba.dictionary.records import Name, NamedEntity, Parents, standard_xref
from mamba.dictionary.source import Vocabulary

_ROOT = "MESH:C"  # Named "Diseases".
_COLUMNS = {
    "name": ["DiseaseName"],
    "id": ["DiseaseID"],
    "xrefs": ["AltDiseaseIDs"],
    "synonyms": ["Synonyms"],
    "parents": ["ParentIDs"],
}


def _read(source: Vocabulary, options: Options) -> Iterator[NamedEntity]:
    source.info["licence"] = "CTD's terms of use: http://ctdbase.org/about/legal.jsp"
    for comment in takewhile(lambda line: line.startswith("#"), source.lines()):
        if created := comment.partition("Report created:")[2].strip():
            source.info["version"] = created
    for _, row in named_rows(source, _COLUMNS, ("name", "id")):
        if row["id"] != _ROOT:
            names = [Name(text) for text in [row["name"], *row["synonyms"].split("|")] if text]
            xrefs = [standard_xref(xref) for xref in row["xrefs"].split("|") if xref]
            source.relate(Parents(row["id"], [each for each in row["parents"].split("|") if each]))
            yield NamedEntity(row["id"], "DISEASE", row["name"], names, xrefs)


MEDIC = Reader(_read, Options)
