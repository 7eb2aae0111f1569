"""Which test modules `make quick` runs: those that use nothing slow, even through a helper."""

import re
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
# A server, a browser, another process, the starter dictionary, a large library or a data set.
_SLOW = re.compile(
    r"\b(ServerProcess|playwright|subprocess|multiprocessing|importorskip|shared_data)\b"
    r"|\bTagger\(\)"
)
_HELPER = re.compile(r"^\s*(?:from|import) (tests(?:\.\w+)+)", re.MULTILINE)


def is_quick(module):
    folders = [folder for folder in module.parents if _ROOT / "tests" in folder.parents]
    waiting, seen = [module, *(folder / "conftest.py" for folder in folders)], set()
    while waiting:
        if (path := waiting.pop()) in seen or not path.exists():
            continue
        seen.add(path)
        if _SLOW.search(source := path.read_text(encoding="utf-8")):
            return False
        waiting += [_ROOT / f"{name.replace('.', '/')}.py" for name in _HELPER.findall(source)]
    return True
