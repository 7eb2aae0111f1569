/* Names that share a part: `BRCA1/2`, `IL-4, -5`, `breast and ovarian cancer`. Each further
   entity gets a match on the words that are its alone. */
#include "rules.h"

enum { LONGEST_LIST = 12 };

typedef enum { NO_SIGN, NUMBER, CODE, LETTER, GREEK_OR_ROMAN } Sign;

/* What tells a name from its siblings: `2`, `2A`, `B12`, `B`, `β`, `II`. */
static Sign sign_of(const Scan *scan, uint32_t token) {
    const Bytes key = key_at(scan, token), word = written_at(scan, token);
    if (!key.size) return NO_SIGN;
    if (is_digit(key.data[0]))
        return word.size <= 4 && count_of(word, is_digit) + 1 >= word.size ? NUMBER : NO_SIGN;
    if (word.size <= 3 && is_all((Bytes){word.data + 1, word.size - 1}, is_digit)) return CODE;
    if (key.size == 1) return is_lower(key.data[0]) ? LETTER : NO_SIGN;
    const bool is_greek = key.size > 3 || word.size == 1;
    return clues_at(scan, token) & CLUE_DESIGNATOR && (is_greek || is_upper(word.data[0]))
               ? GREEK_OR_ROMAN : NO_SIGN;
}

/* Where the sign at the end of a name starts, if it is of the sibling's kind; else 0. */
static uint32_t stem_end(const Scan *scan, Span name, uint32_t sibling) {
    const uint32_t start = scan->starts.items[name.last], end = scan->ends.items[name.last];
    const uint8_t *ascii = scan->ascii.items;
    const Sign sign = sign_of(scan, sibling), own = sign_of(scan, name.last);
    const uint8_t initial = written_at(scan, sibling).data[0];
    if (sign == NUMBER) {
        uint32_t at = end - (end - start > 1 && !is_digit(ascii[end - 1]));
        if (!is_digit(ascii[at - 1])) return 0;
        while (at > start && is_digit(ascii[at - 1])) at--;
        return at > scan->starts.items[name.first] ? at : 0;
    }
    if (sign == CODE) return name.first < name.last && own > NUMBER && own <= LETTER ? start : 0;
    if (name.first < name.last && own > NUMBER)
        return sign != LETTER || is_upper(initial) == is_upper(ascii[start]) ? start : 0;
    if (end - start < 2) return 0;
    if (sign == LETTER) { /* `CDKN2A/B`, `Wnt5a/b`, `RhoA/C` */
        const uint8_t letter = ascii[end - 1], before = ascii[end - 2];
        const bool stands_out = is_digit(before) || (is_lower(before) && is_upper(letter));
        return stands_out && (is_upper(initial) ? is_upper(letter) : is_lower(letter)) ? end - 1
                                                                                       : 0;
    }
    if (ascii[end - 1] == NOT_ASCII) return end - 1; /* `IKKα/β` */
    return end - start > 5 && !memcmp(ascii + end - 5, "alpha", 5) ? end - 5 : 0;
}

static bool add_if_named(Scan *scan, const Phrase *phrase, Span span, Types types) {
    const Hit *known = hit_at(scan, scan->hits.count, span);
    if (known && known->evidence & EVIDENCE_SETTLED && known->meanings.count) return false;
    const Range meanings = only_types(scan, look_up_phrase(scan, phrase), types);
    if (meanings.count && !is_closed(scan, span)) add_settled(scan, span, meanings);
    return meanings.count;
}

static bool has_hyphen_before(const Scan *scan, uint32_t token) {
    const uint32_t before = character_at(&scan->text, scan->starts.items[token] - 1);
    return before == '-' || before - 0x2010 < 4 || before == 0x2212;
}

/* `IL-4 and 5 patients`, `BRCA1, 2.5%`, `hepatitis B and C-reactive protein`, `B and a`. */
static bool starts_something_else(const Scan *scan, uint32_t sign, bool is_tied) {
    const uint32_t next = sign + 1;
    const uint8_t byte = byte_at(scan, next);
    const Gap gap = gap_at(scan, next);
    if (clues_at(scan, next) & CLUE_COUNTED) return true;
    if ((byte == '.' || (byte == ',' && !is_tied)) && gap_at(scan, next + 1) == GAP_NONE &&
        is_digit(byte_at(scan, next + 1)))
        return true;
    if (is_tied) return false;
    if (is_lower(written_at(scan, sign).data[0]) && key_at(scan, sign).size == 1) return true;
    if (gap == GAP_HYPHEN || (byte == '.' && is_lower(written_at(scan, next + 1).data[0]) &&
                              key_at(scan, sign).size == 1))
        return true;
    /* A number before a word mostly counts it. */
    return is_digit(first_byte(scan, sign)) && is_word_at(scan, next) && gap != GAP_BREAK &&
           !(clues_at(scan, next) & (CLUE_GENE_HEAD | CLUE_PROTEIN_HEAD | CLUE_MOLECULAR)) &&
           (!(flags_at(scan, next) & WORD_FUNCTION) || token_is(scan, next, "of"));
}

static void add_siblings_after(Scan *scan, Span name, Types types) {
    size_t settled = scan->added.count;
    for (uint32_t last = name.last, count = 0; count < LONGEST_LIST; count++) {
        const uint8_t mark = byte_at(scan, last + 1);
        uint32_t sign = last + 1 + (mark == ',' || mark == '/');
        const bool is_last = clues_at(scan, sign) & CLUE_CONJUNCTION;
        sign += is_last;
        if (sign == last + 1 || !sign_of(scan, sign) || spans_break(scan, (Span){last, sign}))
            break;
        const bool is_tied = has_hyphen_before(scan, sign) || (mark == '/' && !is_last);
        const uint32_t stem = stem_end(scan, name, sign);
        if (!stem || starts_something_else(scan, sign, is_tied)) break;
        Phrase phrase;
        phrase.length = 0;
        append_unbroken(scan, &phrase, name, stem);
        append_text(scan, &phrase, scan->starts.items[sign], scan->ends.items[sign]);
        if (!add_if_named(scan, &phrase, (Span){sign, sign}, types) && !is_tied) break;
        /* After a bare comma, only the `and` that ends the list shows that it is one. */
        if (is_tied || is_last) settled = scan->added.count;
        last = sign;
    }
    scan->added.count = settled;
}

/* Whether a name of these types ends at the token, or a longer one of any. */
static bool ends_a_name(const Scan *scan, Span words, Types types) {
    for (size_t i = hits_before(scan, scan->hits.count, words.last > 6 ? words.last - 6 : 0);
         i < scan->hits.count && scan->hits.items[i].span.first <= words.last; i++) {
        const Hit *hit = &scan->hits.items[i];
        const Types own = hit->span.last >= words.last ? types_in(scan, hit->meanings) : 0;
        if (own & types || (own && hit->span.first < words.first)) return true;
    }
    return false;
}

/* Tries the last two words, then the last one, before each ending of the name. Returns
   the first token of what fits, or `last + 1`. */
static uint32_t add_sibling_before(Scan *scan, uint32_t last, Span name, Types types) {
    uint32_t first = last;
    if (!is_word_at(scan, last) || (flags_at(scan, last) & WORD_FUNCTION &&
                                    !is_upper(written_at(scan, last).data[0])))
        return last + 1;
    if (byte_at(scan, last - 1) == '\'' && is_word_at(scan, last - 2)) first -= 2; /* `Crohn's` */
    if (gap_at(scan, first) != GAP_BREAK && is_word(scan, first - 1) &&
           !(flags_at(scan, first - 1) & WORD_FUNCTION))
        first--;
    if (ends_a_name(scan, (Span){first, last}, types)) return last + 1;
    for (; first <= last; first++)
        for (uint32_t shared = name.first + 1; shared <= name.last && shared <= name.first + 3;
             shared++) {
            if (!is_word(scan, shared) || key_at(scan, shared).size < 3) continue;
            /* `acute and chronic kidney disease` has no acute disease. */
            if (shared > name.first + 1 && is_word(scan, name.first + 1) && first == last &&
                !hit_at(scan, scan->hits.count, (Span){first, last}))
                continue;
            Phrase phrase;
            phrase.length = 0;
            append_text(scan, &phrase, scan->starts.items[first], scan->ends.items[last]);
            append_character(&phrase, ' ');
            append_text(scan, &phrase, scan->starts.items[shared], scan->ends.items[name.last]);
            if (!ends_a_name(scan, (Span){first, last}, 0) &&
                add_if_named(scan, &phrase, (Span){first, last}, types))
                return first;
        }
    return last + 1;
}

static void add_siblings_before(Scan *scan, Span name, Types types) {
    uint32_t joint = name.first - 1;
    if (byte_at(scan, joint - 1) == ',') joint--;
    else if (byte_at(scan, joint - 1) == '/' && token_is(scan, joint - 2, "and")) joint -= 2;
    for (unsigned count = 0; count < LONGEST_LIST; count++) {
        if (gap_at(scan, joint) == GAP_BREAK || gap_at(scan, joint + 1) == GAP_BREAK) return;
        const uint32_t first = add_sibling_before(scan, joint - 1, name, types);
        if (first == joint || (byte_at(scan, first - 1) != ',' && byte_at(scan, first - 1) != '/'))
            return;
        joint = first - 1;
    }
}

/* `vitamins A, C and E`, `type 1 and 2 diabetes`: signs between a word and perhaps another, where
   the first name is not spelled out either. */
static void add_between(Scan *scan, uint32_t conjunction) {
    const uint32_t last = conjunction + 1;
    uint32_t first = conjunction - 1 - (byte_at(scan, conjunction - 1) == ',');
    const Sign sign = sign_of(scan, last);
    if (!sign || sign_of(scan, first) != sign || token_is(scan, last, "a")) return;
    while (last - first < 2 * LONGEST_LIST && byte_at(scan, first - 1) == ',' &&
           sign_of(scan, first - 2) == sign)
        first -= 2;
    const uint32_t word = first - 1;
    const Bytes key = key_at(scan, word);
    if (key.size < 4 || spans_break(scan, (Span){word, last}) ||
        clues_at(scan, last + 1) & CLUE_COUNTED)
        return;
    const bool is_plural = key.data[key.size - 1] == 's' && key.data[key.size - 2] != 'i';
    const bool may_have_tail =
        key_at(scan, last + 1).size > 3 && gap_at(scan, last + 1) == GAP_SPACE;
    for (int has_tail = may_have_tail; has_tail >= !is_plural; has_tail--) {
        const size_t before = scan->added.count;
        for (uint32_t token = first; token <= last; token++) {
            if (token == conjunction || first_byte(scan, token) == ',') continue;
            Phrase phrase;
            phrase.length = 0;
            append_text(scan, &phrase, scan->starts.items[word],
                        scan->ends.items[word] - is_plural);
            append_character(&phrase, ' ');
            append_text(scan, &phrase, scan->starts.items[token], scan->ends.items[token]);
            if (has_tail)
                append_text(scan, &phrase, scan->ends.items[last], scan->ends.items[last + 1]);
            const Span span = {token == first ? word : token, token + (has_tail && token == last)};
            add_if_named(scan, &phrase, span, ~(Types)0);
        }
        if (scan->added.count > before + 1) return;
        scan->added.count = before;
    }
}

static inline bool is_joint(const Scan *scan, uint32_t token) {
    return (byte_at(scan, token) == '/') | ((clues_at(scan, token) & CLUE_CONJUNCTION) != 0);
}

/* Without a branch, since most names are in no such list. */
static inline bool may_have_sign_after(const Scan *scan, uint32_t last) {
    const uint32_t clues = clues_at(scan, last + 2);
    return (is_joint(scan, last + 1) | (byte_at(scan, last + 1) == ',')) &
           ((key_at(scan, last + 2).size == 1) |
            ((clues & (CLUE_DIGIT | CLUE_DESIGNATOR | CLUE_CONJUNCTION)) != 0));
}

void expand_coordination(Scan *scan) {
    for (size_t i = 0; i < scan->marked.count; i++)
        if (scan->clues.items[scan->marked.items[i]] & CLUE_CONJUNCTION)
            add_between(scan, scan->marked.items[i]);
    if (scan->added.count) merge_added(scan);
    for (size_t i = 0; i < scan->hits.count; i++) {
        const Span name = scan->hits.items[i].span;
        const bool leads = may_have_sign_after(scan, name.last);
        const bool ends = (name.first < name.last) & is_joint(scan, name.first - 1);
        if (!(leads | ends)) continue;
        const Types types = types_in(scan, scan->hits.items[i].meanings);
        if (!types || is_inside_another(scan, i)) continue;
        const Types related = types & gene_types(scan) ? gene_types(scan) : 0;
        if (leads) add_siblings_after(scan, name, types | related);
        if (ends) add_siblings_before(scan, name, types);
    }
    if (scan->added.count) merge_added(scan);
}
