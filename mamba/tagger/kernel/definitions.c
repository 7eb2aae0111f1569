/* Finds what a document defines: `long form (SF)` and `SF (long form)`. */
#include "fold.h"
#include "scan.h"

enum { MAX_SHORT_FORM_LENGTH = 12, MAX_LONG_FORM_TOKENS = 40 };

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

/* The first token from `token` on that is this mark, or one past the last. */
static uint32_t next_mark(const Scan *scan, uint32_t token, uint8_t mark) {
    const uint32_t tokens = token_count(scan), *starts = scan->key_starts.items;
    const uint8_t *key = scan->key.items;
    for (const uint8_t *found; token < tokens; token++) {
        if (!(found = memchr(key + starts[token], mark, starts[tokens] - starts[token]))) break;
        const uint32_t at = (uint32_t)(found - key);
        for (uint32_t count = tokens - token; count > 1; count -= count / 2)
            token += starts[token + count / 2] <= at ? count / 2 : 0;
        if (starts[token] == at) return token;
    }
    return tokens;
}

void find_definitions(Scan *scan) {
    scan->definitions.count = 0;
    uint32_t round = next_mark(scan, 1, '('), square = next_mark(scan, 1, '[');
    while (round != square) {
        const uint32_t opening = round < square ? round : square;
        if (opening == round) round = next_mark(scan, opening + 1, '(');
        else square = next_mark(scan, opening + 1, '[');
        Span inside;
        ShortForm form;
        if (!read_bracket(scan, opening, &inside) || gap_before(scan, opening) == GAP_BREAK)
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
