"""What the routes of this plugin share."""

from datetime import UTC, datetime

from mamba.dictionary.live import LiveDictionary
from mamba.errors import InputError
from mamba.jobs import JobRunner, as_http_errors
from mamba.server import Handler, Outcome, Plugin
from mamba.store import CheckpointStore
from mamba_api.openapi import query_parameter

MAX_PAGE = 1000
#: JSON readers keep whole numbers exact up to here.
MAX_NUMBER = 2**53
LIMIT = query_parameter("limit", "The most in a page.", "integer", minimum=1, maximum=MAX_PAGE)
NUMERIC_CURSOR = query_parameter(
    "cursor", "The previous page's `next`.", "integer", minimum=0, maximum=MAX_NUMBER
)


class JobServices(Plugin):
    """What the routes need of their plugin."""

    dictionary: LiveDictionary
    checkpoints: CheckpointStore
    runner: JobRunner


class Route(Handler):
    """Answers by the method named after the request's: `get`, `post` or `delete`."""

    plugin: JobServices

    def start(self) -> Outcome:
        method = self.request.method.lower()
        with as_http_errors():
            outcome: Outcome = getattr(self, "get" if method == "head" else method)()
        return outcome

    def number(self, name: str, default: int, least: int = 0, most: int = MAX_NUMBER) -> int:
        """A query parameter."""
        text = self.request.query.get(name, str(default))
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise InputError(f"{name} must be a whole number from {least} to {most}")
        return int(text)

    def page_size(self) -> int:
        return self.number("limit", 100, 1, MAX_PAGE)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
