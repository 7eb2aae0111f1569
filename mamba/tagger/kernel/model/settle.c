/* Decides between guesses that overlap, and writes those that stay as matches. */
#include "evidence.h"

/* Word.strength. A name that nobody has listed must be clearly better to displace one. */
enum { HANDICAP = 200, FIXED = 2000, TAKEN = 3000 };
/* Two types may share a span if both are this likely. */
enum { LEAST_FOR_SECOND_TYPE = 500 };

static uint16_t strength_of(const Guess *guess) {
    if (guess->is_fixed) return FIXED;
    return (uint16_t)(guess->chance + (guess->fate == KEPT ? 2 * HANDICAP : HANDICAP));
}

static unsigned strongest_on(const Piece *piece, const Guess *guess) {
    unsigned strongest = 0;
    for (uint32_t i = guess->first; i <= guess->last; i++)
        if (piece->words[i].strength > strongest) strongest = piece->words[i].strength;
    return strongest;
}

static void raise_to(const Piece *piece, const Guess *guess, uint16_t strength) {
    for (uint32_t i = guess->first; i <= guess->last; i++)
        if (piece->words[i].strength < strength) piece->words[i].strength = strength;
}

static bool place_if_free(const Piece *piece, Guess *guess) {
    if (strongest_on(piece, guess) == TAKEN) return false;
    raise_to(piece, guess, TAKEN);
    return guess->is_placed = true;
}

/* The types of one hit are neighbours. */
static bool is_second_type(const Scan *scan, const Guess *guess) {
    if (guess->kind != LISTED || guess->fate != KEPT || guess->chance < LEAST_FOR_SECOND_TYPE)
        return false;
    const Guess *first = scan->guesses.items, *end = first + scan->guesses.count;
    for (const Guess *other = guess - first > 3 ? guess - 3 : first;
         other < end && other - guess <= 3; other++)
        if (other->is_placed && other->first == guess->first && other->last == guess->last)
            return true;
    return false;
}

static void place_guesses(Scan *scan, const Piece *piece) {
    Guess *guesses = scan->guesses.items, *end = guesses + scan->guesses.count;
    for (Guess *guess = guesses; guess < end; guess++)
        if (guess->fate && !(guess->relation & MEETS_LISTED))
            raise_to(piece, guess, strength_of(guess));
    for (Guess *guess = guesses; guess < end; guess++) {
        if (!guess->fate) continue;
        guess->is_placed = guess->is_fixed || (piece->overlaps && guess->kind == LISTED) ||
                           strongest_on(piece, guess) == strength_of(guess);
        if (guess->is_placed) raise_to(piece, guess, TAKEN);
    }
    /* What lost only to another loser gets its turn, and a mended name may go back. */
    for (Guess *guess = guesses; guess < end; guess++) {
        if (!guess->fate || guess->is_placed || place_if_free(piece, guess)) continue;
        guess->is_placed = is_second_type(scan, guess);
        if (guess->is_placed || guess->fate != KEPT) continue;
        guess->first = guess->own_first;
        guess->last = guess->own_last;
        place_if_free(piece, guess);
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
    const size_t count = scan->guesses.count;
    clear_table(scan, &scan->group_slots, 8 * (count - first_found));
    const size_t mask = scan->group_slots.count - 1;
    uint32_t *slots = scan->group_slots.items, words = piece->to - piece->from;
    for (size_t i = first_found; i < count; i++) {
        const Guess *guess = &scan->guesses.items[i];
        if (guess->is_placed && guess->score >= 500)
            slots[piece->words[guess->first].hash & mask] = (uint32_t)i + 1;
    }
    for (uint32_t k = 1; k < scan->cells.count; k++) {
        const uint32_t at = scan->cells.items[k].word, slot = slots[piece->words[at].hash & mask];
        if (!slot || piece->words[at].strength == TAKEN) continue;
        Guess repeat = scan->guesses.items[slot - 1];
        const uint32_t more = (uint32_t)(repeat.last - repeat.first);
        if (at + more >= words ||
            !is_written_alike(piece->words + repeat.first, piece->words + at, more + 1))
            continue;
        repeat.first = (uint16_t)at;
        repeat.last = (uint16_t)(at + more);
        if (may_be_name(scan, piece, tokens_of_guess(piece, &repeat)) && place_if_free(piece, &repeat))
            PUSH(scan, scan->guesses, repeat);
    }
}

static int compare_places(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static unsigned score_of(const Guess *guess) {
    return guess->fate == UNLINKED && guess->kind != FOUND ? guess->chance : guess->score;
}

static void write_guess(Scan *scan, const Piece *piece, const Guess *guess) {
    const Span tokens = tokens_of_guess(piece, guess);
    Match match = {.start = scan->starts.items[tokens.first], .end = scan->ends.items[tokens.last],
                   .type = guess->type, .score = (uint16_t)score_of(guess),
                   .first_entity = (uint32_t)scan->settled_entities.count};
    if (guess->kind != FOUND) {
        const Match listed = scan->matches.items[guess->match];
        if (guess->kind == LISTED && guess->first == guess->own_first) match.start = listed.start;
        if (guess->kind == LISTED && guess->last == guess->own_last) match.end = listed.end;
        match.entity_count = guess->fate == KEPT ? listed.entity_count : 0;
        limit_meanings(scan, scan->settled_entities.count);
        RESERVE(scan, scan->settled_entities, listed.entity_count);
        for (uint32_t k = 0; k < match.entity_count; k++)
            scan->settled_entities.items[scan->settled_entities.count++] =
                scan->entities.items[listed.first_entity + k];
    }
    PUSH(scan, scan->settled, match);
}

/* `unlinked` and `min_score` only filter: the other matches are the same whatever they say. */
void settle_guesses(Scan *scan, const Piece *piece, size_t listed_count) {
    place_guesses(scan, piece);
    if (scan->guesses.count > listed_count) place_repeats(scan, piece, listed_count);

    scan->places.count = 0;
    RESERVE(scan, scan->places, scan->guesses.count + 1);
    uint64_t *places = scan->places.items;
    size_t count = 0;
    bool in_order = true;
    for (size_t i = 0; i < scan->guesses.count; i++) {
        const Guess *guess = &scan->guesses.items[i];
        if (!guess->is_placed || score_of(guess) < scan->options->min_score) continue;
        if (guess->fate == UNLINKED &&
            (!scan->options->unlinked || meets_term(scan, piece, tokens_of_guess(piece, guess))))
            continue;
        places[count] = (uint64_t)guess->first << 48 | (uint64_t)(uint16_t)~guess->last << 32 | i;
        in_order &= !count || places[count - 1] < places[count];
        count++;
    }
    if (!in_order) sort(scan, places, count, sizeof *places, compare_places);
    for (size_t i = 0; i < count; i++)
        write_guess(scan, piece, &scan->guesses.items[(uint32_t)places[i]]);
}
