"""A spaCy component: `nlp.add_pipe("mamba_ner")`."""

from typing import Any

from spacy.language import Language
from spacy.util import filter_spans

_DEFAULTS = {
    "dictionary": None,
    "types": None,
    "overlaps": False,
    "abbreviations": True,
    "context": True,
    "spans_key": "mamba_ner",
    "set_ents": True,
}


class EntityComponent:
    """Puts every match in `doc.spans[spans_key]`, and those that fit in `doc.ents`."""

    def __init__(
        self,
        dictionary: str | None,
        types: list[str] | None,
        switches: dict[str, bool],
        spans_key: str,
        set_ents: bool,
    ) -> None:
        # spaCy imports this module whenever it loads any pipeline.
        from mamba.dictionary.starter import Tagger

        self._tagger = Tagger(dictionary)
        self._tagger.check_types(types)
        self._types = types
        self._switches: dict[str, Any] = switches
        self._spans_key = spans_key
        self._set_ents = set_ents

    def __call__(self, doc: Any) -> Any:
        # A name may be part of one of spaCy's tokens, as in `EGFR/KRAS2`.
        spans = [
            doc.char_span(
                match.start,
                match.end,
                label=match.type,
                kb_id="|".join(match.ids),
                span_id=match.name,
                alignment_mode="expand",
            )
            for match in self._tagger.tag(doc.text, self._types, **self._switches)
        ]
        doc.spans[self._spans_key] = spans
        if self._set_ents:
            free = [span for span in spans if not any(token.ent_type for token in span)]
            doc.set_ents(filter_spans(free), default="unmodified")
        return doc


@Language.factory(  # type: ignore[untyped-decorator]
    "mamba_ner", default_config=_DEFAULTS, assigns=["doc.ents", "doc.spans"]
)
def create_component(
    nlp: Any,
    name: str,
    dictionary: str | None,
    types: list[str] | None,
    overlaps: bool,
    abbreviations: bool,
    context: bool,
    spans_key: str,
    set_ents: bool,
) -> EntityComponent:
    switches = {"overlaps": overlaps, "abbreviations": abbreviations, "context": context}
    return EntityComponent(dictionary, types, switches, spans_key, set_ents)
