"""Tags a stream of documents, and writes their matches and segments."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import tee
from typing import IO, NamedTuple

from mamba.dictionary import type_number
from mamba.mentions import TagOptions
from mamba.tagger import IndexTagger, Meanings
from mamba_jensenlab.corpus.documents import Document, Sentence, paragraph_starts, sentences
from mamba_jensenlab.corpus.narrowing import Groups, Member, Members, narrowed
from mamba_jensenlab.corpus.offsets import byte_offsets
from mamba_jensenlab.corpus.pairs import PairScores
from mamba_jensenlab.matching import selection

_MAX_TOKENS = 15


class Outputs(NamedTuple):
    matches: IO[bytes]
    segments: IO[bytes] | None
    pairs: PairScores | None


class _Match(NamedTuple):
    sentence: Sentence
    members: Members
    start: int
    end: int


class CorpusTagger:
    def __init__(
        self,
        tagger: IndexTagger,
        types: Collection[int],
        *,
        auto_detect: bool,
        tokenize_characters: bool,
        use_groups: bool,
    ) -> None:
        self._tagger = tagger
        names, rules = selection(tagger, types, auto_detect, _MAX_TOKENS, tokenize_characters)
        self._search = tagger.search(TagOptions(types=names, context=False), rules)
        self._members = Meanings(self._read_members)
        self._groups = Groups(self._parents) if use_groups else None

    def run(self, documents: Iterable[Document], outputs: Outputs, threads: int | None) -> int:
        """The number of documents. Rows are in their order, whatever the number of threads."""
        documents, ahead = tee(documents)
        texts = ((text, paragraph_starts(text), key) for key, text in ahead)
        results = self._search.tag_many(texts, threads)
        count = 0
        for found, document in zip(results, documents, strict=True):
            self._write(document, found.spans(self._members), outputs)
            count += 1
        return count

    def _write(
        self, document: Document, spans: Sequence[tuple[int, int, Members]], outputs: Outputs
    ) -> None:
        key, text = document
        segments = list(sentences(text))
        matches = list(self._within_sentences(spans, segments))
        byte = byte_offsets(text)
        rows = []
        for (paragraph, number, _, _), members, start, end in matches:
            head = (
                f"{key}\t{paragraph}\t{number}\t{byte(start)}\t{byte(end) - 1}\t{text[start:end]}"
            )
            for serial, type, _ in members:
                rows.append(f"{head}\t{type}\t{serial}\n")
        outputs.matches.write("".join(rows).encode(errors="surrogateescape"))
        if outputs.segments:
            rows = [
                f"{key}\t{paragraph}\t{number}\t{byte(start)}\t{byte(end)}\n"
                for paragraph, number, start, end in segments
            ]
            outputs.segments.write("".join(rows).encode())
        if outputs.pairs:
            outputs.pairs.add([(match.sentence, match.members) for match in matches])

    def _within_sentences(
        self, spans: Sequence[tuple[int, int, Members]], segments: Sequence[Sentence]
    ) -> Iterator[_Match]:
        meanings = narrowed([members for _, _, members in spans])
        if self._groups:
            meanings = self._groups.resolved(meanings)
        at = 0
        for (start, end, _), members in zip(spans, meanings, strict=True):
            while segments[at].end <= start:
                at += 1
            if end <= segments[at].end:
                yield _Match(segments[at], members, start, end)

    def _read_members(self, handles: Iterable[int]) -> Members:
        members = []
        for handle in handles:
            entity = self._tagger.read_entity(handle)
            number = type_number(entity.type, entity.organism) or 0
            members.append(Member(entity.serial, number, handle))
        return tuple(sorted(members))

    def _parents(self, member: Member) -> Members:
        return self._read_members(self._tagger.index.parents(member.handle))
