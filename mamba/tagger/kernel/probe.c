/* Finds the spans whose key may be in the dictionary.

   A walker sets out from each token. A step hashes one block: either up to the end of a token
   ("is this a name?") or a whole block ("does any name go on from here?"), and a "no" to the
   second ends the walk. All walkers step together and without branches, so that their cache
   misses overlap and nothing waits on a guess. The table and the records are reached likewise. */
#include "scan.h"

typedef struct {
    uint64_t state;
    uint32_t first, last;
    uint32_t at;  /* the offset in scan->key of the block to hash */
    uint32_t far; /* 1 past the first block */
} Walker;

static void walk_filters(Scan *scan, uint32_t layer, uint32_t from, uint32_t to) {
    const Bytes *sections = scan->dictionary->layers[layer].sections;
    const uint8_t *filters[2] = {sections[NEAR_FILTER].data, sections[FAR_FILTER].data};
    const size_t words[2] = {sections[NEAR_FILTER].size / 8, sections[FAR_FILTER].size / 8};
    const uint8_t *key = scan->key.items;
    const uint32_t *key_starts = scan->key_starts.items, tokens = token_count(scan);

    Walker walkers[CHUNK];
    uint64_t hashes[CHUNK];
    const uint8_t *probes[CHUNK];
    size_t count = 0;
    for (uint32_t token = from; token < to; token++)
        walkers[count++] = (Walker){0, token, token, key_starts[token], 0};

    while (count) {
        for (size_t i = 0; i < count; i++) {
            const Walker *walker = &walkers[i];
            uint32_t rest = key_starts[walker->last + 1] - walker->at;
            hashes[i] = hash_block(walker->state, load64(key + walker->at),
                                   rest < CONTINUES ? rest : CONTINUES);
            probes[i] = filters[walker->far] + filter_offset(hashes[i], words[walker->far]);
            __builtin_prefetch(probes[i]);
        }

        RESERVE(scan, scan->unsorted, count);
        Candidate *found = scan->unsorted.items + scan->unsorted.count;
        size_t alive = 0;
        for (size_t i = 0; i < count; i++) {
            Walker walker = walkers[i];
            uint64_t hash = hashes[i], bits = filter_bits(hash);
            uint32_t present = (load64(probes[i]) & bits) == bits;
            uint32_t goes_on = key_starts[walker.last + 1] - walker.at > BLOCK_SIZE;
            uint32_t ends_here = goes_on ^ 1;

            *found = (Candidate){{walker.first, walker.last}, hash, layer};
            found += present & ends_here;

            walker.state ^= (walker.state ^ hash) & -(uint64_t)goes_on;
            walker.at += goes_on * BLOCK_SIZE;
            walker.far |= goes_on;
            walker.last += ends_here;
            walkers[alive] = walker;
            alive += (present | ends_here) & (walker.last < tokens);
        }
        scan->unsorted.count = (size_t)(found - scan->unsorted.items);
        count = alive;
    }
}

/* Replaces each hash by the records that the table has for it. */
static void find_records(Scan *scan) {
    const Index *layers = scan->dictionary->layers;
    for (size_t i = 0; i < scan->candidates.count; i++) {
        Candidate candidate = scan->candidates.items[i];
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
                PUSH(scan, scan->unsorted, candidate);
                if (!(slot & SLOT_SHARED)) break;
            }
            if (++at == slot_count) at = 0;
        }
    }
}

/* From `unsorted` into `candidates`: by first token, longest first. */
static void sort_candidates(Scan *scan, uint32_t from, uint32_t to) {
    size_t count = scan->unsorted.count;
    const Candidate *unsorted = scan->unsorted.items;
    scan->candidates.count = 0;
    RESERVE(scan, scan->candidates, count);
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

void find_candidates(Scan *scan, uint32_t from, uint32_t to) {
    scan->unsorted.count = scan->candidates.count = 0;
    for (uint32_t layer = 0; layer < scan->dictionary->layer_count; layer++)
        walk_filters(scan, layer, from, to);

    for (size_t i = 0; i < scan->unsorted.count; i++) {
        Candidate candidate = scan->unsorted.items[i];
        Bytes slots = scan->dictionary->layers[candidate.layer].sections[SLOTS];
        __builtin_prefetch(slots.data + home_slot(candidate.value, slots.size / 8) * 8);
        PUSH(scan, scan->candidates, candidate);
    }
    scan->unsorted.count = 0;
    find_records(scan);
    sort_candidates(scan, from, to);
}
