/* Reads each candidate's record: which of its names the span spells, and what the block and
   allow lists say. */
#include "scan.h"

/* Marks a sense that only an allow list can let through. It is never stored. */
enum { RULE_GUARDED = 128 };

typedef struct {
    Listing listing;
    unsigned rank;
} Verdict;

static void add_sense(Scan *scan, uint32_t first, Sense sense) {
    RESERVE(scan, scan->senses, 1);
    Sense *senses = scan->senses.items;
    size_t count = scan->senses.count, at = count;
    while (at > first && (senses[at - 1].type != sense.type ? senses[at - 1].type > sense.type
                                                            : senses[at - 1].entity > sense.entity))
        at--;
    if (at > first && senses[at - 1].entity == sense.entity) {
        /* Of two spellings for one entity, the less restricted counts. */
        Sense *known = &senses[at - 1];
        if ((known->rules ^ sense.rules) & RULE_GUARDED)
            known->rules = known->rules < sense.rules ? known->rules : sense.rules;
        else
            known->rules &= sense.rules;
        return;
    }
    for (size_t later = count; later > at; later--) senses[later] = senses[later - 1];
    senses[at] = sense;
    scan->senses.count++;
}

static void add_senses(Scan *scan, const Hit *hit, EntryKind kind, Likeness likeness,
                       const uint8_t *items, size_t count) {
    static const unsigned NEEDED[] = {FOLDS_ALIKE, SAME_CASE, VERBATIM, VERBATIM + 1};
    /* A single letter never matches, even one that folds to a word: `α`. */
    bool guarded = likeness < NEEDED[kind] ||
                   scan->ends.items[hit->span.last] - scan->starts.items[hit->span.first] == 1;
    for (; count--; items += SENSE_SIZE) {
        Sense sense = {load32(items), items[4], items[5] & (RULE_DEFINED_ONLY | RULE_FALLBACK)};
        if (guarded || (items[5] & RULE_EXACT_CASE && likeness < SAME_CASE))
            sense.rules |= RULE_GUARDED;
        add_sense(scan, hit->senses.first, sense);
    }
}

static bool lists_document(const uint8_t *items, size_t count, uint64_t document) {
    size_t row = 0;
    if (!count || !document) return false;
    for (; count > 1; count -= count / 2)
        row += load64(items + (row + count / 2) * DOCUMENT_SIZE) <= document ? count / 2 : 0;
    return load64(items + row * DOCUMENT_SIZE) == document;
}

static void read_record(Scan *scan, Candidate candidate, const Hit *hit, Verdict *verdict) {
    Bytes records = scan->dictionary->layers[candidate.layer].sections[RECORDS];
    const uint8_t *at = records.data + candidate.value, *end = records.data + records.size;
    for (bool more = true; more;) {
        if (end - at < ENTRY_HEAD) fail(scan, STATUS_DAMAGED);
        Bytes text = {at + ENTRY_HEAD, load16(at)};
        size_t count = load16(at + 2);
        EntryKind kind = (EntryKind)(at[4] & ENTRY_KIND);
        more = at[4] & ENTRY_NOT_LAST;
        size_t size = ENTRY_HEAD + text.size + count * (kind < BLOCK ? SENSE_SIZE : DOCUMENT_SIZE);
        if ((size_t)(end - at) < size) fail(scan, STATUS_DAMAGED);
        const uint8_t *items = text.data + text.size;
        at += size;

        Likeness likeness = compare_spelling(scan, hit->span, text);
        if (kind < BLOCK) {
            if (likeness) add_senses(scan, hit, kind, likeness, items, count);
        } else if (likeness == VERBATIM &&
                   (kind < BLOCK_IN || lists_document(items, count, scan->text.document))) {
            /* One document's rule beats a general one; then a live edit beats the index. */
            unsigned rank = 1 + candidate.layer + (kind >= BLOCK_IN ? 2u : 0u);
            if (rank > verdict->rank)
                *verdict = (Verdict){kind == BLOCK || kind == BLOCK_IN ? BLOCKED : ALLOWED, rank};
        }
    }
}

/* Reads the candidates from `*next` on that share a span. */
static Hit read_span(Scan *scan, size_t *next) {
    const Candidate *candidates = scan->candidates.items;
    Hit hit = {candidates[*next].span, {(uint32_t)scan->senses.count, 0}, UNLISTED};
    Verdict verdict = {UNLISTED, 0};
    do read_record(scan, candidates[*next], &hit, &verdict);
    while (++*next < scan->candidates.count && same_span(candidates[*next].span, hit.span));
    hit.senses.count = (uint32_t)scan->senses.count - hit.senses.first;
    hit.listing = verdict.listing;
    return hit;
}

static void apply_listing(Scan *scan, Hit *hit) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hit->senses.count && hit->listing != BLOCKED; i++) {
        Sense sense = scan->senses.items[hit->senses.first + i];
        if (hit->listing == ALLOWED) sense.rules &= RULE_FALLBACK;
        scan->senses.items[hit->senses.first + kept] = sense;
        kept += !(sense.rules & RULE_GUARDED);
    }
    hit->senses.count = kept;
}

void find_hits(Scan *scan) {
    scan->hits.count = scan->senses.count = 0;
    for (uint32_t from = 0, tokens = token_count(scan); from < tokens; from += CHUNK) {
        find_candidates(scan, from, tokens - from < CHUNK ? tokens : from + CHUNK);
        for (size_t next = 0; next < scan->candidates.count;) {
            Hit hit = read_span(scan, &next);
            apply_listing(scan, &hit);
            if ((hit.senses.count || hit.listing) && !spans_break(scan, hit.span))
                PUSH(scan, scan->hits, hit);
            else
                hit.senses.count = 0;
            scan->senses.count = hit.senses.first + hit.senses.count;
        }
    }
}

void look_up_whole_text(Scan *scan) {
    scan->senses.count = 0;
    if (!token_count(scan)) return;
    find_candidates(scan, 0, 1);
    size_t next = 0;
    if (scan->candidates.count && scan->candidates.items[0].span.last == token_count(scan) - 1)
        read_span(scan, &next);
}
