"""The `saveAnnotations` call: its body in JSON, TSV or BioC, and the meaning of its reply."""

import json
import re
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from mamba import formats
from mamba.document import OffsetMap, OffsetUnit
from mamba.jobs.output import Output, Rejection, tag_records
from mamba.mentions import Match, TagOptions
from mamba.outbound import Reply
from mamba.sources import Missing, Record
from mamba.tagger import TYPES, IndexTagger
from mamba_becalm.messages import spelt
from mamba_becalm.predictions import Prediction, Predictor, abstract_start
from mamba_becalm.settings import Format

_TSV_HEADER = b"DOCUMENT_ID\tSECTION\tINIT\tEND\tSCORE\tANNOTATED_TEXT\tTYPE\tDATABASE_ID\n"
_SEPARATORS = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NOT_IN_PROTOCOL = ("GENE_FAMILY", "DRUG_CLASS", "CELL_LINE", "VARIANT")
_TRY_AGAIN, _ALREADY_ANSWERED = "3", "13"


def _is_starter_only(type_name: str, tagger: IndexTagger) -> bool:
    """The protocol has no such type. A client may still name the types of a user's dictionary."""
    plans = tagger.index.model_plans
    return type_name in _NOT_IN_PROTOCOL and any(type_name in p.learned + p.seen for p in plans)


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
        known = (name for name in tagger.types if not _is_starter_only(name, tagger))
        types = tuple(name for name in known if spelt(name) in (asked.types or TYPES))
        self._search = tagger.search(TagOptions(types=types))
        self._predictor = Predictor(tagger, asked.disambiguate)
        self._unit = OffsetUnit.UTF8 if asked.counts_bytes else OffsetUnit.CODE_POINTS
        if asked.format == "JSON":
            self._encode, self.content_type = self._as_json, "application/json"
            self.header, self.separator, self.footer = b"[", b",", b"]"
        elif asked.format == "TSV":
            self._encode, self.header = self._as_tsv, _TSV_HEADER
            self.content_type = "text/tab-separated-values; charset=UTF-8"
        else:
            options_ = formats.WriteOptions(bioc_offsets=self._unit)
            self._bioc = writer = formats.get_writer("bioc-xml", options_)
            self._encode, self.content_type = self._as_bioc, writer.media_type
            self.header, self.footer = writer.header, writer.footer

    def encode(self, documents: Sequence[Record | Missing]) -> bytes:
        records = [document for document in documents if isinstance(document, Record)]
        found = zip(records, tag_records(self._search, records), strict=True)
        parts = (self._encode(r, self._predictor.predict(r, matches)) for r, matches in found)
        return self.separator.join(filter(None, parts))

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

    def _as_json(self, record: Record, predictions: list[Prediction]) -> bytes:
        return msgspec.json.encode(self._in_units(record, predictions))[1:-1]

    def _as_tsv(self, record: Record, predictions: list[Prediction]) -> bytes:
        rows = map(msgspec.structs.astuple, self._in_units(record, predictions))
        lines = ("\t".join([_SEPARATORS.sub(" ", str(field)) for field in row]) for row in rows)
        return "".join(f"{line}\n" for line in lines).encode()

    def _as_bioc(self, record: Record, predictions: list[Prediction]) -> bytes:
        split = abstract_start(record)
        two_passages = Record.titled(
            record.id, record.text[: max(0, split - 1)], record.text[split:]
        )
        starts = {"T": 0, "A": split or 1}
        matches = [
            Match(
                starts[p.section] + p.init,
                starts[p.section] + p.end,
                p.annotated_text,
                p.type,
                (p.database_id,),
                score=p.score if self._search.is_scored else None,
            )
            for p in predictions
        ]
        return self._bioc.encode(two_passages.to_document(), matches)

    def _in_units(self, record: Record, predictions: list[Prediction]) -> list[Prediction]:
        if self._unit == OffsetUnit.UTF8 and not record.text.isascii():
            split = abstract_start(record)
            maps = {
                "T": OffsetMap(record.text[:split], self._unit).from_code_points,
                "A": OffsetMap(record.text[split:], self._unit).from_code_points,
            }
            for p in predictions:
                p.init, p.end = maps[p.section](p.init), maps[p.section](p.end)
        return predictions
