"""Real data that lives outside the repository. Tests that need it skip when it is absent."""

import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("MAMBA_SHARED", REPOSITORY.parent / "shared"))


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"{relative} is not in the shared data folder")
    return path
