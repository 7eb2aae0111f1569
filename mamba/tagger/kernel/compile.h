/* The kernel's part in compiling an index. Python decides what is kept in memory. */
#ifndef MAMBA_COMPILE_H
#define MAMBA_COMPILE_H

#include "kernel.h"

/* A name or listed text on its way to a record. Its key and its text follow it. */
typedef struct {
    uint64_t item; /* a document's hash, or meaning_item() */
    uint32_t key_size;
    uint16_t text_size, kind;
} Draft;

/* Sorts as the scan wants meanings. */
static inline uint64_t meaning_item(uint32_t handle, uint8_t type, uint8_t rules) {
    return (uint64_t)type << 40 | (uint64_t)handle << 8 | rules;
}

static inline size_t draft_size(size_t key_size, size_t text_size) {
    return (sizeof(Draft) + key_size + text_size + 7) & ~(size_t)7;
}

typedef struct {
    uint8_t *slots, *filters[2];
    size_t slot_count, filter_words[2];
    uint64_t *name_counts; /* for each type */
} Table;

bool has_balanced_brackets(Bytes key);

/* These two look at the name that scan_tokens last cut up. */
bool has_word(const Scan *scan);
EntryKind name_kind(const Scan *scan, Bytes words);

/* False if the table is full. */
bool table_insert(Table *table, Bytes key, uint64_t record);

/* Turns aligned drafts, which must be all there are for their keys, into records that will stand
   at `offset`, and enters those in the table. `out` needs as much room as the drafts take. */
Status pack_records(Bytes drafts, uint64_t offset, Table *table, uint8_t *out, size_t *size);

#endif
