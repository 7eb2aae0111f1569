"""What every connection of one server shares."""

import secrets
from itertools import count

from mamba.server.access_log import AccessLog
from mamba.server.context import Server
from mamba.server.plugin import Plugin
from mamba.server.routing import Router
from mamba.server.runtime import Runtime
from mamba.server.trust import Trust


class Site:
    def __init__(self, runtime: Runtime, server: Server, router: Router, log: AccessLog) -> None:
        self.runtime = runtime
        self.server = server
        self.router = router
        self.access_log = log
        self.trust = Trust(runtime.config, public=server.public)
        #: For the handler that renders the errors of requests that have no route.
        self.no_plugin = Plugin(server, None)
        # The prefix tells apart the processes that share a log.
        prefix = secrets.token_hex(4)
        self.request_ids = (f"{prefix}-{number}" for number in count(1))
