"""A spaCy component: `nlp.add_pipe("mamba_ner")`."""

from inspect import Parameter, Signature, signature
from typing import Any

from spacy.language import Language
from spacy.tokens import Span, SpanGroup
from spacy.util import filter_spans

from mamba.mentions import TAG_OPTIONS, TagOptions

_DEFAULTS = {
    "dictionary": None,
    "spans_key": "mamba_ner",
    "set_ents": True,
    **{name: option.default for name, option in TAG_OPTIONS.items()},
}


class EntityComponent:
    """Puts every match in `doc.spans[spans_key]`, and those that fit in `doc.ents`."""

    def __init__(
        self, dictionary: str | None, options: TagOptions, spans_key: str, set_ents: bool
    ) -> None:
        # spaCy imports this module whenever it loads any pipeline.
        from mamba.live import Tagger

        self._tagger = Tagger(dictionary)
        self._options = options.changed()
        self._tagger.search(options)  # A bad option is refused now.
        if not Span.has_extension("score"):
            Span.set_extension("score", default=None)
        self._spans_key = spans_key
        self._set_ents = set_ents

    def __call__(self, doc: Any) -> Any:
        matches = self._tagger.tag(doc.text, **self._options)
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
            for match in matches
        ]
        # Where spaCy's own span categorizer puts them.
        scores = [match.score for match in matches]
        attributes = {} if None in scores else {"scores": scores}
        doc.spans[self._spans_key] = SpanGroup(
            doc, name=self._spans_key, attrs=attributes, spans=spans
        )
        for span, score in zip(spans, scores, strict=True):
            span._.score = score
        if self._set_ents:
            free = [span for span in spans if not any(token.ent_type for token in span)]
            doc.set_ents(filter_spans(free), default="unmodified")
        return doc


def create_component(
    nlp: Any, name: str, dictionary: str | None, spans_key: str, set_ents: bool, **options: Any
) -> EntityComponent:
    return EntityComponent(dictionary, TagOptions.of(options), spans_key, set_ents)


def _with_options(own_signature: Signature) -> Signature:
    """spaCy checks a config against the factory's parameters, and does not follow `**options`."""
    *own, _ = own_signature.parameters.values()
    options = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=Any) for name in TAG_OPTIONS
    ]
    return own_signature.replace(parameters=[*own, *options])


create_component.__signature__ = _with_options(signature(create_component))  # type: ignore[attr-defined]
Language.factory(
    "mamba_ner", default_config=_DEFAULTS, assigns=["doc.ents", "doc.spans"], func=create_component
)
