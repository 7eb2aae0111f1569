"""Opens a compiled index, checks it, and reads back what it was built from."""

import json
import mmap
import os
import struct
import sys
import zlib
from bisect import bisect_left
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from mamba.errors import InputError, MambaError
from mamba.files import StrPath
from mamba.mentions import Entity
from mamba.tagger._kernel import FORMAT_VERSION
from mamba.tagger.layout import (
    CRC,
    DOCUMENT,
    EDIT_LAYER,
    ENTITY_HEAD,
    ENTITY_UNIT,
    ENTRY_HEAD,
    ENTRY_LISTING,
    GROUP,
    HEADER_SIZE,
    MAGIC,
    MEANING,
    PREAMBLE,
    PROFILES,
    RECORDS_PADDING,
    SECTION_ROW,
    Extent,
    NameRule,
    Section,
)

LARGEST_MAPPING = sys.maxsize
_CHECK_SIZE = 1 << 20


class DamagedIndexError(MambaError):
    """The file was an index, but is cut short or changed."""


class Index:
    """A memory-mapped index. Opening checks the header and the size; `verify` checks it all."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        with self.path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            self.fold_version, profile = self._read_header(file.read(HEADER_SIZE), size)
            if size > LARGEST_MAPPING:
                raise InputError(
                    f"{path} is {size:,} bytes, and a 32-bit process can map only "
                    f"{LARGEST_MAPPING:,}; use a 64-bit system or a smaller dictionary"
                )
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.profile = PROFILES[profile]
        self._check(Section.INFO)
        self.info: dict[str, Any] = {
            **json.loads(self._read(Section.INFO)),
            "format_version": FORMAT_VERSION,
            "fold_version": self.fold_version,
            "profile": self.profile,
            "size": size,
        }
        self.type_names: tuple[str, ...] = tuple(self.info.pop("type_names"))

    def _read_header(self, header: bytes, size: int) -> tuple[int, int]:
        if not header.startswith(MAGIC):
            raise InputError(
                f"{self.path} is not a compiled index; `mamba-ner dict build` makes one"
            )
        if len(header) < HEADER_SIZE:
            raise self.damaged("it ends inside its header")
        _, version, fold_version, profile, stated_size = PREAMBLE.unpack_from(header)
        if version != FORMAT_VERSION or profile >= len(PROFILES):
            raise InputError(
                f"{self.path} has index format {version} and profile {profile}, which this "
                f"release (format {FORMAT_VERSION}) cannot read; upgrade mamba-ner"
            )
        if CRC.pack(zlib.crc32(header[: -CRC.size])) != header[-CRC.size :]:
            raise self.damaged("its header fails its checksum")
        if size != stated_size:
            raise self.damaged(f"it has {size:,} bytes, not {stated_size:,}")
        rows = SECTION_ROW.iter_unpack(header[PREAMBLE.size : -CRC.size])
        self.extents = [Extent(*row) for row in rows]
        return fold_version, profile

    def damaged(self, cause: str = "it points outside itself") -> DamagedIndexError:
        return DamagedIndexError(f"the index {self.path} is damaged: {cause}; build it again")

    def _read(self, section: Section) -> bytes:
        offset, size, _ = self.extents[section]
        return self.data[offset : offset + size]

    def _check(self, section: Section) -> int:
        offset, size, expected = self.extents[section]
        crc, end = 0, offset + size
        for start in range(offset, min(end, len(self.data)), _CHECK_SIZE):
            crc = zlib.crc32(self.data[start : min(start + _CHECK_SIZE, end)], crc)
        if crc != expected:
            raise self.damaged(f"its {section.name.lower()} section fails its checksum")
        return end

    def verify(self) -> None:
        """Check every byte."""
        starts = [extent.offset for extent in self.extents]
        ends = [HEADER_SIZE, *map(self._check, Section)]
        for end, start in zip(ends, [*starts, len(self.data)], strict=True):
            if any(self.data[end:start]):
                raise self.damaged("the padding between its sections is changed")
        self._release_pages()

    def _release_pages(self) -> None:
        """After one pass over the file, count as resident only what later scans touch."""
        self.data.madvise(mmap.MADV_DONTNEED)

    def entity(self, handle: int) -> Entity:
        return self._entity_at((handle & ~EDIT_LAYER) * ENTITY_UNIT)[0]

    def _entity_at(self, offset: int) -> tuple[Entity, int]:
        start = self.extents[Section.ENTITIES].offset + offset
        try:
            organism, serial, number, *sizes = ENTITY_HEAD.unpack_from(self.data, start)
            type_name = self.type_names[number]
        except (struct.error, IndexError):
            raise self.damaged() from None
        at, fields = start + ENTITY_HEAD.size, []
        for size in sizes:
            fields.append(self.data[at : at + size].decode(errors="replace"))
            at += size
        note, *xrefs = fields[2].split("\0")
        entity = Entity(fields[0], type_name, fields[1], tuple(xrefs), organism, serial, note)
        return entity, at - start

    def entities(self) -> Iterator[tuple[int, Entity]]:
        """Each entity with its handle, in the order in which they were added."""
        handle = 0
        while handle * ENTITY_UNIT < self.extents[Section.ENTITIES].size:
            entity, size = self._entity_at(handle * ENTITY_UNIT)
            yield handle, entity
            handle += -(-size // ENTITY_UNIT)

    def find_entities(self, ids: Collection[str]) -> Iterator[tuple[int, Entity]]:
        """The entities with one of these as id or cross-reference. It reads all, so ask once."""
        wanted = {id.encode(errors="replace") for id in ids}
        data, head = self.data, ENTITY_HEAD.size
        start, size, _ = self.extents[Section.ENTITIES]
        at = start
        while wanted and at + head <= start + size:
            _, _, _, id_size, name_size, extras_size = ENTITY_HEAD.unpack_from(data, at)
            end = at + head + id_size + name_size + extras_size
            if data[at + head : at + head + id_size] in wanted or (
                extras_size and not wanted.isdisjoint(data[end - extras_size : end].split(b"\0"))
            ):
                yield (at - start) // ENTITY_UNIT, self._entity_at(at - start)[0]
            at = (end + ENTITY_UNIT - 1) & -ENTITY_UNIT
        self._release_pages()

    def names(self) -> Iterator[tuple[int, str, NameRule]]:
        """Each name as it was written, after its entity's handle."""
        at, size, _ = self.extents[Section.RECORDS]
        end = at + size - RECORDS_PADDING
        while at < end:
            text_size, count, kind = ENTRY_HEAD.unpack_from(self.data, at)
            text_start = at + ENTRY_HEAD.size
            items_start = text_start + text_size
            if kind & ENTRY_LISTING:
                at = items_start + count * DOCUMENT.size
                continue
            at = items_start + count * MEANING.size
            name = self.data[text_start:items_start].decode("utf-8", "surrogatepass")
            for handle, _, rules in MEANING.iter_unpack(self.data[items_start:at]):
                yield handle, name, NameRule(rules)

    def lists(self) -> list[tuple[str, bool, str | None]]:
        """The block and allow lists: text, whether it is blocked, and in which document."""
        self._check(Section.LISTS)
        return [(text, blocked, id) for text, blocked, id in json.loads(self._read(Section.LISTS))]

    def groups(self) -> Iterator[tuple[int, int]]:
        """The handles of each child and parent."""
        return GROUP.iter_unpack(self._read(Section.GROUPS))

    def parents(self, handle: int) -> list[int]:
        offset, size, _ = self.extents[Section.GROUPS]
        rows = range(offset, offset + size, GROUP.size)
        first, end = (
            bisect_left(rows, child, key=lambda at: GROUP.unpack_from(self.data, at)[0])
            for child in (handle, handle + 1)
        )
        return [GROUP.unpack_from(self.data, at)[1] for at in rows[first:end]]
