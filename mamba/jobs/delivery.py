"""Sending a job's results to its callback, straight from the disk."""

from collections.abc import Iterator
from contextlib import suppress

from mamba.jobs.order import Callback
from mamba.jobs.output import Output, Rejection
from mamba.jobs.settings import CallbackSettings
from mamba.outbound import (
    HttpClient,
    RefusedError,
    Reply,
    StreamedBody,
    TooLargeError,
    TransferError,
    host_of,
)
from mamba.store.job_tables import Job, State
from mamba.store.jobs import JobStore


class Delivery:
    def __init__(
        self,
        job: Job,
        callback: Callback,
        output: Output,
        store: JobStore,
        client: HttpClient,
        settings: CallbackSettings,
    ) -> None:
        self.host = host_of(callback.url)
        #: Why the last attempt failed, if it did.
        self.error: str | None = None
        self._callback = callback
        self._client = client
        self._output = output
        self._settings = settings
        self._body = _body(job.id, output, store)
        self._headers = {
            "Content-Type": output.content_type,
            "X-Job-Id": job.id,
            "X-Job-State": State.FAILED if job.error else State.DONE,
        }
        self._failures = 0

    def attempt(self) -> float | None:
        """Return the seconds to wait before the next attempt, or None if there is to be none."""
        retry_after = ""
        try:
            reply = self._send()
            if rejection := self._output.rejection(reply):
                rejection = rejection._replace(reason=f"{self.host} answered: {rejection.reason}")
            retry_after = reply.headers.get("Retry-After", "")
        except (RefusedError, TransferError) as error:
            rejection = Rejection(str(error), retry=isinstance(error, TransferError))
        self.error = rejection and f"the callback was not delivered: {rejection.reason}"
        self._failures += 1
        if rejection and rejection.retry and self._failures < self._settings.attempts:
            return self._settings.delay(self._failures, retry_after)
        return None

    def _send(self) -> Reply:
        """A reply too long to read, as from a receiver that echoes, counts by its status."""
        url, trusted, body = self._callback.url, self._callback.trusted, b""
        with (
            self._client.stream(url, self._body, self._headers, trusted=trusted) as reply,
            suppress(TooLargeError),
        ):
            body = b"".join(reply.chunks)
        return Reply(reply.status, reply.headers, reply.url, body)


def _body(job_id: str, output: Output, store: JobStore) -> StreamedBody | bytes:
    results = [result for result in store.results(job_id) if result.extent.length]
    framing = output.framing
    if not results:
        return framing.ending(0)

    def chunks() -> Iterator[bytes]:
        for number, result in enumerate(results):
            yield framing.lead(number)
            yield from store.read(job_id, result)
        yield framing.ending(len(results))

    length = framing.size(len(results)) + sum(result.extent.length for result in results)
    return StreamedBody(length, chunks)
