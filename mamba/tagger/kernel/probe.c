/* Finds the spans whose key may be in the dictionary.

   A walker sets out from each token, and takes the key a block at a time. It asks a filter, for
   each token that ends in the block, "is this a name?", and then "does any name go on from here?"
   A "no" to that ends its walk. All walkers take each step together and without branches, so that
   their cache misses overlap and nothing waits on a guess. The table is reached likewise. */
#include "scan.h"

typedef struct {
    uint64_t state;
    uint32_t at; /* the offset in scan->key of the block */
    Span span;   /* up to the next token to end */
} Walker;

typedef struct {
    const uint8_t *bits;
    size_t words;
} Filter;

static inline const uint8_t *word_of(Filter filter, uint64_t hash) {
    return filter.bits + filter_offset(hash, filter.words);
}

static inline bool may_hold(Filter filter, uint64_t hash) {
    return !(filter_bits(hash) & ~load64(word_of(filter, hash)));
}

/* Lists each span that ends within its walker's block, with its hash. */
static void hash_spans(Scan *scan, Filter filter, Walker *walkers, size_t count, uint32_t layer) {
    const uint8_t *key = scan->key.items;
    const uint32_t *key_ends = scan->key_starts.items + 1;
    Walker *ending[CHUNK];
    size_t ending_count = 0;
    for (Walker *walker = walkers; walker < walkers + count; walker++) {
        ending[ending_count] = walker;
        ending_count += key_ends[walker->span.last] - walker->at <= BLOCK_SIZE;
    }
    while ((count = ending_count)) {
        RESERVE(scan, scan->hashed, count);
        Candidate *spans = scan->hashed.items + scan->hashed.count;
        scan->hashed.count += count;
        ending_count = 0;
        for (size_t i = 0; i < count; i++) {
            Walker *walker = ending[i];
            uint32_t at = walker->at, last = walker->span.last;
            uint64_t hash = hash_block(walker->state, load64(key + at), key_ends[last] - at);
            __builtin_prefetch(word_of(filter, hash));
            spans[i] = (Candidate){{walker->span.first, last}, hash, layer};
            walker->span.last = ++last;
            ending[ending_count] = walker;
            ending_count += key_ends[last] - at <= BLOCK_SIZE;
        }
    }
}

static void walk_filters(Scan *scan, uint32_t layer, uint32_t from, uint32_t to) {
    const Bytes *sections = scan->dictionary->layers[layer].sections;
    const uint8_t *key = scan->key.items;
    const uint32_t tokens = token_count(scan);
    Walker walkers[CHUNK];
    size_t count = 0;
    for (uint32_t token = from; token < to; token++)
        walkers[count++] = (Walker){0, scan->key_starts.items[token], {token, token}};

    for (unsigned section = NEAR_FILTER; count; section = FAR_FILTER) {
        const Filter filter = {sections[section].data, sections[section].size / 8};
        size_t kept = scan->hashed.count;
        hash_spans(scan, filter, walkers, count, layer);
        for (Walker *walker = walkers; walker < walkers + count; walker++) {
            walker->state = hash_block(walker->state, load64(key + walker->at), CONTINUES);
            walker->at += BLOCK_SIZE;
            __builtin_prefetch(word_of(filter, walker->state));
        }

        Candidate *spans = scan->hashed.items;
        for (size_t i = kept, end = scan->hashed.count; i < end; i++) {
            spans[kept] = spans[i];
            kept += may_hold(filter, spans[i].value);
        }
        scan->hashed.count = kept;

        Walker *alive = walkers;
        for (const Walker *walker = walkers; walker < walkers + count; walker++) {
            bool goes_on = may_hold(filter, walker->state) & (walker->span.last < tokens);
            *alive = *walker;
            alive += goes_on;
        }
        count = (size_t)(alive - walkers);
    }
}

/* From `hashed` into `located`, with the records that the table has in place of each hash. */
static void find_records(Scan *scan) {
    const Index *layers = scan->dictionary->layers;
    const Candidate *spans = scan->hashed.items, *end = spans + scan->hashed.count;
    for (const Candidate *each = spans; each < end; each++) {
        Bytes slots = layers[each->layer].sections[SLOTS];
        __builtin_prefetch(slots.data + home_slot(each->value, slots.size / 8) * 8);
    }
    for (const Candidate *each = spans; each < end; each++) {
        Candidate candidate = *each;
        const Bytes *sections = layers[candidate.layer].sections;
        size_t slot_count = sections[SLOTS].size / 8, at = home_slot(candidate.value, slot_count);
        uint64_t print = slot_print(candidate.value);

        for (size_t step = 0; step < slot_count; step++) {
            uint64_t slot = load64(sections[SLOTS].data + at * 8);
            if (!slot) break;
            if ((slot & SLOT_PRINT) == print) {
                candidate.value = (slot & SLOT_RECORD) - 1;
                if (candidate.value >= sections[RECORDS].size) fail(scan, STATUS_DAMAGED);
                __builtin_prefetch(sections[RECORDS].data + candidate.value);
                PUSH(scan, scan->located, candidate);
                if (!(slot & SLOT_SHARED)) break;
            }
            if (++at == slot_count) at = 0;
        }
    }
}

/* From `located` into `candidates`: by first token, longest first. */
static void sort_candidates(Scan *scan, uint32_t from, uint32_t to) {
    size_t count = scan->located.count;
    const Candidate *unsorted = scan->located.items;
    scan->candidates.count = 0;
    RESERVE(scan, scan->candidates, count + 1);
    Candidate *sorted = scan->candidates.items;
    scan->candidates.count = count;

    /* A walker finds its spans shortest first, so each token's share is filled backwards. */
    uint32_t share_ends[CHUNK];
    memset(share_ends, 0, (to - from) * sizeof *share_ends);
    for (size_t i = 0; i < count; i++) share_ends[unsorted[i].span.first - from]++;
    for (uint32_t i = 1; i < to - from; i++) share_ends[i] += share_ends[i - 1];
    for (size_t i = 0; i < count; i++)
        sorted[--share_ends[unsorted[i].span.first - from]] = unsorted[i];

    if (scan->dictionary->layer_count == 1) return;
    for (size_t i = 1; i < count; i++) {
        Candidate moving = sorted[i];
        size_t at = i;
        for (; at && precedes(moving.span, sorted[at - 1].span); at--) sorted[at] = sorted[at - 1];
        sorted[at] = moving;
    }
}

Candidates find_candidates(Scan *scan, uint32_t from, uint32_t to) {
    /* Past the last token comes one that never ends. */
    RESERVE(scan, scan->key_starts, 1);
    scan->key_starts.items[scan->key_starts.count] = UINT32_MAX;

    scan->hashed.count = scan->located.count = 0;
    RESERVE(scan, scan->hashed, 1);
    for (uint32_t layer = 0; layer < scan->dictionary->layer_count; layer++)
        walk_filters(scan, layer, from, to);
    find_records(scan);
    sort_candidates(scan, from, to);
    return (Candidates){scan->candidates.items, scan->candidates.items + scan->candidates.count};
}
