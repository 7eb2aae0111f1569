"""Finds biomedical names in text and links them to database identifiers."""

from typing import TYPE_CHECKING

from mamba.exports import lazy_exports

if TYPE_CHECKING:
    from mamba.live import Tagger

__version__ = "0.1.0"
__all__ = ["Tagger", "__version__"]

# Imported on first use, so that `mamba-ner --help` loads nothing.
_HOMES = {"Tagger": "mamba.live"}


__getattr__ = lazy_exports(__name__, _HOMES)
