"""Users' processors, for the tests to name by their import path."""

import os
import time
from pathlib import Path

from mamba.document import Annotation, AnnotationType
from mamba.pipeline import Processor


class Measure(Processor):
    writes = ("lengths",)
    types = (AnnotationType("Length", {"value": "int"}),)

    def __init__(self, factor: int = 1):
        self._factor = factor

    def process(self, document):
        size = len(document.text)
        document.add_layer(
            "lengths", [Annotation(0, size, "Length", {"value": size * self._factor})]
        )


class Fragile(Processor):
    def process(self, document):
        if "poison" in document.text:
            raise RuntimeError("a private reason")


class Gate(Processor):
    """Until the file `open` exists, holds the document `at`, and gives its process id in `held`.

    The document `slow` lasts longer than the time between two saves of a run's journal.
    """

    def __init__(self, folder: Path, at: str, slow: str = ""):
        self._folder, self._at, self._slow = folder, at, slow

    def process(self, document):
        if (self._folder / "open").exists():
            return
        if document.id == self._slow:
            time.sleep(1.05)
        if document.id == self._at:
            (self._folder / "pid").write_text(str(os.getpid()))
            (self._folder / "pid").rename(self._folder / "held")
            deadline = time.monotonic() + 120
            while not (self._folder / "open").exists() and time.monotonic() < deadline:
                time.sleep(0.01)
