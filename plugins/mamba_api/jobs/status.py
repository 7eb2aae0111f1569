"""A job as its caller sees it."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Self

import msgspec
from msgspec import Struct

from mamba.sources import Missing
from mamba.store import Job, State
from mamba_api.jobs.route import moment

_MAX_FAILURES_SHOWN = 1000


class Failure(Struct):
    id: str
    reason: str


class JobStatus(Struct):
    id: str
    kind: str
    state: State
    total: int
    wanted: int
    done: int
    failed: int
    #: How many results have a `warning`.
    warnings: int
    #: Left empty in a list of jobs.
    failures: list[Failure]
    error: str | None
    fingerprint: str | None
    restarts: int
    created: datetime
    expires: datetime

    @classmethod
    def of(cls, job: Job, failures: Iterable[bytes] = ()) -> Self:
        missing = (m for batch in failures for m in msgspec.json.decode(batch, type=list[Missing]))
        return cls(
            id=job.id,
            kind=job.kind,
            state=State(job.state),
            total=job.total,
            wanted=job.wanted,
            done=job.done,
            failed=job.failed,
            warnings=job.warned,
            failures=[Failure(m.id, m.reason) for m in islice(missing, _MAX_FAILURES_SHOWN)],
            error=job.error,
            fingerprint=job.fingerprint,
            restarts=job.restarts,
            created=moment(job.created),
            expires=moment(job.expires),
        )
