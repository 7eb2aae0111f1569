/* Text that spells a name by chance: `WAS` in a line of capitals, `top 3`, `eGFR`, `i.e. colon`. */
#include "rules.h"

enum { CAPITALS_REACH = 8 };

typedef struct {
    unsigned ordinary, function;
} Line;

static bool add_to_line(const Scan *scan, uint32_t token, Line *line) {
    const Bytes word = written_at(scan, token);
    if (!word.size || count_of(word, is_lower)) return false;
    const unsigned flags = word.size > 1 ? flags_at(scan, token) : 0;
    line->function += flags & WORD_FUNCTION && !token_is(scan, token, "was") &&
                      !(clues_at(scan, token) & CLUE_CONJUNCTION);
    line->ordinary += flags & WORD_ORDINARY && word.size >= 6;
    return true;
}

/* Prose, and not a list of symbols such as `MET, KIT, SET`. */
static bool is_among_capitals(const Scan *scan, uint32_t token) {
    Line line = {0, 0};
    uint32_t first = token, last = token;
    while (token - first < CAPITALS_REACH && gap_at(scan, first) != GAP_BREAK &&
           add_to_line(scan, first - 1, &line))
        first--;
    while (last - token < CAPITALS_REACH && gap_at(scan, last + 1) != GAP_BREAK &&
           add_to_line(scan, last + 1, &line))
        last++;
    return last - first >= 2 && line.function + line.ordinary >= 2;
}

static Types types_in_other_case(const Scan *scan, const Hit *hit) {
    Types same = 0;
    for (uint32_t k = 0; k < hit->meanings.count; k++) {
        const Meaning meaning = scan->meanings.items[hit->meanings.first + k];
        same |= meaning.same_case && is_active(meaning) ? type_bit(meaning.type) : 0;
    }
    return ~same;
}

static inline bool ends_in_capital(const Scan *scan, uint32_t token) {
    return token < token_count(scan) && is_upper(scan->ascii.items[scan->ends.items[token] - 1]);
}

/* The fly's `Cdk4/6` must not hide CDK4 and CDK6 in a text that has no flies. */
static bool is_of_unnamed_organism(Scan *scan, const Hit *hit) {
    if (scan->names_other_organisms || scan->options->organisms.size) return false;
    for (uint32_t k = 0; k < hit->meanings.count; k++) {
        const Meaning meaning = scan->meanings.items[hit->meanings.first + k];
        if (meaning.type != GENE) return k;
        const uint32_t taxon = organism_of(scan, meaning);
        if (meaning.prior >= OWN_NAME_PRIOR || (taxon != FLY && taxon != YEAST && taxon != WORM))
            return false;
    }
    return true;
}

/* The types that a hit is unlikely to have, by how it is written. */
static Types unlikely_types(Scan *scan, const Hit *hit) {
    const uint32_t first = hit->span.first, last = hit->span.last;
    const Bytes word = written_at(scan, first);
    if (first == last) {
        if (word.size < 3 || !(is_upper(word.data[1]) | is_upper(word.data[word.size - 1])) ||
            clues_at(scan, first) & CLUE_DIGIT)
            return 0;
        /* `eGFR` is not EGFR, but `hDaxx` is the human Daxx. `PUMA` and `minK` are no animals. */
        Types types =
            is_lower(word.data[0]) && is_upper(word.data[1]) && !strchr("hmr", word.data[0])
                ? symbol_types(scan)
                : 0;
        if (types_in(scan, hit->meanings) & type_bit(ORGANISM) &&
            !ends_in_capital(scan, first - 1) && !ends_in_capital(scan, first + 1) &&
            flags_at(scan, first) & WORD_ORDINARY)
            types |= type_bit(ORGANISM);
        return types ? types & types_in_other_case(scan, hit) : 0;
    }
    if (word.size == 1 && byte_at(scan, first + 1) == '.') {
        /* `i.e. colon`, `for 2 h. Medium`, `vitamin E. Colon`; but some write `E. Coli`. */
        const bool is_small = is_lower(word.data[0]);
        if (is_capitalized(scan, last) ? is_small || flags_at(scan, last) & WORD_ORDINARY
                                       : is_small && byte_at(scan, first - 1) == '.')
            return type_bit(ORGANISM);
    }
    if (is_of_unnamed_organism(scan, hit)) return type_bit(GENE);
    if (!is_digit(first_byte(scan, last)) || gap_before(scan, last) != GAP_SPACE) return 0;
    /* The number counts what follows it, or is the start of a longer one. */
    const uint8_t next = byte_at(scan, last + 1);
    if (clues_at(scan, last + 1) & CLUE_COUNTED ||
        (next == '.' && is_digit(byte_at(scan, last + 2)) && gap_at(scan, last + 2) == GAP_NONE))
        return ~(Types)0;
    if (last == first + 1 && word.size <= 5 && is_lower(word.data[word.size - 1]) &&
        flags_at(scan, first) & WORD_ORDINARY && !(clues_at(scan, last + 1) & CLUE_GENE_HEAD))
        return hit->evidence & EVIDENCE_VERBATIM ? 0 : symbol_types(scan);
    return 0;
}

void drop_chance_hits(Scan *scan) {
    bool has_others = false;
    for (size_t i = 0; may_guess(scan) && i < scan->marked.count; i++)
        has_others |= (scan->clues.items[scan->marked.items[i]] & CLUE_ORGANISM) - OF_FLY <=
                      OF_OTHER - OF_FLY;
    scan->names_other_organisms = has_others;
    for (size_t i = 0; i < scan->hits.count; i++) {
        Hit *hit = &scan->hits.items[i];
        if (!hit->meanings.count || hit->listing == ALLOWED || hit->evidence & EVIDENCE_SETTLED)
            continue;
        const uint32_t first = hit->span.first;
        const bool has_neighbour =
            ends_in_capital(scan, first - 1) | ends_in_capital(scan, first + 1);
        if ((ends_in_capital(scan, first) & has_neighbour & (first == hit->span.last)) &&
            flags_at(scan, first) & WORD_ORDINARY &&
            is_among_capitals(scan, first)) {
            if (hit->evidence & EVIDENCE_NEEDS_CASE && !has_own_word(scan, hit))
                hit->meanings = only_types(scan, hit->meanings, types_in_other_case(scan, hit));
            drop_guesses(scan, hit, symbol_types(scan));
        }
        if (!may_guess(scan) || !hit->meanings.count) continue;
        const Types unlikely = unlikely_types(scan, hit);
        if (unlikely) drop_guesses(scan, hit, unlikely);
    }
}
