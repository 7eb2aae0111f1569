/* `P. americana` is the species that the text spells out, and no other that is so shortened. */
#include "rules.h"

/* More distinct short forms than these in one text keep their priors. */
enum { MOST_SHORTENED = 32 };
/* So well known that a genus which the dictionary lacks is rather a misspelling. */
enum { FAMILIAR_PRIOR = PLAIN_PRIOR + 3 };

typedef struct {
    Bytes epithet;
    Range meanings; /* of the full name */
    uint8_t initial;
    bool is_spelled_out;
} Shortened;

typedef struct {
    Shortened items[MOST_SHORTENED];
    unsigned count;
} Species;

static bool is_shortened(const Scan *scan, const Hit *hit) {
    const Span span = hit->span;
    return span.last == span.first + 2 && first_byte(scan, span.first + 1) == '.' &&
           token_key(scan, span.first).size == 1 && !has_own_word(scan, hit) &&
           !(hit->evidence & EVIDENCE_DEFINED) && prior_of(scan, hit) &&
           types_in(scan, hit->meanings) == type_bit(ORGANISM);
}

static Shortened *find(const Scan *scan, Species *species, uint32_t genus, uint32_t epithet) {
    const Bytes key = token_key(scan, epithet);
    for (Shortened *each = species->items; each < species->items + species->count; each++)
        if (each->initial == first_byte(scan, genus) && each->epithet.size == key.size &&
            !memcmp(each->epithet.data, key.data, key.size))
            return each;
    return NULL;
}

/* The first that is listed holds. */
static void find_full_names(Scan *scan, Species *species) {
    for (uint32_t genus = 0; genus + 1 < token_count(scan); genus++) {
        if (!is_upper(scan->ascii.items[scan->starts.items[genus]])) continue;
        Shortened *each = find(scan, species, genus, genus + 1);
        if (!each || each->meanings.count || token_key(scan, genus).size < 3 ||
            !is_capitalized(scan, genus) || gap_before(scan, genus + 1) != GAP_SPACE)
            continue;
        const Hit *full = hit_at(scan, scan->hits.count, (Span){genus, genus + 1});
        if (full && types_in(scan, full->meanings) == type_bit(ORGANISM))
            each->meanings = full->meanings;
        each->is_spelled_out |= each->meanings.count || !flags_at(scan, genus);
    }
}

void follow_full_binomials(Scan *scan) {
    Species species;
    species.count = 0;
    Hit *hits = scan->hits.items, *end = hits + scan->hits.count;
    for (const Hit *hit = hits; hit < end && species.count < MOST_SHORTENED; hit++)
        if (is_shortened(scan, hit) && !find(scan, &species, hit->span.first, hit->span.last))
            species.items[species.count++] = (Shortened){
                .epithet = token_key(scan, hit->span.last),
                .initial = first_byte(scan, hit->span.first)};
    if (!species.count) return;

    find_full_names(scan, &species);
    for (Hit *hit = hits; hit < end; hit++) {
        if (!is_shortened(scan, hit) || hit->listing == ALLOWED) continue;
        const Shortened *each = find(scan, &species, hit->span.first, hit->span.last);
        if (each && each->is_spelled_out &&
            (each->meanings.count || prior_of(scan, hit) < FAMILIAR_PRIOR))
            hit->meanings = each->meanings;
    }
}
