/* The built-in blocking rules, applied to each name as it is compiled. */
#include "compile.h"
#include "scan.h"

enum { LONGEST_UNIT = 8 };

bool has_balanced_brackets(Bytes key) {
    uint64_t open = 0; /* a stack, two bits to a bracket */
    for (size_t at = 0; at < key.size; at++) {
        uint8_t byte = key.data[at];
        uint64_t opens = byte == '(' ? 1 : byte == '[' ? 2 : byte == '{' ? 3 : 0;
        uint64_t closes = byte == ')' ? 1 : byte == ']' ? 2 : byte == '}' ? 3 : 0;
        if (closes && (open & 3) != closes) return false;
        open = opens ? open << 2 | opens : closes ? open >> 2 : open;
    }
    return !open;
}

/* `1.5` and `1,000,000` are; the registry numbers `50-78-2` and `3.4.21.5` are not. */
static bool is_bare_number(const Scan *scan, Bytes key) {
    unsigned parts = 0;
    for (uint32_t token = 0; token < token_count(scan); token++) {
        if (!is_word(scan, token)) continue;
        Bytes part = token_key(scan, token);
        for (size_t at = 0; at < part.size; at++)
            if (!is_digit(part.data[at])) return false;
        parts++;
    }
    return parts <= 2 || memchr(key.data, ',', key.size);
}

static bool is_one_word_in_capitals(const Scan *scan) {
    if (token_count(scan) != 1 || !starts_with_capital(scan, 0)) return false;
    for (uint32_t at = 0; at < scan->text.length; at++)
        if (is_lower(scan->ascii.items[at])) return false;
    return true;
}

/* No match includes one, so `Cl-` could never be found verbatim. */
static bool has_edge_hyphen(const Scan *scan) {
    return scan->starts.items[0] || scan->ends.items[token_count(scan) - 1] < scan->text.length;
}

bool has_word(const Scan *scan) {
    for (uint32_t token = 0; token < token_count(scan); token++)
        if (is_word(scan, token)) return true;
    return false;
}

EntryKind name_kind(const Scan *scan, Bytes words) {
    Bytes key = {scan->key.items, scan->key.count};
    if (key.size == 1 || scan->text.length == 1 || is_bare_number(scan, key) ||
        !has_balanced_brackets(key))
        return NAME_NEVER;
    if (key.size <= LONGEST_UNIT && look_up_word(words, key) & WORD_UNIT)
        return has_edge_hyphen(scan) ? NAME_EXACT_CASE : NAME_VERBATIM;
    if (is_one_word_in_capitals(scan) && look_up_word(words, key) & WORD_ORDINARY)
        return NAME_EXACT_CASE;
    return NAME;
}
