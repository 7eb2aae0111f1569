"""The reply of OpenAnnotation."""

import json
from collections.abc import Iterator

from mamba_jensenlab.render import Candidate, Mentions

_CONTEXT = (
    "http://nlplab.org/ns/restoa-context-20150307.json",
    "http://nlplab.org/ns/bio-20151118.jsonld",
)
_as_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode
_PREFIXES = {-1: "stitchdb", -2: "taxonomy"}


def open_annotation(
    mentions: Mentions, document_id: str | None, index: int | None = None
) -> Iterator[str]:
    """JSON-LD, in pieces, for all the mentions, or for the one at `index`."""

    def annotation(number: int) -> dict[str, object]:
        start, end, candidates = mentions[number]
        bodies = [{"@id": _entity_id(candidate)} for candidate in candidates]
        return {
            "@id": f"_:annotations/{number}",
            "body": bodies[0] if len(bodies) == 1 else bodies,
            "target": f"{document_id or '_:'}#char={start},{end}",
        }

    reply: dict[str, object] = {"@context": _CONTEXT, "@id": "_:annotations"}
    if index is None:
        opening, _, closing = _as_json(reply | {"@graph": []}).partition("[]")
        yield f"{opening}["
        for number in range(len(mentions)):
            yield "," * bool(number) + _as_json(annotation(number))
        yield f"]{closing}"
    else:
        yield _as_json(reply | annotation(index) if 0 <= index < len(mentions) else reply)


def _entity_id(candidate: Candidate) -> str:
    entity_type, identifier = candidate[0], str(candidate[1])
    # A CURIE, which stands in where an entity lacks the usual id, is no part of those databases.
    if ":" in identifier:
        return identifier
    if entity_type > 0:
        return f"stringdb:{entity_type}.{identifier}"
    return f"{_PREFIXES.get(entity_type, '_')}:{identifier}"
