"""The unit, as far as it can be checked without a running systemd."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.jobs.setups import job_server
from tests.servers import PATIENCE
from tests.shared_data import REPOSITORY
from tests.tools import program


@pytest.fixture
def unit(tmp_path):
    text = (REPOSITORY / "config" / "mamba-ner@.service").read_text()
    path = tmp_path / "mamba-ner@8201.service"
    path.write_text(text.replace("/opt/mamba-ner/bin", str(Path(sys.executable).parent)))
    return path


def analyze(*arguments):
    done = subprocess.run([program("systemd-analyze"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stderr


def test_systemd_knows_every_line(unit):
    assert unit.name not in analyze("verify", unit)  # An unknown key is only a warning.


def test_exposure_is_at_most_one_and_a_half_out_of_ten(unit):
    analyze("security", "--offline=true", "--threshold=15", unit)


@pytest.mark.parametrize("abstract", [False, True])
def test_the_server_says_when_its_port_is_open(tmp_path, abstract):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("" if abstract else str(tmp_path / "notify"))
        manager.settimeout(PATIENCE)
        name = manager.getsockname()
        env = {"NOTIFY_SOCKET": f"@{name[1:].decode()}" if abstract else name}
        with job_server(tmp_path, options={"env": env}) as server:
            assert manager.recv(100) == b"READY=1"
            assert server.get("/readyz").status_code == 200
