"""Stand-ins for the outside world, on loopback. Each starts at once and is a context manager."""

import json
import ssl
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from tests.tools import program


@dataclass
class Call:
    method: str
    path: str
    query: dict[str, str]
    headers: Mapping[str, str]
    body: bytes
    time: float = field(default_factory=time.perf_counter)


@dataclass
class Answer:
    """A `body` that is not bytes is sent piece by piece, with no declared length."""

    body: bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Mock(ThreadingHTTPServer):
    """Records `calls`, and gives the answers in `script` before any of its own.

    While `gate` is cleared, calls are recorded but not answered.
    """

    request_queue_size = 128

    def __init__(self, answer: Callable[[Call], Answer] | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.answer = answer or self.default_answer
        self.calls: list[Call] = []
        self.script: deque[Answer] = deque()
        self.gate = threading.Event()
        self.gate.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def default_answer(self, call: Call) -> Answer:
        return Answer(b'{"status": 200, "success": true}')

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # Callers get killed on purpose.
            super().handle_error(request, client_address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.gate.set()
        self.shutdown()
        self.server_close()


def serve_over_https(mock: Mock, folder: Path) -> Path:
    """Returns the new certificate, which is for `localhost` and signed by itself."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=t"
    arguments = ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *make.split(), *arguments], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    mock.socket = context.wrap_socket(mock.socket, server_side=True)
    return certificate


class _Handler(BaseHTTPRequestHandler):
    server: Mock
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        mock, url = self.server, urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        call = Call(self.command, url.path, query, dict(self.headers), body)
        mock.calls.append(call)
        mock.gate.wait()
        try:
            answer = mock.script.popleft()
        except IndexError:
            answer = mock.answer(call)
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        if isinstance(answer.body, bytes):
            self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        for piece in [answer.body] if isinstance(answer.body, bytes) else answer.body:
            self.wfile.write(piece)

    do_GET = do_POST

    def log_message(self, *_: Any) -> None:
        pass


class Documents(Mock):
    """A BeCalm document server. It answers in JSON at paths that end in /json, else in TSV."""

    def __init__(self, find: Callable[[str], tuple[str, str] | None], seconds_each: float = 0):
        super().__init__()
        self.find = find
        self.seconds_each = seconds_each

    @staticmethod
    def ids_of(call: Call) -> list[str]:
        [ids] = json.loads(call.body).values()
        return list(ids)

    @property
    def asked(self) -> list[str]:
        return [id for call in list(self.calls) for id in self.ids_of(call)]

    def default_answer(self, call: Call) -> Answer:
        ids = self.ids_of(call)
        time.sleep(self.seconds_each * len(ids))
        rows = [(id, *found) for id in reversed(ids) if (found := self.find(id))]
        if call.path.endswith("/json"):
            keys = ("externalId", "title", "text")
            return Answer(json.dumps([dict(zip(keys, row, strict=True)) for row in rows]).encode())
        return Answer("".join("\t".join(row) + "\n" for row in rows).encode())


class Efetch(Mock):
    """NCBI's efetch. `pubmed` and `pmc` hold each record's XML by its number."""

    def __init__(self) -> None:
        super().__init__()
        self.pubmed: dict[str, str] = {}
        self.pmc: dict[str, str] = {}

    def add(self, pmid: int | str, title: str, abstract: str = "") -> None:
        self.pubmed[str(pmid)] = pubmed_article(pmid, title, abstract)

    @property
    def forms(self) -> list[dict[str, str]]:
        return [dict(parse_qsl(call.body.decode())) for call in list(self.calls)]

    def default_answer(self, call: Call) -> Answer:
        form = dict(parse_qsl(call.body.decode()))
        is_pmc = form["db"] == "pmc"
        root, records = (
            ("pmc-articleset", self.pmc) if is_pmc else ("PubmedArticleSet", self.pubmed)
        )
        found = "".join(records.get(id, "") for id in form["id"].split(","))
        return Answer(f'<?xml version="1.0" ?>\n<{root}>{found}</{root}>'.encode())


def pubmed_article(pmid: int | str, title: str, abstract: str = "", version: int = 1) -> str:
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<ArticleTitle>{escape(title)}</ArticleTitle>"
        f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract>"
        "</Article></MedlineCitation></PubmedArticle>"
    )
