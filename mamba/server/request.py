"""A request, as a handler sees it."""

import json
import re
from collections.abc import Callable
from email.message import Message
from functools import cached_property, lru_cache
from typing import TypeVar
from urllib.parse import parse_qs

import msgspec

from mamba.budget import Charge, Scope, decoded_cost, hold, json_cost
from mamba.errors import InputError
from mamba.server.response import HttpError
from mamba.server.spool import Spool

T = TypeVar("T")

# Escapes that are whole come first, so that `\\\\ud800` and a pair are passed over.
_HALF_A_PAIR = re.compile(
    rb"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE
)
_BYTES_PER_ESCAPE = 100
# Python also has codecs, such as punycode, that take quadratic time or give lone surrogates.
_CHARSETS = re.compile(
    r"utf-?(8|16|32)|utf-(16|32)[bl]e|(us-)?ascii|latin-?1|iso-?8859-([1-9]|1[013-6])"
    r"|(windows-|cp)125[0-8]|shift_jis|euc-(jp|kr)|gb(k|2312|18030)|big5|koi8-r"
)
_MAX_CONTENT_TYPE = 500
_MAX_QUERY_FIELDS = 1000


@lru_cache(maxsize=64)
def charset_of(content_type: str) -> str:
    """The charset that a `Content-Type` names, else `utf-8`. An unknown one is an `InputError`."""
    if len(content_type) > _MAX_CONTENT_TYPE:  # Message would take quadratic time.
        raise InputError(f"the Content-Type is over {_MAX_CONTENT_TYPE} characters")
    message = Message()
    message["content-type"] = content_type
    charset = str(message.get_param("charset", "")).strip().lower() or "utf-8"
    if not _CHARSETS.fullmatch(charset):
        raise InputError(f"the charset {charset!r} is not supported; send UTF-8")
    return charset


class Request:
    """The methods that decode part of it raise `InputError`, which becomes a 400."""

    #: Makes a temporary file, which counts against the limits and is closed with the request.
    spool: Callable[[], Spool]

    def __init__(
        self, method: str, path: str, query_string: bytes, headers: dict[str, str]
    ) -> None:
        self.method = method
        #: Percent-decoded.
        self.path = path
        #: As sent, without the `?`.
        self.query_string = query_string
        #: By lower-case name. The values of a repeated header are joined by commas.
        self.headers = headers
        #: The values of the `{placeholders}` in the handler's path.
        self.params: dict[str, str] = {}
        self.body = b""
        #: Who the limits count it against: an IPv4 address or an IPv6 /64, seen through proxies.
        self.client = ""
        #: Also in the access log and in the reply's `X-Request-Id`.
        self.id = ""
        #: Whether it shows the admin token, as `Authorization: Bearer TOKEN`.
        self.admin = False
        #: Whether a browser sent it for a page of an origin that `cors_origins` does not name.
        self.foreign = False
        #: Turns true when nobody waits for the answer any more. A long stage may then give up.
        self.abandoned = False

    @cached_property
    def query_lists(self) -> dict[str, list[str]]:
        """Every value of each query parameter."""
        try:
            return parse_qs(
                self.query_string.decode(),
                keep_blank_values=True,
                errors="strict",
                max_num_fields=_MAX_QUERY_FIELDS,
            )
        except UnicodeDecodeError:
            raise InputError("the query string is not UTF-8") from None
        except ValueError:
            raise InputError(f"the query string has over {_MAX_QUERY_FIELDS} fields") from None

    @cached_property
    def query(self) -> dict[str, str]:
        """The last value of each query parameter."""
        return {name: values[-1] for name, values in self.query_lists.items()}

    @property
    def media_type(self) -> str:
        """The `Content-Type` in lower case and without parameters; empty if there is none."""
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str:
        """The charset that the `Content-Type` names, else `utf-8`."""
        return charset_of(self.headers.get("content-type", ""))

    def refuse_foreign(self, what: str) -> None:
        """Raise a 403 `HttpError` if the request is `foreign`. `what` is what it may not do."""
        if self.foreign:
            raise HttpError(403, f"a page of that origin may not {what}; add it to cors_origins")

    def text(self) -> str:
        """The body, decoded by its charset and without a byte order mark."""
        charset = self.charset
        hold("the body", decoded_cost(self.body, charset))
        try:
            return self.body.decode("utf-8-sig" if charset == "utf-8" else charset).removeprefix(
                "\ufeff"
            )
        except UnicodeError:
            raise InputError(f"the body is not valid {charset.upper()} text") from None

    def json(self, shape: type[T]) -> T:
        """The body as JSON, checked against any type that msgspec knows.

        Half a surrogate pair, which JavaScript leaves when it cuts a string, becomes U+FFFD.
        """
        hold("the body's JSON", json_cost(self.body))
        try:
            try:
                return msgspec.json.decode(self.body, type=shape)
            except msgspec.ValidationError:
                raise
            except ValueError:
                return msgspec.json.decode(self._mended_json(), type=shape)
        except InputError:
            raise
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        except ValueError as error:
            raise InputError(f"the body is not valid JSON: {error}") from None
        except RecursionError:
            raise InputError("the body's JSON is nested too deeply") from None

    def _mended_json(self) -> bytes:
        """In UTF-8, without a byte order mark or half pairs. Raises if it is still no JSON."""
        with Scope():
            data = self.text().encode()
        with Charge("the body's JSON", 2 * len(data) + _BYTES_PER_ESCAPE * data.count(b"\\")):
            data = _HALF_A_PAIR.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)
        hold("the body's JSON", len(data) if self.charset == "utf-8" else json_cost(data))
        try:
            msgspec.json.decode(data, type=msgspec.Raw)
        except ValueError:
            with Charge("the body's JSON", decoded_cost(data)):
                json.loads(data)  # The standard parser says on which line the fault is.
            raise
        return data
