"""Classes of drugs: MeSH's pharmacologic actions, in the words that papers use."""

import re
from collections.abc import Iterator

from mamba.tagger import is_english_word
from tools.starter.drafts import DRUG_CLASS, FAME_OF_A_HEADING, Draft, Rank
from tools.starter.mesh import Heading, add_inverted_name, descriptors, natural_order
from tools.starter.pinned import Packages

_ACTIONS = "D27.505."
_TOP_LEVEL = len("D27.505.954")  # Therapeutic Uses, and the like.
# Diagnostic aids, the body's own hormones, growth substances and nutrients.
_NO_DRUGS = ("D27.505.259", "D27.505.696.399.472", "D27.505.696.377", "D27.505.696.494")
_PROTEINS_AND_PREPARATIONS = ("D12.776", "D26.776", "D26.255")
_DRUGS_AMONG_THOSE = re.compile("Inhibitors$")
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), wordings)
    for pattern, wordings in [
        (
            r"Adrenergic ((?:alpha|beta)(?:-\d)?)[ -](?:Receptor )?(\w+)",
            (r"\1 \2", r"\1-adrenergic \2", r"\1-adrenoceptor \2"),
        ),
        (r"(?:Histamine|Serotonin|Dopamine) (H\d|5-HT\d|D\d) (.+)", (r"\1 \2",)),
        (r"(.{4,}) Receptor (Agonists|Antagonists|Blockers)", (r"\1 \2",)),
        (
            r"(.+)(?<!Receptor)(?<!Channel)(?<!ic)(?<!ptor) (Agonists|Antagonists)",
            (r"\1 receptor \2",),
        ),
        (r"(.+) Antagonists", (r"\1 blockers", r"\1 blocking agents")),
        (r"(.+) Blockers", (r"\1 antagonists", r"\1 blocking agents")),
        (r"(.+) Agents", (r"\1 drugs", r"\1 medications")),
        (
            r"(Anti[\w-]+(?:ic|ive|al|ant)|\w+(?:lytic|suppressive|dilator|constrictor)) Agents",
            (r"\1s",),
        ),
    ]
]


def drug_classes(packages: Packages) -> list[Draft]:
    return [_draft(heading) for heading in descriptors(packages).values() if _is_class(heading)]


def _is_class(heading: Heading) -> bool:
    if heading.under(*_PROTEINS_AND_PREPARATIONS):
        return False
    if heading.under(*_NO_DRUGS) and not _DRUGS_AMONG_THOSE.search(heading.name):
        return False
    return any(tree.startswith(_ACTIONS) and len(tree) > _TOP_LEVEL for tree in heading.trees)


def _draft(heading: Heading) -> Draft:
    draft = Draft(heading.id, DRUG_CLASS, heading.name, fame=FAME_OF_A_HEADING)
    draft.add_all(natural_order([heading.name]), Rank.LABEL)
    add_inverted_name(draft)
    terms = list(natural_order([heading.name, *heading.terms]))
    draft.add_all(terms, Rank.SYNONYM)
    draft.add_all(_wordings(terms), Rank.BORROWED)
    for spelling, (rank, name) in list(draft.names.items()):
        # "Antiviral" and "emetic" are mostly adjectives; their plurals are always drugs.
        if name.text.endswith(("ic", "ive", "al", "ory")) and " " not in name.text:
            del draft.names[spelling]
        elif " " not in name.text and name.text.endswith(("ics", "ives", "als", "ories")):
            draft.names[spelling] = rank, name._replace(as_given=True)
    return draft


def _wordings(terms: list[str]) -> Iterator[str]:
    known = dict.fromkeys(
        term for term in terms if term.endswith("s") and not is_english_word(term)
    )
    for pattern, wordings in _REWORDINGS:
        for found in filter(None, map(pattern.fullmatch, list(known))):
            known |= dict.fromkeys(map(found.expand, wordings))
    yield from known
