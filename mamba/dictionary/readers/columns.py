"""Published tables whose columns are read by their headings, as their order changes."""

from collections.abc import Iterator, Mapping, Sequence

from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError


def named_rows(
    source: Vocabulary, headings: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells, under the keys of `headings`, which lists their spellings.

    The header is the first line, comment or not, with every required column.
    """
    positions: dict[str, list[int]] = {}
    for line, cells in source.rows():
        if not positions:
            found = [cell.strip('#" ').lower() for cell in cells]
            positions = {
                key: [found.index(name.lower()) for name in names if name.lower() in found]
                for key, names in headings.items()
            }
            if not all(positions[key] for key in required):
                positions = {}
        elif not cells[0].startswith("#"):
            cells += [""] * (len(found) - len(cells))
            row = {
                key: next((_unquote(cells[i]) for i in places if cells[i]), "")
                for key, places in positions.items()
            }
            if empty := [headings[key][0] for key in required if not row[key]]:
                source.skip(f"row that has no {empty[0]}", line)
            else:
                yield line, row
    if not positions:
        names = ", ".join(headings[key][0] for key in required)
        raise InputError(f"{source.where()} has no tab-separated header with the columns {names}")


def _unquote(cell: str) -> str:
    if cell.startswith('"') and cell.endswith('"'):
        return cell[1:-1].replace('""', '"')
    return cell.strip()
