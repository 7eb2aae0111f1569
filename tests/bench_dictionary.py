"""The large dictionary that the benchmarks and one test share. It is made once, in build/bench."""

import os
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("MAMBA_SHARED", REPOSITORY.parent / "shared"))
CACHE = Path(os.environ.get("MAMBA_BENCH_DIR", REPOSITORY / "build" / "bench"))


def bench_dictionary() -> Path:
    """The JensenLab folder with 4.9 million names."""
    folder = CACHE / "dictionary"
    if not (folder / "types.tsv").exists():
        maker = SHARED / "tools" / "make_bench_dictionary.py"
        subprocess.run([sys.executable, maker, folder], check=True, stdout=sys.stderr)
    return folder
