/* The memory of a scan. */
#include <stdlib.h>

#include "scan.h"

enum { LARGE_VECTOR = 1 << 19 };

Scan *scan_new(void) { return calloc(1, sizeof(Scan)); }

void scan_free(Scan *scan) {
    if (!scan) return;
    void *buffers[] = {
        scan->ascii.items, scan->key.items, scan->starts.items, scan->ends.items,
        scan->key_starts.items, scan->section_tokens.items, scan->hashed.items,
        scan->candidates.items, scan->hits.items, scan->meanings.items, scan->definitions.items,
        scan->definition_slots.items, scan->uses.items, scan->chosen.items,
        scan->chosen_meanings.items, scan->named.items, scan->organisms.items, scan->matches.items,
        scan->entities.items, scan->located.items, scan->taxa.items, scan->ambiguous.items,
        scan->claims.items, scan->aside.ascii.items, scan->aside.key.items,
        scan->aside.starts.items, scan->aside.ends.items, scan->aside.key_starts.items,
        scan->aside.section_tokens.items, scan->clues.items, scan->marked.items, scan->cuts.items,
        scan->closed.items, scan->organism_cues.items, scan->sentences.items, scan->added.items,
    };
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) free(buffers[i]);
    free(scan);
}

_Noreturn void fail(Scan *scan, Status status) { longjmp(scan->failure, (int)status); }

void scan_ask(Scan *scan, bool (*may_take)(void *, uint64_t), void *asked) {
    scan->may_take = may_take;
    scan->asked = asked;
}

uint64_t scan_size(const Scan *scan) { return scan->size; }

static void ask_for(Scan *scan, uint64_t more) {
    if (scan->may_take && !scan->may_take(scan->asked, scan->size + more))
        fail(scan, STATUS_NO_MEMORY);
}

void *grow(Scan *scan, void *items, size_t *capacity, uint64_t needed, size_t item_size) {
    /* A large vector that is sized in one step seldom grows again. */
    bool is_large = needed * item_size > LARGE_VECTOR, is_sized = needed / 2 > *capacity;
    uint64_t count = needed + 64 + (!is_large ? needed / 2 : is_sized ? 0 : needed / 4);
    /* Offsets into every buffer are 32 bits. */
    if (count > UINT32_MAX || count > SIZE_MAX / item_size) fail(scan, STATUS_NO_MEMORY);
    ask_for(scan, count * item_size); /* While it is moved, it is there twice. */
    void *grown = realloc(items, (size_t)count * item_size);
    if (!grown) fail(scan, STATUS_NO_MEMORY);
    scan->size += (count - *capacity) * item_size;
    *capacity = (size_t)count;
    return grown;
}

void *trim(Scan *scan, void *items, size_t *capacity, size_t kept, size_t item_size) {
    size_t count = kept + PADDING;
    void *trimmed = count < *capacity ? realloc(items, count * item_size) : NULL;
    if (!trimmed) return items;
    scan->size -= (*capacity - count) * item_size;
    *capacity = count;
    return trimmed;
}

void sort(Scan *scan, void *items, size_t count, size_t item_size,
          int (*compare)(const void *, const void *)) {
    if (count < 2) return;
    ask_for(scan, (uint64_t)count * item_size);
    qsort(items, count, item_size, compare);
}

void clear_table(Scan *scan, Numbers *table, size_t count) {
    if (count > UINT32_MAX / 8) fail(scan, STATUS_NO_MEMORY);
    size_t size = 16;
    while (size < count * 2) size *= 2;
    table->count = 0;
    RESERVE(scan, *table, size);
    memset(table->items, 0, size * sizeof *table->items);
    table->count = size;
}
