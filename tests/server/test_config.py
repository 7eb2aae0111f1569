from pathlib import Path

import msgspec
import pytest

from mamba.errors import InputError
from mamba.server import Config
from mamba.server.config import parse_config
from mamba.server.config_file import find_config, read_config


def load(folder, text):
    path = folder / "config.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return parse_config(read_config(path), folder)


def test_the_default_profile_lists_every_setting_at_its_default():
    values = read_config(find_config("default"))
    defaults = parse_config({}, Path())
    assert parse_config(values | {"plugins": {}}, Path()) == defaults
    assert list(values) == list(Config.__struct_fields__)
    for section in ("limits", "timeouts", "log"):
        assert values[section] == msgspec.structs.asdict(getattr(defaults, section))


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(InputError, match=r"neither a file nor a profile \(.*default"):
        find_config("defualt")


def test_one_key_of_a_queue_leaves_the_others(tmp_path):
    queues = load(tmp_path, "queues: {download: {workers: 64}, convert: {size: 5}}").queues
    assert (queues["download"].workers, queues["download"].lane_workers) == (64, 8)
    assert queues["convert"].size == 5


def test_a_cap_can_be_lifted(tmp_path):
    queues = load(tmp_path, "queues: {download: {lane_workers: null}}").queues
    assert queues["download"].lane_workers is None


@pytest.mark.parametrize(
    "text", ["", "# nothing", "limits:\nqueues:\nplugins:\nallow_hosts:", "queues:\n  tag:"]
)
def test_empty_sections_mean_the_defaults(tmp_path, text):
    assert load(tmp_path, text) == parse_config({}, tmp_path)


def test_as_people_write_it(tmp_path):
    text = '\ufeffport: "80"\r\nstate_dir: state\r\nlimits:\r\n  bytes: 1e9\r\n'
    config = load(tmp_path, text)
    assert (config.port, config.state_dir, config.limits.bytes) == (80, tmp_path / "state", 10**9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prot: 1", "unknown key `prot`"),
        ("port: eighty", "port: Expected `int`"),
        ("port: 70000", "port: Expected `int` <= 65535"),
        ("limits: {requests: 0}", "limits.requests: Expected `int` >= 1"),
        ("limits: {client_bytes: 5}", "client_bytes must be at least body_bytes"),
        ("limits: {job_body_bytes: 2e8}", "client_bytes must be at least job_body_bytes"),
        ("timeouts: {idle: .nan}", "timeouts.idle"),
        ("queues: {tag: {threads: 2}}", "queues.tag: unknown key `threads`"),
        ("queues: {tag: {workers: -1}}", "queues.tag.workers"),
        ("queues: 3", "queues: Expected `object`"),
        ("state_dir: [a]", "state_dir: Expected a path"),
        ("admin_token: 1234", "admin_token: Expected `str"),
        ("trusted_proxies: [nginx]", "trusted_proxies: 'nginx'"),
        ("cors_origins: [example.org]", "cors_origins: 'example.org'"),
        ("host_names: ['https://example.org']", "host_names: 'https://example.org'"),
        ("port: 1\nport: 2", "line 2: the key `port` is repeated"),
        ("limits:\n\trequests: 1", "line 2"),
        ("port: !!python/name:os.system", "line 1"),
        ("- port", "must hold `key: value`"),
        ("a: &a {a: *a}", "unknown key `a`"),
        (b"\xff\xfe", "not UTF-8"),
    ],
)
def test_a_fault_is_named_in_one_line(tmp_path, text, cause):
    with pytest.raises(InputError) as raised:
        load(tmp_path, text)
    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)
