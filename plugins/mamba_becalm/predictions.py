"""From a document's matches to BeCalm's predictions: by section, and never overlapping."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from mamba.dictionary.jensenlab_ids import expected_id
from mamba.jobs.sources import Record
from mamba.tagger import Entity, Matches

# When nothing else tells them apart: "insulin" is more often the drug than the gene.
_LIKELIEST_FIRST = ("DISEASE", "CHEMICAL", "ORGANISM", "GENE")
_MAX_REMEMBERED = 100_000


class Prediction(Struct, gc=False):
    document_id: str
    section: str
    init: int
    end: int
    score: float
    annotated_text: str
    type: str
    database_id: str


class _Meaning(NamedTuple):
    type: str
    database_id: str
    name: str


def database_id(entity: Entity) -> str:
    known = expected_id(entity)
    return f"{entity.organism}.{known}" if known and entity.type == "GENE" else known or entity.id


def abstract_start(record: Record) -> int:
    """Where section A begins. It is all that follows the title: for PMC, the body too."""
    after_title = (section.start for section in record.sections if section.name != "title")
    return next(after_title, len(record.text) + 1)


class Predictor:
    def __init__(self, fingerprint: str, disambiguate: bool) -> None:
        self._disambiguate = disambiguate
        self._meanings = _remembered(fingerprint, disambiguate)

    def predict(self, record: Record, matches: Matches) -> list[Prediction]:
        """This loop runs for every annotation of a job, so it is kept flat."""
        predictions: list[Prediction] = []
        id, split, meanings = record.id, abstract_start(record), self._meanings
        covered, chosen = 0, None
        for number, (start, end, text, type, ids, _) in enumerate(matches):
            try:
                meaning = meanings[type, ids]
            except KeyError:
                meaning = self._learn(matches, number)
            if meaning is None:
                continue
            if start < covered and chosen:  # The same span again, as another type.
                chosen, last = self._settle(text, chosen, meaning), predictions[-1]
                last.type, last.database_id, _ = chosen
                continue
            covered, chosen = end, meaning
            if start < split:
                predictions.append(Prediction(id, "T", start, end, 1.0, text, type, meaning[1]))
            else:
                predictions.append(
                    Prediction(id, "A", start - split, end - split, 1.0, text, type, meaning[1])
                )
        return predictions

    def _learn(self, matches: Matches, number: int) -> _Meaning | None:
        match = matches[number]
        ids = dict.fromkeys(map(database_id, matches.entities(number)))
        is_dropped = self._disambiguate and len(ids) > 1
        meaning = None if is_dropped else _Meaning(match.type, ",".join(ids), match.name)
        if len(self._meanings) >= _MAX_REMEMBERED:
            self._meanings.clear()
        self._meanings[match.type, match.ids] = meaning
        return meaning

    def _settle(self, text: str, first: _Meaning, second: _Meaning) -> _Meaning:
        if not self._disambiguate:
            return _Meaning("unknown", f"{first.database_id},{second.database_id}", "")

        def unlikelihood(meaning: _Meaning) -> tuple[bool, bool, int]:
            rank = (*_LIKELIEST_FIRST, meaning.type).index(meaning.type)
            return meaning.name != text, meaning.name.casefold() != text.casefold(), rank

        return min(first, second, key=unlikelihood)


@lru_cache(maxsize=2)
def _remembered(
    fingerprint: str, disambiguate: bool
) -> dict[tuple[str, tuple[str, ...]], _Meaning | None]:
    """Shared by the jobs on one dictionary, as reading an entity is slow."""
    return {}
