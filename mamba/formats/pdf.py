"""PDF: one document, with a section for each page."""

import json
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import IO, cast

from mamba.budget import Charge, is_counted
from mamba.document import Document
from mamba.errors import InputError, LimitError
from mamba.formats import pdf_process
from mamba.formats.foreign import ForeignFile
from mamba.formats.markup import Line, collapsed
from mamba.formats.pages import page_section
from mamba.formats.source import InputStream

# On a server. The process gets the first size that its request may take.
_SECONDS = 20
_MEMORY = (128 << 20, 40 << 20)
_PAGES_NAMED = 10
# PDFium puts either mark for a hyphen that ends a line.
_SPLIT_WORD = re.compile("[\x02\ufffe](?:\r\n)?")
_MARK = re.compile(f"([{pdf_process.RAISED}{pdf_process.LOWERED}])")
_LIGATURES = {0xFB00 + n: letters for n, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl"))}


def read(source: InputStream) -> Iterator[Document]:
    if find_spec("pypdfium2") is None:
        raise ForeignFile(
            f"{source.name} is a PDF, and reading those needs an extra that is not installed:"
            ' pip install ".[pdf]" in a clone'
        )
    pages = [_plain(page) for page in _pages(source)]
    empty = [str(number) for number, page in enumerate(pages, 1) if not page]
    if len(empty) == len(pages):
        raise ForeignFile(
            f"{source.name} is a PDF with no text, as a scan is; run it through OCR first"
        )
    if empty:
        which = ", ".join(empty[:_PAGES_NAMED]) + " and more" * (len(empty) > _PAGES_NAMED)
        source.note(f"found no text on page{'s' * (len(empty) > 1)} {which}; a scan needs OCR")
    parts = [(page_section(number), page) for number, page in enumerate(pages, 1) if page]
    yield Document.from_sections(source.stem, parts, {"pages": len(pages)})


def _pages(source: InputStream) -> list[str]:
    # Whole before the process starts, so that a slow or refused input never keeps one waiting.
    with source.seekable() as file, Charge(f"parsing {source.name:.100}") as charge:
        seconds, memory = (_SECONDS, _reserved(charge)) if is_counted() else (0, 0)
        # -P, or this folder's html.py and csv.py would stand in for Python's.
        command = [sys.executable, "-P", pdf_process.__file__, str(seconds), str(memory)]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as process:
            try:
                _send(file, cast(IO[bytes], process.stdin))
                lines = source.meter.content(cast(IO[bytes], process.stdout))
                pages = [json.loads(line) for line in lines if line.endswith(b"\n")]
                status = process.wait()
            finally:
                process.kill()
    if status == -signal.SIGALRM:
        raise LimitError(f"{source.name} takes over {seconds} seconds to parse; send fewer pages")
    if status == pdf_process.LOCKED:
        raise InputError(f"{source.name} is a PDF with a password; save a copy without one")
    if status and status != pdf_process.DAMAGED and memory:
        raise LimitError(f"{source.name} cannot be parsed in {memory >> 20} MB; send fewer pages")
    if status:
        raise InputError(f"{source.name} is a PDF that is damaged or cut short")
    return pages


def _reserved(charge: Charge) -> int:
    with suppress(LimitError):
        charge.add(_MEMORY[0])
        return _MEMORY[0]
    charge.add(_MEMORY[1])
    return _MEMORY[1]


def _send(file: IO[bytes], pipe: IO[bytes]) -> None:
    with suppress(BrokenPipeError), pipe:  # The process's status says why.
        shutil.copyfileobj(file, pipe)


def _plain(page: str) -> str:
    """A page's lines end where the column does, and so are joined."""

    def joint(found: re.Match[str]) -> str:
        around = (
            page[max(0, found.start() - 2) : found.start()] + page[found.end() : found.end() + 1]
        )
        return "" if around.isalpha() and around.islower() else "-"

    line = Line()
    whole = _SPLIT_WORD.sub(joint, page).replace("-\r\n", "-").translate(_LIGATURES)
    for piece in _MARK.split(whole):
        if _MARK.fullmatch(piece):
            line.superscript(piece == pdf_process.RAISED)
        else:
            line.add(piece)
    return collapsed(line.take())
