"""One browser and one server for all the tests of the page."""

import pytest

from mamba.tagger import IndexWriter
from tests.jobs.mocks import Efetch
from tests.plugins.chromium import chromium
from tests.plugins.web.visitor import TOKEN, Visitor
from tests.servers import PATIENCE, ServerProcess

# Id, type, preferred name, cross-references, organism, names.
ENTITIES = [
    ("NCBIGene:7157", "GENE", "TP53", ("HGNC:11998", "UniProt:P04637"), 9606, ["TP53", "p53"]),
    ("NCBIGene:22059", "GENE", "Trp53", ("MGI:98834",), 10090, ["p53"]),
    ("NCBIGene:3630", "GENE", "INS", (), 9606, ["insulin"]),
    ("MESH:D007328", "CHEMICAL", "Insulin", (), 0, ["insulin"]),
    ("MESH:D001241", "CHEMICAL", "Aspirin", ("CID:2244",), 0, ["aspirin"]),
    ("MESH:D001249", "DISEASE", "Asthma", ("DOID:2841",), 0, ["asthma"]),
    ("MESH:D003550", "DISEASE", "Mucoviscidosis", ("DOID:1485",), 0, ["cystic fibrosis"]),
    ("NCBITaxon:7955", "ORGANISM", "Danio rerio", (), 7955, ["zebrafish"]),
    ("UBERON:0002048", "TISSUE_AND_ORGAN", "lung", (), 0, ["lung"]),
    ("javascript:alert(1)", "CELL_LINE", "<img src=x onerror=alert(1)>", (), 0, ["zorbax"]),
    ("+1", "CHEMICAL", '=HYPERLINK("x",\t"α")', (), 0, ["formulin"]),
    *((f"LAB:{n}", "CHEMICAL", f"labname{n}", (), 0, [f"labname{n}"]) for n in range(60)),
]


@pytest.fixture(scope="package")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "small.mdx"
    with IndexWriter(path) as writer:
        writer.info["sources"] = [{"name": "Test <b>names</b>", "version": "7", "licence": "CC0"}]
        for *entity, names in ENTITIES:
            handle = writer.add_entity(*entity)
            for name in names:
                writer.add_name(handle, name)
    return path


@pytest.fixture(scope="package")
def efetch():
    with Efetch() as efetch:
        yield efetch


@pytest.fixture(scope="package")
def server_with(tmp_path_factory, index, efetch):
    def server_with(**config):
        config = {
            "admin_token": TOKEN,
            "allow_hosts": [efetch.host],
            "limits": {"body_bytes": 2_000_000},
            "plugins": {"jobs": {"ncbi": {"requests_per_second": 1000}}},
        } | config
        folder = tmp_path_factory.mktemp("server")
        return ServerProcess(folder, config, dictionary=index, env={"MAMBA_EFETCH_URL": efetch.url})

    return server_with


@pytest.fixture(scope="package")
def server(server_with):
    with server_with() as server:
        yield server


@pytest.fixture(scope="package")
def starter_server(tmp_path_factory):
    """For what needs a model or a hierarchy."""
    with ServerProcess(tmp_path_factory.mktemp("starter"), {"admin_token": TOKEN}) as server:
        yield server


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def context(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(1000 * PATIENCE)
    return context


@pytest.fixture(scope="package")
def tab(context):
    """Opening a tab takes longer than most tests."""
    return Visitor(context.new_page())


@pytest.fixture
def visit(tab):
    """Opens a server's page. Afterwards, the page must not have misbehaved."""
    yield lambda server, fragment="": tab.open(server.url, fragment)
    assert tab.leave() == []


@pytest.fixture
def visitor(visit, server):
    return visit(server)
