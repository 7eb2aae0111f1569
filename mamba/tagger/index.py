"""Opens a compiled index, checks it, and reads back what it was built from."""

import io
import json
import mmap
import os
import struct
import sys
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from mamba.errors import InputError, MambaError, UnavailableError
from mamba.files import StrPath
from mamba.mentions import Entity
from mamba.tagger._kernel import FORMAT_VERSION, Guard
from mamba.tagger.layout import (
    CRC,
    DOCUMENT,
    EDIT_LAYER,
    ENTITY_HEAD,
    ENTITY_UNIT,
    ENTRY_HEAD,
    ENTRY_LISTING,
    FORMAT_1_SECTIONS,
    GROUP,
    HANDLE_BITS,
    HANDLE_MASK,
    MAGIC,
    MEANING,
    PREAMBLE,
    PRIOR_SHIFT,
    PROFILES,
    RECORDS_PADDING,
    SECTION_ROW,
    Extent,
    NameRule,
    Section,
    header_size,
)
from mamba.tagger.model import Part, read_plans, unpack_model
from mamba.tagger.relations import PairTable, id_hash, sort

LARGEST_MAPPING = sys.maxsize
_CHECK_SIZE = 1 << 20
_MOST_SECTIONS = 4096
_ABSENT = Extent(0, 0, 0)
_RULES = [NameRule(bits) for bits in range(1 << PRIOR_SHIFT)]


class DamagedIndexError(MambaError):
    """The file was an index, but is cut short or changed."""


class Index:
    """A memory-mapped index. Opening checks the header and the size; `verify` checks it all.

    Once its file has been written to, every read raises `UnavailableError`.
    """

    def __init__(self, path: StrPath | io.BytesIO) -> None:
        self.guard: Guard | None = None
        self.data: mmap.mmap | bytes = b""
        if isinstance(path, io.BytesIO):
            self.path, self.data = Path("in memory"), path.getvalue()
        else:
            self.path = Path(path)
            self._map()
        with self._reading():
            version, self.fold_version, profile = self._read_header()
        self.profile = PROFILES[profile]
        self.info: dict[str, Any] = {
            **json.loads(self.section(Section.INFO)),
            "format_version": version,
            "fold_version": self.fold_version,
            "profile": self.profile,
            "size": len(self.data),
        }
        self.type_names: tuple[str, ...] = tuple(self.info.pop("type_names"))
        self.model_plans = read_plans(self.info.get("model", ()), self.path)

    def _map(self) -> None:
        with self.path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > LARGEST_MAPPING:
                raise InputError(
                    f"{self.path} is {size:,} bytes, and a 32-bit process can map only "
                    f"{LARGEST_MAPPING:,}; use a 64-bit system or a smaller dictionary"
                )
            if not size:
                return
            changed = partial(_changed, self.path)
            try:
                self.data = mapping = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
            except ValueError:  # It has just become shorter.
                raise changed() from None
            self.guard = Guard(mapping, file.fileno(), changed)

    def check_unchanged(self) -> None:
        """If this passes, all that has been read so far is what the file held when opened."""
        if self.guard:
            self.guard.check()

    @property
    def is_unchanged(self) -> bool:
        try:
            self.check_unchanged()
        except UnavailableError:
            return False
        return True

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """A change of the file is also the cause of whatever else went wrong in the block."""
        try:
            yield
        except Exception:
            self.check_unchanged()
            raise
        self.check_unchanged()

    def _read_header(self) -> tuple[int, int, int]:
        header, size = self.data[: PREAMBLE.size], len(self.data)
        if not header.startswith(MAGIC):
            raise InputError(
                f"{self.path} is not a compiled index; `mamba-ner dict build` makes one"
            )
        if len(header) < PREAMBLE.size:
            raise self.damaged("it ends inside its header")
        _, version, fold_version, profile, count, stated_size = PREAMBLE.unpack_from(header)
        if not 1 <= version <= FORMAT_VERSION or profile >= len(PROFILES):
            raise InputError(
                f"{self.path} has index format {version} and profile {profile}, which this "
                f"release (format {FORMAT_VERSION}) cannot read; upgrade mamba-ner"
            )
        count = len(FORMAT_1_SECTIONS) if version == 1 else min(count, _MOST_SECTIONS)
        self._header_size = header_size(count)
        header = self.data[: self._header_size]
        if len(header) < self._header_size:
            raise self.damaged("it ends inside its header")
        if CRC.pack(zlib.crc32(header[: -CRC.size])) != header[-CRC.size :]:
            raise self.damaged("its header fails its checksum")
        if size != stated_size:
            raise self.damaged(f"it has {size:,} bytes, not {stated_size:,}")
        rows = SECTION_ROW.iter_unpack(header[PREAMBLE.size : -CRC.size])
        self.extents: dict[bytes, Extent] = dict.fromkeys(Section, _ABSENT)
        for number, (*extent, tag) in enumerate(rows):
            tag = FORMAT_1_SECTIONS[number] if version == 1 else tag
            if tag not in self.extents and tag[:1].isupper():
                raise InputError(
                    f"{self.path} needs its section {tag.decode('latin-1')!r}, which this release "
                    "cannot read; upgrade mamba-ner"
                )
            self.extents[tag] = Extent(*extent)
        if not self.extents[Section.INFO].size:
            raise self.damaged("it has no info section")
        return version, fold_version, profile

    def damaged(self, cause: str = "it points outside itself") -> DamagedIndexError:
        self.check_unchanged()
        return DamagedIndexError(f"the index {self.path} is damaged: {cause}; build it again")

    def section(self, section: Section) -> bytes:
        """A checked copy of it, which is empty if the index has none."""
        self._check(section)
        offset, size, _ = self.extents[section]
        with self._reading():
            return self.data[offset : offset + size]

    def model(self) -> list[Part]:
        """Its model's parts; none if it has no model."""
        return unpack_model(self.section(Section.MODEL), self.model_plans)

    def _check(self, tag: bytes) -> None:
        offset, size, expected = self.extents[tag]
        crc, end = 0, offset + size
        for start in range(offset, min(end, len(self.data)), _CHECK_SIZE):
            crc = zlib.crc32(self.data[start : min(start + _CHECK_SIZE, end)], crc)
            if start > offset:
                self._release_pages()
        if crc != expected:
            name = tag.name.lower() if isinstance(tag, Section) else tag.decode("latin-1")
            raise self.damaged(f"its {name} section fails its checksum")

    def verify(self) -> None:
        """Check every byte."""
        for tag in self.extents:
            self._check(tag)
        filled = sorted(extent for extent in self.extents.values() if extent.size)
        starts = [*(extent.offset for extent in filled), len(self.data)]
        ends = [self._header_size, *(extent.offset + extent.size for extent in filled)]
        if any(any(self.data[end:start]) for end, start in zip(ends, starts, strict=True)):
            raise self.damaged("the padding between its sections is changed")
        self.check_unchanged()
        self._release_pages()

    def _release_pages(self) -> None:
        """After one pass over the file, count as resident only what later scans touch."""
        if isinstance(self.data, mmap.mmap):
            self.data.madvise(mmap.MADV_DONTNEED)

    def entity(self, handle: int) -> Entity:
        entity, _ = self._entity_at((handle & ~EDIT_LAYER) * ENTITY_UNIT)
        self.check_unchanged()
        return entity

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
        self.check_unchanged()

    def find_entities(self, ids: Collection[str]) -> Iterator[tuple[int, Entity]]:
        """The entities with one of these as id or cross-reference."""
        if self.info["format_version"] == 1:
            yield from self._scan_for(ids)
            return
        table = PairTable(self._numbers(Section.IDS))
        for handle in sorted({value & HANDLE_MASK for id in ids for value in table[id_hash(id)]}):
            entity = self.entity(handle)
            if any(id in ids for id in (entity.id, *entity.xrefs)):
                yield handle, entity
        self.check_unchanged()

    def _scan_for(self, ids: Collection[str]) -> Iterator[tuple[int, Entity]]:
        """Format 1 has no table of ids."""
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
        self.check_unchanged()
        self._release_pages()

    def names(self) -> Iterator[tuple[int, str, NameRule, int]]:
        """Each meaning: its entity's handle, the name as written, its rules and its prior."""
        with self._reading():
            yield from self._names()

    def _names(self) -> Iterator[tuple[int, str, NameRule, int]]:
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
                yield handle, name, _RULES[rules % len(_RULES)], rules >> PRIOR_SHIFT

    def lists(self) -> list[tuple[str, bool, str | None]]:
        """The block and allow lists: text, whether it is blocked, and in which document."""
        listed = json.loads(self.section(Section.LISTS) or b"[]")
        return [(text, blocked, id) for text, blocked, id in listed]

    def groups(self) -> Iterator[tuple[int, int]]:
        """The handles of each child and parent."""
        return GROUP.iter_unpack(self.section(Section.GROUPS))

    def links(self, section: Section) -> Iterator[tuple[int, int]]:
        self._check(section)
        return (divmod(link, 1 << HANDLE_BITS) for link in self._numbers(section))

    def parents(self, handle: int) -> list[int]:
        return self.linked(Section.PARENTS, handle) + self._groups_of(handle)

    def children(self, handle: int) -> list[int]:
        links = self._format_1_children if self.info["format_version"] == 1 else None
        return self._targets(links or self._numbers(Section.CHILDREN), handle)

    def linked(self, section: Section, handle: int) -> list[int]:
        return self._targets(self._numbers(section), handle)

    def _targets(self, links: Sequence[int], handle: int) -> list[int]:
        first = bisect_left(links, handle << HANDLE_BITS)
        end = bisect_left(links, handle + 1 << HANDLE_BITS, first)
        targets = [link & HANDLE_MASK for link in links[first:end]]
        self.check_unchanged()
        return targets

    @cached_property
    def _format_1_children(self) -> Sequence[int]:
        # Read as a link, a group leads from its parent to its child.
        links = array("Q", self.section(Section.GROUPS))
        sort(links)
        return links

    def _numbers(self, section: Section) -> memoryview:
        offset, size, _ = self.extents[section]
        return memoryview(self.data)[offset : offset + size].cast("Q")

    def _groups_of(self, handle: int) -> list[int]:
        offset, size, _ = self.extents[Section.GROUPS]
        rows = range(offset, offset + size, GROUP.size)
        first, end = (
            bisect_left(rows, child, key=lambda at: GROUP.unpack_from(self.data, at)[0])
            for child in (handle, handle + 1)
        )
        parents = [GROUP.unpack_from(self.data, at)[1] for at in rows[first:end]]
        self.check_unchanged()
        return parents


def _changed(path: Path) -> UnavailableError:
    # A server's clients read this too, so it leaves out the folder.
    return UnavailableError(
        f"the index {path.name} was written to while in use; try again once the file is whole"
    )
