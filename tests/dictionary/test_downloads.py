import gzip
import hashlib
import io
import lzma
import re
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest

from mamba.dictionary.downloads import Downloads
from mamba.errors import MambaError
from tests.dictionary.building import Recorder, built, found, write
from tests.shared_data import REPOSITORY, shared

CONTENT = bytes(range(256)) * 4096


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        mirror.ranges.append(self.headers["Range"])
        body = mirror.files.get(self.path.partition("?")[0].rpartition("/")[2])
        if body is None or mirror.answers_left == 0:
            self.send_error(404 if body is None else 503)
            return
        mirror.answers_left -= 1
        body = gzip.compress(body, 0, mtime=0) if mirror.encodes else body
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        start = 0
        if mirror.resumes and self.headers["If-Range"] == etag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        if mirror.encodes:
            self.send_header("Content-Encoding", "gzip")
        self.send_header("ETag", etag)
        self.send_header("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT")
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start:][: mirror.cut_after])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.ranges = {"a.bin": CONTENT}, []
        server.resumes, server.cut_after, server.answers_left = True, None, 1000
        server.encodes = False
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}/a.bin"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def downloads(mirror, tmp_path):
    def make(reporter=None, **options):
        cache = tmp_path / "cache"
        return Downloads(reporter or Recorder(), cache=cache, allow_hosts=[mirror.host], **options)

    return make


def interrupt(mirror, downloads):
    mirror.cut_after, mirror.answers_left = 2**19, 1
    with pytest.raises(MambaError, match="build again to resume"):
        downloads().fetch(mirror.url)
    mirror.cut_after, mirror.answers_left = None, 1000


def test_a_download_shows_progress_and_is_cached(mirror, downloads):
    reporter = Recorder()
    path, provenance = downloads(reporter).fetch(mirror.url + "?key=secret")
    assert path.read_bytes() == CONTENT
    assert provenance == {
        "url": mirror.url,
        "sha256": hashlib.sha256(CONTENT).hexdigest(),
        "version": "Mon, 01 Jan 2024 00:00:00 GMT",
    }
    assert reporter.steps[-1] == ("Downloading a.bin", len(CONTENT), len(CONTENT))
    assert downloads().fetch(mirror.url + "?key=secret") == (path, provenance)
    assert len(mirror.ranges) == 1


def test_refresh_or_a_new_checksum_downloads_again(mirror, downloads):
    downloads().fetch(mirror.url)
    mirror.files["a.bin"] = b"second"
    assert downloads(refresh=True).fetch(mirror.url)[0].read_bytes() == b"second"
    mirror.files["a.bin"] = b"third"
    checksum = hashlib.sha256(b"third").hexdigest()
    assert downloads().fetch(mirror.url, checksum)[0].read_bytes() == b"third"


def test_a_cut_transfer_resumes_by_itself(mirror, downloads):
    mirror.cut_after = 100_000
    assert downloads().fetch(mirror.url)[0].read_bytes() == CONTENT
    assert mirror.ranges[:3] == [None, "bytes=100000-", "bytes=200000-"]


def test_the_next_build_resumes(mirror, downloads):
    interrupt(mirror, downloads)
    assert downloads().fetch(mirror.url)[0].read_bytes() == CONTENT
    assert mirror.ranges[-1] == f"bytes={2**19}-"


def test_a_file_that_changed_meanwhile_is_not_spliced(mirror, downloads):
    interrupt(mirror, downloads)
    mirror.files["a.bin"] = CONTENT[::-1]
    assert downloads().fetch(mirror.url)[0].read_bytes() == CONTENT[::-1]


def test_a_transfer_that_the_server_compressed_starts_afresh(mirror, downloads):
    mirror.encodes = True
    interrupt(mirror, downloads)
    assert downloads().fetch(mirror.url)[0].read_bytes() == CONTENT
    assert mirror.ranges[-1] is None


def test_a_server_that_always_cuts_and_cannot_resume_is_given_up(mirror, downloads):
    mirror.cut_after, mirror.resumes = 2**19, False
    with pytest.raises(MambaError, match="cannot download"):
        downloads().fetch(mirror.url)
    assert len(mirror.ranges) == 2


def test_a_wrong_checksum_keeps_nothing(mirror, downloads, tmp_path):
    with pytest.raises(MambaError, match="has the SHA-256 checksum"):
        downloads().fetch(mirror.url, "0" * 64)
    assert all(path.stat().st_size < 1000 for path in (tmp_path / "cache").glob("*/*/*"))


def test_a_missing_file_names_its_address(mirror, downloads):
    with pytest.raises(MambaError, match=r"a\.bin2: the server answered 404"):
        downloads().fetch(mirror.url + "2")


def test_a_loopback_host_must_be_allowed(mirror, tmp_path):
    with pytest.raises(MambaError, match="--allow-host"):
        Downloads(Recorder(), cache=tmp_path).fetch(mirror.url)
    assert mirror.ranges == []


def real(name, lines=2000):
    with lzma.open(shared(f"data/vocab/{name}.xz")) as stream:
        return b"".join(islice(stream, lines))


def tar(**files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def mirrored(name, mirror, folder):
    """A shipped recipe, with the mirror in place of every host."""
    text = (REPOSITORY / f"dictionaries/{name}.yaml").read_text()
    return write(folder / f"{name}.yaml", re.sub(r"https?://[^/]+", f"http://{mirror.host}", text))


def test_the_full_recipe_on_real_files(mirror, downloads, tmp_path):
    recipe = mirrored("full", mirror, tmp_path)
    string = {
        "info": gzip.compress(real("9606.protein.info.v12.0.txt", 50)),
        "aliases": gzip.compress(real("4932.protein.aliases.v12.0.txt", 500)),
    }
    for name, kind in re.findall(r"(\d+\.protein\.(\w+)\S+)", recipe.read_text()):
        mirror.files[name] = string[kind]
    genes = gzip.compress(real("Homo_sapiens.gene_info", 7000))
    mirror.files |= {
        "Homo_sapiens.gene_info.gz": genes,
        "Mus_musculus.gene_info.gz": genes,
        "CID-Synonym-filtered.gz": gzip.compress(real("pubchem_cid_synonyms.tsv")),
        "taxdump.tar.gz": tar(
            **{f"{part}.dmp": real(f"ncbi_{part}_2013.dmp") for part in ("names", "nodes")}
        ),
        **{f"{name}.obo": real(f"{name}.obo", 3000) for name in ("go", "bto", "doid")},
    }
    tagger = built(tmp_path, recipe, downloads=downloads())
    text = "ARF5, OXI3, XIST, monoisopropanolamine, eubacteria, HEK-293 cells, hemangiosarcoma"
    assert [ids for _, ids in found(tagger, text + ", phosphopyruvate hydratase complex")] == [
        "STRING:9606.ENSP00000000233",
        "STRING:4932.Q0045",
        "NCBIGene:7503",
        "CID:4",
        "NCBITaxon:2",
        "BTO:0000007",
        "DOID:0001816",
        "GO:0000015",
    ]
    ontology = tagger.index.info["sources"][-1]
    assert ontology["version"] == "releases/2024-01-31/doid.obo"
    assert ontology["sha256"] == hashlib.sha256(mirror.files["doid.obo"]).hexdigest()


def test_the_jensenlab_recipe_on_real_files(mirror, downloads, tmp_path):
    parts = ("entities", "names", "groups")
    files = {f"tagger_{part}.tsv": real(f"jensenlab/LSFC_{part}.tsv", None) for part in parts}
    files["tagger_global.tsv"] = real("jensenlab/all_global.tsv")
    mirror.files["tagger_dictionary.tar.gz"] = tar(**files)
    tagger = built(tmp_path, mirrored("jensenlab", mirror, tmp_path), downloads=downloads())
    assert found(tagger, "Some lifestyle factors") == [("lifestyle factors", "LFID:0000000")]
