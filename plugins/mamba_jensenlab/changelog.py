"""The original's log of dictionary edits, and its rule for blocking a name everywhere."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mamba.files import StrPath, open_text
from mamba.formats import one_line

_log = logging.getLogger(__name__)

DOCUMENTS_TO_BLOCK_EVERYWHERE = 5


class Entry(NamedTuple):
    """`AddName` has a type and an identifier. `AllowName` and `BlockName` have a document."""

    action: str
    name: str
    document_id: str | None = None
    entity_type: int = 0
    identifier: str = ""
    time: str = ""


def read_changelog(path: StrPath) -> Iterator[Entry]:
    """A file that is not there yet is empty. A line that is no edit is skipped with a warning."""
    if not Path(path).exists():
        return
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not line.strip():
                continue
            try:
                yield _entry([cell.strip() for cell in line.rstrip().split("\t")])
            except ValueError:
                _log.warning(
                    "%s, line %d: skipped, as it is not a time, then AddName with a name, type "
                    "and identifier, or AllowName or BlockName with a name and document, "
                    "separated by tabs",
                    path,
                    number,
                )


def _entry(cells: list[str]) -> Entry:
    match cells:
        case [time, "AddName", name, entity_type, identifier]:
            return Entry("AddName", name, None, int(entity_type), identifier, time)
        case [time, "AllowName" | "BlockName" as action, name, document_id]:
            return Entry(action, name, document_id, time=time)
    raise ValueError


def append_entry(path: StrPath, entry: Entry) -> None:
    added = entry.action == "AddName"
    details = (entry.entity_type, entry.identifier) if added else (entry.document_id,)
    time = datetime.now().strftime("%d%m%Y %H:%M:%S.%f")
    cells = (one_line(str(cell)) for cell in (time, entry.action, entry.name, *details))
    line = ("\t".join(cells) + "\n").encode()
    with Path(path).open("a+b") as stream:
        # An editor may have left the last line without its ending.
        stream.seek(max(stream.tell() - 1, 0))
        stream.write(line if stream.read(1) in (b"", b"\n") else b"\n" + line)


class BlockTally:
    """The documents in which each name is blocked."""

    def __init__(self) -> None:
        self._documents: defaultdict[str, set[str]] = defaultdict(set)

    def block(self, name: str, document_id: str) -> bool:
        """Whether this document is the one that gets the name blocked everywhere."""
        documents = self._documents[name]
        is_new = document_id not in documents
        documents.add(document_id)
        return is_new and len(documents) == DOCUMENTS_TO_BLOCK_EVERYWHERE

    def allow(self, name: str, document_id: str) -> None:
        self._documents[name].discard(document_id)
