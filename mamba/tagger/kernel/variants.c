/* Finds sequence variants, which are patterns and not names. */
#include "rules.h"

/* `Cys 23 Ser`, `G-395A` */
static bool follows_residue_or_base(const Scan *scan, uint32_t token) {
    return clues_at(scan, token - 1) & CLUE_RESIDUE ||
           (key_at(scan, token - 1).size == 1 && gap_at(scan, token) == GAP_HYPHEN);
}

/* The token of the `p.`, `c.`, `+` or residue before a position, or the position's own. */
static uint32_t first_token(const Scan *scan, uint32_t position) {
    uint32_t dot = position - 1;
    if (byte_at(scan, dot) == '(' || byte_at(scan, dot) == '*' || byte_at(scan, dot) == '+') dot--;
    const Bytes kind = written_at(scan, dot - 1);
    if (byte_at(scan, dot) == '.' && kind.size == 1 && is_lower(kind.data[0])) return dot - 1;
    const bool has_sign = byte_at(scan, position - 1) == '+' && gap_at(scan, position) == GAP_NONE;
    return position - (has_sign || follows_residue_or_base(scan, position));
}

/* Most numbers are followed by nothing that a variant has. */
static bool may_be_position(const Scan *scan, uint32_t token) {
    const Bytes word = written_at(scan, token);
    const uint8_t *after = word.data + word.size;
    if (!is_digit(word.data[0]))
        return word.size >= 3 &&
               (!is_digit(after[-1]) || word.size >= 5 || word.data[0] == NOT_ASCII ||
                *after == '*' || *after == '_' || *after == '=' || first_byte(scan, token) == 'i');
    if (!is_all(word, is_digit) || clues_at(scan, token - 1) & CLUE_RESIDUE) return true;
    if (*after == ' ' && (after[1] == '+' || after[1] == '-'))
        return byte_at(scan, token - 1) == '.';
    return *after == '_' || *after == '(' || ((*after == '+' || *after == '-') && is_digit(after[1])) ||
           (*after == ' ' && (after[1] == 'd' || is_upper(after[1])) &&
            !is_lower(after[3] | 0x20)) ||
           (*after == ' ' && is_upper(after[1]) && !is_lower(after[2] | 0x20));
}

/* Returns the token after the variant, or 0. */
static uint32_t add_variant(Scan *scan, uint32_t first) {
    uint32_t start = scan->starts.items[first];
    uint8_t copy[LONGEST_VARIANT + 1];
    bool is_negative = false;
    if (start && is_digit(first_byte(scan, first))) {
        copy_for_variant(&scan->text, start - 1, start, copy);
        is_negative = copy[0] == '-' && (!first || scan->ends.items[first - 1] < start - 1 ||
                                         !is_word(scan, first - 1));
        start -= is_negative;
    }
    VariantId id;
    size_t id_size;
    copy_for_variant(&scan->text, start, scan->text.length, copy);
    const uint32_t size = (uint32_t)read_variant(copy, &id, &id_size);
    if (!size) return 0;
    Span span = {first, first};
    while (scan->ends.items[span.last] < start + size && span.last + 1 < token_count(scan))
        span.last++;
    if (scan->ends.items[span.last] != start + size || spans_break(scan, span)) return 0;
    copy[size] = 0; /* Its id will be read from the mention alone. */
    if (read_variant(copy, &id, &id_size) != size) return 0;

    /* `T47D` and `S100P` are names. */
    const Hit *listed = hit_at(scan, scan->hits.count, span);
    if (listed && listed->listing == BLOCKED) return 0;
    for (uint32_t k = 0; listed && k < listed->meanings.count; k++) {
        const Meaning meaning = scan->meanings.items[listed->meanings.first + k];
        if (is_active(meaning) && (!is_guess(meaning) || meaning.prior >= PLAIN_PRIOR)) return 0;
    }
    const Meaning variant = {PATTERN_ENTITY, scan->dictionary->guide.variant, 0, 0, true};
    PUSH(scan, scan->meanings, variant);
    add_settled(scan, span, (Range){(uint32_t)scan->meanings.count - 1, 1});
    scan->added.items[scan->added.count - 1].hyphen_before = is_negative;
    return span.last + 1;
}

void find_variants(Scan *scan) {
    if (!scan->dictionary->guide.variant) return;
    uint32_t free_from = 0;
    for (size_t i = 0; i < scan->marked.count; i++) {
        const uint32_t token = scan->marked.items[i];
        if (!(scan->clues.items[token] & CLUE_DIGIT) || token < free_from ||
            !may_be_position(scan, token))
            continue;
        const uint32_t first = first_token(scan, token);
        uint32_t next = first < token && first >= free_from ? add_variant(scan, first) : 0;
        if (!next) next = add_variant(scan, token);
        if (next) free_from = next;
    }
    if (scan->added.count) merge_added(scan);
}
