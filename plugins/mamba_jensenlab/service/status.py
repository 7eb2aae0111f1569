"""GetStatus, which the original's monitor script asks."""

import resource
import sys
import threading
from collections.abc import Iterable, Mapping
from html import escape

from mamba.server import HttpError, Outcome
from mamba_jensenlab.service.action import Action, small_page
from mamba_jensenlab.service.form import read_form

_MAX_FORM_BYTES = 4096
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class GetStatus(Action):
    """Answered on the listener thread, so that a monitor never takes a busy server for dead."""

    segment = "GetStatus"
    methods = ("GET", "POST")
    queue = None

    def reply_headers(self) -> Mapping[str, str]:
        """Like `/metrics`, it is not for other sites' pages to read."""
        return {}

    def start(self) -> Outcome:
        request, server = self.request, self.server
        if len(request.body) > _MAX_FORM_BYTES:
            raise HttpError(413, "GetStatus takes no document")
        if not request.admin and "passwd" in read_form(request, request.charset):
            raise HttpError(
                401,
                "passwd is not used; send the admin token as 'Authorization: Bearer TOKEN'",
                {"WWW-Authenticate": "Bearer"},
            )
        state = "Stopping" if server.draining else "Overloaded" if server.overloaded else "Running"
        shown = request.admin or not server.public
        details = self._details() if shown else "<p>The figures need the admin token.</p>"
        return self.reply(small_page("Server status", f"<p>{state}</p>{details}"), "text/html")

    def _details(self) -> str:
        status = self.server.status()
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_PER_RSS_UNIT
        process = {
            "Peak memory": f"{memory / 1e6:.0f} MB",
            "Threads": threading.active_count(),
            "Uptime": f"{status.uptime_seconds:.0f} s",
            "Open requests": status.open_requests,
            "Open jobs": status.open_jobs,
            "Answered": status.answered,
        }
        queues = [
            (name, queue.waiting, queue.running, queue.workers, queue.restarts)
            for name, queue in status.queues.items()
        ]
        headings = ("Queue", "Length", "Running", "Threads", "Restarts")
        return _table(process, [process.values()]) + _table(headings, queues)


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{row('th', headings)}{''.join(row('td', cells) for cells in rows)}</table>"
