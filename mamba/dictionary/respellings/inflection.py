"""Plurals and singulars, English and Latin."""

import re
from functools import lru_cache

_IRREGULAR = {
    "mouse": "mice", "louse": "lice", "goose": "geese", "foot": "feet", "tooth": "teeth",
    "calf": "calves", "leaf": "leaves", "wolf": "wolves", "ox": "oxen", "testis": "testes",
    "pelvis": "pelves", "corpus": "corpora", "viscus": "viscera", "femur": "femora",
    "foramen": "foramina", "lumen": "lumina", "meninx": "meninges", "phalanx": "phalanges",
    "ganglion": "ganglia", "mitochondrion": "mitochondria", "spermatozoon": "spermatozoa",
    "bacterium": "bacteria", "cilium": "cilia", "flagellum": "flagella", "stoma": "stomata",
    "epithelium": "epithelia", "nucleus": "nuclei", "fungus": "fungi", "embolus": "emboli",
    "vertebra": "vertebrae", "cortex": "cortices", "metastasis": "metastases",
    "psychosis": "psychoses", "neurosis": "neuroses", "dermatosis": "dermatoses",
    "virus": "viruses", "sinus": "sinuses", "fetus": "fetuses", "foetus": "foetuses",
    "plexus": "plexuses", "lens": "lenses", "stomach": "stomachs", "mosquito": "mosquitoes",
    "potato": "potatoes", "tomato": "tomatoes", "headache": "headaches", "ovum": "ova",
    "septum": "septa", "villus": "villi", "child": "children", "woman": "women", "gas": "gases",
    "axis": "axes", "pharynx": "pharynges", "larynx": "larynges", "thorax": "thoraces",
    "atrium": "atria", "nevus": "nevi", "naevus": "naevi", "gyrus": "gyri", "sulcus": "sulci",
}  # fmt: skip
_IRREGULAR_SINGULAR = {plural: singular for singular, plural in _IRREGULAR.items()}
# They have one form, or the other means something else: "shingle", "hive", "pile".
_INVARIANT = {
    "abies", "aids", "alpha", "ascites", "bends", "beta", "biceps", "blues", "caries",
    "chlamydomonas", "delta", "diabetes", "epsilon", "facies", "faeces", "feces", "forceps",
    "gamma", "glanders", "herpes", "hives", "kappa", "lambda", "like", "measles", "mumps", "omega",
    "pancreas", "piles", "pons", "quadriceps", "rabies", "rickets", "scabies", "series", "shakes",
    "sheep", "shingles", "sigma", "species", "staggers", "strangles", "theta", "triceps", "yaws",
    "zeta",
}  # fmt: skip
# Endings of a singular, and of its Latin or Greek plural.
_CLASSICAL = [
    ("sis", "ses"), ("itis", "itides"), ("us", "i"), ("um", "a"), ("ix", "ices"), ("a", "ae")
]  # fmt: skip
_PREPOSITION = re.compile(r" (?:of|in|with|to|due|from|for) ", re.IGNORECASE)


def inflections(name: str, type: str) -> list[str]:
    """The name with its head noun in the other number: `tumors of the liver`."""
    preposition = _PREPOSITION.search(name)
    end = preposition.start() if preposition else len(name)
    word = name[:end].rpartition(" ")[2].rpartition("-")[2]
    if len(word) < 3 or not word.isalpha() or not word[1:].islower():
        return []  # A number, a letter or an acronym: "AIDS" is no plural.
    if type == "GENE" and len(word) == 3:
        return []  # Part of a symbol, as in "c-fos".
    classical = type not in ("GENE", "CHEMICAL")
    start, inflected = end - len(word), []
    for form in _other_number(word.lower(), classical):
        inflected.append(f"{name[: start + 1]}{form[1:]}{name[end:]}")
    return inflected


@lru_cache(maxsize=1 << 14)
def _other_number(word: str, classical: bool) -> tuple[str, ...]:
    if word in _INVARIANT:
        return ()
    if irregular := _IRREGULAR.get(word) or _IRREGULAR_SINGULAR.get(word):
        return (irregular,)
    if word.endswith("virus"):
        return (word + "es",)
    if word.endswith("viruses"):
        return (word[:-2],)
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return _singulars(word) if len(word) > 3 else ()
    if classical and len(word) > 5 and word.endswith(("i", "ae")):
        return (word[:-1] + "us" if word.endswith("i") else word[:-1],)
    forms = [] if word.endswith(("us", "is")) else [_english_plural(word)]
    # Short words give accidents: "gum" is not "ga".
    if classical and len(word) > 4 and not word.endswith(("ia", "oma", "ous")):
        forms += [word[: -len(one)] + many for one, many in _CLASSICAL if word.endswith(one)]
    return tuple(forms)


def _english_plural(word: str) -> str:
    if word.endswith(("ss", "x", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


def _singulars(word: str) -> tuple[str, ...]:
    if word.endswith("ies") and len(word) > 4:
        return (word[:-3] + "y",)
    if word.endswith(("sses", "xes", "ches", "shes")):
        return (word[:-2],)
    if word.endswith(("oses", "yses")):
        return (word[:-2] + "is", word[:-1])  # "stenoses", but also "hexoses"
    return (word[:-1],)
