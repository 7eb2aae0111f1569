"""What a vocabulary reader yields, whatever the format."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from mamba.errors import InputError
from mamba.store.edits import Change
from mamba.tagger import NameRule

_PREFIX_SPELLINGS = {"MSH": "MESH", "MeSH": "MESH", "mesh": "MESH", "MIM": "OMIM"}


class Name(NamedTuple):
    text: str
    rules: NameRule = NameRule.NONE
    as_given: bool = False  # No respellings are made of it.
    prior: int = 0  # See priors.py.


class NamedEntity(NamedTuple):
    """One source's account of an entity. Accounts with the same type and id are merged."""

    id: str
    type: str
    name: str  # The preferred name, or "" to leave it to another account. Only `names` match.
    names: Sequence[Name] = ()
    xrefs: Sequence[str] = ()  # The same thing's ids elsewhere.
    organism: int = 0
    note: str = ""


class Listed(NamedTuple):
    """An entry of a block or allow list, which compares the exact text."""

    text: str
    blocked: bool = True
    document_id: str | None = None


class Dropped(NamedTuple):
    """A name that curation left out, in any case and spacing. No respelling may bring it back."""

    text: str
    type: str = ""  # Empty for every type.


class Parents(NamedTuple):
    """What an entity lies directly under. Ids that no entity has are passed through."""

    id: str
    parents: Sequence[str]


class Ortholog(NamedTuple):
    id: str
    human: str


class Heading(NamedTuple):
    """A node of a hierarchy. It becomes an entity without names, unless one has its id."""

    id: str
    type: str
    name: str


Relation = Parents | Ortholog | Heading
Entry = NamedEntity | Listed | Dropped | Change


def distinct(names: Iterable[Name]) -> dict[str, Name]:
    """The names by their text. Of two with one text, the user's or the less restricted stays."""
    kept: dict[str, Name] = {}
    for name in names:
        if (known := kept.setdefault(name.text, name)) is not name:
            kept[name.text] = min(known, name, key=_weakness)
    return kept


def _weakness(name: Name) -> tuple[int, ...]:
    order = (NameRule.DEFINED_ONLY, NameRule.EXACT_CASE, NameRule.FALLBACK)
    restrictions = (rule in name.rules for rule in order)
    return NameRule.OWN not in name.rules, *restrictions, -name.prior, name.as_given


def prefix(identifier: str) -> str:
    """`MESH` for `MESH:D001249`, and nothing for an id that is no CURIE."""
    head, colon, _ = identifier.partition(":")
    return head if colon else ""


def standard_xref(xref: str) -> str:
    """The spelling that our readers give to ids, so that `MSH:D001249` finds `MESH:D001249`."""
    head, _, local = xref.partition(":")
    if prefix(local) in (head, "DOID"):  # NCBI writes HGNC:HGNC:5, and CTD DO:DOID:2841.
        return local
    return f"{_PREFIX_SPELLINGS[head]}:{local}" if head in _PREFIX_SPELLINGS else xref


def standard_type(text: str) -> str:
    """`Tissue and organ` gives `TISSUE_AND_ORGAN`."""
    words = normalize("NFKC", text).replace("-", " ").replace("/", " ").replace("&", " and ")
    name = "_".join(words.upper().split()).rstrip(".")
    if not name.isidentifier():
        raise InputError(f"{text!r} is no type name: use words such as GENE or CELL_LINE")
    return name


def is_taxon(text: str) -> bool:
    """Whether the text is a number that can be an NCBI taxon id."""
    return text.isdecimal() and len(text) < 10
