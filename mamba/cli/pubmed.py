"""`mamba-ner pubmed`: keep a local copy of PubMed."""

from contextlib import closing
from pathlib import Path

import click

from mamba.errors import InputError
from mamba.files import without_compression
from mamba.folders import default_state_dir
from mamba.sources.local import file_number, load_file
from mamba.store.pubmed import FILE_NAME, PubMedStore

_state_dir = click.option(
    "--state-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_state_dir,
    help="The server's state folder, if it is not the default one.",
)


@click.group("pubmed")
def command() -> None:
    """Keep a local copy of PubMed for jobs that need no network."""


@command.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@_state_dir
def load(paths: tuple[Path, ...], state_dir: Path) -> None:
    """Load baseline and update files, or folders of them. Files loaded before are skipped."""
    files = [file for path in paths for file in _files(path)]
    # NCBI's own files go in the order of their series, and any others after them, as given.
    files.sort(key=lambda file: file_number(file) or float("inf"))
    with closing(PubMedStore(state_dir)) as store:
        for file in files:
            counts = load_file(store, file, lambda cause: click.echo(f"Skipped: {cause}", err=True))
            outcome = "{} citations, {} deletions".format(*counts) if counts else "already loaded"
            click.echo(f"{click.format_filename(file)}: {outcome}")


@command.command()
@_state_dir
def info(state_dir: Path) -> None:
    """Say what the local copy holds."""
    if not (state_dir / FILE_NAME).exists():
        raise InputError(f"{state_dir} holds no copy of PubMed; make one with: pubmed load FILES")
    with closing(PubMedStore(state_dir)) as store:
        files, citations, deleted = store.counts()
    click.echo(f"{state_dir / FILE_NAME}: {citations} citations, {deleted} deleted, {files} files")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("[!.]*"))
        if without_compression(file).suffix.lower() == ".xml" and file.is_file()
    ]
    if not found:
        raise InputError(f"{path} holds no .xml or .xml.gz files")
    return found
