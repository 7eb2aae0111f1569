"""Work that has been accepted waits while other requests hold the memory."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.jobs.setups import job_server, start_job, streamed, wait_for_job
from tests.servers import wait_until

HOG = """
import time
from mamba.budget import hold
from mamba.server import Handler, Plugin, Response

class Hold(Handler):
    path = "/hold"

    def start(self):
        hold("ballast", 97_000_000)
        (flag := self.server.state_dir / "holding").touch()
        while flag.exists():
            time.sleep(0.02)
        return Response()

class Hog(Plugin):
    name = "hog"
    handlers = (Hold,)
"""


def test_a_job_and_a_streamed_reply_wait_out_a_shortage(tmp_path):
    (folder := tmp_path / "plugins").mkdir()
    (folder / "hog.py").write_text(HOG)
    documents = [{"text": "TP53"}, {"text": "TP53 " + "a " * 400_000}, {"text": "asthma"}]
    limits = dict.fromkeys(("memory", "client_memory", "request_memory"), 100_000_000)
    with (
        ThreadPoolExecutor(2) as pool,
        job_server(tmp_path, plugin_folders=[folder], limits=limits) as server,
    ):
        job = start_job(server, documents=documents, limit=0)
        wait_for_job(server, job, state="paused")
        pool.submit(server.get, "/hold")
        wait_until((flag := server.state_dir / "holding").exists)
        server.post(f"{job}/more", json={"count": 3})
        reply = pool.submit(server.post, "/v1/annotate", json={"documents": documents})
        time.sleep(5.5)
        have_waited = not reply.done(), server.get(job).json()["done"] < 3
        flag.unlink()
        assert have_waited == (True, True)
        wait_for_job(server, job, state="done", failed=0)
        for found in (streamed(server, job), reply.result().json()["documents"]):
            assert [len(each["annotations"]) for each in found] == [1, 1, 1]
