/* Drops a name that is only a part of a longer one, which the dictionary lacks: `liver` in
   `liver X receptor`. */
#include "rules.h"

static bool continues(const Scan *scan, uint32_t token) {
    return is_word_at(scan, token) && gap_at(scan, token) != GAP_BREAK;
}

/* `kinase`, `dehydrogenase`, but not `disease` or `release`. */
static bool is_protein_head(const Scan *scan, uint32_t token) {
    if (clues_at(scan, token) & CLUE_PROTEIN_HEAD) return true;
    Bytes key = key_at(scan, token);
    key.size -= key.size && key.data[key.size - 1] == 's';
    return key.size >= 6 && !memcmp(key.data + key.size - 3, "ase", 3) &&
           !(word_flags(scan, key) & WORD_ORDINARY);
}

static bool is_sign(const Scan *scan, uint32_t token) {
    const Bytes word = written_at(scan, token);
    return clues_at(scan, token) & CLUE_DESIGNATOR || (word.size == 1 && is_upper(word.data[0])) ||
           (word.size <= 2 && clues_at(scan, token) & CLUE_DIGIT);
}

/* The types that cannot end at `last`, as the words after it go on to name something else. */
static Types cut_short(const Scan *scan, uint32_t last) {
    const uint32_t next = last + 1;
    if (!continues(scan, next)) return 0;
    const Types genes = gene_types(scan), others = ~genes & ~type_bit(ORGANISM);
    const uint32_t clues = clues_at(scan, next);
    if (token_is(scan, next, "virus") || token_is(scan, next, "viruses")) return others;
    if (is_protein_head(scan, next))
        return is_sign(scan, next + 1) && continues(scan, next + 1) ? others : type_bit(CHEMICAL);
    if (clues & CLUE_BODY && is_capitalized(scan, next) && starts_with_capital(scan, last))
        return ~(Types)0;
    const uint32_t second = clues_at(scan, next + 1);
    if (!continues(scan, next + 1)) return 0;
    if (token_is(scan, next + 1, "virus") && !(flags_at(scan, next) & WORD_FUNCTION) &&
        gap_at(scan, next) == GAP_SPACE)
        return type_bit(ORGANISM) | type_bit(TISSUE);
    if ((token_is(scan, next, "protein") || token_is(scan, next, "antigen")) &&
        is_sign(scan, next + 1))
        return others;
    if (second & CLUE_BODY && is_capitalized(scan, next + 1) && is_capitalized(scan, next) &&
        starts_with_capital(scan, last))
        return ~(Types)0;
    const bool ends_in_head = is_protein_head(scan, next + 1) ||
                              (clues & CLUE_LINKER && (token_is(scan, next + 1, "protein") ||
                                                       token_is(scan, next + 1, "factor")));
    if (!ends_in_head) return 0;
    if (clues & CLUE_LINKER) return others | genes;
    return is_sign(scan, next) ? others : 0;
}

/* `somatostatin receptor`. A symbol may be the receptor's own: `ACE2 receptor`. */
static bool is_ligand_of_next(Scan *scan, const Hit *hit) {
    const uint32_t next = hit->span.last + 1;
    if (!continues(scan, next) ||
        !(token_is(scan, next, "receptor") || token_is(scan, next, "receptors")))
        return false;
    const Meaning first = scan->meanings.items[hit->meanings.first];
    if (first.type != GENE || is_short(scan, hit->span)) return false;
    const Entity entity = entity_of(scan, first.entity);
    return !describes(&entity, token_key(scan, next));
}

/* `complex 1` in `mTOR complex 1`, and `X receptor` in `farnesoid X receptor`. */
static bool lacks_its_start(const Scan *scan, Span span) {
    const Bytes before = written_at(scan, span.first - 1);
    if (span.last != span.first + 1 || gap_at(scan, span.first) == GAP_BREAK) return false;
    if (key_at(scan, span.first).size == 1 && clues_at(scan, span.last) & CLUE_PROTEIN_HEAD)
        return before.size > 4 && !flags_at(scan, span.first - 1);
    return clues_at(scan, span.first) & (CLUE_GENERIC | CLUE_PROTEIN_HEAD) &&
           is_sign(scan, span.last) && count_of(before, is_upper) >= 2;
}

/* The names inside a fragment are fragments too. */
static void drop_within(Scan *scan, Span span, Types types) {
    for (size_t i = hits_before(scan, scan->hits.count, span.first); i < scan->hits.count; i++) {
        Hit *hit = &scan->hits.items[i];
        if (hit->span.first > span.last) break;
        if (hit->span.last <= span.last) drop_guesses(scan, hit, types);
    }
}

/* `rat` in `Kirsten rat sarcoma (KRAS)`. */
static void drop_parts_of_genes(Scan *scan) {
    for (size_t i = 0; i < scan->definitions.count; i++) {
        const Definition *definition = &scan->definitions.items[i];
        const Types types = types_in(scan, definition->meanings);
        Span words = definition->long_form;
        if (definition->implied || !types || types & ~gene_types(scan)) continue;
        const Bytes key = span_key(scan, words);
        if (memchr(key.data, ')', key.size) || memchr(key.data, ',', key.size)) continue;
        const Hit *whole = hit_at(scan, scan->hits.count, words);
        if (whole && types_in(scan, whole->meanings)) continue;
        words.first += (clues_at(scan, words.first) & CLUE_ORGANISM) != 0;
        drop_within(scan, words, ~gene_types(scan));
    }
}

/* A quick test that lets through every word that the rules above look for. */
static inline bool may_be_head(const Scan *scan, uint32_t token) {
    if (token >= token_count(scan) || scan->key_starts.items[token + 1] < 4) return false;
    const uint8_t *end = scan->key.items + scan->key_starts.items[token + 1];
    return ((scan->clues.items[token] &
             (CLUE_PROTEIN_HEAD | CLUE_LINKER | CLUE_BODY | CLUE_GENERIC)) != 0) |
           !memcmp(end - 3, "ase", 3) | !memcmp(end - 4, "ases", 4) | !memcmp(end - 4, "irus", 4) |
           !memcmp(end - 4, "uses", 4) | !memcmp(end - 4, "igen", 4);
}

void drop_fragments(Scan *scan) {
    drop_parts_of_genes(scan);
    for (size_t i = 0; i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        const Span span = hit->span;
        const bool is_pair = (span.last == span.first + 1) &
                             (may_be_head(scan, span.first) | may_be_head(scan, span.last));
        if (!(may_be_head(scan, span.last + 1) | may_be_head(scan, span.last + 2) | is_pair))
            continue;
        const Types types = types_in(scan, hit->meanings);
        if (!types || is_inside_another(scan, i)) continue;
        Types partial = lacks_its_start(scan, span) ? ~(Types)0 : cut_short(scan, span.last);
        if (is_ligand_of_next(scan, hit)) partial |= type_bit(GENE);
        if (!(partial & types)) continue;
        drop_within(scan, hit->span, types & ~partial ? partial : ~(Types)0);
    }
}
