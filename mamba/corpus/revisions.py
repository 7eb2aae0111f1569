"""What a run's PubMed XML files revise or delete, and in which order."""

from collections.abc import Iterable, Mapping

from mamba.corpus.inputs import File
from mamba.document import Document
from mamba.formats import Deletion
from mamba.sources.revisions import Change


def changes_in(file: File) -> list[Change]:
    return changes_of((number, record) for number, record, _ in file.records())


def changes_of(records: Iterable[tuple[int, object]]) -> list[Change]:
    """Failures are left for the run to report."""
    changes: list[Change] = []
    for number, record in records:
        if isinstance(record, Deletion):
            changes.append((record.id, record.version, None))
        elif isinstance(record, Document):
            changes.append((record.id, record.metadata["version"], number))
    return changes


def oldest_first(files: Mapping[int, File]) -> list[int]:
    """By NCBI's numbering if every name has it, and otherwise as the user gave them."""
    from mamba.sources.local import file_number

    numbers = {index: file_number(file.path) for index, file in files.items()}
    return list(files) if None in numbers.values() else sorted(files, key=lambda i: numbers[i] or 0)
