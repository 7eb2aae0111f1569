"""What the model knows of a word apart from its weights. kernel/model/words.c reads it.

A word's *cluster* says in what company it is used, its *profile* which of the dictionary's names
have it and where, and its *gate* whether it is worth scoring.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.sparse import coo_array
from scipy.sparse.linalg import svds

from mamba.learning.examples import Example, Integers
from mamba.tagger import Index, is_english_word, tokenize
from mamba.tagger._kernel import word_hash
from mamba.tagger.layout import encode
from mamba.tagger.model import CODES, Plan

QUIET, WEAK, SEED = range(3)
_PRINT_SHIFT, _GATE_SHIFT, _PROFILE_SHIFT = 18, 16, 8
_ENDING, _SHORTEST_WITH_ENDING = 4, 6

_CLUSTERS = 255
_OWN_CLUSTERS = 40  # The commonest words are a cluster each.
_LEAST_TO_CLUSTER = 4
_CONTEXT_WORDS = 2000
_DIMENSIONS = 48
_MOST_NAMES = 4_000_000
# Of a word's uses: as the longest word of a name, and anywhere in one.
_SEED_SHARE, _WEAK_SHARE = 0.02, 0.004


def _words(text: str) -> list[str]:
    return [token[2] for token in tokenize(text)]


def cluster_words(texts: Iterable[str], seed: int) -> tuple[dict[str, int], Counter[str]]:
    """Clusters from 1 up, by each word's neighbours; and how often each word occurs."""
    numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
    pieces = [np.array([numbers[word] for word in _words(text)], np.int32) for text in texts]
    stream = np.concatenate(pieces)
    counts = np.bincount(stream)
    order = np.argsort(-counts, kind="stable")
    stream = np.argsort(order).astype(np.int32)[stream]
    words = np.array(list(numbers), object)[order].tolist()
    frequencies = Counter(dict(zip(words, counts[order].tolist(), strict=True)))
    size = int((counts >= _LEAST_TO_CLUSTER).sum())
    if size < 4 * _CLUSTERS:
        return {
            word: rank + 1 for rank, word in enumerate(words[: min(size, _CLUSTERS)])
        }, frequencies

    vectors = _word_vectors(stream, size, seed)[_OWN_CLUSTERS:]
    rng = np.random.default_rng(seed)
    first = vectors[rng.choice(len(vectors) // 2, _CLUSTERS - _OWN_CLUSTERS, replace=False)]
    found = kmeans2(vectors, first, iter=15, minit="matrix")[1]
    clusters = [*range(1, _OWN_CLUSTERS + 1), *(found + _OWN_CLUSTERS + 1).tolist()]
    return dict(zip(words, clusters, strict=False)), frequencies


def _word_vectors(stream: Integers, size: int, seed: int) -> np.ndarray:
    """The main directions of how much each neighbour surprises, for the `size` commonest words."""
    offsets = (-2, -1, 1, 2)
    together = None
    for number, offset in enumerate(offsets):
        neighbours = np.roll(stream, -offset)
        seen = (stream < size) & (neighbours < _CONTEXT_WORDS)
        cells = stream[seen], neighbours[seen] + number * _CONTEXT_WORDS
        ones = np.ones(len(cells[0]), np.float32)
        counts = coo_array((ones, cells), (size, len(offsets) * _CONTEXT_WORDS)).tocsr()
        together = counts if together is None else together + counts
    assert together is not None
    table = together.tocoo()
    contexts = table.sum(axis=0) ** 0.75
    expected = table.sum(axis=1)[table.row] * contexts[table.col] / contexts.sum()
    nearness = np.where(np.isin(table.col // _CONTEXT_WORDS, (1, 2)), 1, 0.5)
    table.data = (np.log(table.data / expected).clip(0) * nearness).astype(np.float32)
    start = np.random.default_rng(seed).random(min(table.shape), np.float32)
    left, values, _ = svds(table.tocsr(), _DIMENSIONS, v0=start, tol=1e-2)
    vectors: np.ndarray = left * np.sqrt(values)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return vectors


def _entity_words(index: Index, plan: Plan) -> Iterator[tuple[int, int, list[str]]]:
    codes = {handle: plan.code(entity.type) for handle, entity in index.entities()}
    previous, words = "", []
    for _, (handle, name, *_) in zip(range(_MOST_NAMES), index.names(), strict=False):
        if name != previous:
            previous, words = name, _words(name) if " " in name or name.islower() else []
        yield handle, codes[handle], words


def profile_words(index: Index, plan: Plan) -> tuple[dict[str, int], dict[str, int]]:
    """The profiles of words that several entities' names have, commonest first, and of endings."""
    # For each word and code: the last entity seen, how many there were, and how many end with it.
    uses: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
    totals: Counter[int] = Counter()
    for handle, code, words in _entity_words(index, plan):
        for word in words:
            use = uses[word].setdefault(code, [-1, 0, 0, 0])
            if use[0] != handle:
                use[:] = handle, use[1] + 1, use[2] + (word == words[-1]), use[3] + (len(words) > 1)
                totals[code] += 1

    endings: defaultdict[str, Counter[int]] = defaultdict(Counter)
    profiles, counts = {}, {}
    for word, by_code in uses.items():
        shares = {code: use[1] / totals[code] ** 0.5 for code, use in by_code.items()}
        code = max(shares, key=shares.__getitem__)
        _, count, at_end, in_longer = by_code[code]
        if _has_ending(word):
            endings[word[-_ENDING:]][CODES - 1 if is_english_word(word) else code] += 1
        # One name alone would give itself away when it is hidden in training.
        if in_longer >= 3:
            is_pure = shares[code] > 0.85 * sum(shares.values())
            is_head = at_end > 0.5 * count
            profiles[word] = code << 4 | 8 | (count >= 25) << 2 | is_pure << 1 | is_head
            counts[word] = count
    by_ending = {}
    for ending, codes in endings.items():
        ((code, count),) = codes.most_common(1)
        if count >= 5:
            by_ending[ending] = code << 4 | 1 + (count > 0.6 * codes.total()) + (
                count > 0.9 * codes.total()
            )
    return dict(sorted(profiles.items(), key=lambda item: -counts[item[0]])), by_ending


def _has_ending(word: str) -> bool:
    return len(word) >= _SHORTEST_WITH_ENDING and word.isascii() and word.isalpha()


def gate_words(examples: Sequence[Example]) -> dict[str, int]:
    """The gates of words that the examples have often enough to tell, or have in a name."""
    seen, inside, leading = Counter[str](), Counter[str](), Counter[str]()
    for example in examples:
        tokens = tokenize(example.document.text)
        words = [token[2] for token in tokens]
        seen.update(words)
        starts = np.array([token[0] for token in tokens])
        spans = [label[:2] for labels in example.labels.values() for label in labels]
        for first, stop in starts.searchsorted(spans).reshape(-1, 2).tolist():
            inside.update(words[first:stop])
            if first < stop:
                leading[max(words[first:stop], key=len)] += 1
    gates = {}
    for word, count in seen.items():
        if leading[word] > _SEED_SHARE * count:
            gates[word] = SEED
        elif inside[word] > _WEAK_SHARE * count:
            gates[word] = WEAK if count >= 8 else SEED
        elif (count >= 6 and is_english_word(word)) or count >= 60:
            gates[word] = QUIET if count >= 20 else WEAK
    return gates


def pack_lexicon(
    plan: Plan,
    clusters: dict[str, int],
    frequencies: Counter[str],
    profiles: dict[str, int],
    endings: dict[str, int],
    gates: dict[str, int],
) -> bytes:
    """Where more than two words fall into a bucket, the rarer are left out."""
    bits = plan.sizes.lexicon_buckets
    buckets: list[list[int]] = [[] for _ in range(1 << bits)]

    def add(hash_: int, gate: int, profile: int, cluster: int) -> None:
        facts = gate << _GATE_SHIFT | profile << _PROFILE_SHIFT | cluster
        buckets[hash_ >> 32 - bits].append(_print(hash_) | facts)

    def add_word(word: str) -> None:
        guess = endings.get(word[-_ENDING:], 0) if _has_ending(word) else 0
        gate = gates.get(word, WEAK if word.isdecimal() else SEED)
        add(word_hash(encode(word)), gate, profiles.get(word, guess), clusters.get(word, 0))

    for word in (common := dict.fromkeys([*clusters, *gates])):
        add_word(word)
    for ending, profile in endings.items():
        add(word_hash(encode(ending)) + 1 & 0xFFFFFFFF, SEED, profile, 0)
    for word in sorted(profiles, key=lambda word: -frequencies[word]):
        if word not in common:
            add_word(word)
    return np.array([[*bucket, 0, 0][:2] for bucket in buckets], "<u4").tobytes()


def build_lexicon(
    index: Index, plan: Plan, examples: Sequence[Example], texts: Iterable[str], seed: int
) -> bytes:
    """The clusters come from `texts`, which need no labels."""
    clusters, frequencies = cluster_words(texts, seed)
    profiles, endings = profile_words(index, plan)
    return pack_lexicon(plan, clusters, frequencies, profiles, endings, gate_words(examples))


def opened_for(lexicon: bytes, examples: Sequence[Example]) -> bytes:
    """The lexicon, with the words of these examples' names all worth scoring."""
    buckets = np.frombuffer(lexicon, "<u4").reshape(-1, 2).copy()
    for word, gate in gate_words(examples).items():
        hash_ = word_hash(encode(word))
        bucket = buckets[hash_ * len(buckets) >> 32]
        for at, entry in enumerate(bucket.tolist()):
            rise = gate - (entry >> _GATE_SHIFT & 3)
            if entry and entry >> _PRINT_SHIFT == _print(hash_) >> _PRINT_SHIFT and rise > 0:
                bucket[at] += rise << _GATE_SHIFT
    return buckets.tobytes()


def _print(hash_: int) -> int:
    return hash_ << _PRINT_SHIFT & 0xFFFFFFFF
