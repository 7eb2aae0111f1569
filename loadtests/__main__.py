"""`make bench`: the speed figures of docs/performance.md, each beside its baseline.

Name modules of this package to run only those.
"""

import subprocess
import sys

_USUAL = ("scan", "serving", "becalm", "corpus", "compiling")

if __name__ == "__main__":
    failed = False
    for name in sys.argv[1:] or _USUAL:
        print(f"\n== {name}", flush=True)
        failed |= subprocess.call([sys.executable, "-m", f"loadtests.{name}"]) != 0
    sys.exit(failed)
