"""Compiles entities and names into an index."""

import io
import json
import struct
from array import array
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from types import TracebackType
from typing import IO, Any, Self

import msgspec

from mamba.errors import InputError
from mamba.files import StrPath, atomic_write
from mamba.mentions import Entity
from mamba.tagger._kernel import Drafts, records_of
from mamba.tagger.clues import VARIANT
from mamba.tagger.index import Index
from mamba.tagger.layout import (
    EDIT_LAYER,
    ENTITY_HEAD,
    ENTITY_UNIT,
    FORMAT_1_SECTIONS,
    GROUP,
    HANDLE_BITS,
    MAX_PRIOR,
    MAX_TYPES,
    PRIOR_SHIFT,
    PROFILES,
    RECORDS_PADDING,
    TYPES,
    NameRule,
    Restraint,
    Section,
    document_hash,
)
from mamba.tagger.model import Model, learned_types, pack_model
from mamba.tagger.relations import Relations, reversed_links, sort
from mamba.tagger.sections import SectionWriter
from mamba.tagger.spill import Spill
from mamba.tagger.table import empty_filter, empty_slots, shrunk
from mamba.tagger.words import word_table

_WRITE_SIZE = 1 << 20
# Readers weigh own names and fallbacks, but only the starter has evidence for what lies between.
_STARTERS_PRIORS = range(5, 12)
_TYPE_BYTES = [bytes([number]) for number in range(MAX_TYPES)]


class IndexWriter:
    """Use it in a `with` block. The index appears, whole, only if the block succeeds.

    `on_progress(done, total)` follows the sorting that ends the block.
    A `BytesIO` in place of a path is written without any use of the disk.
    With `edits_to`, this writes the small index of live edits that is scanned beside that one.
    """

    def __init__(
        self,
        path: StrPath | io.BytesIO,
        profile: str = "mamba",
        on_progress: Callable[[int, int], None] | None = None,
        *,
        edits_to: Index | None = None,
    ) -> None:
        if profile not in PROFILES:
            raise InputError(f"unknown profile {profile!r}; use one of {', '.join(PROFILES)}")
        self.info: dict[str, Any] = {}
        self._target = path if isinstance(path, io.BytesIO) else Path(path)
        self._profile = PROFILES.index(profile)
        self._on_progress = on_progress
        self._base = edits_to
        self._layer = EDIT_LAYER if edits_to else 0
        type_names = edits_to.type_names if edits_to else TYPES
        self._type_numbers = {name: number for number, name in enumerate(type_names)}
        self._entities = bytearray()
        self._type_at = bytearray()  # One byte for each unit of the entities section.
        self._entity_counts = [0] * MAX_TYPES
        self._name_counts = bytearray(8 * MAX_TYPES)  # The kernel counts, once repeats are gone.
        #: If set, it is told of each entity, with its handle.
        self.on_entity: Callable[[int, Entity], None] | None = None
        self._groups = array("Q")
        self.relations = Relations()
        self._headings: dict[str, tuple[str, str]] = {}
        self._lists: dict[tuple[str, str | None], bool] = {}
        self._has_priors = False
        self._sections: dict[Section, bytes] = {}
        self._model: Model = ()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if isinstance(self._target, Path):
                stream = stack.enter_context(atomic_write(self._target))
                # Beside the index, since the system's temporary folder may be held in memory.
                scratch: IO[bytes] = stack.enter_context(TemporaryFile(dir=self._target.parent))
            else:
                stream, scratch = self._target, io.BytesIO()
            self._out = SectionWriter(stream, self._profile, len(Section))
            self._spill = Spill(scratch)
            self._drafts = Drafts(word_table(), self._spill.write, self._profile)
            stack.push(self._finish)
            self._stack = stack.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._stack.__exit__(kind, error, traceback)

    def add_entity(
        self,
        id: str,
        type: str,
        name: str,
        xrefs: Sequence[str] = (),
        organism: int = 0,
        serial: int = 0,
        note: str = "",
    ) -> int:
        """Add an entity and return its handle. `name` is the preferred name, and is not matched."""
        number = self._type_numbers.get(type)
        if number is None:
            number = self._add_type(type)
        id_bytes, name_bytes = id.encode("utf-8", "replace"), name.encode("utf-8", "replace")
        extras = "\0".join((note, *xrefs)).encode("utf-8", "replace") if note or xrefs else b""
        try:
            head = ENTITY_HEAD.pack(
                organism, serial, number, len(id_bytes), len(name_bytes), len(extras)
            )
        except struct.error:
            raise InputError(
                f"{id[:60]}: its id, name or cross-references exceed 65,535 bytes, "
                "or its taxon or serial is not between 0 and 2^32 - 1"
            ) from None

        handle = len(self._type_at)
        if handle >= EDIT_LAYER:
            raise InputError("an index holds at most 8 GiB of ids and preferred names")
        record = head + id_bytes + name_bytes + extras
        units = -(-len(record) // ENTITY_UNIT)
        self._entities += record.ljust(units * ENTITY_UNIT, b"\0")
        self._type_at += _TYPE_BYTES[number] * units
        self._entity_counts[number] += 1
        self.relations.add_entity(handle, id_bytes, xrefs)
        if len(self._entities) > _WRITE_SIZE:
            self._out.write(self._entities)
            self._entities.clear()
        if self.on_entity:
            self.on_entity(handle | self._layer, Entity(id, type, name, tuple(xrefs), organism))
        return handle | self._layer

    def _add_type(self, name: str) -> int:
        if len(self._type_numbers) == MAX_TYPES:
            raise InputError(f"an index holds at most {MAX_TYPES} types, and {name!r} is one more")
        return self._type_numbers.setdefault(name, len(self._type_numbers))

    def add_name(
        self, handle: int, name: str, rules: NameRule = NameRule.NONE, prior: int = 0
    ) -> bool:
        """Add a name. False means skipped: it has no letter or digit, or over 65,535 bytes."""
        if not 0 <= prior <= MAX_PRIOR:
            raise ValueError(f"a prior is between 0 and {MAX_PRIOR}, not {prior}")
        if not self._has_priors:
            self._has_priors = prior in _STARTERS_PRIORS
        name = name.strip() if name.isprintable() else " ".join(name.split())
        if self._base and handle < EDIT_LAYER:
            number = self._type_numbers[self._base.entity(handle).type]
        else:
            number = self._type_at[handle ^ self._layer]
        return self._drafts.add_name(name, handle, number, rules + (prior << PRIOR_SHIFT))

    def add_section(self, section: Section, data: bytes) -> None:
        """Store a section that the writer does not make itself. It counts in the fingerprint."""
        if section in FORMAT_1_SECTIONS:
            raise ValueError(f"the writer makes the section {section.name} itself")
        self._sections[section] = data

    def add_model(self, model: Model) -> None:
        """Give the index a model, unless it has one, or follows JensenLab's rules."""
        if PROFILES[self._profile] == "mamba":
            self._model = self._model or model

    def add_group(self, child: int, parent: int) -> None:
        self._groups.append(child << HANDLE_BITS | parent)

    def add_heading(self, id: str, type: str, name: str) -> None:
        """Add an entity without names, unless another turns out to have the id."""
        self._headings[id] = type, name

    def block(self, text: str, document_id: str | None = None) -> None:
        """Never match exactly this text, or not in that document. The last word on a text holds."""
        self._lists[text, document_id] = True

    def allow(self, text: str, document_id: str | None = None) -> None:
        """Match exactly this text if it is a name, whatever the built-in rules say."""
        self._lists[text, document_id] = False

    def restrict(
        self,
        name: str,
        restraint: Restraint,
        handle: int = 0,
        type: str = "",
        any_case: bool = False,
    ) -> None:
        """`handle` and `type` are those that the restraint speaks of."""
        number = self._type_numbers.get(type, 0)
        self._drafts.add_restriction(name, handle | number << 32 | restraint << 40 | any_case << 48)

    def has_type(self, name: str) -> bool:
        return name in self._type_numbers

    def _finish(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            return
        out = self._out
        for id in self.relations.unknown(self._headings) if self._headings else ():
            self.add_entity(id, *self._headings[id])
        out.end_section(Section.ENTITIES, self._entities)
        self._type_at.clear()
        self._write_relations()
        for (text, document_id), blocked in self._lists.items():
            self._drafts.add_listing(text, blocked, document_hash(document_id))
        self._write_names()
        out.end_section(Section.WORDS, bytes(4) if self._base else word_table())
        for group in self._groups:
            out.write(GROUP.pack(*divmod(group, 1 << HANDLE_BITS)))
        out.end_section(Section.GROUPS, b"")
        lists = [[text, blocked, document] for (text, document), blocked in self._lists.items()]
        out.end_section(Section.LISTS, json.dumps(lists).encode())
        self._pack_model()
        for section, data in sorted(self._sections.items()):
            out.digest.update(section)
            out.end_section(section, data)
        out.end_section(Section.INFO, json.dumps(self._summary(), ensure_ascii=True).encode())
        out.write_header()

    def _write_relations(self) -> None:
        parents, orthologs = self.relations.resolved()
        self._out.derived_section(Section.IDS, memoryview(self.relations.ids))
        self.relations = Relations()  # The names need the room.
        sort(self._groups)
        children = reversed_links(parents, self._groups)
        self._out.derived_section(Section.CHILDREN, memoryview(children))
        for section, links in (Section.PARENTS, parents), (Section.ORTHOLOGS, orthologs):
            if links:
                self._out.digest.update(section)
                self._out.end_section(section, links.tobytes())

    def _pack_model(self) -> None:
        if not self._model:
            return
        for name in learned_types(self._model):
            if name not in self._type_numbers:
                self._add_type(name)
        self._sections[Section.MODEL] = pack_model(self._model, list(self._type_numbers))
        self.info["model"] = [msgspec.to_builtins(part.plan) for part in self._model]

    def _write_names(self) -> None:
        drafts, out, done = self._drafts, self._out, 0
        drafts.flush()
        slots = empty_slots(drafts.count)
        near, far = empty_filter(drafts.count), empty_filter(drafts.key_bytes // 8)
        for bucket in self._spill.buckets():
            out.write(records_of(bucket, out.size, slots, near, far, self._name_counts))
            done += len(bucket)
            if self._on_progress:
                self._on_progress(drafts.count * done // self._spill.size, drafts.count)
        out.end_section(Section.RECORDS, bytes(RECORDS_PADDING))
        out.end_section(Section.SLOTS, slots)
        del slots  # Shrinking needs the room.
        out.end_section(Section.NEAR_FILTER, shrunk(near))
        out.end_section(Section.FAR_FILTER, shrunk(far))

    def _summary(self) -> dict[str, Any]:
        # Variants come with the starter, which is known by its priors.
        is_starter = self._has_priors and not self._base and PROFILES[self._profile] == "mamba"
        patterns = [VARIANT] if is_starter else []
        for name in patterns:
            self._add_type(name)
        self._out.digest.update(json.dumps(list(self._type_numbers)).encode())
        names = memoryview(self._name_counts).cast("Q")
        counts = {
            name: {"entities": self._entity_counts[number], "names": names[number]}
            for name, number in self._type_numbers.items()
            if self._entity_counts[number] or names[number] or name in patterns
        }
        return {
            "sources": [],
            **self.info,
            "type_names": list(self._type_numbers),
            "types": counts,
            **({"patterns": patterns} if patterns else {}),
            "entities": sum(self._entity_counts),
            "names": sum(names),
            "fingerprint": self._out.digest.hexdigest()[:32],
        }
