"""Where an uploaded document's annotations come from: the tagger, or the file itself."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from mamba.document import Document
from mamba.errors import InputError
from mamba.mentions import TAG_OPTIONS, Match, TagOptions
from mamba.server import Request
from mamba.tagger import IndexTagger
from mamba_api.parameters import take


class TagSwitch(msgspec.Struct):
    tag: Annotated[bool, Meta(description="If false, the file's own annotations are used.")] = True


class Tagging:
    def __init__(self, tagger: IndexTagger, request: Request, parameters: dict[str, str]) -> None:
        """Removes its own from `parameters`."""
        self.is_given = not take(parameters, TagSwitch).tag
        for name in TAG_OPTIONS:
            if parameters.pop(name, None) is not None and self.is_given:
                raise InputError(f"with tag=false nothing is tagged, so leave out `{name}`")
        self._tagger = tagger
        self._options = TagOptions.from_words(request.query_lists)
        self._search = tagger.search(self._options)
        self.is_scored = self.is_given or self._search.is_scored

    def matches(self, document: Document) -> Sequence[Match]:
        if self.is_given:
            return document.matches()
        return self._search.tag(document.text, document.breaks, document.id)

    def check_types(self, types: Sequence[str]) -> None:
        """Raise `InputError` if no match can have one of these types, which are in upper case."""
        options = self._options
        if not (self.is_given or options.terms):  # These bring types of their own.
            self._tagger.check_types(types)
        found = types if options.types is None else map(str.upper, options.types)
        if missing := set(types).difference(found):
            raise InputError(f"`types` leaves out {min(missing)}")
