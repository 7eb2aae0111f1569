/* Reads each candidate's record: which of its names the span spells, and what the block and
   allow lists say. */
#include "entries.h"

static void add_senses(Scan *scan, const Hit *hit, EntryKind kind, Likeness likeness,
                       const uint8_t *items, size_t count) {
    static const unsigned NEEDED[] = {FOLDS_ALIKE, SAME_CASE, VERBATIM, VERBATIM + 1};
    /* A single letter never matches, even one that folds to a word: `α`. */
    bool guarded = likeness < NEEDED[kind] ||
                   scan->ends.items[hit->span.last] - scan->starts.items[hit->span.first] == 1;
    for (; count--; items += SENSE_SIZE) {
        Sense sense = sense_at(items);
        if (guarded || (items[5] & RULE_EXACT_CASE && likeness < SAME_CASE))
            sense.rules |= RULE_GUARDED;
        PUSH(scan, scan->senses, sense);
    }
}

static void read_record(Scan *scan, Candidate candidate, const Hit *hit, Verdict *verdict) {
    for (Record record = record_of(scan, candidate); record.more;) {
        Entry entry = take_entry(scan, &record);
        Likeness likeness = compare_spelling(scan, hit->span, entry.text);
        if (entry.kind < BLOCK) {
            if (likeness) add_senses(scan, hit, entry.kind, likeness, entry.items, entry.count);
        } else if (likeness == VERBATIM) {
            weigh_listing(scan, entry, candidate.layer, verdict);
        }
    }
}

/* Reads the candidates from `*next` on that share a span. */
static Hit read_span(Scan *scan, size_t *next) {
    const Candidate *candidates = scan->candidates.items;
    Hit hit = {.span = candidates[*next].span, .senses = {(uint32_t)scan->senses.count, 0}};
    Verdict verdict = {UNLISTED, 0};
    do read_record(scan, candidates[*next], &hit, &verdict);
    while (++*next < scan->candidates.count && same_span(candidates[*next].span, hit.span));
    hit.senses = senses_since(scan, hit.senses.first);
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
