"""The files of `--types` and `--type-pairs`."""

from collections.abc import Iterator
from pathlib import Path

from mamba.errors import InputError
from mamba.files import open_text


def read_types(path: Path) -> set[int]:
    return {row[0] for row in _rows(path, 1, "a numeric type, such as 9606 or -26")}


def read_type_pairs(path: Path) -> set[tuple[int, int]]:
    """Each pair in ascending order."""
    rows = _rows(path, 2, "two numeric types with a tab between them")
    pairs = {(min(row), max(row)) for row in rows}
    if not pairs:
        raise InputError(f"{path} lists no pair of types; to score all, leave --type-pairs out")
    return pairs


def _rows(path: Path, columns: int, expected: str) -> Iterator[list[int]]:
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not (line := line.strip()):
                continue
            # Only a tab starts an extra column, so `9606 -26` is never taken for 9606.
            cells = line.split("\t") if "\t" in line else line.split(maxsplit=columns - 1)
            try:
                yield [int(cells[column]) for column in range(columns)]
            except (ValueError, IndexError):
                raise InputError(
                    f"{path}, line {number}: expected {expected}, not {line[:40]!r}"
                ) from None
