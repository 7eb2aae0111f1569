"""The id and the text of an object in JSON, whose keys are known as a table's columns are."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from mamba.budget import hold
from mamba.document import Document
from mamba.errors import InputError
from mamba.formats.columns import REMEDY, Columns, find_columns, is_prose, missing_columns
from mamba.formats.cost import BYTES_PER_BYTE
from mamba.formats.metering import Meter
from mamba.formats.notes import listed
from mamba.formats.source import InputStream

# Europe PMC numbers the records of these sources as PubMed does its own.
_NUMBERED_SOURCES = ("CBA", "CIT", "CTX", "ETH", "HIR")
_VALUES_TRIED = 200
_MOST_KEYS_NOTED = 100


class _Places(NamedTuple):
    by_word: dict[str, Any]


class Records:
    """Those of one file."""

    def __init__(self, source: InputStream) -> None:
        self._source = source
        self._keys: list[str] = []
        self._columns: Columns | None = None
        self._has_references = False
        self._prose: list[str] = []
        options = source.options
        self._names_nested = any(
            "." in key for key in (*options.text_columns, options.id_column or "")
        )

    def within(self, data: Any) -> list[Any]:
        """The records in a service's reply, such as `{"results": [...]}`, or else `data` itself."""
        if not isinstance(data, dict) or "text" in data or self._find(self._flat(data)):
            return [data]
        if "hitCount" in data and isinstance(data.get("result"), dict):  # Europe PMC's, for one id.
            return [data["result"]]
        if "message-type" in data and isinstance(data.get("message"), dict):  # Crossref's.
            data = data["message"]
            if "items" not in data:
                return [data]
        flat = self._flat(data)
        lists = [
            value
            for value in flat.values()
            if isinstance(value, list) and value and isinstance(value[0], dict)
            if self._find(self._flat(value[0]))
        ]
        if len(lists) != 1:
            return [data]
        self._look_for_prose([item for item in flat.items() if item[1] is not lists[0]])
        return lists[0]

    def document(self, data: dict[str, Any], number: int) -> Document:
        source, flat = self._source, self._flat(data)
        if (columns := self._find(flat)) is None:
            if find_columns(data, source.options):  # As pandas writes a table by default.
                raise InputError("the text is an object; write one object for each document")
            raise InputError(missing_columns(list(data), source.options, "key"))
        if isinstance(places := flat.get("abstract"), _Places):
            flat["abstract"] = _in_order(places.by_word, source.meter)
        items = list(flat.items())
        cells = [""] * len(items)
        for at, _ in columns.ids:
            cells[at] = "" if isinstance(items[at][1], list | dict) else _text(*items[at])
        # As on /v1/annotate, a part that is null is absent, while an empty one keeps its space.
        parts = [
            (name, _text(*items[at])) for name, at in columns.texts if items[at][1] is not None
        ]
        if not (data.get("annotations") or data.get("sections")):  # These count the raw text.
            parts = source.without_markup(parts)
        if columns.unread and not source.options.text_columns:
            self._look_for_prose([items[at] for at in columns.unread])
        self._has_references |= columns.has_references
        id_ = columns.id_of(cells) or source.numbered(number, self._has_references)
        if (
            id_.isdigit()
            and data.get("source") in _NUMBERED_SOURCES
            and not source.options.id_column
        ):
            id_ = str(data.get("pmid") or data.get("doi") or f"{data['source']}:{id_}")
        return Document.from_sections(id_, parts)

    def note_what_was_left(self) -> None:
        if self._prose:
            self._source.note(f"did not read the prose in {listed(self._prose)}; {REMEDY}")

    def _flat(self, data: dict[str, Any]) -> dict[str, Any]:
        """With `a.b` for the key `b` of the object `a`."""
        if "text" in data and not self._names_nested:
            return data
        flat = {}
        for key, value in data.items():
            if key == "abstract_inverted_index" and isinstance(value, dict):
                flat["abstract"] = _Places(value)
            elif isinstance(value, dict) and "text" not in value and len(key) < _VALUES_TRIED:
                flat.update({f"{key}.{inner}": each for inner, each in value.items()})
            else:
                flat[key] = value
        return flat

    def _find(self, data: dict[str, Any]) -> Columns | None:
        if (keys := list(data)) != self._keys:
            self._keys, self._columns = keys, find_columns(keys, self._source.options)
        return self._columns

    def _look_for_prose(self, items: list[tuple[str, Any]]) -> None:
        for key, value in items:
            if key[:80] not in self._prose and len(self._prose) < _MOST_KEYS_NOTED:
                texts = [value] if isinstance(value, str) else _strings(value)
                if any(map(is_prose, texts)):
                    self._prose.append(key[:80])


def _text(key: str, value: Any) -> str:
    """Crossref's title is a list of strings, and S2ORC's body a list of paragraphs."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict) and key != "text":  # Offsets count over "text".
        items = value if isinstance(value, list) else [value]
        texts = [item.get("text") if isinstance(item, dict) else item for item in items]
        if all(isinstance(text, str) for text in texts):
            return "\n\n".join(map(str, texts))
    if isinstance(value, list | dict | bool):
        raise InputError(f"{key!r:.100} must be a string")
    return "" if value is None else str(value)


def _in_order(places: dict[str, Any], meter: Meter) -> str:
    """OpenAlex gives an abstract as the places of each of its words."""
    words = {
        at: word
        for word, found in places.items()
        for at in (found if isinstance(found, list) else ())
        if isinstance(at, int)
    }
    # A word may be repeated without taking room in the file.
    meter.count(repeated := max(0, sum(map(len, words.values())) - sum(map(len, places))))
    hold("an abstract", repeated * BYTES_PER_BYTE)
    return " ".join(words[at] for at in sorted(words))


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    for _ in range(_VALUES_TRIED):
        if not pending:
            return
        if isinstance(value := pending.pop(), str):
            yield value
        elif isinstance(value, dict | list):
            pending += islice(value.values() if isinstance(value, dict) else value, 20)
