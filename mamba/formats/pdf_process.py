"""The program that parses a PDF: from standard input, to a line of JSON for each page.

PDFium is not safe to share between threads, and a hostile file can make it spin, swell or crash.
This runs as a script, and imports nothing else of ours, so that it starts at once.
"""

import ctypes
import json
import re
import resource
import signal
import sys
from contextlib import suppress
from typing import Any

#: Exit statuses.
DAMAGED, LOCKED, OUT_OF_MEMORY = 3, 4, 5
#: Around what is set as a superscript.
RAISED, LOWERED = "\ufdd0", "\ufdd1"

# A citation's number or a charge, which may be a superscript.
_CANDIDATE = re.compile(r"(?<=[^\W\d]|\))[\d+−-]|(?<=\d)[\d+]")
_SMALLER, _HIGHER = 0.9, 0.15


def main(seconds: int, memory: int) -> int:
    """Either limit may be 0, for none."""
    signal.alarm(seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory:
        with suppress(ValueError):  # The server's own cap may be lower still.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    import pypdfium2

    try:
        for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
            text = page.get_textpage()
            line = json.dumps(_text(text, pypdfium2.raw), ensure_ascii=False)
            sys.stdout.buffer.write(line.encode(errors="replace") + b"\n")
            text.close()
            page.close()
    except pypdfium2.PdfiumError as error:
        return LOCKED if "password" in str(error).lower() else DAMAGED
    except MemoryError:
        return OUT_OF_MEMORY
    return 0


def _text(page: Any, pdfium: Any) -> str:
    text: str = page.get_text_range()
    x, y = ctypes.c_double(), ctypes.c_double()
    matrix = pdfium.FS_MATRIX()

    def size_and_height(position: int) -> tuple[float, float]:
        index = pdfium.FPDFText_GetCharIndexFromTextIndex(page, position + shift)
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        pdfium.FPDFText_GetMatrix(page, index, matrix)
        return pdfium.FPDFText_GetFontSize(page, index) * abs(matrix.d), y.value

    def is_raised(position: int) -> bool:
        own_size, own_height = size_and_height(position)
        return own_size < size * _SMALLER and size * _HIGHER < own_height - height < size

    pieces: list[str] = []
    done = counted = shift = 0
    for found in _CANDIDATE.finditer(text):
        if (start := found.start()) <= done and done:
            continue
        # PDFium counts in UTF-16.
        shift += sum(character > "\uffff" for character in text[counted:start])
        counted, end = start, start
        size, height = size_and_height(start - 1)
        while end < len(text) and not text[end].isspace() and is_raised(end):
            end += 1
        if end > start:
            pieces += text[done:start], RAISED, text[start:end], LOWERED
            done = end
    return "".join((*pieces, text[done:]))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
