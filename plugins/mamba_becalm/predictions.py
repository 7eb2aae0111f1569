"""From a document's matches to BeCalm's predictions: by section, and never overlapping."""

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

from mamba.dictionary.jensenlab_ids import expected_id
from mamba.jobs.sources import Record
from mamba.tagger import Entity, Matches

# When nothing else tells them apart: "insulin" is more often the drug than the gene.
_LIKELIEST_FIRST = ("DISEASE", "CHEMICAL", "ORGANISM", "GENE")
_MAX_REMEMBERED = 20_000  # For each type.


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


_DROPPED = _Meaning("", "", "")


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
        section, origin, covered, chosen = "T", 0, 0, _DROPPED
        for number, (start, end, text, type, ids, _) in enumerate(matches):
            meaning = meanings[type].get(ids) or self._learn(matches, number)
            if meaning is _DROPPED:
                continue
            if start < covered:  # The same span again, as another type.
                chosen = self._settle(text, chosen, meaning)
                predictions[-1].type, predictions[-1].database_id = chosen.type, chosen.id
                continue
            if start >= split:
                section, origin = "A", split
            covered, chosen = end, meaning
            predictions.append(
                Prediction(id, section, start - origin, end - origin, 1.0, text, type, meaning.id)
            )
        return predictions

    def _learn(self, matches: Matches, number: int) -> _Meaning:
        match = matches[number]
        ids = dict.fromkeys(map(database_id, matches.entities(number)))
        is_dropped = self._disambiguate and len(ids) > 1
        meaning = _DROPPED if is_dropped else _Meaning(match.type, ",".join(ids), match.name)
        known = self._meanings[match.type]
        if len(known) >= _MAX_REMEMBERED:
            known.clear()
        # A bare gene id such as psbA may recur in other organisms; a CURIE or Ensembl's cannot.
        if match.type != "GENE" or all(":" in id or id.startswith("ENS") for id in match.ids):
            known[match.ids] = meaning
        return meaning

    def _settle(self, text: str, first: _Meaning, second: _Meaning) -> _Meaning:
        if not self._disambiguate:
            return _Meaning("unknown", f"{first.id},{second.id}", "")

        def unlikelihood(meaning: _Meaning) -> tuple[bool, bool, int]:
            rank = (*_LIKELIEST_FIRST, meaning.type).index(meaning.type)
            return meaning.name != text, meaning.name.casefold() != text.casefold(), rank

        return min(first, second, key=unlikelihood)


@lru_cache(maxsize=2)
def _remembered(fingerprint: str, disambiguate: bool) -> dict[str, dict[tuple[str, ...], _Meaning]]:
    """By type and ids. Shared by the jobs on one dictionary, as reading an entity is slow."""
    return defaultdict(dict)
