/* Finds what a document defines: `long form (SF)` and `SF (long form)`, aligned as in Schwartz
   and Hearst (2003), and what each long form means. */
#include "fold.h"
#include "scan.h"

enum { MAX_SHORT_FORM_LENGTH = 12, MAX_LONG_FORM_TOKENS = 40, LONGEST_SUFFIX = 7 };

static bool is_opening(uint8_t byte) { return byte == '(' || byte == '['; }
static bool is_closing(uint8_t byte) { return byte == ')' || byte == ']'; }

static bool consists_of(Bytes key, const char *bytes) {
    for (size_t at = 0; at < key.size; at++)
        if (!key.data[at] || !strchr(bytes, key.data[at])) return false;
    return true;
}

static bool is_number(Bytes key) { return consists_of(key, "0123456789"); }

bool read_short_form(const Scan *scan, Span span, ShortForm *form) {
    Bytes key = span_key(scan, span);
    uint32_t start = scan->starts.items[span.first], end = scan->ends.items[span.last];
    if (key.size >= MAX_SHORT_FORM || end - start > MAX_SHORT_FORM_LENGTH + 1) return false;
    *form = (ShortForm){.size = (uint32_t)key.size};
    memcpy(form->key, key.data, key.size);

    for (uint32_t at = start, offset = 0; at < end; at++) {
        Folded folded;
        fold(character_at(&scan->text, at), &folded);
        uint32_t bit = UINT32_C(1) << offset;
        if (folded.class == CAPITAL) form->capitals |= bit;
        if (folded.class == SPACE) form->spaces |= bit;
        if (folded.class == SPACE || folded.class == HYPHEN) form->gaps |= bit;
        offset += folded.size;
    }
    return true;
}

/* `control`, `Japan`, `Herceptin` and `mg` are words; `Mg`, `Shh` and `hsp` may be short forms. */
static bool is_plain_word(const Scan *scan, uint32_t token, const ShortForm *form) {
    Bytes key = token_key(scan, token);
    for (size_t at = 0; at < key.size; at++)
        if (!is_lower(key.data[at])) return false;
    if (form->capitals > 1) return false;
    return key.size >= 6 ||
           ((!form->capitals || key.size >= 4) && word_flags(scan, key) & WORD_ORDINARY);
}

static bool is_short_form(const Scan *scan, Span span, ShortForm *form) {
    uint32_t length = scan->ends.items[span.last] - scan->starts.items[span.first];
    if (length < 2 || length > MAX_SHORT_FORM_LENGTH || !is_word(scan, span.first) ||
        !read_short_form(scan, span, form) || form->spaces & (form->spaces - 1))
        return false;

    Bytes key = span_key(scan, span);
    if (consists_of(key, "0123456789.,/+")) return false;
    if (consists_of(key, form->capitals ? "i" : "ivx")) return false; /* a list marker */
    if (span.first == span.last) return !is_plain_word(scan, span.first, form);

    for (uint32_t token = span.first; token <= span.last; token++) {
        Bytes part = token_key(scan, token);
        if (!is_word(scan, token) && !consists_of(part, "/+.,&'()")) return false; /* `n=5` */
        if (!form->spaces) continue;
        if (part.size == 4 && is_number(part)) return false; /* `Smith 2004` */
        if (part.size >= 3 && is_lower(scan->ascii.items[scan->ends.items[token] - 1]) &&
            word_flags(scan, part) & WORD_ORDINARY)
            return false; /* `Fig. 2` */
    }
    return true;
}

/* What the bracket at `opening` holds, up to a `;` or `,`. */
static bool read_bracket(const Scan *scan, uint32_t opening, Span *inside) {
    uint32_t tokens = token_count(scan), depth = 0;
    for (uint32_t token = opening + 1; token < tokens && token - opening <= MAX_LONG_FORM_TOKENS;
         token++) {
        uint8_t byte = first_byte(scan, token);
        bool in_number = byte == ',' && token + 1 < tokens && /* `1,25-D3` */
                         is_digit(first_byte(scan, token + 1)) && !gap_before(scan, token + 1);
        if (!depth && (is_closing(byte) || byte == ';' || (byte == ',' && !in_number))) {
            *inside = (Span){opening + 1, token - 1};
            return token > opening + 1;
        }
        depth += (uint32_t)is_opening(byte) - is_closing(byte);
    }
    return false;
}

/* The words before a bracket that a long form may take up, within their clause. */
static Span words_before(const Scan *scan, uint32_t opening, uint32_t most_words) {
    Span span = {opening - 1, opening - 1};
    for (uint32_t words = 1, depth = 0; opening - span.first < MAX_LONG_FORM_TOKENS; span.first--) {
        uint8_t byte = first_byte(scan, span.first);
        depth += (uint32_t)is_closing(byte) - (depth && is_opening(byte));
        Gap gap = gap_before(scan, span.first);
        if (gap == GAP_BREAK || (gap == GAP_SPACE && ++words > most_words)) break;
        uint8_t before = first_byte(scan, span.first - 1);
        if (before == ';' || (is_opening(before) && !depth)) break;
        if (before == '.' && gap == GAP_SPACE && starts_with_capital(scan, span.first)) break;
    }
    return span;
}

/* Shrinks `long_form` to its shortest ending that has the short form's letters in order, the
   first at the start of a word. */
static bool align(const Scan *scan, const ShortForm *form, Span *long_form) {
    const uint8_t *key = scan->key.items;
    const uint32_t *key_starts = scan->key_starts.items;
    uint32_t at = key_starts[long_form->last + 1], floor = key_starts[long_form->first];
    for (uint32_t letter = form->size - 1; letter > 0; letter--) {
        uint8_t byte = form->key[letter];
        if (byte < 0x80 && !is_lower(byte) && !is_digit(byte)) continue;
        do
            if (at-- == floor) return false;
        while (key[at] != byte);
    }
    for (uint32_t token = long_form->last + 1; token-- > long_form->first;) {
        if (key_starts[token] >= at || key[key_starts[token]] != form->key[0]) continue;
        long_form->first = token;
        return true;
    }
    return false;
}

/* `the TP53 gene (TP53)` repeats a name, and defines nothing. */
static bool repeats(const Scan *scan, const ShortForm *form, Span long_form) {
    if (span_key(scan, long_form).size <= form->size) return true;
    for (uint32_t token = long_form.first; token <= long_form.last; token++) {
        Bytes word = token_key(scan, token);
        if (word.size == form->size && !memcmp(word.data, form->key, word.size)) return true;
    }
    return false;
}

static size_t first_hit_from(const Scan *scan, uint32_t token) {
    size_t low = 0, high = scan->hits.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (scan->hits.items[middle].span.first < token) low = middle + 1;
        else high = middle;
    }
    return low;
}

static bool has_active_sense(const Scan *scan, const Hit *hit) {
    for (uint32_t i = 0; i < hit->senses.count; i++)
        if (is_active(scan->senses.items[hit->senses.first + i])) return true;
    return false;
}

/* The name that the long form is. Alignment finds the shortest wording, so a longer name that
   ends alike counts too: first the longest with the right initial, else the shortest. */
static const Hit *name_of(const Scan *scan, const ShortForm *form, Span window, Span long_form) {
    const Hit *shortest = NULL;
    for (size_t i = first_hit_from(scan, window.first); i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first > long_form.first) break;
        if (hit->span.last != long_form.last || !has_active_sense(scan, hit)) continue;
        if (first_byte(scan, hit->span.first) == form->key[0]) return hit;
        shortest = hit;
    }
    return shortest;
}

/* The types that a word points to, by itself (`receptor`) or by its ending (`-itis`). */
static unsigned cues_of_word(const Scan *scan, Bytes word) {
    unsigned flags = word_flags(scan, word);
    /* An ordinary word may end so by chance: `increase`. */
    for (size_t size = 2; !flags && size <= LONGEST_SUFFIX && size + 2 < word.size; size++) {
        uint8_t suffix[LONGEST_SUFFIX + 1] = "-";
        memcpy(suffix + 1, word.data + word.size - size, size);
        flags = word_flags(scan, (Bytes){suffix, size + 1});
    }
    return flags >> WORD_CUE_SHIFT;
}

/* The types that a long form's head points to: `kinase` in `kinase 2` and `kinase of yeast`. */
static unsigned cues_of(const Scan *scan, Span long_form) {
    unsigned cues = 0;
    for (uint32_t token = long_form.first; token < long_form.last; token++)
        if (word_flags(scan, token_key(scan, token + 1)) & WORD_FUNCTION)
            cues |= cues_of_word(scan, token_key(scan, token));
    for (uint32_t token = long_form.last + 1; token-- > long_form.first;) {
        Bytes word = token_key(scan, token);
        if (word.size <= 3 && is_digit(word.data[word.size - 1])) cues |= 1 << GENE; /* `box P3` */
        if (word.size > 3) return cues | cues_of_word(scan, word);
    }
    return cues;
}

/* Does the long form name the same entity in part, or end in a name of the same type? */
static bool words_sense(const Scan *scan, Span long_form, Sense sense) {
    for (size_t i = first_hit_from(scan, long_form.first); i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first > long_form.last) break;
        for (uint32_t k = 0; k < hit->senses.count && hit->span.last <= long_form.last; k++) {
            Sense inner = scan->senses.items[hit->senses.first + k];
            if (inner.entity == sense.entity) return true;
            if (hit->span.last == long_form.last && inner.type == sense.type && is_active(inner))
                return true;
        }
    }
    return false;
}

static const Hit *hit_at(const Scan *scan, Span span) {
    for (size_t i = first_hit_from(scan, span.first); i < scan->hits.count; i++) {
        if (scan->hits.items[i].span.first > span.first) break;
        if (scan->hits.items[i].span.last == span.last) return &scan->hits.items[i];
    }
    return NULL;
}

/* The types that the word after a bracket points to: `von Hippel-Lindau (VHL) disease`. */
static unsigned cues_after(const Scan *scan, Span short_form) {
    uint32_t word = short_form.last + 2;
    if (word >= token_count(scan) || !is_closing(first_byte(scan, word - 1)) ||
        gap_before(scan, word) != GAP_SPACE)
        return 0;
    return word_flags(scan, token_key(scan, word)) >> WORD_CUE_SHIFT;
}

/* Those of the short form's own meanings that an unknown long form is plainly a wording of. */
static Range confirmed_senses(Scan *scan, Span short_form, Span long_form) {
    Range meaning = {(uint32_t)scan->senses.count, 0};
    const Hit *own = hit_at(scan, short_form);
    if (!own) return meaning;
    unsigned cues = cues_of(scan, long_form);
    if (!cues) cues = cues_after(scan, short_form);
    for (uint32_t i = 0; i < own->senses.count; i++) {
        Sense sense = scan->senses.items[own->senses.first + i];
        bool cued = sense.type < BUILT_IN_TYPES && cues >> sense.type & 1;
        if (!cued && !words_sense(scan, long_form, sense)) continue;
        sense.rules &= RULE_FALLBACK;
        PUSH(scan, scan->senses, sense);
        meaning.count++;
    }
    return meaning;
}

/* Are the short form's capitals the initials of these words, in any order? */
static bool has_initials(const Scan *scan, const ShortForm *form, Span words) {
    if (words.last - words.first + 1 != form->size) return false;
    uint32_t unused = form->capitals;
    for (uint32_t token = words.first; token <= words.last; token++) {
        uint32_t at = 0;
        while (at < form->size && !(unused >> at & 1 && form->key[at] == first_byte(scan, token)))
            at++;
        if (at == form->size) return false;
        unused &= ~(UINT32_C(1) << at);
    }
    return true;
}

static bool share_entity(const Scan *scan, const Hit *name, const Hit *short_form) {
    const Sense *senses = scan->senses.items;
    for (uint32_t i = 0; i < name->senses.count; i++)
        for (uint32_t k = 0; k < short_form->senses.count; k++)
            if (senses[name->senses.first + i].entity == senses[short_form->senses.first + k].entity)
                return true;
    return false;
}

/* The name before the bracket, where the letters do not align with it but the dictionary lists
   the short form for that entity, `glutathione (GSH)`, or they are its initials in another
   language's order, `myotonic dystrophy (DM)`. */
static const Hit *unaligned_name(const Scan *scan, const ShortForm *form, Span short_form, Span window) {
    const Hit *own = hit_at(scan, short_form);
    for (size_t i = first_hit_from(scan, window.first); i < scan->hits.count; i++) {
        const Hit *name = &scan->hits.items[i];
        if (name->span.first > window.last) break;
        if (name->span.last != window.last || !has_active_sense(scan, name) ||
            repeats(scan, form, name->span))
            continue;
        if (has_initials(scan, form, name->span) || (own && share_entity(scan, name, own)))
            return name;
    }
    return NULL;
}

static bool define(Scan *scan, const ShortForm *form, Span short_form, Span window) {
    Span long_form = window;
    bool aligned = align(scan, form, &long_form);
    if (aligned && repeats(scan, form, long_form)) return false;
    const Hit *name = aligned ? name_of(scan, form, window, long_form) : NULL;
    if (!name) name = unaligned_name(scan, form, short_form, window);
    if (!name && !aligned) return false;
    Range meaning = name ? name->senses : confirmed_senses(scan, short_form, long_form);
    PUSH(scan, scan->definitions, (Definition){*form, meaning, false});
    return true;
}

static uint32_t most_words(const ShortForm *form) {
    return form->size < 5 ? form->size * 2 : form->size + 5;
}

/* `(Li, 2004)`: a capital only at the start, then a comma and a year. */
static bool is_citation(const Scan *scan, Span inside, const ShortForm *form) {
    uint32_t comma = inside.last + 1;
    if (form->capitals != 1 || comma + 1 >= token_count(scan) || first_byte(scan, comma) != ',')
        return false;
    Bytes year = token_key(scan, comma + 1);
    return year.size >= 4 && is_number((Bytes){year.data, 4}) &&
           (!memcmp(year.data, "19", 2) || !memcmp(year.data, "20", 2));
}

/* `(i.v.)` after a drug is its route. */
static bool is_dotted_lower_case(const ShortForm *form) {
    return !form->capitals && form->key[1] == '.';
}

static bool is_quote(const Scan *scan, uint32_t token) {
    uint32_t character = character_at(&scan->text, scan->starts.items[token]);
    return character == '"' || character == '\'' || (character >= 0x2018 && character <= 0x201e);
}

/* `("CF")` */
static Span without_quotes(const Scan *scan, Span span) {
    if (span.last < span.first + 2 || !is_quote(scan, span.first) || !is_quote(scan, span.last))
        return span;
    return (Span){span.first + 1, span.last - 1};
}

void find_definitions(Scan *scan) {
    scan->definitions.count = 0;
    const uint8_t *key = scan->key.items;
    const uint32_t *key_starts = scan->key_starts.items;
    for (uint32_t opening = 1, tokens = token_count(scan); opening < tokens; opening++) {
        Span inside;
        ShortForm form;
        if (!is_opening(key[key_starts[opening]]) || !read_bracket(scan, opening, &inside) ||
            gap_before(scan, opening) == GAP_BREAK)
            continue;
        inside = without_quotes(scan, inside);
        if (is_short_form(scan, inside, &form) && !spans_break(scan, inside) &&
            !is_citation(scan, inside, &form) && !is_dotted_lower_case(&form) &&
            define(scan, &form, inside, words_before(scan, opening, most_words(&form))))
            continue;

        /* `CF (cystic fibrosis)`. The bracket must start with the short form's initial: most
           brackets after a symbol hold something else, which may align by chance. */
        Span before = words_before(scan, opening, 1);
        if (first_byte(scan, before.first) == first_byte(scan, inside.first) &&
            is_short_form(scan, before, &form) && form.capitals && !spans_break(scan, inside))
            define(scan, &form, before, inside);
    }
}
