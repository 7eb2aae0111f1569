"""Regular ways of naming a disease that vocabularies list only here and there."""

import re
from collections.abc import Iterator, Mapping

from mamba.tagger import fold
from tools.starter.drafts import Draft, Rank

# A MeSH heading, the words for its organ, and the organ's combining form.
_ORGANS = [
    ("Kidney Diseases", ("kidney", "renal"), "nephro"),
    ("Liver Diseases", ("liver", "hepatic"), "hepato"),
    ("Heart Diseases", ("heart", "cardiac"), "cardio"),
    ("Cardiomyopathies", ("myocardial",), ""),
    ("Cardiovascular Diseases", ("cardiovascular",), ""),
    ("Lung Diseases", ("lung", "pulmonary"), "pneumo"),
    ("Brain Diseases", ("brain", "cerebral"), ""),
    ("Nervous System Diseases", ("neurologic", "neurological"), "neuro"),
    ("Nerve Degeneration", ("neuronal", "axonal"), ""),
    ("Muscular Diseases", ("muscle", "muscular"), "myo"),
    ("Bone Marrow Diseases", ("bone marrow",), "myelo"),
    ("Hematologic Diseases", ("hematologic", "hematological"), "hemato"),
    ("Gastrointestinal Diseases", ("gastrointestinal",), ""),
    ("Skin Diseases", ("skin", "cutaneous"), ""),
    ("Eye Diseases", ("eye", "ocular"), "oculo"),
    ("Retinal Diseases", ("retinal",), "retino"),
    ("Hearing Disorders", ("auditory", "hearing"), "oto"),
    ("Vision Disorders", ("visual",), ""),
    ("Vascular Diseases", ("vascular",), ""),
    ("Mitochondrial Diseases", ("mitochondrial",), ""),
    ("Cognition Disorders", ("cognitive",), ""),
    ("Memory Disorders", ("memory",), ""),
    ("Mental Disorders", ("psychiatric", "behavioral"), ""),
]
ORGAN_NOUNS = {
    "renal": "kidney", "hepatic": "liver", "cardiac": "heart", "pulmonary": "lung",
    "gastric": "stomach", "cerebral": "brain", "ocular": "eye", "cutaneous": "skin",
    "colonic": "colon", "rectal": "rectum", "ovarian": "ovary", "uterine": "uterus",
    "prostatic": "prostate", "pancreatic": "pancreas", "esophageal": "esophagus",
    "testicular": "testis", "mammary": "breast", "muscular": "muscle", "arterial": "artery",
    "venous": "vein", "oral": "mouth", "intestinal": "bowel",
}  # fmt: skip
# In a main heading's name, the second may stand for the first.
_SAME_WORDS = [
    *ORGAN_NOUNS.items(), *((noun, adjective) for adjective, noun in ORGAN_NOUNS.items()),
    ("hemorrhage", "bleeding"), ("myocardial", "cardiac"), ("ulcer", "ulceration"),
    ("gastrointestinal", "GI"), ("left ventricular", "LV"), ("right ventricular", "RV"),
    ("central nervous system", "CNS"),
]  # fmt: skip
_OTHER_WORDS = [(re.compile(rf"\b{word}\b", re.IGNORECASE), other) for word, other in _SAME_WORDS]
_HARMS = ("damage", "injury", "dysfunction", "impairment", "toxicity", "lesion", "abnormality",
          "deficit", "disturbance")  # fmt: skip
# The heading for an organ's poisoning, where MeSH has one.
_POISONINGS = {
    "hepato": "Chemical and Drug Induced Liver Injury",
    "cardio": "Cardiotoxicity",
    "neuro": "Neurotoxicity Syndromes",
    "oto": "Ototoxicity",
}
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), wordings)
    for pattern, wordings in [
        (r"(.+) disorder", (r"\1 disease",)),
        (r"(.+) disease", (r"\1 disorder",)),
        (r"(.+ .+|.+-.+) disease", (r"\1 syndrome",)),
        (r"((?:von )?(?-i:[A-Z][a-z]{2,}-[A-Z][a-z]{2,})) (?:syndrome|disease)", (r"\1",)),
        (r"(.+) cancer", (r"\1 carcinoma", r"\1 tumor", r"\1 malignancy")),
        (r"(\w+) cancer", (r"\1 adenocarcinoma", r"cancer of the \1", r"carcinoma of the \1")),
        (r"(.+) deficiency", (r"deficiency of \1", r"\1-deficient")),
        (r"complement (?:component )?C?(\d\w?) deficiency", (r"C\1 deficiency", r"C\1-deficient")),
        (r"(?:hereditary|familial) (.+)", (r"hereditary \1", r"familial \1", r"inherited \1")),
        (r"(genetic|hereditary) disease", (r"\1 defect", r"inherited disorder")),
    ]
]


def add_wordings(owners: Mapping[str, Draft]) -> None:
    """`owners` has the entity of each folded name. No name that it has is given to another."""
    for draft, text in list(_wordings(owners)):
        if fold(text) not in owners:
            draft.add(text, Rank.BORROWED)


def _wordings(owners: Mapping[str, Draft]) -> Iterator[tuple[Draft, str]]:
    for heading, words, stem in _ORGANS:
        diseased = owners[fold(heading)]
        poisoned = owners[fold(_POISONINGS.get(stem, heading))]
        for harm in _HARMS:
            known = (owners.get(fold(f"{word} {harm}")) for word in words)
            draft = poisoned if harm == "toxicity" else next(filter(None, known), diseased)
            yield from ((draft, f"{word} {harm}") for word in words)
        if stem:
            yield from ((poisoned, stem + ending) for ending in ("toxicity", "toxic"))

    for draft in {draft.id: draft for draft in owners.values()}.values():
        for rank, name in draft.names.values():
            if draft.renown and rank <= Rank.SYNONYM and 1 <= name.text.count(" ") <= 3:
                yield from ((draft, text) for text in _with_other_words(name.text))
            for pattern, wordings in _REWORDINGS:
                usual = rank < Rank.BORROWED and name.text.count(" ") <= 3
                if usual and (found := pattern.fullmatch(name.text)):
                    yield from ((draft, found.expand(wording)) for wording in wordings)


def _with_other_words(name: str) -> Iterator[str]:
    """`GI bleeding` for gastrointestinal hemorrhage. An organ's adjective never ends a name."""
    texts = [] if ", " in name else [name]
    for pattern, other in _OTHER_WORDS:
        texts += [pattern.sub(other, text) for text in texts if pattern.search(text)]
    return (text for text in texts[1:] if text.rpartition(" ")[2] not in ORGAN_NOUNS)
