"""A metaserver in this process, which can delay its documents and keeps what is delivered."""

import hashlib
import queue
import secrets
import sys
import time
from contextlib import closing
from typing import NamedTuple

import msgspec

from loadtests.inputs import abstracts
from loadtests.server_process import Client
from tests.jobs.mocks import Answer, Call, Documents

_PATIENCE_SECONDS = 300


class Delivered(NamedTuple):
    job: str
    time: float
    annotations: int
    digest: bytes


class Peer(Documents):
    """The document `anything-N` is abstract number N."""

    def __init__(self, fetch_ms: float) -> None:
        texts = abstracts()

        def find(id: str) -> tuple[str, str]:
            title, _, abstract = texts[int(id.rpartition("-")[2]) % len(texts)].partition(". ")
            return title, abstract

        super().__init__(find, fetch_ms / 1000)
        self.delivered: queue.Queue[Delivered] = queue.Queue()

    def default_answer(self, call: Call) -> Answer:
        if "communicationId" not in call.query:
            return super().default_answer(call)
        self.calls.remove(call)
        count, digest = call.body.count(b'"annotated_text"'), hashlib.sha256(call.body).digest()
        self.delivered.put(Delivered(call.query["communicationId"], call.time, count, digest))
        return Answer()

    def submit(self, port: int, size: int, series: str, *, cache: bool = True) -> tuple[str, float]:
        """Once it is acknowledged, the job's name and when it was sent."""
        job, server = secrets.token_hex(8), {"key": "abstracts", "url": self.url}
        documents = [{"document_id": f"{series}-{n}", "source": "a"} for n in range(size)]
        request = {
            "method": "getAnnotations",
            "custom_parameters": {"apiurl": self.url, "servers": {"a": server}, "cache": cache},
            "parameters": {"communication_id": job, "documents": documents},
        }
        body, sent = msgspec.json.encode(request), time.perf_counter()
        with closing(Client(port)) as client:
            client.call("/BeCalm", body)
        return job, sent

    def next_delivery(self) -> Delivered:
        delivered = self.delivered.get(timeout=_PATIENCE_SECONDS)
        if not delivered.annotations:
            sys.exit("a job was delivered without annotations")
        return delivered
