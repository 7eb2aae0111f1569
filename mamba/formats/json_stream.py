"""Reading the objects of a JSON file one at a time, however they are wrapped."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from mamba.formats.source import InputStream, RecordError, undecoded

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)
_CHUNK = 1 << 16
# A value or a fault this near the end of the buffer may only look so for being cut short.
_MARGIN = 32


def objects(
    source: InputStream, wrappers: Collection[str] = (), *, with_wrappers: bool = False
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its first line. Arrays are opened, and so are the arrays under the keys
    `wrappers`, where `a.b` lies within `a`. An object with such a key is given only
    `with_wrappers`, after them."""
    scanner = _Scanner(source, with_wrappers)
    try:
        while scanner.peek():
            yield from scanner.objects(wrappers)
    except RecursionError:
        raise scanner.error("it is nested too deeply") from None


class _Scanner:
    def __init__(self, source: InputStream, with_wrappers: bool) -> None:
        self._source, self._with_wrappers = source, with_wrappers
        self._stream = source.decoded()
        self._buffer, self._position, self._line = "", 0, 1

    def objects(self, wrappers: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
        if self.peek() == "[":
            for _ in self._members("[", "]"):
                yield from self.objects(wrappers)
            return
        found: dict[str, Any] = {}
        line, is_wrapper = self._line, False
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self.error("expected a key in double quotes")
            key = self._value()
            self._take(":")
            within = [path.partition(".")[2] for path in wrappers if path.startswith(f"{key}.")]
            if within and self.peek() == "{":
                is_wrapper = True
                yield from self.objects(within)
            elif key in wrappers and self.peek() == "[":
                is_wrapper, found[key] = True, []
                yield from self.objects(wrappers)
            else:
                found[key] = self._value()
        if self._with_wrappers or not is_wrapper:
            yield line, found

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._position)
            self._advance(space.end() if space else self._position)
            if self._position < len(self._buffer) or not self._extend():
                return self._buffer[self._position : self._position + 1]

    def error(self, cause: str) -> RecordError:
        return self._source.error(self._line, f"broken JSON: {cause}")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def _take(self, expected: str) -> None:
        if (found := self.peek()) != expected:
            raise self.error(f"expected {expected!r}, found {repr(found) if found else 'the end'}")
        self._position += 1

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if not (cut_short and self._extend()):
                    self._advance(error.pos)
                    raise self.error(error.msg.removesuffix(" at")) from None
            except ValueError:
                raise self.error("a number is too long") from None
            else:
                if not (self._is_near_end(end) and self._extend()):
                    self._advance(end)
                    return value

    def _is_near_end(self, position: int) -> bool:
        return position + _MARGIN > len(self._buffer)

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _extend(self) -> bool:
        """At least doubles what is unread, so that retrying a long value stays linear."""
        more = self._stream.read(max(_CHUNK, len(self._buffer) - self._position))
        if more:
            self._buffer, self._position = self._buffer[self._position :] + more, 0
            if (bad := undecoded(self._buffer)) is not None:
                self._advance(bad)
                raise self._source.error(self._line, self._source.undecodable)
        return bool(more)
