/* Which meanings of a defined short form fit its long form. */
#include "rules.h"

enum { STEM = 5, LONGEST_DESCRIPTION = 200 };

static bool has_stem(Bytes text, Bytes word) {
    const size_t size = word.size < STEM ? word.size : STEM;
    for (size_t at = 0; at + size <= text.size && at < LONGEST_DESCRIPTION && text.data[at]; at++) {
        size_t same = 0;
        while (same < size && (text.data[at + same] | 0x20) == word.data[same]) same++;
        if (same == size) return true;
    }
    return false;
}

bool describes(const Entity *entity, Bytes word) {
    return has_stem(entity->name, word) || has_stem(entity->extras, word);
}

/* Whether the entity's name or note has at least half of the long form's telling words. The kind
   of an enzyme tells little. */
static bool is_described(const Scan *scan, const Entity *entity, Span long_form) {
    unsigned telling = 0, shared = 0;
    for (uint32_t token = long_form.first; token <= long_form.last; token++) {
        const Bytes word = token_key(scan, token);
        const unsigned flags = word_flags(scan, word);
        if (word.size < 4 || flags & WORD_FUNCTION || flags >> WORD_CUE_SHIFT ||
            (token > long_form.first && !memcmp(word.data + word.size - 3, "ase", 3)))
            continue;
        telling++;
        shared += describes(entity, word);
    }
    return shared && 2 * shared >= telling;
}

static bool names_in_part(const Scan *scan, Span long_form, uint32_t entity) {
    for (size_t i = hits_before(scan, scan->hits.count, long_form.first); i < scan->hits.count;
         i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first > long_form.last) break;
        for (uint32_t k = 0; k < hit->meanings.count && hit->span.last <= long_form.last; k++)
            if (scan->meanings.items[hit->meanings.first + k].entity == entity) return true;
    }
    return false;
}

/* `fits_type`: the long form's head points to the meaning's type. Few things share a symbol that
   is long or has a number, but many share two or three letters. */
bool fits_long_form(Scan *scan, Meaning meaning, Span short_form, Span long_form, bool fits_type) {
    const Entity entity = entity_of(scan, meaning.entity);
    if (names_in_part(scan, long_form, meaning.entity)) return true;
    const Bytes key = span_key(scan, short_form);
    const bool has_number = count_of(key, is_digit);
    if (!(gene_types(scan) & type_bit(meaning.type)))
        return fits_type && (is_described(scan, &entity, long_form) ||
                             (key.size >= 4 && meaning.prior >= PLAIN_PRIOR));
    if (is_described(scan, &entity, long_form)) return true;
    if (has_number && key.size >= 4) return fits_type || meaning.prior >= PLAIN_PRIOR;
    if (key.size >= 4 && meaning.prior >= RENOWNED_PRIOR && meaning.same_case) return true;
    /* `IDO` for IDO1 */
    const bool starts_symbol = entity.name.size > key.size &&
                               has_stem((Bytes){entity.name.data, key.size}, key);
    const bool is_likely = key.size >= 4 && meaning.prior >= PLAIN_PRIOR;
    return fits_type && (has_number || (key.size >= 3 && (is_likely || starts_symbol)));
}

static bool lists(const Scan *scan, Range range, uint32_t entity) {
    for (uint32_t k = 0; k < range.count; k++)
        if (scan->meanings.items[range.first + k].entity == entity) return true;
    return false;
}

static bool is_shared(const Scan *scan, Range range, const Hit *other, uint32_t k) {
    return lists(scan, other->meanings, scan->meanings.items[range.first + k].entity);
}

static bool is_own_symbol(const Scan *scan, const Hit *listed) {
    for (uint32_t k = 0; k < listed->meanings.count; k++) {
        const Meaning meaning = scan->meanings.items[listed->meanings.first + k];
        if (meaning.type == GENE && meaning.prior >= OWN_NAME_PRIOR && meaning.same_case &&
            is_active(meaning))
            return true;
    }
    return false;
}

/* Where the short form is listed for a type of the long form's, it has no other type. A gene's
   own symbol stays the gene in `superoxide dismutase (SOD1)` and `Wilms tumor 1 (WT1) gene`. */
Range shared_meanings(Scan *scan, Range of_long_form, Span short_form) {
    const Hit *listed = hit_at(scan, scan->hits.count, short_form);
    if (!listed || of_long_form.count > MOST_RIVALS || listed->meanings.count > MOST_RIVALS)
        return of_long_form;
    Types shared = 0, named = 0;
    for (uint32_t k = 0; k < of_long_form.count; k++) {
        const Meaning meaning = scan->meanings.items[of_long_form.first + k];
        if (!is_guess(meaning)) return of_long_form;
        /* What is a family's name in mammals may be one gene's in the fly. */
        if (!is_active(meaning) || (meaning.type == GENE && !is_mammal(organism_of(scan, meaning))))
            continue;
        named |= type_bit(meaning.type);
        if (is_shared(scan, of_long_form, listed, k)) shared |= type_bit(meaning.type);
    }
    if (!(named & type_bit(GENE)) && is_own_symbol(scan, listed) &&
        (!named || named & gene_types(scan) ? !shared
                                  : clues_at(scan, short_form.last + 2) & CLUE_GENERIC &&
                                        is_closing(byte_at(scan, short_form.last + 1))))
        return only_types(scan, listed->meanings, type_bit(GENE));
    return shared ? only_types(scan, of_long_form, shared) : of_long_form;
}

/* `metastatic breast cancer (mBC)` is breast cancer. Modifiers leave a disease or a tissue what
   it is. They make another gene or chemical, unless the short form marks them by a small letter. */
Range modified_name(Scan *scan, const ShortForm *form, Span long_form) {
    for (size_t i = hits_before(scan, scan->hits.count, long_form.first); i < scan->hits.count;
         i++) {
        const Hit *name = &scan->hits.items[i];
        if (name->span.first > long_form.last) break;
        if (name->span.last != long_form.last || !types_in(scan, name->meanings)) continue;
        const bool is_marked = form->capitals && !(form->capitals & 1) &&
            form->key[__builtin_ctz(form->capitals) % MAX_SHORT_FORM] ==
                first_byte(scan, name->span.first);
        if (is_marked) return name->meanings;
        /* One word says too little: `syndrome`, `cells`. */
        const bool is_one_word = name->span.first == name->span.last;
        if (is_one_word && (token_key(scan, name->span.last).size < 8 ||
                            word_flags(scan, token_key(scan, name->span.last)) >> WORD_CUE_SHIFT))
            break;
        return only_types(scan, name->meanings, type_bit(DISEASE) | type_bit(TISSUE));
    }
    return (Range){0, 0};
}
