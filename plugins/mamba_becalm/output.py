"""The `saveAnnotations` call: its body in JSON, TSV or BioC, and the meaning of its reply."""

import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from mamba.batching import Framing
from mamba.budget import hold
from mamba.document import OffsetMap, OffsetUnit
from mamba.formats import WriteOptions, get_writer
from mamba.jobs import Output, Rejection
from mamba.mentions import Match, TagOptions
from mamba.outbound import Reply
from mamba.sources import Record
from mamba.tagger import TYPES, IndexTagger, Matches
from mamba_becalm.messages import spelt
from mamba_becalm.predictions import Prediction, Predictor, abstract_start
from mamba_becalm.settings import Format

_TSV_HEADER = b"DOCUMENT_ID\tSECTION\tINIT\tEND\tSCORE\tANNOTATED_TEXT\tTYPE\tDATABASE_ID\n"
_SEPARATORS = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NOT_IN_PROTOCOL = ("GENE_FAMILY", "DRUG_CLASS", "CELL_LINE", "VARIANT")
_TRY_AGAIN, _ALREADY_ANSWERED = "3", "13"
_MATCH_BYTES = 350

_Groups = Iterator[list[Prediction]]


def _is_starter_only(type_name: str, tagger: IndexTagger) -> bool:
    """The protocol has no such type. A client may still name the types of a user's dictionary."""
    return type_name in _NOT_IN_PROTOCOL and "patterns" in tagger.index.info


class Options(Struct, frozen=True):
    types: list[str]  # None at all means the six.
    disambiguate: bool
    counts_bytes: bool
    format: Format


class SaveAnnotations(Output):
    kind = "becalm"
    keeps_results = False

    def __init__(self, options: bytes, tagger: IndexTagger) -> None:
        asked = msgspec.json.decode(options, type=Options)
        listed = (name for name in tagger.types if not _is_starter_only(name, tagger))
        types = tuple(name for name in listed if spelt(name) in (asked.types or TYPES))
        self.search = tagger.search(TagOptions(types=types))
        self._predictor = Predictor(tagger, asked.disambiguate)
        self._unit = OffsetUnit.UTF8 if asked.counts_bytes else OffsetUnit.CODE_POINTS
        if asked.format == "JSON":
            self._encode, self.content_type = self._as_json, "application/json"
            self.framing = Framing(b"[", b",", b"]")
        elif asked.format == "TSV":
            self._encode, self.framing = self._as_tsv, Framing(_TSV_HEADER)
            self.content_type = "text/tab-separated-values; charset=UTF-8"
        else:
            options_ = WriteOptions(bioc_offsets=self._unit)
            self._bioc = writer = get_writer("bioc-xml", options_)
            self._encode, self.content_type = self._as_bioc, writer.media_type
            self.framing = writer.framing

    def part(self, record: Record, matches: Matches) -> Iterator[bytes]:
        return self._encode(record, self._predictor.predict(record, matches))

    def rejection(self, reply: Reply) -> Rejection | None:
        """The body counts for more than the status. It echoes our keys, so none of it is quoted."""
        try:
            body = json.loads(reply.body)
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict) or body.get("success") is not False:
            return super().rejection(reply)
        code = str(body.get("errorCode"))
        if code == _ALREADY_ANSWERED:
            return None
        if re.fullmatch("[0-9]{1,2}", code):
            return Rejection(f"error code {code}", code == _TRY_AGAIN or reply.status >= 500)
        is_their_fault = str(body.get("status")).startswith("5")
        return super().rejection(reply) or Rejection("success was false", is_their_fault)

    def _as_json(self, record: Record, groups: _Groups) -> Iterator[bytes]:
        for number, predictions in enumerate(self._in_units(record, groups)):
            yield b"," * bool(number) + msgspec.json.encode(predictions)[1:-1]

    def _as_tsv(self, record: Record, groups: _Groups) -> Iterator[bytes]:
        for predictions in self._in_units(record, groups):
            rows = map(msgspec.structs.astuple, predictions)
            lines = ("\t".join([_SEPARATORS.sub(" ", str(field)) for field in row]) for row in rows)
            yield "".join(f"{line}\n" for line in lines).encode()

    def _as_bioc(self, record: Record, groups: _Groups) -> Iterator[bytes]:
        hold("a document's passages", 2 * record.memory)
        split = abstract_start(record)
        two_passages = Record.titled(
            record.id, record.text[: max(0, split - 1)], record.text[split:]
        )
        starts = {"T": 0, "A": split or 1}
        matches: list[Match] = []
        for predictions in groups:
            hold("a document's annotations", _MATCH_BYTES * len(predictions))
            matches += [
                Match(
                    starts[p.section] + p.init,
                    starts[p.section] + p.end,
                    p.annotated_text,
                    p.type,
                    (p.database_id,),
                    score=p.score if self.search.is_scored else None,
                )
                for p in predictions
            ]
        yield self._bioc.encode(two_passages.to_document(), matches)

    def _in_units(self, record: Record, groups: _Groups) -> _Groups:
        if self._unit != OffsetUnit.UTF8 or record.text.isascii():
            yield from groups
            return
        split = abstract_start(record)
        hold("a document's offsets", 3 * record.memory)
        maps = {
            "T": OffsetMap(record.text[:split], self._unit).from_code_points,
            "A": OffsetMap(record.text[split:], self._unit).from_code_points,
        }
        for predictions in groups:
            for p in predictions:
                p.init, p.end = maps[p.section](p.init), maps[p.section](p.end)
            yield predictions
