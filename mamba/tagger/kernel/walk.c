/* Finds the spans whose key may be in the dictionary.

   A walker sets out from each token, and takes the key a block at a time. It asks a filter, for
   each token that ends in the block, "is this a name?", and then "does any name go on from here?"
   A "no" to that ends its walk. All walkers take each step together and without branches, so that
   their cache misses overlap and nothing waits on a guess. */
/* Most of a scan's time is spent here, waiting for memory. AVX2 gains nothing. */
#include "scan.h"

/* Five sixths of all probes are in the first block, where much is known without being stored.
   These functions are compiled once for that, and once for the later blocks. */
#define SPECIALISED __attribute__((always_inline)) static inline

enum { MOST_ENDINGS = CHUNK * BLOCK_SIZE };

/* A token that ends in a walker's block. */
typedef struct {
    uint32_t walker, token;
} Ending;

typedef struct {
    uint32_t walker_count, ending_count;
    /* For each walker: the hash up to its block and through it, where that block is in scan->key,
       the token that it set out from, and the next token to end. */
    uint64_t states[CHUNK], onward[CHUNK];
    uint32_t blocks[CHUNK], firsts[CHUNK], lasts[CHUNK];
    Ending endings[MOST_ENDINGS + 1];
    uint64_t hashes[MOST_ENDINGS];
} Walk;

typedef struct {
    bool is_first;
    uint32_t from; /* the first walker's token */
    const uint32_t *blocks;
    const uint8_t *filter;
    size_t filter_words;
} Step;

SPECIALISED uint32_t first_token(const Walk *walk, Step step, uint32_t walker) {
    return step.is_first ? step.from + walker : walk->firsts[walker];
}

SPECIALISED bool may_hold(Step step, uint64_t hash) {
    return filter_holds(load64(step.filter + filter_offset(hash, step.filter_words)), hash);
}

/* It also starts to fetch the filter's word for that hash. */
SPECIALISED uint64_t hash_to(const Walk *walk, Step step, uint32_t walker, const uint8_t *block,
                             unsigned rest) {
    uint64_t hash = hash_block(step.is_first ? 0 : walk->states[walker], load64(block), rest);
    __builtin_prefetch(step.filter + filter_offset(hash, step.filter_words));
    return hash;
}

SPECIALISED void hash_blocks(const Scan *scan, Walk *walk, Step step) {
    const uint8_t *key = scan->key.items;
    const uint32_t *key_ends = scan->key_starts.items + 1;
    size_t count = 0;
    for (uint32_t walker = 0, walkers = walk->walker_count; walker < walkers; walker++) {
        uint32_t at = step.blocks[walker];
        uint32_t token = step.is_first ? step.from + walker : walk->lasts[walker];
        walk->onward[walker] = hash_to(walk, step, walker, key + at, CONTINUES);
        walk->lasts[walker] = token;
        walk->endings[count] = (Ending){walker, token};
        count += key_ends[token] - at <= BLOCK_SIZE;
    }
    /* An ending adds the next token's to the list, if that is in the block too. */
    for (size_t i = 0; i < count; i++) {
        uint32_t walker = walk->endings[i].walker, token = walk->endings[i].token;
        uint32_t at = step.blocks[walker];
        walk->hashes[i] = hash_to(walk, step, walker, key + at, key_ends[token] - at);
        walk->lasts[walker] = ++token;
        walk->endings[count] = (Ending){walker, token};
        count += key_ends[token] - at <= BLOCK_SIZE;
    }
    walk->ending_count = (uint32_t)count;
}

/* Lists the hashes that the filter may hold, by their place, and returns how many. */
SPECIALISED size_t sift(Step step, const uint64_t *hashes, size_t count, uint16_t *passed) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        passed[kept] = (uint16_t)i;
        kept += may_hold(step, hashes[i]);
    }
    return kept;
}

SPECIALISED void keep_names(Scan *scan, const Walk *walk, Step step, uint32_t layer) {
    uint16_t passed[MOST_ENDINGS];
    size_t count = sift(step, walk->hashes, walk->ending_count, passed);
    RESERVE(scan, scan->hashed, count + 1);
    Candidate *spans = scan->hashed.items + scan->hashed.count;
    scan->hashed.count += count;
    Bytes slots = scan->dictionary->layers[layer].sections[SLOTS];
    for (size_t i = 0; i < count; i++) {
        Ending ending = walk->endings[passed[i]];
        Span span = {first_token(walk, step, ending.walker), ending.token};
        spans[i] = (Candidate){span, walk->hashes[passed[i]], layer};
        __builtin_prefetch(slots.data + home_slot(spans[i].value, slots.size / 8) * 8);
    }
}

SPECIALISED void keep_walkers(const Scan *scan, Walk *walk, Step step) {
    uint16_t passed[CHUNK];
    size_t count = sift(step, walk->onward, walk->walker_count, passed);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t walker = passed[i], last = walk->lasts[walker];
        walk->states[kept] = walk->onward[walker];
        walk->blocks[kept] = step.blocks[walker] + BLOCK_SIZE;
        walk->firsts[kept] = first_token(walk, step, walker);
        walk->lasts[kept] = last;
        kept += last < token_count(scan);
    }
    walk->walker_count = kept;
}

SPECIALISED void take_step(Scan *scan, Walk *walk, uint32_t layer, uint32_t from, bool is_first) {
    Bytes filter = scan->dictionary->layers[layer].sections[is_first ? NEAR_FILTER : FAR_FILTER];
    const uint32_t *blocks = is_first ? scan->key_starts.items + from : walk->blocks;
    Step step = {is_first, from, blocks, filter.data, filter.size / 8};
    hash_blocks(scan, walk, step);
    keep_names(scan, walk, step, layer);
    keep_walkers(scan, walk, step);
}

void walk_filters(Scan *scan, uint32_t layer, uint32_t from, uint32_t to) {
    /* Past the last token comes one that never ends. */
    RESERVE(scan, scan->key_starts, 1);
    scan->key_starts.items[scan->key_starts.count] = UINT32_MAX;

    Walk walk;
    walk.walker_count = to - from;
    take_step(scan, &walk, layer, from, true);
    while (walk.walker_count) take_step(scan, &walk, layer, from, false);
}
