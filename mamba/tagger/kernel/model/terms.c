/* Where a caller's terms meet the model: it leaves their words alone, and its matches then compete
   with them as the rules' would. */
#include "model.h"

static int by_start(const void *left, const void *right) {
    return ORDER(((const Claim *)left)->start, ((const Claim *)right)->start);
}

void sort_terms(Scan *scan) {
    sort(scan, scan->claims.items, scan->claims.count, sizeof(Claim), by_start);
}

void mark_terms(const Scan *scan, const Piece *piece, TermCursor *cursor) {
    if (!scan->claims.count) return;
    for (uint32_t token = piece->from; token < piece->to; token++) {
        for (; cursor->next < scan->claims.count; cursor->next++) {
            const Claim *claim = &scan->claims.items[cursor->next];
            if (claim->start > scan->starts.items[token]) break;
            if (claim->rank == OF_TERM && claim->end > cursor->end) cursor->end = claim->end;
        }
        piece->words[token - piece->from].in_term = scan->starts.items[token] < cursor->end;
    }
}

static void claim_match(Scan *scan, Match match, Source source) {
    size_t first = scan->claims.count;
    for (uint32_t k = 0; k < match.entity_count; k++)
        claim(scan, match.start, match.end, match.type,
              scan->entities.items[match.first_entity + k], source);
    if (!match.entity_count)
        PUSH(scan, scan->claims,
             (Claim){.start = match.start, .end = match.end, .type = match.type,
                     .entity = NO_ENTITY, .order = (uint32_t)first, .rank = source});
    while (first < scan->claims.count) scan->claims.items[first++].score = match.score;
}

void claim_scored(Scan *scan) {
    for (size_t i = 0; i < scan->matches.count; i++)
        claim_match(scan, scan->matches.items[i], SHOWN);
}

/* Only what a shown match covers can be uncovered. The rest the model has dropped. */
void claim_covered(Scan *scan) {
    const size_t count = scan->claims.count;
    uint32_t covered_to = 0;
    for (size_t i = 0, next = 0; i < scan->matches.count; i++) {
        const Match match = scan->matches.items[i];
        for (; next < count && scan->claims.items[next].start <= match.start; next++)
            if (scan->claims.items[next].rank == SHOWN) covered_to = scan->claims.items[next].end;
        if (match.entity_count && match.end <= covered_to) claim_match(scan, match, HIDDEN);
    }
}
