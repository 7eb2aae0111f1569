/* The memory of a scan. */
#include <stdlib.h>

#include "scan.h"

Scan *scan_new(void) { return calloc(1, sizeof(Scan)); }

void scan_free(Scan *scan) {
    if (!scan) return;
    void *buffers[] = {
        scan->ascii.items, scan->key.items, scan->starts.items, scan->ends.items,
        scan->key_starts.items, scan->section_tokens.items, scan->hashed.items,
        scan->candidates.items, scan->hits.items, scan->senses.items, scan->definitions.items,
        scan->definition_slots.items, scan->uses.items, scan->chosen.items,
        scan->chosen_senses.items, scan->named.items, scan->organisms.items, scan->matches.items,
        scan->entities.items, scan->located.items, scan->taxa.items, scan->ambiguous.items,
    };
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) free(buffers[i]);
    free(scan);
}

_Noreturn void fail(Scan *scan, Status status) { longjmp(scan->failure, (int)status); }

void *grow(Scan *scan, void *items, size_t *capacity, uint64_t needed, size_t item_size) {
    uint64_t count = needed + needed / 2 + 64;
    /* Offsets into every buffer are 32 bits. */
    if (count > UINT32_MAX || count > SIZE_MAX / item_size) fail(scan, STATUS_NO_MEMORY);
    void *grown = realloc(items, (size_t)count * item_size);
    if (!grown) fail(scan, STATUS_NO_MEMORY);
    *capacity = (size_t)count;
    return grown;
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
