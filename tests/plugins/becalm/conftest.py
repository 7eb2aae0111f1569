import pytest

from tests.jobs.mocks import Documents, Mock
from tests.jobs.setups import get_annotations, job_server, numbered, wait_for_job


class Metaserver:
    """Serves `texts`, or else numbered documents, and receives the results."""

    def __init__(self, server, receiver, documents):
        self.server, self.receiver, self.documents = server, receiver, documents
        self.texts = {}
        documents.find = lambda id: self.texts.get(id) or numbered(id)

    def request(self, wanted, custom=None, **parameters):
        custom = {"cache": False, **(custom or {})}  # A later mock may get the same port.
        return get_annotations(self.receiver, self.documents, wanted, custom, **parameters)

    def run(self, request, state="done"):
        """The job's status at its end."""
        reply = self.server.post("/BeCalm", json=request)
        assert reply.json()["success"], reply.text
        return wait_for_job(self.server, reply.headers["Location"], state=state)

    def annotate(self, title, abstract, custom=None, **parameters):
        """The callback for one document."""
        self.texts["X"] = (title, abstract)
        self.run(self.request(["X"], custom, **parameters))
        return self.receiver.calls[-1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    jobs = {"max_documents": 500, "callbacks": {"attempts": 3, "retry_seconds": 0.01}}
    with job_server(tmp_path_factory.mktemp("becalm"), jobs) as server:
        yield server


@pytest.fixture
def meta(server):
    with Mock() as receiver, Documents(numbered) as documents:
        yield Metaserver(server, receiver, documents)
