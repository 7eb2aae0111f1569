"""The keys of an .ini file as config values, without a server."""

import pytest

from mamba.errors import InputError
from mamba.server.config import parse_config
from mamba_jensenlab.deployment import read_ini


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, with_dictionary=False):
        path = tmp_path / "config" / "tagger.ini"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return parse_config(read_ini(path, with_dictionary=with_dictionary), path.parent)

    return read


def test_the_defaults_are_the_originals_address(read):
    config = read("[SERVER]\n")
    assert (config.host, config.port) == ("127.0.0.1", 8080)


def test_python_2_syntax(read, tmp_path):
    config = read(
        "\ufeff[DEFAULT]\r\ndata = files\r\n; a comment\r\n[SERVER]\r\nPort = 81 ; why\r\n"
        "[GLOBALS]\r\nchangelog_file : old\r\n[server]\r\nport : 82\r\n"
        "[GLOBALS]\r\nchangelog_file : %(data)s/log#1\r\n"
        "[STYLES]\r\n10 : width: 100%; color: #FFF ;top: 0\r\n9 : a=b;\r\n[TYPES]\r\n9 : x >= 0\r\n"
    )
    plugin = config.plugins["jensenlab"]
    assert config.port == 81
    assert plugin["changelog_file"] == tmp_path / "files" / "log#1"
    assert plugin["styles"] == [
        {"css": "a=b;", "rule": "x >= 0"},
        {"css": "width: 100%; color: #FFF ;top: 0", "rule": None},
    ]


def test_queues_and_limits(read):
    config = read(
        "[QUEUES]\nmain : priority\ndownload : fifo; threads=8;\ntagging : priority; threads = 7\n"
        "[HTTP]\nmax_http_client : 3\nmax_http_total : 4\nmax_data_client : 5000\n"
        "max_data_total : 6000\nmax_msg_header : 700\nmax_wait : 8\n"
    )
    assert [config.queues[name].workers for name in ("parse", "download", "tag")] == [1, 8, 7]
    limits = config.limits
    assert (limits.client_requests, limits.requests, limits.header_bytes) == (3, 4, 700)
    assert (limits.body_bytes, limits.client_bytes, limits.bytes) == (5000, 5000, 6000)
    assert config.timeouts.idle == 8


def test_user_settings_choose_the_default_types(read):
    config = read("[USER-SETTINGS]\nproteins : Yes\nchemicals : 0\nwikipedia : on\neditor : 1\n")
    assert config.plugins["jensenlab"]["entity_types"] == [9606, -11]


def test_our_own_settings_have_a_section(read):
    config = read("[MAMBA-NER]\ntrusted_proxies : [127.0.0.1]\nlimits : {jobs: 3}\n")
    assert (config.trusted_proxies, config.limits.jobs) == (("127.0.0.1",), 3)


def test_our_own_settings_beat_the_originals_and_keep_the_rest_of_their_section(read):
    config = read(
        "[HTTP]\nmax_http_client : 3\nmax_http_total : 4\nmax_wait : 8\n"
        "[QUEUES]\ntagging : priority; threads=7\n"
        "[MAMBA-NER]\nport : 81\nlimits : {requests: 5}\nqueues : {tag: {size: 9}}\ntimeouts :\n"
    )
    assert (config.port, config.limits.client_requests, config.limits.requests) == (81, 3, 5)
    assert (config.queues["tag"].workers, config.queues["tag"].size) == (7, 9)
    assert config.timeouts.idle == 8


def test_exactly_the_keys_that_are_not_honoured_are_named_without_their_values(read, caplog):
    read(
        "[SERVER]\nport : 1\nprot : 2\nplugins : a; b\nwww_dir : absent\n"
        "[SECURITY]\npassword : hunter2\n[QUEUES]\nmain : fifo\nedit : priority; threads=2;\n"
        "[THREAD-POOLS]\np : queue=q\n[TYPES]\n4 : x == 1\n[GLOBALS]\nnames_file : n\n[MINE]\nk : v"
    )
    named = {message.split(": ", 1)[1].split(" is not honoured")[0] for message in caplog.messages}
    assert named == {
        "[SERVER] prot",
        "[SERVER] plugins",
        "[SERVER] www_dir",
        "[SECURITY] password",
        "[QUEUES] main : fifo",
        "[QUEUES] edit",
        "[THREAD-POOLS] p",
        "[TYPES] 4",
        "[GLOBALS] names_file",
        "[MINE] k",
    }
    assert "hunter2" not in caplog.text


def test_a_rule_is_never_run(read, tmp_path, caplog):
    config = read("[STYLES]\n1 : color: red;\n[TYPES]\n1 : open('ran', 'w').close() or x > 0\n")
    assert config.plugins["jensenlab"]["styles"] == []
    assert "[TYPES] 1 is not honoured" in caplog.text
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("port : 1", "line 1: expected a section"),
        ("[SERVER]\n\nport", "line 3: expected `key : value`"),
        ("[SERVER]\nport : eighty", r"\[SERVER\] port: expected a whole number"),
        ("[HTTP]\nmax_http_total : 0", "max_http_total: expected a whole number from 1"),
        ("[QUEUES]\nmain : lifo", r"\[QUEUES\] main: expected"),
        ("[STYLES]\nred : color: red", r"\[STYLES\] red"),
        ("[SERVER]\nhost : localhost  # ours", "host: expected one name or address"),
        ("[SERVER]\nhost : %(host)s", "circle"),
        ("[SERVER]\nhost : %(other)s", "names no key"),
        ("[MAMBA-NER]\nlimits : {", "expected YAML"),
        ("[GLOBALS]\n", "entities_file: it is missing"),
        ("[GLOBALS]\nentities_file : e.tsv", "e.tsv is not a file"),
    ],
)
def test_a_fault_is_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, with_dictionary=True)
