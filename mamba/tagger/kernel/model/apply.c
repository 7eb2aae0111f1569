/* The learned stage: from the rules' matches to scored ones, a piece of the text at a time. */
#include "evidence.h"

/* After a sentence if there is one. */
static uint32_t end_of_piece(const Scan *scan, uint32_t from) {
    const uint32_t tokens = token_count(scan);
    if (tokens - from <= LONGEST_PIECE) return tokens;
    uint32_t end = from + PIECE;
    for (; end < from + LONGEST_PIECE; end++)
        if (first_byte(scan, end - 1) == '.' && starts_with_capital(scan, end)) break;
    return end;
}

/* Returns the first match of the next piece. */
static size_t take_listed(Scan *scan, const Piece *piece, size_t match) {
    scan->offers.count = 0;
    RESERVE(scan, scan->offers, 1);
    for (uint32_t covered_to = 0; match < scan->matches.count; match++) {
        const Hit *hit = hit_of_match(scan, match);
        if (hit->span.first >= piece->to) break;
        const int most = (int)(piece->to - piece->from) - 1;
        uint16_t first = (uint16_t)clamp((int)hit->span.first - (int)piece->from, 0, most);
        uint16_t last = (uint16_t)clamp((int)hit->span.last - (int)piece->from, first, most);
        /* With `overlaps`, the caller wants the names inside longer ones. */
        bool is_inner = hit->span.first < covered_to && piece->overlaps;
        if (match + 1 == scan->matches.count || hit_of_match(scan, match + 1) != hit)
            covered_to = hit->span.last >= covered_to ? hit->span.last + 1 : covered_to;
        const Meaning *meaning = meanings_of_match(scan, match);
        bool is_fixed = is_inner || hit->span.last >= piece->to || is_settled(hit, *meaning);
        PUSH(scan, scan->offers,
             (Offer){.first = first, .last = last, .own_first = first, .own_last = last,
                     .match = (uint32_t)match, .entity = meaning->entity, .type = meaning->type,
                     .is_fixed = is_fixed});
    }
    return match;
}

static void run_parts(Scan *scan, Piece *piece, TermCursor *terms) {
    const TermCursor first_term = *terms;
    const size_t listed_count = scan->offers.count;
    Bytes model = scan->options->model;
    while (model.size) {
        /* It was whole when it was opened, but the file may have been written to. */
        if (!take_part(&model, &piece->part)) fail(scan, STATUS_DAMAGED);
        read_words(scan, piece);
        *terms = first_term;
        mark_terms(scan, piece, terms);
        weigh_features(scan, piece);
        follow_chains(scan);
        weigh_listed(scan, piece, !model.size);
        offer_unlisted(scan, piece);
        link_offers(scan, piece, listed_count);
        group_offers(scan, piece);
        judge_offers(scan, piece);
    }
}

#define SWAP_ITEMS(Item, a, b)                                                                \
    do {                                                                                      \
        Item *items = (a).items;                                                              \
        size_t capacity = (a).capacity;                                                       \
        (a).items = (b).items, (a).capacity = (b).capacity, (a).count = (b).count;            \
        (b).items = items, (b).capacity = capacity, (b).count = 0;                            \
    } while (0)

void apply_model(Scan *scan, bool overlaps) {
    scan->settled.count = scan->settled_entities.count = 0;
    RESERVE(scan, scan->settled, scan->matches.count);
    RESERVE(scan, scan->settled_entities, scan->entities.count);
    scan->studied_words.count = scan->studied_offers.count = 0;
    sort_terms(scan);
    TermCursor terms = {0, 0};
    Piece piece = {.overlaps = overlaps};
    for (size_t match = 0; piece.to < token_count(scan);) {
        piece.from = piece.to;
        piece.to = end_of_piece(scan, piece.from);
        piece.first_hit = piece.hit_end;
        piece.hit_end = hits_before(scan, scan->hits.count, piece.to);
        match = take_listed(scan, &piece, match);
        const size_t listed_count = scan->offers.count;
        run_parts(scan, &piece, &terms);
        settle_offers(scan, &piece, listed_count);
    }
    SWAP_ITEMS(Match, scan->matches, scan->settled);
    SWAP_ITEMS(uint32_t, scan->entities, scan->settled_entities);
}

static Bytes as_bytes(const Numbers *numbers) {
    return (Bytes){(const uint8_t *)numbers->items, numbers->count * sizeof *numbers->items};
}

Bytes studied_words(const Scan *scan) { return as_bytes(&scan->studied_words); }
Bytes studied_offers(const Scan *scan) { return as_bytes(&scan->studied_offers); }
