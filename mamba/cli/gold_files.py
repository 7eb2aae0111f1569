"""Reading gold annotations, for the commands that score and train."""

from pathlib import Path

import click

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats import ReadOptions, RecordError, read

_MAX_WARNINGS = 10


def read_gold(path: Path, options: ReadOptions) -> list[Document]:
    faults: list[RecordError] = []
    documents = list(read(path, options=options, on_error=faults.append))
    if not any(document.matches() for document in documents):
        cause = f" ({faults[0]})" if faults else ""
        raise InputError(f"{path} has no PubTator or BioC annotations{cause}")
    for fault in faults[:_MAX_WARNINGS]:
        warn(str(fault))
    if len(faults) > _MAX_WARNINGS:
        warn(f"{len(faults):,} unusable lines were skipped in all")
    return documents


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
