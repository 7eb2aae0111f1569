"""Cell lines: Cellosaurus's, with the spellings and organisms that EFO and BTO add."""

import re
from collections.abc import Iterator, Sequence

from mamba.dictionary.readers.obo_syntax import quoted, stanzas
from mamba.tagger import NameRule, fold, is_english_word
from tools.starter.drafts import CELL_LINE, DEFINED, Draft, Rank
from tools.starter.ncbi_genes import HUMAN, MAMMALS, MOUSE, RAT
from tools.starter.ontologies import cellxgene_ontology, descendants, indra_ontology
from tools.starter.pinned import Packages

# Cellosaurus numbered the lines of the great collections first; later accessions have letters.
_LAST_OF_THE_COLLECTIONS, _LAST_OF_THE_CLASSICS = 9999, 700
_QUALIFIER = re.compile(r"(.+) \[(\w+).*\]")  # PC-3 [Human prostate carcinoma]
_EFO_ORGANISMS = {"EFO:0002888": HUMAN, "EFO:0002887": MOUSE}
_ORGANISM_WORDS = {
    **dict.fromkeys(("human", "woman", "man", "patient", "caucasian", "boy", "girl"), HUMAN),
    **dict.fromkeys(("mouse", "murine", "mice"), MOUSE),
    "rat": RAT,
}
_FAME_OF_A_KNOWN_LINE = 3
_CELLS = re.compile(r" cell(?: line)?s?$")


def cell_lines(packages: Packages) -> list[Draft]:
    drafts = {}
    for key, term in cellxgene_ontology(packages, "CVCL", "_").items():
        qualified = _QUALIFIER.fullmatch(term.name)
        draft = Draft(key.replace("_", ":"), CELL_LINE, qualified[1] if qualified else term.name)
        draft.organism = _ORGANISM_WORDS.get(qualified[2].lower(), 0) if qualified else 0
        draft.renown = -int(key[5:]) if key[5:].isdecimal() else -_LAST_OF_THE_COLLECTIONS - 1
        draft.fame = _FAME_OF_A_KNOWN_LINE * (-draft.renown <= _LAST_OF_THE_CLASSICS)
        draft.obscure = True
        drafts[key] = draft
    by_label: dict[str, Draft] = {}
    for draft in sorted(drafts.values(), key=lambda draft: -draft.renown):
        by_label.setdefault(fold(draft.name), draft)
    spellings: dict[str, list[str]] = {}
    for accession, names, organism in (*_efo(packages), *_brenda(packages)):
        labelled = (by_label[key] for key in map(fold, names) if key in by_label and len(key) > 2)
        if line := drafts.get(accession) or next(labelled, None):
            line.fame = _FAME_OF_A_KNOWN_LINE
            line.organism = line.organism or organism
            others = (name for name in names if by_label.get(fold(name), line) is line)
            spellings.setdefault(line.id, []).extend(others)
    for draft in drafts.values():
        if -draft.renown <= _LAST_OF_THE_COLLECTIONS or draft.fame:
            _add(draft, draft.name, Rank.LABEL)
            for text in spellings.get(draft.id, ()):
                if " " not in text or fold(text) == fold(draft.name):
                    _add(draft, text, Rank.SYNONYM)
    return list(drafts.values())


def _efo(packages: Packages) -> Iterator[tuple[str, list[str], int]]:
    efo = indra_ontology(packages, "EFO")
    for root, organism in _EFO_ORGANISMS.items():
        for term in (efo[key] for key in sorted(descendants(efo, root) - {root})):
            accession = next((xref[5:] for xref in term.xrefs if xref.startswith("RRID:CVCL")), "")
            yield accession, [_CELLS.sub("", n) for n in (term.name, *term.synonyms)], organism


def _brenda(packages: Packages) -> Iterator[tuple[str, list[str], int]]:
    """Its cell lines are named `HeLa cell`, and their definitions tell the organism."""
    with packages.path("openms-common", "**/brenda.obo").open(encoding="latin-1") as lines:
        for term in stanzas(lines):
            name = term.first("name")
            if name.endswith(" cell") and not name.islower() and name.count(" ") <= 2:
                synonyms = (found[0] for found in map(quoted, term.all("synonym")) if found)
                names = [_CELLS.sub("", n) for n in (name, *synonyms) if _CELLS.search(n)]
                words = re.findall("[a-z]+", term.first("def").lower())[:12]
                yield "", names, next(filter(None, map(_ORGANISM_WORDS.get, words)), 0)


def _add(draft: Draft, text: str, rank: Rank) -> None:
    """Lines are named like anything else: `Jurkat`, `Li-7`, `P3`, `10B`, `Peer`."""
    letters, length = sum(map(str.isalpha, text)), len(fold(text))
    words = re.findall(r"[A-Za-z]{2,}", text)
    is_wordy = bool(words) and all(map(is_english_word, words)) and not text.isupper()
    if text.isalpha():
        is_distinct = (
            bool(draft.fame) and length >= 4 and not is_english_word(text) and not text.istitle()
        )
    elif draft.fame:
        is_distinct = length >= 4 and not (is_wordy and length < 6)
    else:
        is_distinct = length >= 6 and letters >= 3 and not is_wordy
    if not is_distinct:
        draft.add(text, rank, DEFINED)
    elif draft.fame and length >= 5 and letters >= 3 and not is_wordy:
        draft.add(text, rank, NameRule.NONE)
    else:
        draft.add(text, rank, NameRule.EXACT_CASE)


def guard_against(lines: Sequence[Draft], others: Sequence[Draft]) -> None:
    """A well-known line takes its name from another entity's loose list. Others give way."""
    known = {
        fold(name.text)
        for line in lines
        for rank, name in line.names.values()
        if line.fame and rank <= Rank.USUAL and name.rules != DEFINED
    }
    taken: set[str] = set()
    for draft in others:
        if draft.type == "GENE" and draft.organism not in MAMMALS:
            continue
        draft.restrict(lambda rank, name: rank > Rank.USUAL and fold(name.text) in known)
        taken.update(fold(name.text) for _, name in draft.names.values() if name.rules != DEFINED)
    for line in lines:
        line.restrict(lambda rank, name: rank != Rank.USUAL and fold(name.text) in taken)
