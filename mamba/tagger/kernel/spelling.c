/* The spacing rule, and letter case: does this span really spell that name? */
#include "spelling.h"

#include "fold.h"
#include "rules.h"

/* Ordinary words make shorter names by chance (`no-go`, `NOGO`), and longer ones by
   compounding (`anti-thrombin`). */
enum { SHORTEST_COMPOUND = 7 };

static bool is_ordinary(const Scan *scan, uint32_t token) {
    return word_flags(scan, token_key(scan, token)) & WORD_ORDINARY;
}

/* `DR` in `HLA DR`, `kB` in `NF kB`: prose does not end a word with a capital. Only a heading does,
   and there the accidents come with function words: `DNA IN`. */
static bool is_symbol(const Scan *scan, uint32_t token) {
    return is_upper(scan->ascii.items[scan->ends.items[token] - 1]) &&
           !(word_flags(scan, token_key(scan, token)) & WORD_FUNCTION);
}

/* May the gap before `token` be closed, to spell a name that has none there? */
static bool may_join(const Scan *scan, uint32_t token, Gap gap, size_t name_size) {
    Bytes left = token_key(scan, token - 1), right = token_key(scan, token);
    uint8_t before = left.data[left.size - 1], after = right.data[0];
    if (is_digit(before) && is_digit(after)) return false;
    if (gap == GAP_SPACE && (before == '.' || before == '!' || before == '?'))
        return !is_digit(after) && !starts_with_capital(scan, token); /* a sentence's end */
    if (is_digit(before) || is_digit(after) || !is_word(scan, token - 1) || !is_word(scan, token))
        return true;

    if (gap == GAP_SPACE && reads_context(scan) && is_wrapped(scan, token)) return true;
    if (gap == GAP_HYPHEN)
        return name_size >= SHORTEST_COMPOUND || !is_ordinary(scan, token - 1) ||
               !is_ordinary(scan, token);
    if (is_ordinary(scan, token - 1) || (left.size == 1 && right.size == 1)) return false;
    return (right.size == 1 && starts_with_capital(scan, token)) || /* `Apo A` */
           is_symbol(scan, token) || !is_ordinary(scan, token);
}

static bool folds_alike(const Scan *scan, Span span, Bytes name) {
    const uint8_t *key = scan->key.items;
    const uint32_t *key_starts = scan->key_starts.items;
    uint32_t start = key_starts[span.first], end = key_starts[span.last + 1];
    uint32_t at = start, next_token = span.first + 1;
    bool name_gap = false, may_be_chance = false;

    while (name.size) {
        Folded folded;
        fold(take_utf8(&name), &folded);
        name_gap |= (folded.class == SPACE || folded.class == HYPHEN) && at > start;
        for (unsigned i = 0; i < folded.size; i++, at++, name_gap = false) {
            if (at == end || key[at] != folded.bytes[i]) return false;
            Gap gap = at == key_starts[next_token] ? gap_before(scan, next_token++) : GAP_NONE;
            if (gap && !name_gap && !may_join(scan, next_token - 1, gap, end - start))
                return false;
            if (name_gap && !gap && is_digit(key[at - 1]) && is_digit(key[at])) return false;
            may_be_chance |= name_gap && !gap &&
                             (end - start < SHORTEST_COMPOUND || at == start + 1 || at == end - 1);
        }
    }
    /* `tall` is not `T-ALL`, nor `proteins` `protein S`. */
    return at == end &&
           !(may_be_chance && span.first == span.last && is_ordinary(scan, span.first));
}

/* For two spellings of one key. */
static bool has_same_case(const Scan *scan, Span span, Bytes name) {
    Folded in_text = {.size = 0}, in_name = {.size = 0};
    uint32_t at = scan->starts.items[span.first], end = scan->ends.items[span.last];
    for (;; in_text.size--, in_name.size--) {
        while (!in_text.size && at < end) fold(character_at(&scan->text, at++), &in_text);
        while (!in_name.size && name.size) fold(take_utf8(&name), &in_name);
        if (!in_text.size || !in_name.size) return true;
        if ((in_text.class == CAPITAL) != (in_name.class == CAPITAL)) return false;
    }
}

static bool is_verbatim(const Scan *scan, Span span, Bytes name) {
    uint32_t at = scan->starts.items[span.first], end = scan->ends.items[span.last];
    while (at < end && name.size)
        if (character_at(&scan->text, at++) != take_utf8(&name)) return false;
    return at == end && !name.size;
}

static bool is_function_word(const Scan *scan, uint32_t token) {
    return is_lower(scan->ascii.items[scan->ends.items[token] - 1]) &&
           word_flags(scan, token_key(scan, token)) & WORD_FUNCTION;
}

/* `at 1 hour` does not name AT1, nor `a 3 in` anything. */
static bool pairs_function_word_with_number(const Scan *scan, Span span) {
    return (is_digit(first_byte(scan, span.first + 1)) &&
            gap_before(scan, span.first + 1) == GAP_SPACE && is_function_word(scan, span.first)) ||
           (is_digit(token_key(scan, span.last).data[-1]) &&
            gap_before(scan, span.last) == GAP_SPACE && is_function_word(scan, span.last));
}

Likeness compare_closely(const Scan *scan, Span span, Bytes name, Likeness likeness) {
    if (likeness == UNLIKE) {
        if (!folds_alike(scan, span, name)) return UNLIKE;
        if (is_verbatim(scan, span, name)) return VERBATIM;
        likeness = has_same_case(scan, span, name) ? SAME_CASE : FOLDS_ALIKE;
    }
    if (span.first != span.last && pairs_function_word_with_number(scan, span)) return UNLIKE;
    return likeness;
}
