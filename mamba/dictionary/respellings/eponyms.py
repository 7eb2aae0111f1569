"""Names that hold a surname, with and without its possessive."""

import re

from mamba.tagger import is_english_word

_POSSESSIVE = re.compile(r"(?<=[^\W\d]{2})['’]s\b|(?<=[^\W\d]s)['’](?= )")
_EPONYM = re.compile(
    r" (?<=[^\W\d_]{3} )(?:disease|syndrome|sarcoma|lymphoma|palsy|ataxia|phenomenon"
    r"|encephalopathy|thyroiditis|o?esophagus|anomaly|chorea|tumou?r|diverticul|area|patch"
    r"|capsule|gland|membrane|canal|duct)(?:um)?\b",
    re.IGNORECASE,
)
_NO_SURNAME = re.compile(r"(?:al|ar|ic|ous|ive|ary|ory|ed|ia|ion|ity|ncy|sis|ism|oma|ure|ing)$")


def possessives(name: str) -> list[str]:
    """`Crohn disease` for `Crohn's disease`, and the reverse."""
    if "'" in name or "’" in name:
        plain = _POSSESSIVE.sub("", name)
        # "Parkinson's" alone is a disease; "Parkinson" alone is a person.
        if plain == name or " " not in name:
            return []
        written = name.replace("’", "'")
        return [plain, written.replace("'", ""), written.replace("s' ", "s's ")]
    if not (found := _EPONYM.search(name)):
        return []
    end = found.start()
    surname = name[:end].replace("-", " ").rpartition(" ")[2]
    # Down and Bell are words as well, so a capital at the very start decides.
    leads = surname.istitle() and len(surname) == end
    if surname.isupper() or (
        not leads and (is_english_word(surname) or _NO_SURNAME.search(surname))
    ):
        return []
    endings = ("'s", "'") if surname.endswith("s") else ("'s",)
    return [name[:end] + ending + name[end:] for ending in endings]
