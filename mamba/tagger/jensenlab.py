"""What the JensenLab plugin needs of the kernel beyond a plain scan."""

from typing import NamedTuple

from mamba.tagger._kernel import is_stop_text

__all__ = ["JensenLabOptions", "is_stop_text"]


class JensenLabOptions(NamedTuple):
    """The first two work under either profile, and the others under `jensenlab`."""

    taxa: bytes | None = None  # Only their genes match. 32-bit numbers; None for any taxon.
    trigger: int = -1  # The number of a type in the index. Its matches add their taxa.
    max_tokens: int = 5
    by_character: bool = False
    without_lists: bool = False
    without_stop_pattern: bool = False
