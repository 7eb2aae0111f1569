"""Fetching the page that a `uri` or `doi` names."""

import io
import re

from mamba.budget import decoded_cost, hold
from mamba.errors import InputError
from mamba.outbound import HttpClient, TransferError, host_of
from mamba.server import HttpError, charset_of

_TEXT_TYPES = re.compile(r"text/(html|plain|xml|tab-separated-values)|application/([\w.-]+\+)?xml")
_DECLARED_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^<>]{0,200}(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
_DECLARATION_BYTES = 4096


def download_text(client: HttpClient, url: str, *, trusted: bool) -> tuple[str, str]:
    """The text and its media type. The other side's error status becomes ours."""
    try:
        with client.stream(url, trusted=trusted) as reply:
            host = host_of(reply.url)
            if reply.status != 200:
                status = reply.status if 400 <= reply.status <= 599 else 502
                raise HttpError(status, f"{host} answered with HTTP status {reply.status}")
            content_type = reply.headers.get("Content-Type", "text/html").lower()
            media_type = content_type.partition(";")[0].strip()
            if not _TEXT_TYPES.fullmatch(media_type):
                raise HttpError(
                    415, f"{host} sent {media_type[:80]}, not HTML, plain text, XML or TSV"
                )
            buffer = io.BytesIO()
            for chunk in reply.chunks:
                hold("the page", len(chunk))
                buffer.write(chunk)
            body = buffer.getvalue()
    except TransferError as error:
        raise HttpError(502, str(error)) from None
    declared = _DECLARED_CHARSET.search(body, 0, _DECLARATION_BYTES)
    if declared and "charset=" not in content_type:
        content_type += f"; charset={declared[1].decode()}"
    try:
        charset = charset_of(content_type)
    except InputError:
        raise HttpError(415, f"{host} sent a page in a charset that is not supported") from None
    # A byte that is replaced makes every character wider.
    hold("the page", max(2 * len(body), decoded_cost(body, charset)))
    return body.decode(charset, "replace").removeprefix("\ufeff"), media_type
