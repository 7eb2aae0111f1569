/* Reads each candidate's record: which of its names the span spells, and what the block and
   allow lists say. */
#include "entries.h"
#include "spelling.h"

/* The built-in blocking rules and a recipe's apply only if `guarded`. */
__attribute__((always_inline))
static inline void add_name(Scan *scan, Span span, Entry entry, bool guarded, uint8_t *evidence) {
    static const unsigned NEEDED[] = {FOLDS_ALIKE, SAME_CASE, VERBATIM};
    /* A single letter never matches, even one that folds to a word: `α`. */
    if (guarded && (entry.kind == NAME_NEVER ||
                    scan->ends.items[span.last] - scan->starts.items[span.first] == 1))
        return;
    Likeness likeness = compare_spelling(scan, span, entry.text);
    if (likeness < (guarded ? NEEDED[entry.kind] : FOLDS_ALIKE)) return;

    *evidence |= (likeness >= SAME_CASE) * EVIDENCE_SAME_CASE |
                 (likeness == VERBATIM) * EVIDENCE_VERBATIM |
                 (entry.kind != NAME) * EVIDENCE_NEEDS_CASE;
    const uint8_t weighed = may_guess(scan) ? UINT8_MAX : 0;
    uint8_t unmet = guarded && likeness < SAME_CASE ? RULE_EXACT_CASE : 0;
    RESERVE(scan, scan->meanings, entry.count);
    Meaning *out = scan->meanings.items + scan->meanings.count;
    for (const uint8_t *item = entry.items; entry.count--; item += MEANING_SIZE) {
        *out = meaning_at(item);
        out->prior &= weighed;
        out->same_case = likeness >= SAME_CASE;
        if (!guarded) out->rules &= RULE_FALLBACK | RULE_OWN;
        out += !(item[5] & unmet);
    }
    scan->meanings.count = (size_t)(out - scan->meanings.items);
}

/* Adds the meanings of candidates that share a span, and returns what the lists say of its text. */
__attribute__((always_inline))
static inline Listing read_span(Scan *scan, Candidates span, bool guarded, uint8_t *evidence) {
    Verdict verdict = {UNLISTED, 0};
    for (const Candidate *candidate = span.at; candidate < span.end; candidate++)
        for (Record record = record_of(scan, *candidate); record.more;) {
            Entry entry = take_entry(scan, &record);
            if (entry.kind < BLOCK)
                add_name(scan, candidate->span, entry, guarded, evidence);
            else if (compare_spelling(scan, candidate->span, entry.text) == VERBATIM)
                weigh_listing(scan, entry, candidate->layer, &verdict);
        }
    return verdict.listing;
}

static void add_hit(Scan *scan, Candidates span) {
    uint32_t first = (uint32_t)scan->meanings.count;
    uint8_t evidence = 0;
    Listing listing = read_span(scan, span, true, &evidence);
    if (listing) scan->meanings.count = first;
    if (listing == ALLOWED) read_span(scan, span, false, &evidence);
    if (scan->meanings.count == first && !listing) return;

    if (span.at->span.first != span.at->span.last && spans_break(scan, span.at->span)) {
        scan->meanings.count = first;
        return;
    }
    /* Filled in place: copying a struct whose fields were just written stalls the processor. */
    RESERVE(scan, scan->hits, 1);
    Hit *hit = &scan->hits.items[scan->hits.count++];
    hit->span = span.at->span;
    hit->meanings = meanings_since(scan, first);
    hit->listing = (uint8_t)listing;
    hit->hyphen_before = hit->hyphen_after = false;
    hit->evidence = evidence;
    hit->organism_basis = BASIS_NONE;
    hit->definition = 0;
}

void find_hits(Scan *scan) {
    scan->hits.count = scan->meanings.count = 0;
    for (uint32_t from = 0, tokens = token_count(scan); from < tokens; from += CHUNK) {
        Candidates rest = find_candidates(scan, from, CHUNK);
        while (rest.at < rest.end) add_hit(scan, take_span(&rest));
    }
}

Range look_up_whole_text(Scan *scan, bool guarded) {
    const Range none = {(uint32_t)scan->meanings.count, 0};
    if (!token_count(scan)) return none;
    Candidates all = find_candidates(scan, 0, 1);
    if (all.at == all.end || all.at->span.last != token_count(scan) - 1) return none;
    uint8_t evidence = 0;
    if (read_span(scan, take_span(&all), guarded, &evidence) == BLOCKED && guarded)
        scan->meanings.count = none.first;
    return meanings_since(scan, none.first);
}

size_t hits_before(const Scan *scan, size_t count, uint32_t token) {
    const Hit *hits = scan->hits.items;
    size_t row = 0;
    if (!count) return 0;
    for (; count > 1; count -= count / 2)
        row += hits[row + count / 2].span.first < token ? count / 2 : 0;
    return row + (hits[row].span.first < token);
}

Hit *hit_at(const Scan *scan, size_t count, Span span) {
    for (size_t i = hits_before(scan, count, span.first); i < count; i++) {
        Hit *hit = &scan->hits.items[i];
        if (hit->span.first > span.first) break;
        if (hit->span.last == span.last && !hit->hyphen_before && !hit->hyphen_after) return hit;
    }
    return NULL;
}
