"""Copies an index with another model, without compiling its names again."""

import json
from collections.abc import Iterable

import msgspec

from mamba.errors import InputError
from mamba.files import StrPath, atomic_write
from mamba.tagger.index import Index
from mamba.tagger.layout import MAX_TYPES, PROFILES, Section
from mamba.tagger.model import Model, learned_types, pack_model
from mamba.tagger.sections import SectionWriter

_COPY_SIZE = 1 << 20


def with_types(index: Index, names: Iterable[str]) -> list[str]:
    type_names = list(dict.fromkeys([*index.type_names, *names]))
    if len(type_names) > MAX_TYPES:
        raise InputError(f"an index holds at most {MAX_TYPES} types")
    return type_names


def copy_with_model(index: Index, model: Model, path: StrPath) -> None:
    index.verify()
    type_names = with_types(index, learned_types(model))
    filled = (tag for tag, extent in index.extents.items() if extent.size)
    kept = [tag for tag in filled if tag not in (Section.MODEL, Section.INFO)]
    with atomic_write(path) as stream:
        out = SectionWriter(stream, PROFILES.index(index.profile), len(kept) + 2)
        for tag in kept:
            offset, size, _ = index.extents[tag]
            for start in range(offset, offset + size, _COPY_SIZE):
                out.write(index.data[start : min(start + _COPY_SIZE, offset + size)])
            out.end_section(tag, b"")
        out.end_section(Section.MODEL, pack_model(model, type_names))
        out.digest.update(json.dumps(type_names).encode())
        info = json.loads(index.section(Section.INFO)) | {
            "type_names": type_names,
            "model": [msgspec.to_builtins(part.plan) for part in model],
            "fingerprint": out.digest.hexdigest()[:32],
        }
        out.end_section(Section.INFO, json.dumps(info).encode())
        out.write_header()
        index.check_unchanged()
