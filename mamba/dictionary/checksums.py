"""The SHA-256 checksums that recipes pin and that indexes record."""

import hashlib
from pathlib import Path

from mamba.errors import InputError


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_sha256(path: Path, expected: str | None, name: str) -> str:
    """The file's checksum. If another is expected, the error calls the file `name`."""
    found = file_sha256(path)
    if expected and found != expected.lower():
        raise InputError(f"{name} has the SHA-256 checksum {found}, not {expected}")
    return found
