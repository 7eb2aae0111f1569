"""Finds biomedical names in text and links them to database identifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mamba.dictionary.starter import Tagger

__version__ = "0.1.0"
__all__ = ["Tagger"]

# Imported on first use, so that `mamba-ner --help` loads nothing.
_HOMES = {"Tagger": "mamba.dictionary.starter"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mamba' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
