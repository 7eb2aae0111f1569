"""Real nginx with config/nginx.conf, in front of real server processes. Only the ports differ."""

import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

from mamba.server.config import merged
from mamba.server.config_file import find_config, read_config
from tests.jobs.setups import write_dictionary
from tests.servers import PATIENCE, ServerProcess, wait_until
from tests.shared_data import REPOSITORY
from tests.tools import program

TOKEN = "secret"
_MAIN_CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    access_log off;
    include site.conf;
}
"""


class Proxy:
    """Has the request methods of a `ServerProcess`."""

    request, get, post = ServerProcess.request, ServerProcess.get, ServerProcess.post

    def __init__(self, port, processes):
        self.port, self.processes = port, processes
        self.url = f"http://127.0.0.1:{port}"

    def status_from(self, address, path, body, headers=None):
        """On Linux all of 127.0.0.0/8 is this machine."""
        connection = HTTPConnection("127.0.0.1", self.port, PATIENCE, (address, 0))
        with closing(connection):
            connection.request("POST", path, body, headers or {})
            return connection.getresponse().status

    def is_listening(self):
        with socket.socket() as sock:
            return sock.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def _reserved_port():
    """A server can listen on it, and again after a restart, but it is given to no one else."""
    with socket.socket() as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        sock.bind(("127.0.0.1", 0))
        yield sock.getsockname()[1]


@contextmanager
def running_proxy(folder, **changes):
    nginx, site = program("nginx"), (REPOSITORY / "config" / "nginx.conf").read_text()
    ours = {"allow_hosts": ["127.0.0.1"], "admin_token": TOKEN, **changes}
    ours["plugins"] = {"jobs": {"ncbi": {"enabled": False}}}
    config = merged(read_config(find_config("behind-proxy")), ours)
    shared = {"dictionary": write_dictionary(folder / "small.mdx"), "state_dir": folder / "state"}
    with ExitStack() as stack:
        front, *ports = (stack.enter_context(_reserved_port()) for _ in range(3))
        site = site.replace("listen 8200;", f"listen 127.0.0.1:{front};")
        processes = []
        for shipped, port in zip((8201, 8202), ports, strict=True):
            site = site.replace(f"127.0.0.1:{shipped} ", f"127.0.0.1:{port} ")
            server = ServerProcess(folder / str(port), config, arguments=["--port", port], **shared)
            processes.append(stack.enter_context(server))
        assert ":820" not in site and " 820" not in site
        (folder / "site.conf").write_text(site)
        (folder / "nginx.conf").write_text(_MAIN_CONFIG)
        command = [nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
        process = stack.enter_context(subprocess.Popen(command))
        stack.callback(process.kill)
        proxy = Proxy(front, processes)
        wait_until(lambda: proxy.is_listening() or process.poll() is not None, "nginx")
        assert process.poll() is None, (folder / "error.log").read_text()
        yield proxy
