/* Reading the entries of a record, under either profile. */
#ifndef MAMBA_ENTRIES_H
#define MAMBA_ENTRIES_H

#include "scan.h"

typedef struct {
    Bytes text;
    EntryKind kind;
    const uint8_t *items;
    size_t count;
} Entry;

/* What is left of a record. */
typedef struct {
    const uint8_t *at, *end;
    bool more;
} Record;

typedef struct {
    Listing listing;
    unsigned rank;
} Verdict;

/* Takes those of the first span off the front. */
static inline Candidates take_span(Candidates *candidates) {
    Candidates span = {candidates->at, candidates->at + 1};
    while (span.end < candidates->end && same_span(span.end->span, span.at->span)) span.end++;
    candidates->at = span.end;
    return span;
}

static inline Record record_of(const Scan *scan, Candidate candidate) {
    Bytes records = scan->dictionary->layers[candidate.layer].sections[RECORDS];
    return (Record){records.data + candidate.value, records.data + records.size, true};
}

static inline Entry take_entry(Scan *scan, Record *record) {
    const uint8_t *at = record->at;
    if (record->end - at < ENTRY_HEAD) fail(scan, STATUS_DAMAGED);
    Bytes text = {at + ENTRY_HEAD, load16(at)};
    size_t count = load16(at + 2);
    EntryKind kind = (EntryKind)(at[4] & ENTRY_KIND);
    size_t size = ENTRY_HEAD + text.size + count * (kind < BLOCK ? MEANING_SIZE : DOCUMENT_SIZE);
    if ((size_t)(record->end - at) < size) fail(scan, STATUS_DAMAGED);
    record->more = at[4] & ENTRY_NOT_LAST;
    record->at += size;
    return (Entry){text, kind, text.data + text.size, count};
}

static inline bool lists_document(Entry entry, uint64_t document) {
    size_t row = 0, count = entry.count;
    if (!count || !document) return false;
    for (; count > 1; count -= count / 2)
        row += load64(entry.items + (row + count / 2) * DOCUMENT_SIZE) <= document ? count / 2 : 0;
    return load64(entry.items + row * DOCUMENT_SIZE) == document;
}

/* For a listing of the very text. One document's rule beats a general one; then a live edit
   beats the index. */
static inline void weigh_listing(const Scan *scan, Entry entry, uint32_t layer, Verdict *verdict) {
    if (entry.kind >= BLOCK_IN && !lists_document(entry, scan->text.document)) return;
    unsigned rank = 1 + layer + (entry.kind >= BLOCK_IN ? 2u : 0u);
    if (rank > verdict->rank)
        *verdict =
            (Verdict){entry.kind == BLOCK || entry.kind == BLOCK_IN ? BLOCKED : ALLOWED, rank};
}

static inline Meaning meaning_at(const uint8_t *item) {
    uint8_t rules = item[5] & (RULE_DEFINED_ONLY | RULE_FALLBACK | RULE_OWN);
    return (Meaning){load32(item), item[4], rules, item[5] >> PRIOR_SHIFT, false};
}

/* JensenLab's rules rank no meaning above another. */
static inline Meaning unweighed(Meaning meaning) {
    return (Meaning){meaning.entity, meaning.type, meaning.rules & (uint8_t)~RULE_OWN, 0, false};
}

/* meanings.c: sorts the meanings from `first` on, which are the last, and leaves one per entity. */
void merge_meanings(Scan *scan, uint32_t first);

/* The meanings pushed since `first`. */
static inline Range meanings_since(Scan *scan, uint32_t first) {
    if (scan->meanings.count - first > 1) merge_meanings(scan, first);
    return (Range){first, (uint32_t)scan->meanings.count - first};
}

#endif
