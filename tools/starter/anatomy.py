"""Organs, tissues and cell types from Uberon and the Cell Ontology; cell components from GO."""

import re
from collections.abc import Iterable, Iterator

from mamba.dictionary.respellings import respellings
from mamba.tagger import fold, is_english_word
from tools.starter.drafts import (
    COMPONENT,
    FAME_OF_A_HEADING,
    TISSUE,
    Draft,
    Rank,
    by_name,
    is_acronym,
)
from tools.starter.mesh import descriptors, natural_order
from tools.starter.ontologies import (
    Term,
    cellxgene_ontology,
    descendants,
    indra_ontology,
    obo_names,
)
from tools.starter.pinned import Packages

# MeSH's trees: anatomy, cell structures, and what is no tissue: those, cultured cells, and the
# structures of plants, fungi, bacteria and viruses.
_MESH_ANATOMY, _MESH_CELL_STRUCTURES = "A", "A11.284"
_MESH_NOT_TISSUES = (_MESH_CELL_STRUCTURES, "A11.251", "A18", "A19", "A20", "A21")
_PROCESSES = ("UBERON:0000000", "UBERON:0000104", "UBERON:0000105")  # And stages of life.
_CELLULAR_COMPONENT = "GO:0005575"
# Ontologies qualify what writers leave bare: bone element, skeletal joint, sensory hair cell.
_QUALIFIERS = (
    re.compile("^(?:skeletal|sensory) "),
    re.compile(" (?:element|organ|tissue|of body)$"),
    re.compile(
        "(?:(?<=cyte)|(?<=blast)|(?<=phil)|(?<=neuron)) cell$"
    ),  # But plasma is no plasma cell.
)
_ADJECTIVE = re.compile(r"[a-z-]+(?:al|ar|ic|ous|ary|oid|ate|ed|ing)")
_LETTER_CELL = re.compile(r"[AC-SU-Z][ -]cells?", re.IGNORECASE)  # More often a figure's panel.
_OTHER_ANIMALS = re.compile(r"UBERON:[2346]")  # Fish, amphibians and insects.
_DISTINCTIVE = re.compile(r"(\S+ \S+ \S+) of \S+")  # outer nuclear layer of retina
_NAMED_COMPLEX = re.compile(r"(\S{4,}) complex")


def tissues(packages: Packages) -> list[Draft]:
    uberon = cellxgene_ontology(packages, "UBERON")
    processes = descendants(uberon, *_PROCESSES)
    terms = [term for term in uberon.values() if term.id not in processes]
    terms += cellxgene_ontology(packages, "CL").values()
    drafts = [_draft(term, TISSUE) for term in terms]

    brenda = [
        (identifier, [name, *(text for text, _ in synonyms)])
        for identifier, name, synonyms in obo_names(packages.path("openms-common", "**/brenda.obo"))
    ]
    headings = list(_headings(packages, _MESH_ANATOMY, without=_MESH_NOT_TISSUES))
    _add_bare_names(drafts, {fold(name) for _, names in (*brenda, *headings) for name in names})
    # No open package maps Uberon to the BRENDA Tissue Ontology, so a shared name does.
    _link(drafts, [(identifier, names[:1]) for identifier, names in brenda])
    _link(drafts, headings)
    return drafts


def _add_bare_names(drafts: list[Draft], in_use: set[str]) -> None:
    """Add labels without their qualifiers, if another vocabulary has such a name `in_use`."""
    taken = set(by_name(drafts))
    # "Bone" is the bone element's before it is the bone cell's.
    for draft in sorted(drafts, key=lambda draft: (draft.id.startswith("CL:"), len(draft.name))):
        for bare in (pattern.sub("", draft.name) for pattern in _QUALIFIERS):
            forms = set(map(fold, (bare, *respellings(bare, TISSUE))))
            if fold(bare) not in taken and in_use & forms:
                taken.add(fold(bare))
                draft.add(bare, Rank.BORROWED)
        if distinctive := _DISTINCTIVE.fullmatch(draft.name):
            draft.add(distinctive[1], Rank.BORROWED)


def cell_components(packages: Packages) -> list[Draft]:
    go = indra_ontology(packages, "GO")
    components = descendants(go, _CELLULAR_COMPONENT) - {_CELLULAR_COMPONENT}
    drafts = {key: _draft(go[key], COMPONENT) for key in sorted(components)}
    for identifier, name, synonyms in obo_names(packages.emboss("OBO/go.obo")):
        if draft := drafts.get(identifier):
            # Only this older release says which synonyms are exact.
            for text, scope in ((name, "EXACT"), *synonyms):
                spelling = text.lower().replace("-", " ")
                if scope == "EXACT" and spelling in draft.names:
                    draft.add(text, Rank.SYNONYM)
                elif scope == "EXACT" or (scope != "BROAD" and _is_rewording(text, draft.name)):
                    if ", " not in text and not is_english_word(text):
                        draft.add(text, Rank.BORROWED)
                elif spelling in draft.names and draft.names[spelling][0] > Rank.SYNONYM:
                    del draft.names[spelling]  # Ribosomal RNA is no ribosome.
    for draft in drafts.values():
        for _, known in list(draft.names.values()):
            named = _NAMED_COMPLEX.fullmatch(known.text)
            if named and is_acronym(named[1]) and not is_english_word(named[1]):
                draft.add(named[1], Rank.BORROWED, trusted=True)
    _link(drafts.values(), _headings(packages, _MESH_CELL_STRUCTURES))
    return list(drafts.values())


def _is_rewording(synonym: str, label: str) -> bool:
    """Its head is one of the label's words: `centromere` for `chromosome, centromeric region`."""
    stem = synonym.lower().split()[-1][:7]
    return any(word.startswith(stem) for word in label.lower().split())


def _draft(term: Term, type_name: str) -> Draft:
    # Of two terms with one name, the shorter label is the plainer thing.
    draft = Draft(term.id, type_name, term.name, renown=-len(term.name))
    draft.add(term.name, Rank.LABEL)
    draft.add_all((name for name in term.synonyms if ", " not in name), Rank.SECONDARY)
    draft.restrict(lambda _, name: _LETTER_CELL.fullmatch(name.text))
    # Anatomists say "the articular" for a fish's bone; everyone else means the adjective.
    is_exotic = bool(_OTHER_ANIMALS.match(term.id))
    draft.fame = 0 if is_exotic else 1
    draft.discard(
        lambda rank, name: (
            (rank > Rank.LABEL and _ADJECTIVE.fullmatch(name.text) and type_name == TISSUE)
            or (is_exotic and is_english_word(name.text))
        )
    )
    return draft


def _headings(
    packages: Packages, branch: str, without: tuple[str, ...] = ()
) -> Iterator[tuple[str, list[str]]]:
    for heading in descriptors(packages).values():
        if heading.under(branch) and not heading.under(*without):
            yield heading.id, list(natural_order([heading.name, *heading.terms]))


def _link(drafts: Iterable[Draft], others: Iterable[tuple[str, list[str]]]) -> None:
    """Give each of another vocabulary's terms, with its names, to the entity that shares one."""
    owners = by_name(drafts)
    matches = []
    for identifier, names in others:
        if draft := next((owners[key] for key in map(fold, names) if key in owners), None):
            matches.append((names[0].lower() != draft.name.lower(), identifier, draft, names))
    # An entity takes only one term, and one with the same label goes first.
    linked = set()
    for _, identifier, draft, names in sorted(matches, key=lambda match: match[:2]):
        if draft.id not in linked:
            linked.add(draft.id)
            draft.xrefs.add(identifier)
            draft.fame = FAME_OF_A_HEADING
            for name in names:
                if _ADJECTIVE.fullmatch(name.lower()):
                    continue
                if not any(fold(form) in owners for form in (name, *respellings(name, draft.type))):
                    draft.add(name, Rank.BORROWED)
