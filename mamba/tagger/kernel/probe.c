/* Finds the records of the spans that the filters let through. All spans take each step together,
   so that their cache misses overlap. */
#include "scan.h"

/* From `hashed` into `located`, with the records that the table has in place of each hash. */
static void find_records(Scan *scan) {
    const Index *layers = scan->dictionary->layers;
    const Candidate *spans = scan->hashed.items, *end = spans + scan->hashed.count;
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

Candidates find_candidates(Scan *scan, uint32_t from, uint32_t count) {
    uint32_t to = token_count(scan) - from < count ? token_count(scan) : from + count;
    scan->hashed.count = scan->located.count = 0;
    for (uint32_t layer = 0; layer < scan->dictionary->layer_count; layer++)
        walk_filters(scan, layer, from, to);
    find_records(scan);
    sort_candidates(scan, from, to);
    return (Candidates){scan->candidates.items, scan->candidates.items + scan->candidates.count};
}
