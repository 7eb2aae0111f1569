"""A dictionary in use: the public `Tagger`, the starter's cache, edits and reload."""

from mamba.live.cache import cached_index
from mamba.live.ids import id_spellings
from mamba.live.tagger import Tagger

__all__ = ["Tagger", "cached_index", "id_spellings"]
