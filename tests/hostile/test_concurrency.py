"""A reply does not depend on what else the server is doing."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from mamba.formats import READ_FORMATS, WRITE_FORMATS
from tests.hostile.requests import PIPELINE_NAME
from tests.hostile.samples import sample
from tests.hostile.serving import server_in
from tests.shared_data import shared

TEXT = "TP53 is lost in asthma. " * 40


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_in(tmp_path_factory.mktemp("server")) as server:
        yield server


def _many_records(format):
    """Enough for reading to take several turns."""
    one = sample(format, TEXT)
    start, end = one.index(b">") + 1, one.rindex(b"<")
    return one[:start] + one[start:end] * 300 + one[end:]


def ordinary_requests():
    for format in READ_FORMATS:
        yield f"/v1/documents?from={format}", {"data": sample(format, TEXT)}
    for format in ("bioc-xml", "pubmed-xml", "jats"):
        yield f"/v1/documents?from={format}&to=tsv", {"data": _many_records(format)}
    for format in WRITE_FORMATS:
        yield f"/v1/documents?from=tsv&to={format}", {"data": sample("tsv", TEXT) * 20}
    yield f"/v1/pipelines/{PIPELINE_NAME}", {"data": TEXT}
    yield "/v1/annotate", {"json": {"text": TEXT, "terms": ["lost"]}}
    yield "/v1/annotate", {"json": {"documents": [{"text": TEXT}] * 200}}
    yield "/v1/pubannotation", {"json": [{"text": TEXT}] * 20}
    for action in ("GetEntities", "GetHTML", "GetURI", "Extract", "OpenAnnotation"):
        yield f"/{action}", {"data": {"document": sample("html", TEXT)}}
    yield "/ResolveName", {"data": {"names": "TP53\nasthma"}}


def assert_same_side_by_side(server, requests, rounds):
    def ask(number):
        path, options = requests[number]
        reply = server.post(path, **options)
        assert reply.status_code == 200, (path, reply.text)
        return reply.content

    alone = [ask(number) for number in range(len(requests))]

    def client(seed):
        order = [*range(len(requests))] * rounds
        random.Random(seed).shuffle(order)
        return [requests[number][0] for number in order if ask(number) != alone[number]]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(client, range(8))) == [[]] * 8


def test_eight_clients_get_what_one_would(server):
    assert_same_side_by_side(server, list(ordinary_requests()), rounds=1)


def test_real_xml_from_eight_clients(server):
    names = ("pmc_jats.nxml", "bioc_pmc_fulltext.xml", "pubmed_efetch_2024.xml")
    files = [shared(f"data/formats/{name}").read_bytes() for name in names]
    assert_same_side_by_side(server, [("/v1/documents", {"data": each}) for each in files], 4)
