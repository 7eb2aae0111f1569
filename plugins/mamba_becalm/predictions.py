"""From a document's matches to BeCalm's predictions: by section, and never overlapping."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from weakref import WeakKeyDictionary

from msgspec import Struct

from mamba.dictionary import expected_id
from mamba.mentions import Entity
from mamba.sources import Record
from mamba.tagger import IndexTagger, Matches, Meanings

_SPANS_AT_A_TIME = 200
# When nothing else tells them apart: "insulin" is more often the drug than the gene.
_LIKELIEST_FIRST = ("DISEASE", "CHEMICAL", "ORGANISM", "GENE")


class Prediction(Struct, gc=False):
    document_id: str
    section: str
    init: int
    end: int
    score: float
    annotated_text: str
    type: str
    database_id: str


class _Meaning(Struct, frozen=True, gc=False):
    type: str
    id: str
    name: str


# What a span may be: nothing, one meaning, or one for each of several types.
_Choice = tuple[_Meaning, ...]
# Shared by the jobs on one dictionary, as reading an entity is slow.
_remembered: WeakKeyDictionary[IndexTagger, dict[bool, Meanings[_Choice]]] = WeakKeyDictionary()


def database_id(entity: Entity) -> str:
    known = expected_id(entity)
    return f"{entity.organism}.{known}" if known and entity.type == "GENE" else known or entity.id


def abstract_start(record: Record) -> int:
    """Where section A begins. It is all that follows the title: for PMC, the body too."""
    after_title = (section.start for section in record.sections if section.name != "title")
    return next(after_title, len(record.text) + 1)


class Predictor:
    def __init__(self, tagger: IndexTagger, disambiguate: bool) -> None:
        read = tagger.read_entity  # The tagger itself must be free to go.
        fresh = Meanings(lambda handles: _choice(map(read, handles), disambiguate))
        self._choices = _remembered.setdefault(tagger, {}).setdefault(disambiguate, fresh)

    def predict(self, record: Record, matches: Matches) -> Iterator[list[Prediction]]:
        """A few at a time, as each repeats the document's id once it is encoded."""
        split = abstract_start(record)
        spans = matches.spans(self._choices)
        for first in range(0, len(spans), _SPANS_AT_A_TIME):
            if predictions := _predictions(record, split, spans[first : first + _SPANS_AT_A_TIME]):
                yield predictions


def _predictions(
    record: Record, split: int, spans: Iterable[tuple[int, int, _Choice]]
) -> list[Prediction]:
    """The loop runs for every annotation of a job, so it is kept flat."""
    id, text, predictions = record.id, record.text, []
    for start, end, choice in spans:
        if choice:
            name = text[start:end]
            meaning = choice[0] if len(choice) == 1 else _likeliest(name, choice)
            section, origin = ("T", 0) if start < split else ("A", split)
            predictions.append(
                Prediction(
                    id, section, start - origin, end - origin, 1.0, name, meaning.type, meaning.id
                )
            )
    return predictions


def _choice(entities: Iterable[Entity], disambiguate: bool) -> _Choice:
    meanings = []
    for type, group in groupby(entities, attrgetter("type")):
        names = {database_id(entity): entity.name for entity in group}
        if len(names) == 1 or not disambiguate:
            meanings.append(_Meaning(type, ",".join(names), next(iter(names.values()))))
    if len(meanings) > 1 and not disambiguate:
        return (_Meaning("unknown", ",".join(meaning.id for meaning in meanings), ""),)
    return tuple(sorted(meanings, key=lambda each: (*_LIKELIEST_FIRST, each.type).index(each.type)))


def _likeliest(text: str, choice: _Choice) -> _Meaning:
    """The first whose preferred name is the text, in its letter case if possible."""
    folded = text.casefold()
    return min(choice, key=lambda each: (each.name != text, each.name.casefold() != folded))
