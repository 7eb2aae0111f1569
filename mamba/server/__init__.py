"""The queued HTTP server. What is exported here is the whole plugin API (docs/plugins.md).

class Shout(Handler):
    path = "/shout"
    methods = ("POST",)

    def start(self) -> Outcome:
        return Response(self.request.text().upper())

class Shouting(Plugin):
    name = "shouting"
    handlers = (Shout,)
"""

from mamba.server.config import Config, Settings, merged
from mamba.server.context import Server
from mamba.server.forms import form_fields
from mamba.server.handler import Deferred, Handler, Next, Outcome
from mamba.server.limits import Lease
from mamba.server.loop import Timer
from mamba.server.metrics import QueueStatus, Status
from mamba.server.plugin import Plugin
from mamba.server.queues import Priority, QueueFull
from mamba.server.request import Request, charset_of
from mamba.server.response import FileStream, HttpError, Response, Stream
from mamba.server.spool import Spool

__all__ = [
    "Config",
    "Deferred",
    "FileStream",
    "Handler",
    "HttpError",
    "Lease",
    "Next",
    "Outcome",
    "Plugin",
    "Priority",
    "QueueFull",
    "QueueStatus",
    "Request",
    "Response",
    "Server",
    "Settings",
    "Spool",
    "Status",
    "Stream",
    "Timer",
    "charset_of",
    "form_fields",
    "merged",
]
