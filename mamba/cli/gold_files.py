"""Reading gold annotations, for the commands that score and train."""

from pathlib import Path

import click

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats import ReadOptions, RecordError, read

_MAX_WARNINGS = 10
_DEFAULTS = ReadOptions()


def read_gold(
    path: Path, format: str | None = None, options: ReadOptions = _DEFAULTS, hint: str = ""
) -> list[Document]:
    faults: list[RecordError] = []
    documents = list(read(path, format, options=options, on_error=faults.append))
    if not any(document.matches() for document in documents):
        cause = f" ({faults[0]})" if faults else ""
        kinds = "PubTator" if format == "pubtator" else "PubTator or BioC"
        raise InputError(f"{path} has no {kinds} annotations{cause}{hint}")
    warn_of(faults)
    return documents


def warn_of(faults: list[RecordError]) -> None:
    for fault in faults[:_MAX_WARNINGS]:
        warn(str(fault))
    if len(faults) > _MAX_WARNINGS:
        warn(f"{len(faults):,} unusable lines were skipped in all")


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
