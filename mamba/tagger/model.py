"""A learned model: as a file of its own, and as the kernel reads it in an index.

kernel/model/state.h has the layout, and docs/model.md what it all means.
"""

import lzma
import struct
from collections.abc import Sequence

import msgspec

from mamba.errors import InputError
from mamba.files import StrPath, atomic_write
from mamba.tagger._kernel import MODEL_VERSION

LANES = 8
CODES = 16
MOST_PARTS = 8
PLACES = 4
UNIT = 32
ROW_UNIT = 16
JUDGE_UNIT = 256
# Version, lanes in use, the four sizes, each lane's type, each type's code.
_HEAD = struct.Struct("<BB4B2x8s48x256s")


class Sizes(msgspec.Struct, frozen=True, array_like=True):
    """Each as a power of two."""

    lexicon_buckets: int = 16
    class_rows: int = 13
    word_rows: int = 15
    judge_slots: int = 12

    @property
    def rows(self) -> int:
        return (1 << self.class_rows) + (1 << self.word_rows)

    @property
    def in_bytes(self) -> tuple[int, int, int]:
        """Of the lexicon, the rows and the judge."""
        judge = (LANES + 1) * 4 << self.judge_slots
        return 8 << self.lexicon_buckets, self.rows * LANES * PLACES, judge


class Plan(msgspec.Struct, frozen=True):
    """What a part is, apart from its tables."""

    learned: tuple[str, ...]  # The type in each lane.
    seen: tuple[str, ...]  # Further types, whose hits it tells apart.
    sizes: Sizes
    corpora: tuple[str, ...] = ()
    version: int = MODEL_VERSION

    def code(self, type_name: str) -> int:
        if type_name in self.learned:
            return self.learned.index(type_name)
        return LANES + self.seen.index(type_name) if type_name in self.seen else CODES - 1


class Part(msgspec.Struct, frozen=True):
    """The model of up to eight types. Where two parts have learned a type, the first counts."""

    plan: Plan
    lexicon: bytes
    rows: bytes
    judge: bytes


Model = Sequence[Part]


def learned_types(model: Model) -> list[str]:
    return list(dict.fromkeys(name for part in model for name in part.plan.learned))


def pack_model(model: Model, type_names: Sequence[str]) -> bytes:
    """For an index that numbers its types so, and has all the learned ones."""
    pieces: list[bytes] = []
    taken: set[str] = set()
    for part in model:
        plan = part.plan
        lanes = sum(1 << lane for lane, name in enumerate(plan.learned) if name not in taken)
        taken.update(plan.learned)
        types = bytes(map(type_names.index, plan.learned))
        codes = bytes(map(plan.code, type_names)).ljust(256, bytes([CODES - 1]))
        head = _HEAD.pack(plan.version, lanes, *msgspec.structs.astuple(plan.sizes), types, codes)
        pieces += head, part.lexicon, part.rows, part.judge
    return b"".join(pieces)


def unpack_model(section: bytes, plans: Sequence[Plan]) -> list[Part]:
    parts, at = [], 0
    for plan in plans:
        tables, at = [], at + _HEAD.size
        for size in plan.sizes.in_bytes:
            tables.append(section[at : at + size])
            at += size
        parts.append(Part(plan, *tables))
    return parts


def read_plans(described: object, path: StrPath) -> list[Plan]:
    plans = msgspec.convert(described, list[Plan])
    if any(plan.version != MODEL_VERSION for plan in plans):
        raise InputError(f"the model in {path} is for another release's features; train it again")
    return plans


def read_model(path: StrPath) -> list[Part]:
    with lzma.open(path) as stream:
        return msgspec.msgpack.decode(stream.read(), type=list[Part])


def write_model(model: Model, path: StrPath) -> None:
    # A small window, so that unpacking it takes little memory.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 20, "pb": 4}]
    packed = lzma.compress(
        msgspec.msgpack.encode(list(model)), check=lzma.CHECK_SHA256, filters=filters
    )
    with atomic_write(path) as stream:
        stream.write(packed)
