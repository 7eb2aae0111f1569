"""A server that runs from the original's files."""

import re
import signal
import textwrap

import pytest

from tests.plugins.jensenlab.service.sample import ABC1, ADMIN, GOUT, TOKEN, rows
from tests.servers import ServerProcess, wait_until
from tests.shared_data import REPOSITORY

INI = """
[SERVER]
host : localhost
port : 8201
plugins : blackmamba; tagger; reflect
www_dir : %(home)s/www

[QUEUES]
main : priority; threads=2;
tagging : priority; threads=3;

[HTTP]
max_msg_content : 5000

[GLOBALS]
entities_file : %(home)s/entities.tsv
names_file : %(home)s/names.tsv

[GLOBALS]
global_file : %(home)s/global.tsv
local_file : %(home)s/local.tsv
changelog_file : %(home)s/changes.log
java_scripts : https://example.org/popup.js

[STYLES]
1 : color: red;

[TYPES]
1 : x >= 0

[USER-SETTINGS]
proteins : 1
editor : 0
"""
TIME = "24122015 10:00:00.000000"
FILES = {
    "entities.tsv": "1\t9606\tENSP00000000001\n2\t-26\tDOID:0000001\n3\t-1\tCIDs00002244\n",
    "names.tsv": "1\tABC1\n2\tgout\n2\tdrop\n3\taspirin\n3\tEcotrin\n",
    "global.tsv": "drop\tt\n",
    "local.tsv": "gout\t77\tt\n",
    "changes.log": f"{TIME}\tAddName\tpodagra\t-26\tDOID:0000001\nno edit\n"
    f"{TIME}\tAddName\t---\t-26\tDOID:0000001\n"
    + "".join(f"{TIME}\tBlockName\tEcotrin\t{document}\n" for document in range(5)),
    "www/index.html": "our front page",
    "www/extract/my logo.png": "a picture",
    "www/large.txt": "0123456789" * 100_000,
    "www/.env": "secret",
    "www-private/key.txt": "secret",
}


def deploy(home, more_ini="", more_files=None):
    files = {
        **FILES,
        "tagger.ini": f"[DEFAULT]\nhome : {home}\n{INI}{more_ini}",
        **(more_files or {}),
    }
    for name, text in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)
    (home / "www" / "link.txt").symlink_to(home / "www-private" / "key.txt")
    env = {"MAMBA_ADMIN_TOKEN": TOKEN, "MAMBA_CACHE_DIR": str(home / "cache")}
    return ServerProcess(home, arguments=["--config", home / "tagger.ini"], env=env)


def documented(language, containing):
    page = (REPOSITORY / "docs" / "migrating.md").read_text(encoding="utf-8")
    blocks = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    [block] = [block for block in blocks if containing in block]
    return textwrap.dedent(block)


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    ported = {"ported/count_names.py": documented("python", "(Plugin)")}
    home = tmp_path_factory.mktemp("deployment")
    with deploy(home, documented("ini", "plugin_folders"), ported) as process:
        yield process


def test_the_dictionary_files_are_served_by_the_originals_rules(deployed):
    assert deployed.get("/v1/dictionary").json()["profile"] == "jensenlab"
    assert rows(deployed, "abc-1, drop, gout") == f"abc-1\t9606\tENSP00000000001\n{GOUT}"
    assert rows(deployed, "gout", pmid="77") == ""


def test_queues_limits_and_settings_are_in_force(deployed):
    assert "<td>tag</td><td>0</td><td>0</td><td>3</td>" in deployed.get("/GetStatus").text
    assert deployed.post("/GetEntities", data={"document": "x" * 5000}).status_code == 413
    assert rows(deployed, "ABC1 aspirin", None) == ABC1
    assert deployed.get("/GetUserSettings").text == "proteins\t1\neditor\t0\n"
    assert "[SERVER] plugins is not honoured" in deployed.log


def test_styles_and_the_snippet(deployed):
    form = {"document": "<head></head>ABC1 gout", "entity_types": "9606 -26"}
    reply = deployed.post("/GetHTML", data=form)
    assert re.findall('reflect_match" style="(.*?)"', reply.text) == ["color: red !important;", ""]
    assert 'src="https://example.org/popup.js"></script></head>' in reply.text
    assert reply.headers["Content-Security-Policy"] == "sandbox allow-scripts allow-popups"
    assert deployed.get("/GetHeader").text == "https://example.org/popup.js"


def test_static_files(deployed):
    assert deployed.get("/?from=mail").text == "our front page"
    logo = deployed.get("/extract/my%20logo.png")
    assert (logo.text, logo.headers["Content-Type"]) == ("a picture", "image/png")
    assert deployed.get("/extract/my%20logo.png?v=2").text == "a picture"
    assert deployed.get("/large.txt").text == FILES["www/large.txt"]


@pytest.mark.parametrize(
    "path",
    [
        "/../www-private/key.txt",
        "/%2e%2e/names.tsv",
        "/link.txt",
        "/.env",
        "/a%00",
        "/" + "a" * 999,
    ],
    ids=lambda path: path[:25],
)
def test_nothing_outside_the_static_folder_is_served(deployed, path):
    with deployed.connect() as connection:
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 404")


def test_the_documented_plugin(deployed):
    assert deployed.post("/REST/countnames", data={"document": "ABC1 in gout"}).text == "2"
    assert deployed.get("/CountNames").status_code == 400


def test_the_change_log_is_imported_once_and_an_undone_edit_stays_undone(tmp_path):
    def edits():
        return server.get("/v1/dictionary/edits", headers=ADMIN).json()["edits"]

    with deploy(tmp_path) as server:
        assert rows(server, "podagra Ecotrin") == "podagra\t-26\tDOID:0000001"
        assert "changes.log, line 2: skipped" in server.log
        assert "skipped AddName of '---'" in server.log
        added, *blocks = edits()
        server.delete(f"/v1/dictionary/edits/{added['id']}", headers=ADMIN)
        with (tmp_path / "changes.log").open("a") as log:
            log.write(f"{TIME}\tAllowName\tEcotrin\t9\r\n")
        server.restart()
        assert edits()[:-1] == blocks
        assert rows(server, "podagra Ecotrin", pmid="9") == "Ecotrin\t-1\tCIDs00002244"


def test_the_dictionary_is_compiled_once_and_again_when_it_changes(tmp_path):
    def indexes():
        return {path: path.stat().st_ino for path in (tmp_path / "cache").rglob("*.mdx")}

    def add(name):
        with (tmp_path / "names.tsv").open("a") as names:
            names.write(f"2\t{name}\n")

    with deploy(tmp_path) as server:
        compiled = indexes()
        server.restart()
        assert indexes() == compiled != {}
        add("chiragra")
        server.signal(signal.SIGHUP)
        wait_until(lambda: rows(server, "chiragra"), "the new name")
        add("gonagra")
        server.restart()
        assert rows(server, "gonagra") == "gonagra\t-26\tDOID:0000001"


def test_names_that_mean_too_many_entities_are_refused(tmp_path):
    taxa = range(1, 51)
    files = {
        "entities.tsv": "".join(f"{taxon}\t{taxon}\tP{taxon}\n" for taxon in taxa),
        "names.tsv": "".join(f"{taxon}\trpoB\n" for taxon in taxa),
    }
    settings = "[MAMBA-NER]\nplugins : {jensenlab: {max_matches: 1000}}\n"
    with deploy(tmp_path, settings, files) as server:
        assert rows(server, "rpoB " * 500, "7") == "rpoB\t7\tP7"
        form = {"document": "rpoB " * 500, "entity_types": "0"}
        reply = server.post("/OpenAnnotation", data=form)
        assert (reply.status_code, "too many entities" in reply.text) == (413, True)


def test_behind_a_proxy_as_documented(tmp_path):
    proxied = {"Host": "tagger.example.org", "X-Forwarded-For": "192.0.2.1"}
    with deploy(tmp_path, documented("ini", "trusted_proxies")) as server:
        assert rows(server, "gout", headers=proxied) == GOUT
