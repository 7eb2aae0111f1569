import os
import signal
from pathlib import Path

from hypothesis import HealthCheck, settings

from tests.quick import is_quick

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Keeps the compiled starter and all state out of the user's own folders.
_HOME = Path(__file__).resolve().parent.parent / "build" / "test-home"
os.environ["XDG_CACHE_HOME"] = str(_HOME / "cache")
os.environ["XDG_STATE_HOME"] = str(_HOME / "state")
os.environ["XDG_DATA_HOME"] = str(_HOME / "data")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that use nothing slow")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path.match("test_*.py"):
        return not is_quick(collection_path) or None
    return None
