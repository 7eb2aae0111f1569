"""The option `organisms`: from numbers and names to taxa."""

import struct
from collections.abc import Callable, Iterable

from mamba.errors import InputError, LimitError
from mamba.mentions import Entity

_MOST = 100
# These work with any dictionary, also one that lists no organisms.
_COMMON = {"human": 9606, "mouse": 10090, "rat": 10116, "fly": 7227, "yeast": 4932}


def packed_taxa(
    organisms: tuple[int | str, ...], lookup: Callable[[str], Iterable[Entity]]
) -> bytes:
    if len(organisms) > _MOST:
        raise LimitError(f"`organisms` takes at most {_MOST}")
    return struct.pack(f"<{len(organisms)}I", *(taxon_of(each, lookup) for each in organisms))


def taxon_of(organism: int | str, lookup: Callable[[str], Iterable[Entity]]) -> int:
    name = str(organism).strip()
    number = name.lower().removeprefix("ncbitaxon:")
    if number.isdecimal() and len(number) < 10 and int(number):
        return int(number)
    named = (entity.organism for entity in lookup(name) if entity.type == "ORGANISM")
    if taxon := _COMMON.get(name.lower()) or next(filter(None, named), 0):
        return taxon
    raise InputError(
        f"unknown organism {name[:60]!r}; give its number in the NCBI Taxonomy, such as 9606, "
        "or a name that the dictionary has"
    )
