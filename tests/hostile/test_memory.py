"""No request takes the server's memory. `python -m loadtests.hostile` tries far more of them."""

import gzip
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mamba.formats import READ_FORMATS
from tests.formats.samples import parse
from tests.hostile import requests
from tests.hostile.samples import sample
from tests.hostile.serving import MOST_PRIVATE_BYTES, peak_private_bytes, send, server_in
from tests.servers import ServerProcess, wait_until
from tests.shared_data import shared

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
PI_BODY, DEFAULT_BODY = 2**19, 2**24
PROSE = "TP53 is lost in asthma, as was seen in 12 of the patients (α = 0.05) that we followed. "


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    with server_in(tmp_path_factory.mktemp("pi"), pi=True) as server:
        yield server


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    with server_in(tmp_path_factory.mktemp("default")) as server:
        yield server


def assert_well(server):
    assert server.post("/v1/annotate", json={"text": "TP53"}).json()["annotations"]
    assert "ERROR" not in server.log  # As for memory that ran out before it was charged.
    wait_until(
        lambda: server.metric("mamba_open_memory") == server.metric("mamba_open_disk") == 0,
        "every charge to be given back",
    )


@pytest.mark.parametrize("format", READ_FORMATS)
def test_every_format_has_a_sample(format):
    [document] = parse(sample(format, "TP53 in asthma"), format)
    assert "TP53 in asthma" in document.text


def test_under_the_pis_cap_every_request_is_answered(pi):
    for request in requests.every_kind(PI_BODY, fillers_each=1):
        if request.label == "/v1/documents on documents":
            continue  # Ten seconds, and the pipeline's route reads and spools the same body alike.
        status, _, start = send(pi, request)
        assert status < 500, (request.label, start)
    assert_well(pi)


@pytest.mark.parametrize("label", ["many rows", "cas-json, dense", "long terms"])
def test_under_the_pis_cap_many_at_once_are_answered(pi, label):
    [request] = [each for each in requests.reported(PI_BODY) if each.label == label]
    with ThreadPoolExecutor(6) as pool:
        statuses = {status for status, _, _ in pool.map(send, [pi] * 6, [request] * 6)}
    assert statuses <= {200, 413, 429, 503}
    assert_well(pi)


def test_a_request_stays_under_300_mb(default):
    for request in requests.reported(DEFAULT_BODY - 100):
        status, _, start = send(default, request)
        assert status in (200, 413), (request.label, start)
        assert peak_private_bytes(default) < MOST_PRIVATE_BYTES, request.label
    assert_well(default)


def test_16_mb_of_prose_is_tagged(default):
    count = (DEFAULT_BODY - 100) // len(PROSE.encode())
    peak_private_bytes(default)
    reply = default.post(
        "/v1/annotate?title=Asthma",
        data=(PROSE * count).encode(),
        headers={"Content-Type": "text/plain"},
    )
    annotations = reply.json()["annotations"]
    assert len(annotations) == 1 + 2 * count
    assert annotations[-1]["start"] == len("Asthma ") + len(PROSE) * (count - 1) + 16
    assert peak_private_bytes(default) < MOST_PRIVATE_BYTES


def test_16_mb_of_abstracts_are_tagged_with_the_starter(tmp_path):
    rows = gzip.decompress(shared("data/abstracts.tsv.gz").read_bytes())
    text = rows[: rows.rindex(b"\n", 0, DEFAULT_BODY - 100)]
    with ServerProcess(tmp_path) as server:
        reply = server.post("/v1/annotate", data=text, headers={"Content-Type": "text/plain"})
        assert reply.ok, reply.text
        assert reply.json()["annotations"][-1]["end"] > len(text.decode()) - 5000
        assert peak_private_bytes(server) < MOST_PRIVATE_BYTES


def test_a_text_too_long_for_a_document_is_sent_to_the_route_that_takes_it(default):
    refusal = default.post("/v1/documents?from=text", data=(PROSE * 150_000).encode())
    assert refusal.status_code == 413
    assert "send it to /v1/annotate" in refusal.text


def test_100000_documents_are_tagged(default):
    documents = [{"id": number, "title": "Asthma", "text": PROSE} for number in range(100_000)]
    found = default.post("/v1/annotate", json={"documents": documents}).json()["documents"]
    assert [(each["id"], len(each["annotations"])) for each in found] == [
        (number, 3) for number in range(100_000)
    ]


def test_tag_names_of_uploads_are_not_kept(default):
    def upload(round_):
        tags = "".join(f"<n{round_}x{number}{'y' * 400}/>" for number in range(10_000))
        assert default.post("/v1/documents?from=jats", data=sample("jats", tags)).ok
        peak_private_bytes(default)
        return peak_private_bytes(default)

    sizes = [upload(round_) for round_ in range(12)]
    assert sizes[-1] - sizes[1] < 20 * 10**6


def test_a_client_that_holds_its_share_leaves_room_for_others(tmp_path):
    limits = {"request_memory": 12_000_000, "client_memory": 12_000_000}
    body = b'{"documents":[%b]}' % b",".join([b'{"text":"%b"}' % (b"p53 " * 500)] * 3500)
    head = b"POST /v1/annotate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    with server_in(tmp_path, limits=limits) as server:
        with server.connect() as slow_reader:
            slow_reader.sendall(head % len(body) + body)
            wait_until(lambda: server.metric("mamba_open_memory") > 7_000_000)
            refusal = server.post("/v1/annotate", data=body)
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
            assert "limits.client_memory" in refusal.text
            assert server.post("/v1/annotate", json={"text": "TP53"}).ok
        assert_well(server)


def test_temporary_files_are_limited(tmp_path):
    with server_in(tmp_path, limits={"client_disk": 1_000_000}) as server:
        refusal = server.post("/v1/documents?from=tsv", data=f"1\t{PROSE}\n".encode() * 20_000)
        assert refusal.status_code == 429
        assert "limits.client_disk" in refusal.text
        assert_well(server)
