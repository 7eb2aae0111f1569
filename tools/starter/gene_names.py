"""Which of a gene's many listed names are of use, and under what guards."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mamba.tagger import NameRule, fold, is_english_word
from tools.starter.drafts import DEFINED, Draft, Rank

# Clone names and placeholders, which nobody writes in a sentence.
PLACEHOLDER = re.compile(
    r"\d{4}.*Rik$|^(?:LOC|FLJ|MGC|DKFZ|RGD|OTTMUSG|ENSMUSG|RP\d+-|IMAGE|mKIAA|EG|Gm)\w*\d{3}"
    r"|^[A-Z]{1,2}\d{5}|^[bd][AJ]\d+[A-Z]\d|^D\d+[A-Z][a-z]+\d|uncharacterized|hypothetical"
    r"|RIKEN|cDNA|open reading frame|predicted|putative|pseudogene|expressed sequence|epididymis"
)
# A name that is nothing but these says what kind a protein is, not which: "class II", "beta 1".
_KIND_ONLY = re.compile(
    r"(?:(?:alpha|beta|gamma|delta|epsilon|zeta|class|type|subunit|chain|isoform|protein|receptor"
    r"|kinase|member|family|antigen|gene|domain|binding|like|kda?|^a|i{1,3}|\d+)[ -]?)+",
    re.IGNORECASE,
)
# Fragments of descriptions, such as "cytoplasmic", are listed as aliases too.
_NO_PROTEIN = re.compile(
    r"[A-Za-z][a-z]{3,}(?:ic|al|ar|ous|oma|y|ia|sis|ed|ing|ive|ent|[ -](?:induced|bound))"
)
_ARTICLE_AND_NUMBER = re.compile(r"A-?\d\d")  # "A 12-week trial"
_WORD_AND_NUMBER = re.compile(r"([A-Za-z]{2,5})[ -]?\d{1,3}")
# What a protein does or where it is, which is true of many: "glycolytic enzyme", "nuclear protein".
_DESCRIPTION = re.compile(
    r"(?:[a-z-]+(?:ic|al|ar|ory|ive|ous|ed|ing|ble|ane)|cell|surface|[ -])+"
    r"(?:enzyme|protein|glycoprotein|antigen|molecule|gene|subunit|peptide|polypeptide|oncogene"
    r"|transporter|regulator|kinase|channel|receptor|factor|inhibitor)s?"
)
# Every organism's ribosomal and transfer RNAs, and Roman numbers.
_NO_ONE_GENE = re.compile(r"\d+S(?: ?rRNA| ribosomal RNA)?|tRNA.*|[IVX]{1,4}")
_BRACKETED = re.compile(r" \([^()]*\)")
_SYMBOL = re.compile(r"[A-Z][A-Za-z][\w-]{1,6}")
# "Transforming growth factor beta-induced fibrosis" does not name TGFBI.
_ENDS_IN_A_PARTICIPLE = re.compile(r"[ -](?:induced|inducible|regulated|associated|related)$")
_MIXED_CASE = re.compile(r"[A-Z][a-z][A-Z]|[a-z][A-Z]{2}")  # BiP, xCT: no word, and no initials.
_NUMBERING = re.compile(r"[ -](?:\d+[A-Z]?|[A-Z]\d*)$")
_ENDS_IN_A_WORD = re.compile(r"[a-z]{4}$")
_GREEK_LETTER = re.compile("alpha|beta|gamma|kappa")
_GREEK = {"A": "alpha", "B": "beta", "G": "gamma", "D": "delta", "E": "epsilon"}
# With fewer papers, three capitals or a word in capitals more often mean something else.
_PAPERS_OF_A_SHORT_SYMBOL = 40
_PAPERS_OF_A_SHORT_ALIAS = 100
_PAPERS_OF_A_WORD_ALIAS = 300
_MAX_WORDS = 6
_GENES_OF_A_FAMILY = 6


def add_name(draft: Draft, text: str, rank: Rank) -> None:
    text = _BRACKETED.sub("", text)
    if rank != Rank.LABEL and (PLACEHOLDER.search(text) or _NO_PROTEIN.fullmatch(text)):
        return
    is_description = text.count(" ") == 1 and "-" not in text and _DESCRIPTION.fullmatch(text)
    if rank != Rank.LABEL and (is_description or _NO_ONE_GENE.fullmatch(text)):
        return
    if text.count(", ") > 1 or (rank != Rank.LABEL and text.count(" ") >= _MAX_WORDS):
        return
    text = text.replace(", ", " ")  # "interleukin 1, beta"
    if len(text) > 3 and _KIND_ONLY.fullmatch(text) and text != draft.name:
        return
    if (rules := _rules(text, rank, draft.renown)) is not None:
        draft.add(text, rank, rules)
        if rules == NameRule.EXACT_CASE and _WORD_AND_NUMBER.fullmatch(text) and len(text) > 3:
            draft.add(text.capitalize(), max(rank, Rank.SYNONYM), rules)


def _rules(text: str, rank: Rank, papers: int) -> NameRule | None:
    """None if the name is no use at all."""
    key, official = fold(text), rank == Rank.LABEL
    stem = _WORD_AND_NUMBER.fullmatch(text)
    if stem and is_english_word(stem[1]) and not (official and papers >= _PAPERS_OF_A_WORD_ALIAS):
        return NameRule.EXACT_CASE  # TOP3 and PAST2 are not the top 3 of the past 2 years.
    if _ENDS_IN_A_PARTICIPLE.search(text):
        return DEFINED
    if " " in text and len(key) > 5:
        return NameRule.NONE
    if len(key) > 2 and papers >= _PAPERS_OF_A_SHORT_ALIAS and _MIXED_CASE.fullmatch(text):
        return NameRule.EXACT_CASE if rank <= Rank.SYNONYM else DEFINED
    if len(key) <= 2 or (not official and _ARTICLE_AND_NUMBER.fullmatch(text)):
        return DEFINED
    if is_english_word(text):
        if text.isupper():
            familiar = len(text) > 3 and papers >= _PAPERS_OF_A_WORD_ALIAS
            return NameRule.EXACT_CASE if official or familiar else DEFINED
        if text.islower() and official:
            return NameRule.NONE  # insulin
        return DEFINED if official else None  # The mouse genes Was, Large and Rest.
    if not key.isalpha():
        return NameRule.EXACT_CASE if len(key) == 3 and not official else NameRule.NONE
    familiar = papers >= _PAPERS_OF_A_SHORT_ALIAS
    if len(key) == 3:
        is_sure = official and papers >= _PAPERS_OF_A_SHORT_SYMBOL
        return NameRule.EXACT_CASE if is_sure else DEFINED
    if len(key) == 4 and not official:
        is_sure = familiar if rank > Rank.SYNONYM else papers >= _PAPERS_OF_A_SHORT_SYMBOL
        return NameRule.EXACT_CASE if is_sure else DEFINED
    if not official and len(key) == 5 and text.isupper():
        return NameRule.EXACT_CASE  # APRIL
    if len(key) == 4 and not familiar:
        return NameRule.EXACT_CASE
    return NameRule.NONE


def usual_spellings(symbol: str, long_name: str) -> Iterator[str]:
    """How papers write a human symbol: `IL2R-beta`, `EGF receptor`, `beta-actin`."""
    greek = re.fullmatch(r"(.{2,})([ABGDE])(\d?)", symbol)
    if greek and _GREEK[greek[2]] in long_name:
        yield f"{greek[1]}-{_GREEK[greek[2]]}{greek[3]}"
    if lettered := re.fullmatch(r"([a-z]+in) (alpha|beta|gamma)", long_name):
        yield f"{lettered[2]}-{lettered[1]}"
    receptor = re.fullmatch(r"(.{3,})R(\d?)", symbol)
    if receptor and "receptor" in long_name:
        yield f"{receptor[1]} receptor {receptor[2]}"


def add_species_prefix(draft: Draft, prefix: str) -> None:
    """`hTERT` and `mPer2`."""
    for rank, name in list(draft.names.values()):
        plain = NameRule.DEFINED_ONLY not in name.rules and rank <= Rank.SYNONYM
        text = prefix + name.text
        if (
            plain
            and _SYMBOL.fullmatch(name.text)
            and not is_english_word(text.rstrip("0123456789-"))
        ):
            rules = NameRule.EXACT_CASE if len(fold(text)) < 5 else NameRule.NONE
            draft.add(text, Rank.BORROWED, rules)


def add_latin_letters(draft: Draft) -> None:
    """Text that has lost its Greek letters has `TNF-a`, `NF-kB` and `b-catenin`."""
    for _, name in list(draft.names.values()):
        text = _GREEK_LETTER.sub(lambda letter: letter[0][0], name.text)
        if text != name.text and " " not in text and len(fold(text)) > 3:
            draft.add(text, Rank.BORROWED, NameRule.EXACT_CASE)


def drop_family_names(genes: Sequence[Draft]) -> None:
    """An alias that ends the names of many genes names their kind: `receptor tyrosine kinase`."""
    endings: Counter[str] = Counter()
    for gene in genes:
        names = (_NUMBERING.sub("", name.text) for _, name in gene.names.values())
        words = (name.lower().replace("-", " ").split() for name in names if " " in name)
        endings.update({" ".join(name[i:]) for name in words for i in range(len(name))})
    for gene in genes:
        gene.names = {
            spelling: (rank, name)
            for spelling, (rank, name) in gene.names.items()
            if rank == Rank.LABEL
            or endings[spelling] < _GENES_OF_A_FAMILY
            or not _ENDS_IN_A_WORD.search(name.text)
        }
