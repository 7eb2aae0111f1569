"""The public `Tagger` (docs/library.md)."""

from mamba.files import StrPath
from mamba.live.starter import starter_index
from mamba.tagger import IndexTagger


class Tagger(IndexTagger):
    """Finds and links names, with the starter dictionary or a compiled index of your own."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        super().__init__(starter_index() if dictionary is None else dictionary)
