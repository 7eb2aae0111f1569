/* Lists what may be a name: the rules' matches, with their boundaries mended, and what the chains
   find beside them. */
#include "evidence.h"

/* How much better other boundaries must score. */
enum { MENDING_GAIN = UNIT / 2 };

static Span cells_of(const Piece *piece, const Offer *offer) {
    return (Span){piece->words[offer->first].cell, piece->words[offer->last].cell};
}

static int16_t rival_at(const Part *part, const Cell *cell, unsigned lane) {
    int16_t best = INT16_MIN;
    for (unsigned rest = cell->likely & part->lanes & ~(1u << lane); rest; rest &= rest - 1)
        if (cell->margin[__builtin_ctz(rest)] > best) best = cell->margin[__builtin_ctz(rest)];
    return best;
}

/* It has a letter or digit to start with, no list's separator, and closes its brackets. */
static bool is_well_formed(const Scan *scan, Span tokens) {
    int depth = 0;
    for (uint32_t token = tokens.first; token <= tokens.last; token++) {
        uint8_t byte = first_byte(scan, token);
        depth += is_opening(byte) - is_closing(byte);
        if (depth < 0) return false;
    }
    uint8_t first = first_byte(scan, tokens.first), last = first_byte(scan, tokens.last);
    return !depth && tokens.last - tokens.first < LONGEST_NAME &&
           (is_word(scan, tokens.first) || is_opening(first)) &&
           (is_word(scan, tokens.last) || is_closing(last) || last == '+' || last == '*');
}

bool may_be_name(const Scan *scan, const Piece *piece, Span tokens) {
    if (!is_well_formed(scan, tokens) || is_closed(scan, tokens) || meets_term(scan, piece, tokens))
        return false;
    const Hit *hit = hit_at(scan, scan->hits.count, tokens);
    return !(hit && hit->listing == BLOCKED) && !is_restricted(scan, tokens);
}

/* `p53` in `p53 protein`: a name may shrink only to another name of its entity. */
static bool names_the_same(const Scan *scan, Span tokens, const Offer *offer) {
    const Hit *hit = hit_at(scan, scan->hits.count, tokens);
    for (uint32_t k = 0; hit && k < hit->meanings.count; k++)
        if (scan->meanings.items[hit->meanings.first + k].entity == offer->entity) return true;
    return false;
}

/* Two listed names of a type never become one: `BCR-ABL`. Nor is an organism lost in a name whose
   id says nothing of it: `Helicobacter pylori infection`. */
static bool takes_in_another(const Piece *piece, const Offer *offer, Span words, unsigned lane) {
    const uint32_t organism = offer->type == ORGANISM ? 0 : 1u << code_of(&piece->part, ORGANISM);
    for (uint32_t i = words.first; i <= words.last; i++) {
        const Word *word = &piece->words[i];
        if ((i < offer->first || i > offer->last) &&
            (word->offered >> lane & 1 || word->listed & organism))
            return true;
    }
    return false;
}

static void mend(const Scan *scan, const Piece *piece, Offer *offer, Span words, unsigned lane) {
    Span tokens = {piece->from + words.first, piece->from + words.last};
    bool grows = !(offer->relation & (STARTS_LATER | ENDS_EARLIER));
    /* `miR-155-5p` is one word. */
    bool cuts_word = offer->relation & ENDS_EARLIER && gap_before(scan, tokens.last + 1) < GAP_SPACE;
    if (offer->is_fixed || piece->overlaps || offer->margin <= 0 || cuts_word ||
        offer->gain < MENDING_GAIN || !may_be_name(scan, piece, tokens) ||
        (grows ? takes_in_another(piece, offer, words, lane)
               : !names_the_same(scan, tokens, offer)))
        return;
    offer->first = (uint16_t)words.first;
    offer->last = (uint16_t)words.last;
    offer->relation |= MENDED;
}

static void weigh(const Scan *scan, const Piece *piece, Offer *offer, unsigned lane) {
    const Cell *cells = scan->cells.items;
    const Span own = cells_of(piece, offer);
    uint32_t peak = own.first;
    for (uint32_t k = own.first + 1; k <= own.last; k++)
        if (cells[k].margin[lane] > cells[peak].margin[lane]) peak = k;
    const Span best = best_name_through(cells, peak, lane);
    offer->margin = cells[peak].margin[lane];
    offer->rival = rival_at(&piece->part, &cells[peak], lane);
    offer->sum = (int16_t)sum_of_name(cells, own, lane);
    if (same_span(best, own)) return;

    offer->gain = (int16_t)(sum_of_name(cells, best, lane) - offer->sum);
    offer->relation =
        (uint8_t)((best.first < own.first) * STARTS_EARLIER | (best.last > own.last) * ENDS_LATER |
                  (best.first > own.first) * STARTS_LATER | (best.last < own.last) * ENDS_EARLIER);
    mend(scan, piece, offer, (Span){cells[best.first].word, cells[best.last].word}, lane);
}

static void mark_offered(const Piece *piece, const Offer *offer, unsigned lane) {
    for (uint32_t i = offer->first; i <= offer->last; i++)
        piece->words[i].offered |= (uint8_t)(1u << lane);
}

/* A type belongs to the first part that has learned it. The last part takes all that are left. */
void weigh_listed(Scan *scan, const Piece *piece, bool is_last_part) {
    Offer *offers = scan->offers.items, *end = offers + scan->offers.count;
    for (Offer *offer = offers; offer < end; offer++) {
        unsigned code = code_of(&piece->part, offer->type);
        bool is_learned = has_lane(&piece->part, code);
        offer->is_due = !offer->is_judged && (is_learned || is_last_part);
        offer->is_fixed |= offer->is_due & !is_learned;
        if (offer->is_due && is_learned) mark_offered(piece, offer, code);
    }
    for (Offer *offer = offers; offer < end; offer++) {
        unsigned code = code_of(&piece->part, offer->type);
        if (!offer->is_due || !has_lane(&piece->part, code)) continue;
        weigh(scan, piece, offer, code);
        if (offer->relation & MENDED) mark_offered(piece, offer, code);
    }
}

/* Offers the best name through a cell, if that cell is the name's first with the best margin: the
   others then have a name of their own, or have offered this one. */
static void offer_through(Scan *scan, const Piece *piece, uint32_t cell, unsigned lane) {
    const Cell *cells = scan->cells.items;
    const Span name = best_name_through(cells, cell, lane);
    const int margin = cells[cell].margin[lane];
    bool meets_listed = false;
    for (uint32_t k = name.first; k <= name.last; k++) {
        bool is_offered = piece->words[cells[k].word].offered >> lane & 1;
        if (cells[k].margin[lane] + (k < cell && !is_offered) > margin) return;
        meets_listed |= is_offered;
    }
    uint16_t first = (uint16_t)cells[name.first].word, last = (uint16_t)cells[name.last].word;
    if (!may_be_name(scan, piece, (Span){piece->from + first, piece->from + last})) return;
    PUSH(scan, scan->offers,
         (Offer){.first = first, .last = last, .own_first = first, .own_last = last,
                 .margin = (int16_t)margin, .sum = (int16_t)sum_of_name(cells, name, lane),
                 .rival = rival_at(&piece->part, &cells[cell], lane),
                 .type = piece->part.types[lane], .kind = FOUND, .is_due = true,
                 .relation = meets_listed ? MEETS_LISTED : 0});
}

void offer_unlisted(Scan *scan, const Piece *piece) {
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned type = piece->part.types[lane];
        if (scan->options->wanted[type] && code_of(&piece->part, type) == lane) lanes |= 1u << lane;
    }
    lanes &= piece->part.lanes;
    for (uint32_t k = 1; k < scan->cells.count; k++) {
        const Cell *cell = &scan->cells.items[k];
        unsigned rest = cell->likely & lanes & ~(unsigned)piece->words[cell->word].offered;
        for (; rest; rest &= rest - 1) offer_through(scan, piece, k, (unsigned)__builtin_ctz(rest));
    }
}

static uint32_t group_for(Scan *scan, uint32_t key) {
    const size_t mask = scan->group_slots.count - 1;
    for (size_t at = key * UINT32_C(0x9e3779b1) >> 8;; at++) {
        uint32_t *slot = &scan->group_slots.items[at & mask];
        if (!*slot) {
            scan->groups.items[scan->groups.count++] = (Cohort){.key = key};
            *slot = (uint32_t)scan->groups.count;
        }
        if (scan->groups.items[*slot - 1].key == key) return *slot - 1;
    }
}

/* By text as the rules matched it, with `ALS` apart from `als`; and by first entity. */
void group_offers(Scan *scan, const Piece *piece) {
    clear_table(scan, &scan->group_slots, 2 * scan->offers.count);
    scan->groups.count = 0;
    RESERVE(scan, scan->groups, 2 * scan->offers.count);
    for (uint32_t i = 0; i < scan->offers.count; i++) {
        Offer *offer = &scan->offers.items[i];
        if (!offer->is_due) continue;
        Span tokens = {piece->from + offer->own_first, piece->from + offer->own_last};
        uint32_t capitals = piece->words[offer->own_first].shape & CAPITAL_LATER;
        uint32_t kind = (uint32_t)offer->type << 8 | capitals | offer->kind;
        offer->group = group_for(scan, pair(hash_word(span_key(scan, tokens)), kind));
        Cohort *group = &scan->groups.items[offer->group];
        group->margins += clamp(offer->margin, -8 * UNIT, 8 * UNIT);
        group->count++;
        if (offer->kind == FOUND) continue;
        offer->entity_group = group_for(scan, ~offer->entity);
        scan->groups.items[offer->entity_group].count += group->count == 1;
    }
}
