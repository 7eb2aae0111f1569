"""MeSH as NLM's XML: descriptors (`desc2025.gz`) or supplementary records (`supp2025.gz`)."""

from collections.abc import Iterator

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import Name, NamedEntity
from mamba.dictionary.source import Vocabulary
from mamba.formats.xml_records import Element, records
from mamba.tagger import NameRule

# The first branch that holds a descriptor decides.
_TYPE_OF_BRANCH = {
    "C": "DISEASE",
    "F03": "DISEASE",
    "B": "ORGANISM",
    "D": "CHEMICAL",
    "A11.284": "SUBCELLULAR_STRUCTURE",
    "A": "TISSUE_AND_ORGAN",
}
_TYPE_OF_CLASS = {"1": "CHEMICAL", "3": "DISEASE", "4": "ORGANISM", "6": "TISSUE_AND_ORGAN"}
_RECORDS_BETWEEN_REPORTS = 1 << 10


class MeshOptions(Options, frozen=True):
    branches: tuple[str, ...] = ()


def _read(source: Vocabulary, options: MeshOptions) -> Iterator[NamedEntity]:
    source.info["licence"] = "NLM's terms (free, with credit)"
    for record in _records(source):
        identifier = record.findtext("DescriptorUI") or record.findtext("SupplementalRecordUI")
        name = record.findtext("DescriptorName/String") or record.findtext(
            "SupplementalRecordName/String"
        )
        places = [each.text or "" for each in record.iterfind("TreeNumberList/TreeNumber")]
        type_name = _type(record, places) or ("MESH" if source.type or options.branches else "")
        if not identifier or not name:
            source.skip("record without an id and a name", record.sourceline)
        elif options.branches and not any(each.startswith(options.branches) for each in places):
            source.leave_out("records outside the recipe's `branches`")
        elif type_name:
            names = [Name(name.strip()), *_names(record)]
            yield NamedEntity(f"MESH:{identifier.strip()}", type_name, name.strip(), names)
        else:
            source.leave_out("records of other kinds (--type or a recipe's `branches` keeps them)")


def _records(source: Vocabulary) -> Iterator[Element]:
    with source.stream() as stream:
        found = records(stream, "MeSH", "DescriptorRecord", "SupplementalRecord")
        for count, record in enumerate(found):
            if not count % _RECORDS_BETWEEN_REPORTS:
                source.show_progress(source.content, stream.stream)
            yield record


def _type(record: Element, places: list[str]) -> str:
    if record.tag == "SupplementalRecord":
        return _TYPE_OF_CLASS.get(record.get("SCRClass", "1"), "")
    branches = (branch for branch in _TYPE_OF_BRANCH for each in places if each.startswith(branch))
    return _TYPE_OF_BRANCH.get(next(branches, ""), "")


def _names(record: Element) -> Iterator[Name]:
    """A record also holds narrower things, such as brands, whose names are fallbacks."""
    for concept in record.iterfind("ConceptList/Concept"):
        rules = NameRule.FALLBACK if concept.get("PreferredConceptYN") == "N" else NameRule.NONE
        for term in concept.iterfind("TermList/Term/String"):
            if text := (term.text or "").strip():
                yield Name(text, rules)


MESH = Reader(_read, MeshOptions)
