/* Cuts a text into tokens, which are words and single punctuation marks, and folds them.
   Spaces and hyphens are left out, so the key of any run of tokens is one slice of scan->key. */
#include "classify.h"
#include "scan.h"

static void copy_as_ascii(Scan *scan) {
    const Text text = scan->text;
    RESERVE(scan, scan->ascii, text.length + PADDING);
    uint8_t *restrict ascii = scan->ascii.items;
    /* One loop for each width, so that the compiler can vectorize them. */
#define NARROW(Unit)                                                                          \
    for (size_t at = 0; at < text.length; at++) {                                             \
        Unit character = ((const Unit *)text.data)[at];                                       \
        ascii[at] = character < 0x80 ? (uint8_t)character : NOT_ASCII;                        \
    }
    if (text.width == 1) NARROW(uint8_t)
    else if (text.width == 2) NARROW(uint16_t)
    else NARROW(uint32_t)
    memset(ascii + text.length, ' ', PADDING);
}

/* The builtin is a library call, unless the build may assume a recent processor. */
static inline unsigned count_bits(uint64_t bits) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    bits -= bits >> 1 & each * 0x55;
    bits = (bits & each * 0x33) + (bits >> 2 & each * 0x33);
    return (unsigned)(((bits + (bits >> 4)) & each * 0x0f) * each >> 56);
}

/* Appends the position of each set bit. Writing eight at a time, needed or not, spares the
   processor most guesses about when the loop ends. */
static inline void push_positions(Scan *scan, Numbers *numbers, uint32_t base, uint64_t bits) {
    RESERVE(scan, *numbers, 64);
    uint32_t *out = numbers->items + numbers->count;
    numbers->count += count_bits(bits);
    while (bits)
        for (unsigned step = 0; step < 8; step++) {
            *out++ = base + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
            bits &= bits - 1;
        }
}

static void tokenize_ascii(Scan *scan, uint32_t from, uint32_t to) {
    const uint8_t *ascii = scan->ascii.items;
    size_t first = scan->starts.count;
    uint64_t word_before = 0, mark_before = 0;
    for (uint32_t at = from; at <= to; at += 64) {
        Masks masks = classify64(ascii + at);
        uint64_t inside = to - at >= 64 ? UINT64_MAX : (UINT64_C(1) << (to - at)) - 1;
        uint64_t words = masks.words & inside, marks = ~(masks.words | masks.gaps) & inside;
        uint64_t after_word = words << 1 | word_before, after_mark = marks << 1 | mark_before;
        push_positions(scan, &scan->starts, at, (words & ~after_word) | marks);
        push_positions(scan, &scan->ends, at, (~words & after_word) | after_mark);
        word_before = words >> 63;
        mark_before = marks >> 63;
    }

    size_t count = scan->starts.count, size = scan->key.count;
    RESERVE(scan, scan->key, to - from + PADDING);
    RESERVE(scan, scan->key_starts, count - first);
    const uint32_t *starts = scan->starts.items, *ends = scan->ends.items;
    uint32_t *key_starts = scan->key_starts.items;
    uint8_t *key = scan->key.items;
    for (size_t token = first; token < count; token++) {
        size_t start = starts[token], length = ends[token] - start;
        lower16(key + size, ascii + start);
        for (size_t done = 16; done < length; done += 16)
            lower16(key + size + done, ascii + start + done);
        key_starts[token] = (uint32_t)size;
        size += length;
    }
    scan->key_starts.count = count;
    scan->key.count = size;
}

static void tokenize_any(Scan *scan, uint32_t from, uint32_t to) {
    enum { IN_GAP, IN_WORD, AFTER_MARK } state = IN_GAP;
    for (uint32_t at = from; at < to; at++) {
        Folded folded;
        fold(character_at(&scan->text, at), &folded);
        if (folded.class == SPACE || folded.class == HYPHEN) state = IN_GAP;
        if (folded.class == ACCENT && state != IN_GAP)
            scan->ends.items[scan->ends.count - 1] = at + 1;
        if (!folded.size) continue;

        if (state != IN_WORD || folded.class == PUNCTUATION) {
            PUSH(scan, scan->starts, at);
            PUSH(scan, scan->ends, at);
            PUSH(scan, scan->key_starts, (uint32_t)scan->key.count);
        }
        state = folded.class == PUNCTUATION ? AFTER_MARK : IN_WORD;
        scan->ends.items[scan->ends.count - 1] = at + 1;
        RESERVE(scan, scan->key, folded.size);
        memcpy(scan->key.items + scan->key.count, folded.bytes, folded.size);
        scan->key.count += folded.size;
    }
}

/* Only the stretches between spaces that hold other characters take the slow way. */
static void tokenize_section(Scan *scan, uint32_t from, uint32_t to) {
    const uint8_t *ascii = scan->ascii.items, *other;
    while ((other = memchr(ascii + from, NOT_ASCII, to - from))) {
        uint32_t start = (uint32_t)(other - ascii), end = start;
        while (start > from && ascii[start - 1] != ' ') start--;
        while (end < to && ascii[end] != ' ') end++;
        tokenize_ascii(scan, from, start);
        tokenize_any(scan, start, end);
        from = end;
    }
    tokenize_ascii(scan, from, to);
}

void tokenize(Scan *scan) {
    scan->starts.count = scan->ends.count = scan->key_starts.count = 0;
    scan->key.count = scan->section_tokens.count = 0;
    copy_as_ascii(scan);

    uint32_t from = 0;
    for (size_t section = 0; section < scan->text.break_count; section++) {
        tokenize_section(scan, from, scan->text.breaks[section]);
        from = scan->text.breaks[section];
        PUSH(scan, scan->section_tokens, token_count(scan));
    }
    tokenize_section(scan, from, scan->text.length);

    PUSH(scan, scan->key_starts, (uint32_t)scan->key.count);
    RESERVE(scan, scan->key, PADDING);
    memset(scan->key.items + scan->key.count, 0, PADDING);
    trim_tokens(scan);
}

void trim_tokens(Scan *scan) {
    if (scan->text.length < LONG_TEXT) return;
    TRIM(scan, scan->key, scan->key.count);
    TRIM(scan, scan->starts, scan->starts.count);
    TRIM(scan, scan->ends, scan->ends.count);
    TRIM(scan, scan->key_starts, scan->key_starts.count);
}

static bool starts_section(const Scan *scan, uint32_t token) {
    const uint32_t *tokens = scan->section_tokens.items;
    size_t row = 0, size = scan->section_tokens.count;
    if (!size) return false;
    for (; size > 1; size -= size / 2) row += tokens[row + size / 2] <= token ? size / 2 : 0;
    return tokens[row] == token;
}

Gap gap_before(const Scan *scan, uint32_t token) {
    if (token == 0 || starts_section(scan, token)) return GAP_BREAK;
    uint32_t from = scan->ends.items[token - 1], to = scan->starts.items[token];
    if (to - from == 1 && scan->ascii.items[from] == ' ') return GAP_SPACE;

    Gap gap = GAP_NONE;
    unsigned line_ends = 0;
    for (uint32_t at = from, previous = 0; at < to; at++) {
        uint32_t character = character_at(&scan->text, at);
        Folded folded;
        fold(character, &folded);
        if (folded.class == SPACE) gap = GAP_SPACE;
        if (folded.class == HYPHEN && gap == GAP_NONE) gap = GAP_HYPHEN;
        line_ends += character == '\r' || (character == '\n' && previous != '\r') ||
                     character == 0x85 || character == 0x2028;
        if (line_ends > 1 || character == 0x2029) return GAP_BREAK;
        previous = character;
    }
    return gap;
}

bool spans_break(const Scan *scan, Span span) {
    for (uint32_t token = span.first + 1; token <= span.last; token++)
        if (gap_before(scan, token) == GAP_BREAK) return true;
    return false;
}

static Class first_class(const Scan *scan, uint32_t token) {
    Folded folded;
    fold(character_at(&scan->text, scan->starts.items[token]), &folded);
    return folded.class;
}

bool is_word(const Scan *scan, uint32_t token) { return first_class(scan, token) <= CAPITAL; }

bool starts_with_capital(const Scan *scan, uint32_t token) {
    return first_class(scan, token) == CAPITAL;
}
