"""The kinds of user that `python -m loadtests.scenarios` sets on a server."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from urllib.parse import quote, urlsplit

from locust import User, between, task

from loadtests.flooding import Flooder
from loadtests.inputs import abstracts
from loadtests.metaserver import await_delivery, submit_job
from loadtests.server_process import Client, loopback_address

_JOB_SIZE = 1000
_numbers = count(1)
_chance = random.Random(0)


class _Caller(User):  # type: ignore[misc]
    abstract = True

    def address(self) -> str:
        return loopback_address(next(_numbers))

    def on_start(self) -> None:
        self.port = urlsplit(self.host).port or 80
        self.server = Client(self.port, self.address())

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        """An exception in the block counts as a failed request."""
        with self.environment.events.request.measure(type(self).__name__, name):
            yield


class Interactive(_Caller):
    """A person or a script with an address of their own."""

    weight = 10
    wait_time = between(0.05, 0.5)

    @task(5)  # type: ignore[untyped-decorator]
    def annotate(self) -> None:
        body = {"text": _chance.choice(abstracts())}
        with self.timed("/v1/annotate"):
            self.server.call("/v1/annotate", body)

    @task  # type: ignore[untyped-decorator]
    def look_up(self) -> None:
        name = _chance.choice(_chance.choice(abstracts()).split())
        with self.timed("/v1/lookup"):
            self.server.call(f"/v1/lookup?name={quote(name)}")


class Student(Interactive):
    """One of a classroom behind one address."""

    def address(self) -> str:
        return loopback_address(0)


class BulkBeCalm(_Caller):
    """Sends the next job as soon as the last is delivered."""

    fixed_count = 4

    @task  # type: ignore[untyped-decorator]
    def run_job(self) -> None:
        metaserver_port = int(os.environ["MAMBA_METASERVER_PORT"])
        with self.timed(f"{_JOB_SIZE} documents, until delivered"):
            await_delivery(metaserver_port, submit_job(self.server, metaserver_port, _JOB_SIZE))


class Flood(_Caller):
    """Fails if it meets any error but 429, or never meets that."""

    fixed_count = 1

    def on_start(self) -> None:
        super().on_start()
        self.flooder = Flooder(self.port)
        self.refused = 0

    @task  # type: ignore[untyped-decorator]
    def burst(self) -> None:
        with self.timed("a burst on every connection"):
            statuses = self.flooder.burst()
            self.refused += statuses[429]
            if statuses.keys() - {200, 429}:
                raise OSError(f"the flood got {sorted(statuses)}")

    def on_stop(self) -> None:
        with self.timed("was refused"):
            if not self.refused:
                raise OSError("the flood never got a 429")


abstracts()  # Read now, so that no request is timed with it.
