"""JensenLab's class `tagger.tagger.Tagger`, so that a script changes only its import."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from mamba.errors import InputError
from mamba.files import StrPath
from mamba.mentions import Entity
from mamba.tagger import is_stop_text
from mamba_jensenlab.changelog import BlockTally, Entry, append_entry, read_changelog
from mamba_jensenlab.corpus.lexicon import Lexicon, entity_of
from mamba_jensenlab.corpus.offsets import byte_offsets, code_point_offsets
from mamba_jensenlab.matching import Candidate, find_matches, resolve_name
from mamba_jensenlab.render.entities import entities_reply
from mamba_jensenlab.render.markup import leftovers, tagged_html, with_leftovers_masked
from mamba_jensenlab.render.open_annotation import open_annotation
from mamba_jensenlab.script import load_script
from mamba_jensenlab.styles import Styles

__all__ = ["Tagger"]

_Text = str | bytes
_Entities = tuple[tuple[int, str | int], ...]
_Match = tuple[int, int, _Entities | None]


class Tagger:
    """Offsets count UTF-8 bytes, and the end of a match is inclusive."""

    def __init__(
        self, java_script: str | None = None, re_stop: str | None = None, serials_only: bool = False
    ) -> None:
        self._script = java_script or ""
        self._stop_pattern = None if re_stop is None else re.compile(re_stop)
        self._serials_only = serials_only
        self._lexicon = Lexicon()
        self._styles = Styles()
        self._tally = BlockTally()
        self._added_types: defaultdict[str, set[int]] = defaultdict(set)
        self._changelog: StrPath | None = None

    def load_names(self, file1: StrPath, file2: StrPath) -> None:
        """The entities (serial, type, identifier) and their names (serial, name)."""
        self._lexicon.load_names(file1, file2)

    def load_global(self, file: StrPath) -> None:
        """Rows of a text and a flag: t, y or 1 blocks it, and any other allows it."""
        self._lexicon.load_list(file, per_document=False)

    def load_local(self, file: StrPath) -> None:
        """Rows of a text, a document's id and a flag."""
        self._lexicon.load_list(file, per_document=True)

    def load_headers(self, file: StrPath) -> None:
        """The snippet for the head of a tagged page: a file, or the URL of a script."""
        self._script = load_script(str(file))

    def load_changelog(self, file: StrPath) -> None:
        """Make the edits in this file, and append later ones to it."""
        self._changelog = None
        for entry in read_changelog(file):
            self._edit(entry)
        self._changelog = file

    def set_styles(self, styles: Mapping[int, str], types: Mapping[int, str] | None = None) -> None:
        """CSS and rules such as `x == -26`, each by priority."""
        self._styles = Styles(styles, types)

    def add_name(
        self,
        name: _Text,
        entity_type: int | str,
        entity_identifier: _Text | int,
        document_id: object = None,
    ) -> None:
        """For all documents. In the given one it is also allowed, and its type is always wanted."""
        self._edit(Entry("AddName", _text(name), None, int(entity_type), _text(entity_identifier)))
        if document_id is not None:
            self._added_types[_text(document_id)].add(int(entity_type))
            self.allow_name(name, document_id)

    def allow_name(self, name: _Text, document_id: object) -> None:
        self._edit(Entry("AllowName", _text(name), _text(document_id)))

    def block_name(self, name: _Text, document_id: object) -> None:
        """A name that is blocked in five documents is blocked everywhere."""
        self._edit(Entry("BlockName", _text(name), _text(document_id)))

    def is_blocked(self, name: _Text, document_id: object) -> bool:
        name = _text(name)
        listing = self._lexicon.listing(name, _text(document_id))
        if listing is not None:
            return listing
        return bool(self._stop_pattern.search(name)) if self._stop_pattern else is_stop_text(name)

    def check_name(
        self, name: _Text, entity_type: int | str, entity_identifier: _Text | int
    ) -> bool:
        known = {(number, str(identifier)) for number, identifier in self.resolve_name(name)}
        return (int(entity_type), _text(entity_identifier)) in known

    def resolve_name(self, name: _Text) -> _Entities:
        name = _text(name)
        taggers = self._lexicon.taggers_for(name)
        found = [each for tagger in taggers for each in resolve_name(tagger, name)]
        return tuple(dict.fromkeys(self._pairs(found)))

    def get_matches(
        self,
        document: _Text,
        document_id: object,
        entity_types: Iterable[int],
        auto_detect: bool = True,
        allow_overlap: bool = False,
        protect_tags: bool = True,
        max_tokens: int = 5,
        tokenize_characters: bool = False,
        ignore_blacklist: bool = False,
        utf8_coordinates: bool = False,
    ) -> list[_Match]:
        """First the markup to delete, with None for its entities, and then the matches."""
        text = _document(document)
        options = auto_detect, allow_overlap, protect_tags, max_tokens, tokenize_characters
        found = self._find(text, document_id, entity_types, *options, ignore_blacklist)
        deleted: list[_Match] = [(*span, None) for span in leftovers(text)] if protect_tags else []
        offset = int if utf8_coordinates else byte_offsets(text)
        return [(offset(start), offset(end) - 1, what) for start, end, what in (*deleted, *found)]

    def get_entities(
        self,
        document: _Text,
        document_id: object,
        entity_types: Iterable[int],
        auto_detect: bool = True,
        allow_overlap: bool = False,
        protect_tags: bool = True,
        max_tokens: int = 5,
        tokenize_characters: bool = False,
        ignore_blacklist: bool = False,
        format: str = "xml",
    ) -> str:
        text = _document(document)
        options = auto_detect, allow_overlap, protect_tags, max_tokens, tokenize_characters
        found = self._find(text, document_id, entity_types, *options, ignore_blacklist)
        return entities_reply(text, found, format)

    def get_html(
        self,
        document: _Text,
        document_id: object,
        entity_types: Iterable[int],
        auto_detect: bool = True,
        allow_overlap: bool = False,
        protect_tags: bool = True,
        max_tokens: int = 5,
        tokenize_characters: bool = False,
        ignore_blacklist: bool = False,
        basename: str = "tagger",
        add_events: bool = False,
        extra_classes: bool = False,
        force_important: bool = False,
        html_footer: str = "",
    ) -> str:
        options = auto_detect, allow_overlap, protect_tags, max_tokens, tokenize_characters
        matches = self.get_matches(document, document_id, entity_types, *options, ignore_blacklist)
        looks = basename, add_events, extra_classes, force_important, html_footer
        return self.create_html(document, document_id, matches, *looks)

    def create_html(
        self,
        document: _Text,
        document_id: object,
        matches: Iterable[_Match],
        basename: str = "tagger",
        add_events: bool = False,
        extra_classes: bool = False,
        force_important: bool = False,
        html_footer: str = "",
    ) -> str:
        """`matches` are as `get_matches` gives them, in bytes, and in any order."""
        text = _document(document)
        offset = code_point_offsets(text)
        mentions = [(offset(start), offset(end + 1), what) for start, end, what in matches if what]
        pieces = tagged_html(
            text,
            sorted(mentions, key=lambda mention: (mention[0], -mention[1])),
            _text(document_id),
            self._styles,
            basename=basename,
            add_events=add_events,
            extra_classes=extra_classes,
            force_important=force_important,
            html_footer=html_footer,
            script=self._script,
        )
        return "".join(pieces)

    def get_jsonld(
        self,
        document: _Text,
        document_charset: str | None,
        document_id: object,
        annotation_index: int | str | None,
        entity_types: Iterable[int],
        auto_detect: bool = True,
        allow_overlap: bool = False,
        protect_tags: bool = True,
        max_tokens: int = 5,
        tokenize_characters: bool = False,
        ignore_blacklist: bool = False,
    ) -> str:
        """Its offsets count characters, and their ends are exclusive."""
        text = _document(document, document_charset or "utf-8")
        options = auto_detect, allow_overlap, protect_tags, max_tokens, tokenize_characters
        found = self._find(text, document_id, entity_types, *options, ignore_blacklist)
        index = None if annotation_index is None else int(annotation_index)
        return "".join(
            open_annotation(found, None if document_id is None else _text(document_id), index)
        )

    def _find(
        self,
        text: str,
        document_id: object,
        entity_types: Iterable[int],
        auto_detect: bool,
        allow_overlap: bool,
        protect_tags: bool,
        max_tokens: int,
        tokenize_characters: bool,
        ignore_blacklist: bool,
    ) -> list[tuple[int, int, _Entities]]:
        if isinstance(entity_types, str | bytes):
            raise InputError(f"entity_types is a list such as [9606, -26], not {entity_types!r}")
        id = _text(document_id)
        options = auto_detect, allow_overlap, protect_tags, max_tokens, tokenize_characters
        types = {*map(int, entity_types), *self._added_types.get(id, ())}
        own_pattern = self._stop_pattern and not ignore_blacklist
        found = find_matches(
            self._lexicon.tagger(),
            with_leftovers_masked(text) if protect_tags else text,
            id,
            types,
            *options,
            ignore_blacklist,
            is_stopped=partial(self.is_blocked, document_id=id) if own_pattern else None,
        )
        return [(start, end, self._pairs(candidates)) for start, end, candidates in found]

    def _pairs(self, candidates: Sequence[Candidate]) -> _Entities:
        if self._serials_only:
            return tuple(dict.fromkeys((each.type, each.entity.serial) for each in candidates))
        return tuple([each[:2] for each in candidates])

    def _entity(self, entity_type: int, identifier: str) -> Entity:
        if abs(entity_type) >= 2**32:
            raise InputError(f"{entity_type} is no entity type")
        is_serial = identifier.isdecimal() and int(identifier) < 2**32
        if self._serials_only and not is_serial:
            raise InputError(f"with serials_only an identifier is a serial, not {identifier!r}")
        return entity_of(entity_type, identifier, int(identifier) if self._serials_only else 0)

    def _edit(self, entry: Entry) -> None:
        name, document_id = entry.name, entry.document_id or ""
        if entry.action == "AddName":
            self._lexicon.add_name(name, self._entity(entry.entity_type, entry.identifier))
        elif entry.action == "AllowName":
            self._lexicon.set_blocked(name, document_id, False)
            self._tally.allow(name, document_id)
        else:
            self._lexicon.set_blocked(name, document_id, True)
            if self._tally.block(name, document_id):
                self._lexicon.set_blocked(name, None, True)
        if self._changelog is not None:
            append_entry(self._changelog, entry)


def _text(value: object) -> str:
    return _document(value) if isinstance(value, bytes | bytearray) else str(value)


def _document(value: object, charset: str = "utf-8") -> str:
    if isinstance(value, bytes | bytearray):
        return value.decode(charset, "surrogateescape")
    if not isinstance(value, str):
        raise TypeError(f"a document is str or bytes, not {type(value).__name__}")
    return value
