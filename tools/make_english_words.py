"""Write mamba/tagger/data/english.txt.xz and its notice from Debian's scowl 2020.12.07."""

import lzma
from pathlib import Path

LISTS = Path("/usr/share/dict/scowl")
NOTICE = Path("/usr/share/doc/scowl/copyright")
DATA = Path(__file__).resolve().parent.parent / "mamba" / "tagger" / "data"
LEVELS = (10, 20, 35, 40, 50)  # Rarer levels list `ras` and `fos`.
# SCOWL also lists the letters and their plurals.
NOT_WORDS = {*"bcdefghjklmnopqrstuvwxyz", "cs", "es", "gs", "ks", "ls", "ms", "rs", "ts"}

if __name__ == "__main__":
    words = {
        word
        for spelling in ("english", "american", "british")
        for level in LEVELS
        for word in (LISTS / f"{spelling}-words.{level}").read_text(encoding="utf-8").split()
        if word.isascii() and word.isalpha() and word.islower()
    }
    listing = "\n".join(sorted(words - NOT_WORDS)).encode()
    (DATA / "english.txt.xz").write_bytes(lzma.compress(listing))
    (DATA / "english.NOTICE").write_bytes(NOTICE.read_bytes())
