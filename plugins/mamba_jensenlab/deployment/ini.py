"""An .ini file as Python 2's ConfigParser read it, which remembers the keys that nobody took."""

import configparser
import re
from collections.abc import Iterator
from pathlib import Path

from mamba.errors import InputError
from mamba.files import open_text

_DEFAULTS = "DEFAULT"
# Only a value's first semicolon can start a comment.
_COMMENT = re.compile(r"\A([^;\n]*)(?<!\S);[^\n]*")
_REFERENCE = re.compile(r"%%|%\(([^()]*)\)s")
_MAX_DEPTH = 10
_MAX_VALUE_CHARACTERS = 100_000


class IniFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        # No section can have this name, so [DEFAULT] is read like any other.
        parser = configparser.RawConfigParser(strict=False, default_section="")
        try:
            with open_text(path) as stream:
                parser.read_file(stream)
        except configparser.MissingSectionHeaderError as error:
            raise InputError(
                f"{path}, line {error.lineno}: expected a section, such as [SERVER]"
            ) from None
        except configparser.ParsingError as error:
            raise InputError(f"{path}, line {error.errors[0][0]}: expected `key : value`") from None
        self._sections = {
            name: {key: _COMMENT.sub(r"\1", value).strip() for key, value in parser.items(name)}
            for name in parser.sections()
        }
        self._taken: set[tuple[str, str]] = set()

    def names_in(self, section: str) -> list[str]:
        return list(self._sections.get(section, ()))

    def take(self, section: str, key: str) -> str | None:
        """None if the key is absent or has no value."""
        value = self._expanded(section, key, 0)
        return None if value in (None, "", '""') else value

    def take_number(self, section: str, key: str, least: int = 1) -> int | None:
        value = self.take(section, key)
        if value is None:
            return None
        if not re.fullmatch("[0-9]{1,18}", value) or int(value) < least:
            raise self.error(section, key, f"expected a whole number from {least}, not {value!r}")
        return int(value)

    def take_path(self, section: str, key: str) -> Path | None:
        """A relative path starts at the working directory."""
        value = self.take(section, key)
        if value and "\0" in value:
            raise self.error(section, key, "a path cannot hold a NUL character")
        return Path(value).absolute() if value else None

    def untaken(self) -> Iterator[tuple[str, str]]:
        for section, values in self._sections.items():
            yield from ((section, key) for key in values if (section, key) not in self._taken)

    def error(self, section: str, key: str, cause: str) -> InputError:
        return InputError(f"{self.path}: [{section}] {key}: {cause}")

    def _expanded(self, section: str, key: str, depth: int) -> str | None:
        home = section if key in self._sections.get(section, ()) else _DEFAULTS
        value = self._sections.get(home, {}).get(key)
        self._taken.add((home, key))
        if value is None or "%(" not in value:
            return value
        if depth == _MAX_DEPTH:
            raise self.error(section, key, "its %(name)s references go round in a circle")
        known = {"%%": "%"}
        for found in _REFERENCE.finditer(value):
            if found[0] not in known:
                other = self._expanded(section, found[1].lower(), depth + 1)
                if other is None:
                    raise self.error(section, key, f"{found[0]} names no key of this section")
                known[found[0]] = other
        value = _REFERENCE.sub(lambda found: known[found[0]], value)
        if len(value) > _MAX_VALUE_CHARACTERS:
            raise self.error(section, key, f"it has over {_MAX_VALUE_CHARACTERS:,} characters")
        return value
