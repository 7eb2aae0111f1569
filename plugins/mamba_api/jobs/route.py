"""What the routes of this plugin share."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from mamba.errors import InputError
from mamba.jobs.http_errors import as_http_errors
from mamba.server import Handler, Outcome

if TYPE_CHECKING:
    from mamba_api.jobs import Jobs

MAX_PAGE = 1000


class Route(Handler):
    """Answers by the method named after the request's: `get`, `post` or `delete`."""

    plugin: "Jobs"

    def start(self) -> Outcome:
        method = self.request.method.lower()
        with as_http_errors():
            outcome: Outcome = getattr(self, "get" if method == "head" else method)()
        return outcome

    def number(self, name: str, default: int, least: int = 0, most: int = 2**53) -> int:
        """A query parameter."""
        text = self.request.query.get(name, str(default))
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise InputError(f"{name} must be a whole number from {least} to {most}")
        return int(text)

    def page_size(self) -> int:
        return self.number("limit", 100, 1, MAX_PAGE)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def parameter(name: str, where: str = "query", *, required: bool = False, **schema: Any) -> Any:
    """For OpenAPI, as are the rest."""
    schema = {"type": "string", **schema}
    return {"name": name, "in": where, "required": required or where == "path", "schema": schema}


ID = parameter("id", "path")
LIMIT = parameter("limit", type="integer", minimum=1, maximum=MAX_PAGE)
NUMERIC_CURSOR = parameter("cursor", type="integer", minimum=0, maximum=2**53)


def operation(
    summary: str,
    reply: Any,
    *parameters: Any,
    body: Any = None,
    status: int = 200,
    media_type: str = "application/json",
) -> Mapping[str, Any]:
    content = {"content": {media_type: {"schema": reply}}} if reply else {}
    request = {"required": True, "content": {"application/json": {"schema": body}}}
    return {
        "summary": summary,
        "parameters": list(parameters),
        **({"requestBody": request} if body else {}),
        "responses": {str(status): {"description": summary, **content}},
    }
