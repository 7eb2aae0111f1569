import pytest

from mamba.tagger import IndexWriter
from tests.jobs.mocks import Answer, Efetch, Mock
from tests.plugins.jensenlab.service.sample import TOKEN
from tests.servers import ServerProcess

# id, type, cross-references, organism, names (the preferred one first)
ENTITIES = [
    ("NCBIGene:19", "GENE", ["STRING:9606.ENSP00000000001"], 9606, ["ABC1"]),
    ("NCBIGene:11303", "GENE", ["STRING:10090.ENSMUSP00000000002"], 10090, ["Abca1", "ABC1"]),
    ("NCBIGene:373945", "GENE", [], 9031, ["OVAL7"]),
    ("NCBITaxon:10090", "ORGANISM", [], 10090, ["Mus musculus", "mouse"]),
    ("NCBITaxon:9031", "ORGANISM", [], 9031, ["Gallus gallus", "chicken"]),
    ("MESH:D006073", "DISEASE", ["DOID:0000001"], 0, ["gout"]),
    ("MESH:D003424", "DISEASE", ["DOID:8778"], 0, ["Crohn's disease"]),
    ("MESH:D008549", "DISEASE", [], 0, ["Ménière disease"]),
    ("NCBIGene:1756", "GENE", ["STRING:9606.ENSP00000000003"], 9606, ["DMD"]),
    ("MESH:D020388", "DISEASE", ["DOID:11723"], 0, ["DMD"]),
    ("MESH:D001241", "CHEMICAL", ["CID:2244"], 0, ["aspirin"]),
    ("MESH:C012499", "CHEMICAL", [], 0, ["1,2-dichloroethane"]),
]


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("jensenlab") / "small.mdx"
    with IndexWriter(path) as writer:
        for id, type, xrefs, organism, names in ENTITIES:
            handle = writer.add_entity(id, type, names[0], xrefs=xrefs, organism=organism)
            for name in names:
                writer.add_name(handle, name)
    return path


@pytest.fixture(scope="session")
def site():
    """A web site whose `pages` the tests fill in."""
    pages = {}
    with Mock(lambda call: pages.get(call.path, Answer(status=404))) as mock:
        mock.pages = pages
        yield mock


@pytest.fixture(scope="session")
def efetch():
    with Efetch() as mock:
        yield mock


@pytest.fixture(scope="session")
def server(tmp_path_factory, index, site, efetch):
    config = {
        "admin_token": TOKEN,
        "allow_hosts": [site.host, efetch.host],
        "plugins": {
            "jensenlab": {"doi_url": f"{site.url}/doi/", "max_matches": 5000},
            "jobs": {
                "ncbi": {"url": efetch.url, "requests_per_second": 1000},
                "downloads": {"attempts": 2, "retry_seconds": 0.01},
                "outbound": {"max_bytes": 100_000},
            },
        },
    }
    with ServerProcess(tmp_path_factory.mktemp("server"), config, dictionary=index) as process:
        yield process
