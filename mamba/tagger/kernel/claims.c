/* Merges matches from several sources: one for each span and type, under the overlap rule. */
#include "scan.h"

void claim(Scan *scan, uint32_t start, uint32_t end, uint32_t type, uint32_t handle,
           Source source) {
    const Entity entity = entity_of(scan, handle);
    uint32_t order = (uint32_t)scan->claims.count;
    PUSH(scan, scan->claims,
         (Claim){hash_key(entity.id), start, end, type, handle, order, source, FULL_SCORE});
}

#define COMPARISON(name, first, second, third)                                                \
    static int name(const void *left, const void *right) {                                    \
        const Claim *a = left, *b = right;                                                    \
        if (first(a) != first(b)) return ORDER(first(a), first(b));                           \
        if (second(a) != second(b)) return ORDER(second(a), second(b));                       \
        return ORDER(third(a), third(b));                                                     \
    }
#define START(claim) (claim)->start
#define SHORTNESS(claim) (UINT32_MAX - (claim)->end)
#define TYPE(claim) (claim)->type
#define ID(claim) (claim)->id
#define RANK(claim) (claim)->rank
#define TURN(claim) (claim)->order
COMPARISON(by_place, START, SHORTNESS, TURN)
COMPARISON(by_type_and_id, TYPE, ID, TURN)
COMPARISON(by_rank, RANK, TURN, ID)

/* Leaves one claim of a span for each type and id, with both in the order of their first claim.
   Returns how many that is. */
static size_t settle_span(Scan *scan, Claim *claims, size_t count) {
    bool is_shown = false;
    for (size_t i = 0; i < count; i++) is_shown |= claims[i].rank == SHOWN;
    while (is_shown && claims[count - 1].rank == HIDDEN) count--;

    sort(scan, claims, count, sizeof *claims, by_type_and_id);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        size_t first = kept;
        uint32_t rank = UINT32_MAX;
        for (uint32_t type = claims[i].type; i < count && claims[i].type == type; i++) {
            if (claims[i].order < rank) rank = claims[i].order;
            if (kept == first || claims[kept - 1].id != claims[i].id) claims[kept++] = claims[i];
        }
        while (first < kept) claims[first++].rank = rank;
    }
    sort(scan, claims, kept, sizeof *claims, by_rank);
    return kept;
}

void merge_claims(Scan *scan, bool overlaps) {
    Claim *claims = scan->claims.items;
    const size_t count = scan->claims.count;
    sort(scan, claims, count, sizeof *claims, by_place);
    uint32_t free_from = 0;
    for (size_t from = 0, to; from < count; from = to) {
        const uint32_t start = claims[from].start, end = claims[from].end;
        for (to = from; to < count && claims[to].start == start && claims[to].end == end;) to++;
        if (start < free_from) continue;
        if (!overlaps) free_from = end;

        for (size_t i = from, last = from + settle_span(scan, claims + from, to - from); i < last;
             i++) {
            if (i == from || claims[i].type != claims[i - 1].type)
                PUSH(scan, scan->matches,
                     (Match){start, end, (uint16_t)claims[i].type, claims[i].score,
                             (uint32_t)scan->entities.count, 0});
            if (claims[i].entity == NO_ENTITY) continue;
            scan->matches.items[scan->matches.count - 1].entity_count++;
            PUSH(scan, scan->entities, claims[i].entity);
        }
    }
}
