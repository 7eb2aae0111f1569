"""Zip archives. A workbook is one inside, and so is a Word document."""

import time
import zipfile
from collections.abc import Iterator

from mamba.budget import is_counted
from mamba.document import Document
from mamba.formats.archives import Member, member_path, read_members
from mamba.formats.detection import WORKBOOK_PART, check_is_as_asked
from mamba.formats.foreign import refuse_by_parts
from mamba.formats.source import InputStream
from mamba.formats.zip_files import opened_member, opened_zip

_MEMBERS_IN_A_ROW = 16
_PAUSE = 50e-6


def read(source: InputStream) -> Iterator[Document]:
    refusal = f"{source.name} cannot be unpacked"
    with source.seekable() as file, opened_zip(file, refusal, source.meter) as archive:
        parts = archive.namelist()
        refuse_by_parts(source.name, parts)
        if WORKBOOK_PART in parts:
            from mamba.formats.xlsx import read_workbook

            check_is_as_asked(source.name, "xlsx", source.member_format)
            yield from read_workbook(source, archive)
        else:
            yield from read_members(source, _members(source, archive))


def _members(source: InputStream, archive: zipfile.ZipFile) -> Iterator[Member]:
    for number, entry in enumerate(archive.infolist(), 1):
        if is_counted() and not number % _MEMBERS_IN_A_ROW:
            # zlib lets go of the GIL too briefly for a waiting thread to get it, or to ask for it.
            time.sleep(_PAUSE)
        if entry.filename and not entry.is_dir() and (path := member_path(entry.filename)):
            with opened_member(archive, entry, source.meter) as stream:
                # Counted here too, as a member may be unpacked only to be refused.
                yield Member(path, source.meter.packing(stream))
