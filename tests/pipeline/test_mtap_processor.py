import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.servers import wait_until

mtap = pytest.importorskip("mtap")


@contextmanager
def service(log, *arguments):
    """Runs on a free port of loopback, and gives its address."""
    with log.open("w") as stream:
        command = [sys.executable, "-m", *map(str, arguments), "--host", "127.0.0.1", "--port", "0"]
        process = subprocess.Popen(command, stdout=stream, stderr=stream)

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"127\.0\.0\.1:[1-9]\d+(?=\D)", log.read_text())

    try:
        yield wait_until(address, "the service to listen")[0]
    finally:
        process.kill()
        process.wait()


def test_in_a_pipeline_with_the_events_service(index, tmp_path):
    ours = "mamba.pipeline.mtap_processor", "--dictionary", index
    with (
        service(tmp_path / "events.log", "mtap", "events") as events,
        service(tmp_path / "processor.log", *ours, "--events", events) as address,
        mtap.events_client(events) as client,
        mtap.Event(client=client) as event,
    ):
        document = event.create_document("plaintext", "𝛼 TP53 in asthma")
        genes = {"types": ["GENE"], "index": "genes"}
        pipeline = mtap.Pipeline(
            mtap.RemoteProcessor("mamba-ner", address=address),
            mtap.RemoteProcessor("mamba-ner", address=address, component_id="g", params=genes),
            events_address=events,
        )
        pipeline.run(document)

        assert [(x.text, x.type, list(x.ids), x.name) for x in document.labels["entities"]] == [
            ("TP53", "GENE", ["G:1"], "TP53"),
            ("asthma", "DISEASE", ["D:1"], "asthma"),
        ]
        assert [label.text for label in document.labels["genes"]] == ["TP53"]
