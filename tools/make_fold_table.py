"""Print mamba/tagger/kernel/fold_table.inc.

The table is committed, so that an index means the same under every Python. A change to its
content needs a new FOLD_VERSION in mamba/tagger/kernel/format.h.
"""

import sys
import unicodedata
from collections.abc import Iterator

UNICODE_VERSION = "14.0.0"

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
SPELT_OUT = {
    **dict(zip("αβγδεζηθικλμνξοπρστυφχψω", GREEK.split(), strict=True)),
    # Stand-ins for Greek letters, and accented letters that Unicode does not decompose.
    **{"ɑ": "alpha", "ꞵ": "beta", "ɣ": "gamma", "∆": "delta", "ɛ": "epsilon", "ĸ": "kappa"},
    **{"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"},
    **dict.fromkeys("‘’‚‛′ʼʹ´", "'"),
    **dict.fromkeys("“”„‟", '"'),
    "⁄": "/",
}
TRADE_MARKS = "™®℠"
MINUS_SIGNS = "−⁃˗"
# Only these marks are accents. Others, such as the vowels of Indic scripts, are letters.
ACCENTS = [(0x300, 0x36F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF), (0x20D0, 0x20FF), (0xFE00, 0xFE2F)]


def is_accent(character: str) -> bool:
    return any(first <= ord(character) <= last for first, last in ACCENTS)


def folded(character: str) -> str:
    if character in TRADE_MARKS:
        return character
    plain = unicodedata.normalize("NFKD", SPELT_OUT.get(character, character))
    plain = unicodedata.normalize("NFKD", plain.casefold())
    return "".join(SPELT_OUT.get(c, c) for c in plain if not is_accent(c) and c != " ")


def classify(character: str) -> tuple[str, str]:
    """The character's class, and its folded form if that is not the character itself."""
    category = unicodedata.category(character)
    if character.isspace():
        return "SPACE", ""
    if category == "Cf":
        return "IGNORED", ""
    if is_accent(character):
        return "ACCENT", ""
    if "가" <= character <= "힣":  # Hangul syllables stay whole.
        return "WORD", ""
    form = folded(character) or character
    if category == "Pd" or form in MINUS_SIGNS:
        return "HYPHEN", ""
    kind = "WORD" if all(unicodedata.category(c)[0] in "LNM" for c in form) else "PUNCTUATION"
    if kind == "WORD" and unicodedata.normalize("NFKD", character)[0].isupper():
        kind = "CAPITAL"
    return kind, "" if form == character else form


def entries() -> Iterator[str]:
    previous = None
    for code in range(0x80, sys.maxunicode + 1):
        kind, form = current = classify(chr(code))
        if current != previous:
            literal = "".join(
                chr(byte) if chr(byte).isascii() and chr(byte).isalnum() else f"\\{byte:03o}"
                for byte in form.encode()
            )
            yield f'{{0x{code:X}, {kind}, "{literal}"}},'
        previous = current


def table() -> str:
    lines = [f"/* Written by tools/make_fold_table.py from Unicode {UNICODE_VERSION}. */", ""]
    for entry in entries():
        if len(lines[-1]) + len(entry) > 200:
            lines.append("")
        lines[-1] += entry
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"This needs Unicode {UNICODE_VERSION}, which Python 3.11 has.")
    sys.stdout.write(table())
