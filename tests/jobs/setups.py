"""A small dictionary, documents that name its entries, and servers that run jobs on them."""

import json
import threading

from mamba.tagger import IndexWriter
from tests.jobs.mocks import Documents
from tests.servers import ServerProcess, wait_until

ENTITIES = [
    ("NCBIGene:7157", "GENE", "TP53", ["STRING:9606.ENSP00000269305"], 9606, []),
    ("NCBIGene:3630", "GENE", "INS", [], 9606, ["insulin"]),
    ("NCBIGene:1", "GENE", "ABC1A", [], 9606, ["ABC1"]),
    ("NCBIGene:2", "GENE", "ABC1B", [], 9606, ["ABC1"]),
    ("MESH:D007328", "CHEMICAL", "insulin", [], 0, []),
    ("MESH:D001241", "CHEMICAL", "aspirin", [], 0, []),
    ("MESH:D001249", "DISEASE", "asthma", ["DOID:2841"], 0, []),
    ("MESH:D003550", "DISEASE", "cystic fibrosis", [], 0, []),
    ("NCBITaxon:10090", "ORGANISM", "mouse", [], 10090, []),
    ("UBERON:0002107", "TISSUE_AND_ORGAN", "liver", ["BTO:0000759"], 0, []),
    ("GO:0005634", "SUBCELLULAR_STRUCTURE", "nucleus", [], 0, []),
    ("CVCL:0030", "CELL_LINE", "HeLa", [], 0, []),
]


def write_dictionary(path, entities=ENTITIES):
    with IndexWriter(path) as writer:
        for id, type, name, xrefs, organism, synonyms in entities:
            handle = writer.add_entity(id, type, name, xrefs, organism)
            for each in (name, *synonyms):
                writer.add_name(handle, each)
    return path


def numbered(id):
    """Every id that does not start with "unknown" is a document with two names."""
    return None if id.startswith("unknown") else (f"TP53 study {id}", "It concerns asthma.")


def ids(count):
    return [f"d{number}" for number in range(count)]


def job_server(folder, jobs=None, becalm=None, *, options=None, **config):
    """It may reach loopback and retries at once. NCBI is off unless `jobs` says where it is."""
    folder.mkdir(parents=True, exist_ok=True)
    quick = {"retry_seconds": 0.01}
    jobs = {"downloads": quick, "callbacks": quick, "ncbi": {"enabled": False}, **(jobs or {})}
    plugins = {"jobs": jobs, "becalm": becalm or {}}
    config = {"allow_hosts": ["127.0.0.1"], "plugins": plugins, **config}
    dictionary = write_dictionary(folder / "small.mdx")
    return ServerProcess(folder, config, dictionary=dictionary, **(options or {}))


class HeldDocuments(Documents):
    """Answers at once for the documents before number `first_held`; the rest wait for `release`."""

    def __init__(self, first_held):
        super().__init__(numbered)
        self._first_held = first_held
        self._released = threading.Event()
        self.release = self._released.set

    def default_answer(self, call):
        if int(self.ids_of(call)[-1][1:]) >= self._first_held:
            self._released.wait()
        return super().default_answer(call)

    def __exit__(self, *_):
        self.release()
        super().__exit__()


def start_job(server, /, **request):
    reply = server.post("/v1/jobs", json=request)
    assert reply.status_code == 202, reply.text
    return reply.headers["Location"]


def fetch_job(server, documents, wanted, /, **request):
    return start_job(server, server={"url": documents.url, "ids": wanted}, **request)


def wait_for_job(server, job, **expected):
    """The status, once it has these values."""

    def reached():
        status = server.get(job).json()
        return expected.items() <= status.items() and status

    return wait_until(reached, f"the job to have {expected}")


def streamed(server, job, **query):
    lines = server.get(f"{job}/stream", params=query).content.splitlines()
    return [json.loads(line) for line in lines]


def get_annotations(receiver, documents, wanted, custom=None, /, **parameters):
    """A BeCalm request."""
    return {
        "name": "BeCalm",
        "method": "getAnnotations",
        "becalm_key": "secret-1",
        "custom_parameters": {
            "apikey": "key-1",
            "apiurl": f"{receiver.url}/api",
            "servers": {"abstract server": {"key": "abstracts", "url": documents.url}},
            **(custom or {}),
        },
        "parameters": {
            "communication_id": 42,
            "documents": [{"document_id": id, "source": "ABSTRACT SERVER"} for id in wanted],
            **parameters,
        },
    }
