"""Undoing a reply's Content-Encoding. urllib3 would take a stream that is cut for a whole one."""

import zlib
from collections.abc import Iterator

_PIECE_BYTES = 256 * 1024


def decoded(chunks: Iterator[bytes], content_encoding: str) -> Iterator[bytes]:
    """Raises `zlib.error`, or `EOFError` if the end is missing."""
    for coding in reversed(content_encoding.lower().replace(" ", "").split(",")[:5]):
        if coding in ("gzip", "x-gzip", "deflate"):
            chunks = _inflated(chunks, may_be_bare=coding == "deflate")
        elif coding in ("br", "zstd", "compress"):
            raise zlib.error("an encoding that was not asked for")
    return chunks


def _inflated(chunks: Iterator[bytes], *, may_be_bare: bool) -> Iterator[bytes]:
    stream = None
    for data in chunks:
        while True:
            if stream is None or stream.eof:  # A gzip file may have several members.
                if not (data := data.lstrip(b"\0") if stream else data):
                    break
                # Some servers send "deflate" without zlib's header, which starts with method 8.
                stream = zlib.decompressobj(-15 if may_be_bare and data[0] & 15 != 8 else 47)
            if piece := stream.decompress(data, _PIECE_BYTES):
                yield piece
            data = stream.unused_data if stream.eof else stream.unconsumed_tail
            if not (data or piece):
                break
    if stream and not stream.eof:
        raise EOFError
