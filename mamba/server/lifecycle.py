"""A server's life: start-up, reload on SIGHUP, draining on SIGTERM."""

import gc
import logging
import os
import re
import resource
import signal
import socket
import stat
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from mamba.errors import MambaError
from mamba.files import unless_disk_is_full
from mamba.server.access_log import AccessLog
from mamba.server.config import Config
from mamba.server.context import Server
from mamba.server.heap import tune_heap
from mamba.server.listener import Listener, bind
from mamba.server.loader import PluginSet
from mamba.server.loop import guarded
from mamba.server.plugin import Plugin
from mamba.server.response import HttpError
from mamba.server.routing import Router
from mamba.server.runtime import Runtime
from mamba.server.site import Site
from mamba.server.trust import is_loopback

log = logging.getLogger(__name__)

# Descriptors kept from clients, for databases, downloads and logs.
_RESERVED_FILES = 512
# After each system call the listener waits this long for a busy worker to yield. Python's own
# 5 ms would be most of a small request's latency under load. Jobs would gain 8% at most.
_SWITCH_SECONDS = 0.0005
# A request may be on its way over a connection that looks idle.
_IDLE_GRACE_SECONDS = 0.1
_DRAIN_POLL_SECONDS = 0.02


def serve(config: Config, folder: Path) -> None:
    """Serve on the calling thread, which must be the main one, until a signal says stop.

    Relative paths in the plugins' settings start at `folder`.
    """
    tune_heap()
    with ExitStack() as cleanup:
        sock = cleanup.enter_context(bind(config.host, config.port))
        public = bool(config.trusted_proxies) or not is_loopback(sock.getsockname()[0])
        runtime = Runtime(_fitted_to_file_limit(config))
        plugins = PluginSet()
        server = Server(runtime, plugins, public=public)
        with unless_disk_is_full():
            _make_private_folder(server.state_dir)
        access_log = AccessLog(config.log)
        cleanup.callback(access_log.close)
        cleanup.callback(_close, runtime, plugins.loaded)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        plugins.load(server, folder)
        site = Site(runtime, server, Router(plugins.loaded), access_log)
        _Signals(runtime, Listener(site, sock), plugins.loaded).install()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # What is loaded by now stays, so collections need not walk it.
        log.info("Listening on %s%s", _url(sock), " (public)" if public else "")
        _tell_systemd_ready()
        runtime.loop.run()
    log.info("Stopped")


def _url(sock: socket.socket) -> str:
    host, port = sock.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _tell_systemd_ready() -> None:
    """So that a restart of one process after another waits for each."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock, suppress(OSError):
            sock.sendto(b"READY=1", re.sub("^@", "\0", address))  # @ marks an abstract address.


def _fitted_to_file_limit(config: Config) -> Config:
    """Raise the soft limit on open files as far as needed, or else allow fewer connections."""
    wanted = config.limits.connections + _RESERVED_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS may report no hard limit, yet refuse more than 10,240.
    for limit in (wanted, hard, 10240):
        if soft != resource.RLIM_INFINITY and soft < limit <= wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                soft = limit
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return config
    connections = max(soft - _RESERVED_FILES, soft // 2)
    log.info("Taking at most %d connections, as only %d files may be open", connections, soft)
    return replace(config, limits=replace(config.limits, connections=connections))


def _make_private_folder(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise MambaError(f"the state folder {path} is a file; choose another with --state-dir")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = path.stat()
    if not found.st_mode & 0o077:
        return
    if found.st_uid != os.geteuid() or found.st_mode & stat.S_ISVTX:
        raise MambaError(f"the state folder {path} is shared; name a new folder inside it")
    path.chmod(0o700)


def _close(runtime: Runtime, plugins: Sequence[Plugin]) -> None:
    for pool in runtime.pools.values():
        pool.close()
    for plugin in reversed(plugins):
        guarded(plugin.close)


class _Signals:
    """The plugins' hooks may block, so they run on threads of their own."""

    def __init__(self, runtime: Runtime, listener: Listener, plugins: Sequence[Plugin]) -> None:
        self._runtime = runtime
        self._loop = runtime.loop
        self._listener = listener
        self._plugins = plugins
        self._reloading = threading.Lock()
        self._drain_hooks = threading.Thread(target=self._call_drain_hooks, daemon=True)

    def install(self) -> None:
        signal.set_wakeup_fd(self._loop.bell_push.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGHUP, lambda *_: self._loop.post(self._begin_reload))
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: self._loop.post(self._begin_drain))

    def _begin_reload(self) -> None:
        threading.Thread(target=self._call_reload_hooks, daemon=True).start()

    def _call_reload_hooks(self) -> None:
        with self._reloading:
            for plugin in self._plugins:
                try:
                    plugin.reload()
                except (MambaError, OSError) as error:
                    log.error("The plugin %s was not reloaded: %s", plugin.name, error)
                except Exception:
                    log.exception("The plugin %s was not reloaded", plugin.name)
            log.info("Reload finished")

    def _begin_drain(self) -> None:
        if self._runtime.draining:
            self._stop()
            return
        self._runtime.draining = True
        self._listener.stop_accepting()
        log.info("Finishing what is in flight; a second signal stops at once")
        self._loop.call_later(self._runtime.config.timeouts.drain, self._stop)
        self._loop.call_later(_IDLE_GRACE_SECONDS, self._stop_if_drained)
        self._drain_hooks.start()

    def _call_drain_hooks(self) -> None:
        for plugin in reversed(self._plugins):
            guarded(plugin.drain)

    def _stop_if_drained(self) -> None:
        self._listener.close_idle()
        pools = self._runtime.pools.values()
        # Work that moves to a queue already looked at would be missed, so look twice.
        finished = [pool.work_seconds.count for pool in pools]
        if (
            not self._drain_hooks.is_alive()
            and not self._listener.busy
            and all(pool.idle for pool in pools)
            and finished == [pool.work_seconds.count for pool in pools]
        ):
            self._stop()
        else:
            self._loop.call_later(_DRAIN_POLL_SECONDS, self._stop_if_drained)

    def _stop(self) -> None:
        self._listener.abort_all(HttpError(503, "the server is stopping"))
        self._loop.stop()
