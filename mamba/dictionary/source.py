"""A reader's view of one source: its files, and where its warnings and provenance go."""

from pathlib import Path
from typing import Any

from mamba.dictionary.reporter import Reporter


class Source:
    def __init__(self, location: str, folder: Path, reporter: Reporter) -> None:
        self.location = location
        self.folder = folder
        self.reporter = reporter
        self.info: dict[str, Any] = {}
