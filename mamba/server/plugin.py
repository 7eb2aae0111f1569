"""The base class of plugins."""

from collections.abc import Sequence
from typing import Any, ClassVar

from mamba.server.context import Server
from mamba.server.handler import Handler


class Plugin:
    """Handlers, with the data and settings that they share. The server makes one instance.

    Every subclass with a `name` that a plugin module defines or imports is loaded. A module is
    found through the entry point group `mamba.plugins` or in one of `plugin_folders`.
    """

    #: Its section under `plugins:` in the config, and its name in `disabled_plugins`. Give its
    #: entry point the same name.
    name: ClassVar[str] = ""
    #: Read after `preload`, which may therefore set it.
    handlers: Sequence[type[Handler]] = ()
    #: The attributes, set by `preload`, that other plugins may get from `Server.require`.
    offers: ClassVar[Sequence[str]] = ()
    #: Its config section. Annotate it in a subclass, as `settings: MySettings`, with a subclass
    #: of `Settings`, and the section is checked against that.
    settings: Any

    def __init__(self, server: Server, settings: Any) -> None:
        self.server = server
        self.settings = settings

    def preload(self) -> None:
        """Load data, before the port opens. A `MambaError` stops start-up with its message.

        Background work may already be submitted.
        """

    def reload(self) -> None:
        """Called on SIGHUP, off the listener thread. An exception is logged; serving goes on."""

    def drain(self) -> None:
        """Called on SIGTERM, off the listener thread: start no more background work.

        Until `timeouts.drain` has passed, the server waits for this call, for open requests and
        for the queues to empty. It does not wait for timers, leases or idle streams.
        """

    def close(self) -> None:
        """Called last, before the `close` of the plugins that this one required.

        Work that outlasted `timeouts.drain` may still be running.
        """
