"""BeCalm's side of a bulk job. It has its own process, so it delays no client being timed."""

import json
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import click

from loadtests.inputs import abstracts
from loadtests.server_process import LOOPBACK, Client, Running, listening

_PATIENCE_SECONDS = 300
_annotations_by_job: dict[str, int] = {}


@contextmanager
def running_metaserver() -> Iterator[Running]:
    with listening([sys.executable, "-m", "loadtests.metaserver", "{port}"]) as metaserver:
        yield metaserver


def submit_job(client: Client, metaserver_port: int, size: int) -> str:
    """Ask for documents that no cache has seen, and return the job's name."""
    job, url = secrets.token_hex(8), f"http://{LOOPBACK}:{metaserver_port}"
    servers = {"abstract server": {"key": "abstracts", "url": f"{url}/documents"}}
    documents = [{"document_id": f"{job}-{n}", "source": "ABSTRACT SERVER"} for n in range(size)]
    order = {
        "method": "getAnnotations",
        "custom_parameters": {"apikey": "key", "apiurl": f"{url}/api", "servers": servers},
        "parameters": {"communication_id": job, "documents": documents},
    }
    client.call("/BeCalm", order)
    return job


def await_delivery(metaserver_port: int, job: str) -> int:
    """The number of annotations delivered. Raises if there are none."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with closing(Client(metaserver_port)) as client:
        while (count := json.loads(client.call(f"/{job}"))) is None and time.monotonic() < deadline:
            time.sleep(0.05)
    if not count:
        raise OSError("a job was not delivered, or had no annotations")
    return int(count)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._reply(_annotations_by_job.get(self.path[1:]))

    def do_POST(self) -> None:
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"]))
        if url.path == "/documents":
            texts = abstracts()
            self._reply(
                [
                    {"externalId": id_, "title": "", "text": texts[hash(id_) % len(texts)]}
                    for id_ in json.loads(body)["abstracts"]
                ]
            )
        else:
            job = parse_qs(url.query)["communicationId"][0]
            _annotations_by_job[job] = body.count(b'"annotated_text"')
            self._reply({"status": 200, "success": True})

    def _reply(self, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@click.command()
@click.option("--port", type=int, required=True)
def main(port: int) -> None:
    abstracts()
    _Server((LOOPBACK, port), _Handler).serve_forever()


if __name__ == "__main__":
    main()
