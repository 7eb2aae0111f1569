"""A stranger's plugin, whose routes block, fail and stream on demand."""

import errno
import sys
import threading
from collections import Counter, defaultdict
from functools import partial

from prometheus_client import generate_latest

from mamba.errors import InputError
from mamba.server import (
    Deferred,
    Handler,
    HttpError,
    Next,
    Plugin,
    Priority,
    Response,
    Stream,
)

events = []
counts = Counter()
gates = defaultdict(threading.Event)
gates["a"], gates["b"]  # Made now, so that two threads cannot each make their own.
on_open = []
leases = []


def note_and_wait(tag, gate):
    events.append(tag)
    if gate:
        gates[gate].wait()


class Echo(Handler):
    path = "/v1/echo"
    methods = ("GET", "POST")

    def start(self):
        return Response(self.request.body or self.request.query.get("say", ""))


class Who(Handler):
    path = "/who/{name}"

    def start(self):
        request = self.request
        if "admin" in request.query:
            self.server.require_admin(request)
        return Response.json(
            {"client": request.client, "public": self.server.public, **request.params}
        )


class Work(Handler):
    path = "/work"
    methods = ("GET", "POST")
    queue = None

    def start(self):
        query = self.request.query
        priority = Priority[query.get("priority", "INTERACTIVE")]
        return Next(query.get("queue", "tag"), self.work, priority, query.get("lane"))

    def work(self):
        note_and_wait(self.request.query.get("tag"), self.request.query.get("gate"))
        return Response("done")


class Background(Handler):
    path = "/background"
    queue = None

    def start(self):
        query = self.request.query

        def work():
            note_and_wait("began", query.get("gate"))
            print("background work ended", flush=True)

        submit = partial(self.server.submit, "deliver", work, client=self.request.client)
        self.server.call_later(float(query.get("delay", 0)), submit)
        self.server.call_later(0, lambda: events.append("cancelled timer")).cancel()
        return Response(status=202)


class Jobs(Handler):
    path = "/jobs"
    methods = ("POST", "DELETE")

    def start(self):
        if self.request.method == "POST":
            leases.append(self.server.lease(self.request.client))
        else:
            leases.pop().release()
        return Response(status=204)


class Open(Handler):
    path = "/open/{gate}"
    queue = None

    def start(self):
        gates[self.request.params["gate"]].set()
        while on_open:
            on_open.pop()()
        return Response()


class State(Handler):
    path = "/state"
    methods = ("GET", "POST")
    queue = None

    def start(self):
        state = {"events": events, "counts": dict(counts), "overloaded": self.server.overloaded}
        return Response.json({**state, "status": self.server.status()})


class Metrics(Handler):
    path = "/metrics"
    queue = None

    def start(self):
        return Response(generate_latest(self.server.registry))


class Fail(Handler):
    path = "/fail/{how}"

    def start(self):
        match self.request.params["how"]:
            case "input":
                raise InputError("bad <input> \ud800")
            case "exit":
                sys.exit("top secret")
            case "disk":
                raise OSError(errno.ENOSPC, "top secret")
            case "nothing":
                return None
            case "queue":
                return Next("top secret", self.start)
            case "header":
                return Response(headers={"X-Note": "top secret\r\nSet-Cookie: a=b"})
            case "type":
                return Response("", "text/plain\nX-Note: top secret")
        raise RuntimeError("top secret")


class Later(Handler):
    path = "/later"

    def start(self):
        deferred = Deferred(on_abandon=lambda: events.append("abandoned"))
        if "fail" in self.request.query:
            on_open.append(lambda: deferred.fail(HttpError(502, "upstream failed")))
        else:
            on_open.append(lambda: deferred.resolve(Next("tag", lambda: Response("at last"))))
        events.append("deferred")
        return deferred


class Pieces(Stream):
    def __init__(self, query):
        self.query = query
        self.left = int(query.get("count", 0))

    def read(self):
        counts["reads"] += 1
        if self.left:
            self.left -= 1
            return b"x" * int(self.query.get("size", 1))
        if "fail" in self.query:
            raise RuntimeError("top secret")
        if "wait" in self.query and not gates["a"].is_set():
            on_open.append(self.wake)
            events.append("waiting")
            return b""
        return None

    def close(self):
        counts["closes"] += 1


class Streamed(Handler):
    path = "/stream"

    def start(self):
        return Response(Pieces(self.request.query))


class Big(Handler):
    path = "/big"

    def start(self):
        return Response(bytes(32 << 20))


class Legacy(Handler):
    segment = "Legacy"
    methods = ("GET", "POST")

    def start(self):
        return Response("legacy")

    def render_error(self, error):
        return Response(f"<h1>{error.title}</h1>", "text/html", status=error.status)

    def reply_headers(self):
        return {"Access-Control-Allow-Origin": "*"}


class Suffix(Handler):
    @classmethod
    def matches(cls, plugin, path):
        return path.endswith(".txt")

    def start(self):
        return Response(self.request.path)


class Probe(Plugin):
    name = "probe"
    handlers = tuple(kind for kind in Handler.__subclasses__() if kind.__module__ == __name__)

    def reload(self):
        note_and_wait("reloading", "b")
        raise InputError("the new data is damaged")

    def drain(self):
        print("drain hook called", flush=True)
        threading.Timer(0.3, gates["b"].set).start()

    def close(self):
        print("close hook called", flush=True)
