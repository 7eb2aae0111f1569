/* Decides between offers that overlap, and writes those that stay as matches. */
#include "evidence.h"

/* Word.strength. A name that nobody has listed must be clearly better to displace one. */
enum { HANDICAP = 200, FIXED = 2000, TAKEN = 3000 };
/* Two types may share a span if both are this likely. */
enum { LEAST_FOR_SECOND_TYPE = 500 };

static uint16_t strength_of(const Offer *offer) {
    if (offer->is_fixed) return FIXED;
    return (uint16_t)(offer->chance + (offer->fate == KEPT ? 2 * HANDICAP : HANDICAP));
}

static unsigned strongest_on(const Piece *piece, const Offer *offer) {
    unsigned strongest = 0;
    for (uint32_t i = offer->first; i <= offer->last; i++)
        if (piece->words[i].strength > strongest) strongest = piece->words[i].strength;
    return strongest;
}

static void raise_to(const Piece *piece, const Offer *offer, uint16_t strength) {
    for (uint32_t i = offer->first; i <= offer->last; i++)
        if (piece->words[i].strength < strength) piece->words[i].strength = strength;
}

static bool place_if_free(const Piece *piece, Offer *offer) {
    if (strongest_on(piece, offer) == TAKEN) return false;
    raise_to(piece, offer, TAKEN);
    return offer->is_placed = true;
}

/* The types of one hit are neighbours. */
static bool is_second_type(const Scan *scan, const Offer *offer) {
    if (offer->kind != LISTED || offer->fate != KEPT || offer->chance < LEAST_FOR_SECOND_TYPE)
        return false;
    const Offer *first = scan->offers.items, *end = first + scan->offers.count;
    for (const Offer *other = offer - first > 3 ? offer - 3 : first;
         other < end && other - offer <= 3; other++)
        if (other->is_placed && other->first == offer->first && other->last == offer->last)
            return true;
    return false;
}

static void place_offers(Scan *scan, const Piece *piece) {
    Offer *offers = scan->offers.items, *end = offers + scan->offers.count;
    for (Offer *offer = offers; offer < end; offer++)
        if (offer->fate && !(offer->kind == FOUND && offer->relation & MEETS_LISTED))
            raise_to(piece, offer, strength_of(offer));
    for (Offer *offer = offers; offer < end; offer++) {
        if (!offer->fate) continue;
        offer->is_placed = offer->is_fixed || (piece->overlaps && offer->kind == LISTED) ||
                           strongest_on(piece, offer) == strength_of(offer);
        if (offer->is_placed) raise_to(piece, offer, TAKEN);
    }
    /* What lost only to another loser gets its turn, and a mended name may go back. */
    for (Offer *offer = offers; offer < end; offer++) {
        if (!offer->fate || offer->is_placed || place_if_free(piece, offer)) continue;
        offer->is_placed = is_second_type(scan, offer);
        if (offer->is_placed || offer->fate != KEPT || !(offer->relation & MENDED)) continue;
        offer->kind = LISTED;
        offer->first = offer->own_first;
        offer->last = offer->own_last;
        place_if_free(piece, offer);
    }
}

static bool is_written_alike(const Word *a, const Word *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (a[i].hash != b[i].hash || (a[i].shape ^ b[i].shape) & CAPITAL_LATER ||
            (i && b[i].gap == GAP_BREAK))
            return false;
    return true;
}

/* A name that was found in some places is one in all. */
static void place_repeats(Scan *scan, const Piece *piece, size_t first_found) {
    const size_t count = scan->offers.count;
    clear_table(scan, &scan->group_slots, 8 * (count - first_found));
    const size_t mask = scan->group_slots.count - 1;
    uint32_t *slots = scan->group_slots.items, words = piece->to - piece->from;
    bool is_any = false;
    for (size_t i = first_found; i < count; i++) {
        const Offer *offer = &scan->offers.items[i];
        if (!offer->is_placed || offer->score < 500) continue;
        slots[piece->words[offer->first].hash & mask] = (uint32_t)i + 1;
        is_any = true;
    }
    for (uint32_t k = 1; is_any && k < scan->cells.count; k++) {
        const uint32_t at = scan->cells.items[k].word, slot = slots[piece->words[at].hash & mask];
        if (!slot || piece->words[at].strength == TAKEN) continue;
        Offer repeat = scan->offers.items[slot - 1];
        const uint32_t more = (uint32_t)(repeat.last - repeat.first);
        if (at + more >= words ||
            !is_written_alike(piece->words + repeat.first, piece->words + at, more + 1))
            continue;
        repeat.first = (uint16_t)at;
        repeat.last = (uint16_t)(at + more);
        if (may_be_name(scan, piece, tokens_of_offer(piece, &repeat)) &&
            place_if_free(piece, &repeat))
            PUSH(scan, scan->offers, repeat);
    }
}

static int compare_places(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static unsigned score_of(const Offer *offer) {
    return offer->fate == UNLINKED && offer->kind != FOUND ? offer->chance : offer->score;
}

static void write_offer(Scan *scan, const Piece *piece, const Offer *offer) {
    const Span tokens = tokens_of_offer(piece, offer);
    Match match = {.start = scan->starts.items[tokens.first], .end = scan->ends.items[tokens.last],
                   .type = offer->type, .score = (uint16_t)score_of(offer),
                   .first_entity = (uint32_t)scan->settled_entities.count};
    if (offer->kind == LINKED && offer->fate == KEPT) {
        PUSH(scan, scan->settled_entities, offer->entity);
        match.entity_count = 1;
    } else if (offer->kind == LISTED) {
        const Match listed = scan->matches.items[offer->match];
        if (offer->first == offer->own_first) match.start = listed.start;
        if (offer->last == offer->own_last) match.end = listed.end;
        match.entity_count = offer->fate == KEPT ? listed.entity_count : 0;
        RESERVE(scan, scan->settled_entities, listed.entity_count);
        for (uint32_t k = 0; k < match.entity_count; k++)
            scan->settled_entities.items[scan->settled_entities.count++] =
                scan->entities.items[listed.first_entity + k];
    }
    PUSH(scan, scan->settled, match);
}

/* `unlinked` and `min_score` only filter: the other matches are the same whatever they say. */
void settle_offers(Scan *scan, const Piece *piece, size_t listed_count) {
    place_offers(scan, piece);
    if (scan->offers.count > listed_count) place_repeats(scan, piece, listed_count);

    scan->places.count = 0;
    RESERVE(scan, scan->places, scan->offers.count + 1);
    uint64_t *places = scan->places.items;
    size_t count = 0;
    bool in_order = true;
    for (size_t i = 0; i < scan->offers.count; i++) {
        const Offer *offer = &scan->offers.items[i];
        if (!offer->is_placed || score_of(offer) < scan->options->min_score) continue;
        if (offer->fate == UNLINKED &&
            (!scan->options->unlinked || meets_term(scan, piece, tokens_of_offer(piece, offer))))
            continue;
        places[count] = (uint64_t)offer->first << 48 | (uint64_t)(uint16_t)~offer->last << 32 | i;
        in_order &= !count || places[count - 1] < places[count];
        count++;
    }
    if (!in_order) sort(scan, places, count, sizeof *places, compare_places);
    for (size_t i = 0; i < count; i++)
        write_offer(scan, piece, &scan->offers.items[(uint32_t)places[i]]);
}
