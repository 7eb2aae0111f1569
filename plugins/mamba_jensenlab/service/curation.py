"""The original's three edits, as live edits of our dictionary."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mamba.dictionary import ORGANISM, organism_of, type_name, type_number
from mamba.dictionary.live import Change, LiveDictionary
from mamba.errors import InputError
from mamba_jensenlab.changelog import BlockTally, Entry

_COMPOUND = re.compile(r"CIDs([0-9]{8,18})")
_PROTEIN = re.compile(r"ENS[A-Z]*P[0-9]{11}")


class Curation:
    def __init__(self, dictionary: LiveDictionary) -> None:
        self._dictionary = dictionary
        self._lock = threading.Lock()
        self._added_types: tuple[str, dict[str, set[int]]] = ("", {})

    def apply(self, entries: Sequence[Entry]) -> None:
        """Make all the edits, or raise `InputError` and make none."""
        with self._lock:
            tally = BlockTally()
            for change in (edit.change for edit in self._dictionary.edits()):
                if change.document_id:
                    count = tally.block if change.action == "block" else tally.allow
                    count(change.name, change.document_id)
            self._dictionary.edit(
                *(each for entry in entries for each in self._changes(entry, tally))
            )

    def added_types(self, document_id: str) -> set[int]:
        """The types of the names that AddName added for this document."""
        fingerprint = self._dictionary.tagger.fingerprint
        known_for, types = self._added_types
        if known_for != fingerprint:
            types = defaultdict(set)
            # AddName stores an addition and, right after it, an allowance for its document.
            for added, allowed in pairwise(edit.change for edit in self._dictionary.edits()):
                number = type_number(added.type, added.organism) if added.type else None
                is_pair = allowed.action == "allow" and allowed.name == added.name
                if is_pair and allowed.document_id and number is not None:
                    types[allowed.document_id].add(number)
            self._added_types = fingerprint, types
        return types.get(document_id, set())

    def _changes(self, entry: Entry, tally: BlockTally) -> Iterator[Change]:
        name, document_id = entry.name, entry.document_id
        if entry.action == "AddName":
            number, identifier = entry.entity_type, entry.identifier
            index = self._dictionary.tagger.index
            if type_name(number) not in index.type_names:
                raise InputError(f"the dictionary has no entity type {number}")
            sources = index.info.get("sources", ())
            if not any(source.get("format") == "jensenlab" for source in sources):
                identifier = _as_curie(number, identifier)
            yield Change(
                "add", name, identifier, type_name(number), organism_of(number, identifier)
            )
        if not document_id:
            return
        if entry.action == "BlockName":
            yield Change("block", name, document_id=document_id)
            if tally.block(name, document_id):
                yield Change("block", name)
        else:
            tally.allow(name, document_id)
            yield Change("allow", name, document_id=document_id)


def _as_curie(number: int, identifier: str) -> str:
    """How our own dictionaries spell an id that the actions report in the original's way."""
    if number == ORGANISM and identifier.isdecimal():
        return f"NCBITaxon:{identifier}"
    if compound := _COMPOUND.fullmatch(identifier):
        return f"CID:{int(compound[1])}"
    if number > 0 and _PROTEIN.fullmatch(identifier):
        return f"STRING:{number}.{identifier}"
    return identifier
