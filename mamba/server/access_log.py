"""One line of JSON for each request, written in batches so that the listener never waits.

A line holds nothing that the caller wrote: no path, query, header or body.
"""

import logging
import os
import threading
from collections import deque
from datetime import UTC, datetime

import msgspec

from mamba.files import unless_disk_is_full
from mamba.server.config import LogSettings
from mamba.server.request import Request

log = logging.getLogger(__name__)

_FLUSH_SECONDS = 0.2
_BACKLOG = 50_000
_STDERR = 2


class Entry(msgspec.Struct, gc=False):
    time: datetime
    id: str
    client: str
    method: str
    route: str
    status: int
    received: int
    sent: int
    microseconds: int


class AccessLog:
    def __init__(self, settings: LogSettings) -> None:
        self._file = settings.access_file
        # If the disk or pipe stalls, the oldest lines are lost rather than memory.
        self._entries: deque[Entry] = deque(maxlen=_BACKLOG)
        self._closing = threading.Event()
        self._writer: threading.Thread | None = None
        if settings.access:
            with unless_disk_is_full():
                self._write(b"")  # A file that cannot be written stops start-up.
            self._writer = threading.Thread(
                target=self._flush_often, name="access log", daemon=True
            )
            self._writer.start()

    def add(self, request: Request, route: str, status: int, sent: int, seconds: float) -> None:
        if self._writer:
            entry = Entry(
                datetime.now(UTC), request.id, request.client, request.method, route, status,
                len(request.body), sent, int(seconds * 1e6),
            )  # fmt: skip
            self._entries.append(entry)

    def close(self) -> None:
        self._closing.set()
        if self._writer:
            self._writer.join(timeout=1)

    def _flush_often(self) -> None:
        encoder, entries = msgspec.json.Encoder(), self._entries
        last = failing = False
        while not last:
            last = self._closing.wait(_FLUSH_SECONDS)
            if not entries:
                continue
            try:
                self._write(encoder.encode_lines([entries.popleft() for _ in range(len(entries))]))
                failing = False
            except OSError as error:
                if not failing:
                    log.error("the access log is losing lines: %s", error)
                failing = True

    def _write(self, lines: bytes) -> None:
        # Opened anew each time, so rotating the file needs no signal.
        file = self._file
        with file.open("ab") if file else os.fdopen(_STDERR, "wb", closefd=False) as stream:
            stream.write(lines)
