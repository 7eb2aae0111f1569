"""Counting how annotated corpora use names. Only their development parts are read."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats import read
from mamba.learning.gold import is_held_out
from mamba.tagger import fold

_WORD = re.compile(r"\w+|[^\w\s-]")
_MAX_WORDS = 6
_MAX_WORDS_OF_A_FALSE_HIT = 2


class Corpus(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    name: str
    licence: str
    types: list[str]  # Those to learn from it, all of whose mentions it marks.
    without_ids: list[str] = []  # Further ones, which tell only what is a name and what is not.


@dataclass
class Usage:
    """Counts of documents, for one text as one type."""

    spellings: Counter[str] = field(default_factory=Counter)
    ids: Counter[str] = field(default_factory=Counter)
    marked: int = 0
    unmarked: int = 0
    mentions: int = 0  # These two count every occurrence.
    passed_over: int = 0


def usage_key(text: str) -> str:
    """Folded, but `AIDS` is another word than `aids` and `Aids`."""
    return fold(text) + "^" * (" " not in text and text[1:] != text[1:].lower())


def count_usage(
    folder: Path, corpora: dict[str, Corpus], wanted: Callable[[str], bool] = lambda _: True
) -> dict[str, dict[str, Usage]]:
    """By type and `usage_key`, over the development documents whose ids are `wanted`."""
    by_type: dict[str, dict[str, Document]] = defaultdict(dict)
    with_ids: dict[str, dict[str, bool]] = defaultdict(dict)
    for stem, corpus in corpora.items():
        path = folder / f"{stem}.pubtator.gz"
        if not path.is_file():
            raise InputError(f"{path} is missing; the starter learns from {', '.join(corpora)}")
        for document in read(path):
            if not is_held_out(document.id) and wanted(document.id):
                for type_name in (*corpus.types, *corpus.without_ids):
                    with_ids[type_name].setdefault(document.id, type_name in corpus.types)
                    by_type[type_name].setdefault(document.id, document)  # Corpora share some.
    return {
        name: _count(list(by_id.values()), name, with_ids[name]) for name, by_id in by_type.items()
    }


def _count(
    documents: list[Document], type_name: str, with_ids: dict[str, bool]
) -> dict[str, Usage]:
    usage: dict[str, Usage] = defaultdict(Usage)
    marked = []
    for document in documents:
        mentions = [match for match in document.matches() if match.type == type_name]
        marked.append(keys := {usage_key(mention.text) for mention in mentions})
        for mention in mentions:
            usage[usage_key(mention.text)].mentions += 1
        for key in keys:
            usage[key].marked += 1
        for text in sorted({mention.text for mention in mentions}):
            usage[usage_key(text)].spellings[text] += 1
        # Several ids for a gene are its orthologues; for others, the parts of a phrase.
        linked = (m for m in mentions if len(m.ids) == 1 or type_name == "GENE")
        pairs = {(usage_key(m.text), id_) for m in linked for id_ in m.ids if with_ids[document.id]}
        for key, identifier in sorted(pairs):
            usage[key].ids[identifier] += 1
    unmarked: Counter[str] = Counter()
    for document, keys in zip(documents, marked, strict=True):
        phrases = _phrases(_outside_mentions(document, type_name))
        found = Counter(
            k for k, words in phrases if words <= _MAX_WORDS_OF_A_FALSE_HIT or k in usage
        )
        unmarked.update(found.keys() - keys)
        for key in found.keys() & usage.keys():
            usage[key].passed_over += found[key]
    for key, count in unmarked.items():
        if count > 1 or key in usage:
            usage[key].unmarked = count
    return dict(usage)


def _outside_mentions(document: Document, type_name: str) -> Iterator[str]:
    """The stretches of text between mentions: `liver` in `liver cancer` says nothing."""
    at = 0
    for match in sorted(document.matches()):
        if match.type == type_name or " " in match.text:
            yield document.text[at : match.start]
            at = max(at, match.end)
    yield document.text[at:]


def _phrases(stretches: Iterable[str]) -> Iterator[tuple[str, int]]:
    for text in stretches:
        spans = [word.span() for word in _WORD.finditer(text)]
        for first, (start, _) in enumerate(spans):
            for words, (_, end) in enumerate(spans[first : first + _MAX_WORDS], 1):
                yield usage_key(text[start:end]), words
