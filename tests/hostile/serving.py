"""A server for hostile requests, and a look at its memory."""

import re
from pathlib import Path

from mamba.server.config import merged
from mamba.server.config_file import find_config, read_config
from mamba.tagger import IndexWriter
from tests.hostile.requests import PIPELINE, PIPELINE_NAME
from tests.servers import ServerProcess
from tests.tools import program

PI_CAP = 256 * 10**6
MOST_PRIVATE_BYTES = 300 * 10**6


def _dictionary(path):
    with IndexWriter(path) as writer:
        gene = writer.add_entity("NCBIGene:7157", "GENE", "TP53", organism=9606)
        writer.add_name(gene, "TP53")
        writer.add_name(gene, "p53")
        writer.add_name(writer.add_entity("MESH:D001249", "DISEASE", "Asthma"), "asthma")
    return path


def server_in(folder, *, pi=False, dictionary=None, **config):
    """With the default limits, or with the Pi's profile under its cap."""
    (folder / "pipeline.yaml").write_text(PIPELINE)
    config = merged({"plugins": {"pipelines": {"files": {PIPELINE_NAME: "pipeline.yaml"}}}}, config)
    prefix = [program("prlimit"), f"--data={PI_CAP}", f"--stack={8 * 2**20}"] if pi else []
    config = merged(read_config(find_config("raspberry-pi")), config) if pi else config
    dictionary = dictionary or _dictionary(folder / "small.mdx")
    return ServerProcess(folder, config, dictionary=dictionary, prefix=prefix)


def send(server, request, body=None):
    """The status, the size of the reply and its start. A reply that is cut short raises."""
    headers = {"Content-Type": request.media_type}
    with server.post(
        request.path, data=body or request.body(), headers=headers, stream=True
    ) as reply:
        pieces = reply.iter_content(1 << 20)
        start = next(pieces, b"")
        return reply.status_code, len(start) + sum(map(len, pieces)), start[:300]


def peak_private_bytes(server):
    """Since the last call. Linux only."""
    process = Path(f"/proc/{server.process.pid}")
    status = (process / "status").read_text()
    peak, mapped = (int(re.search(rf"{key}:\s+(\d+)", status)[1]) for key in ("VmHWM", "RssFile"))
    (process / "clear_refs").write_text("5")
    return (peak - mapped) * 1024
