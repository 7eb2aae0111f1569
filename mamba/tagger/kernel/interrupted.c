/* Names with a definition in their middle: `interleukin (IL)-6`, `gastrointestinal (GI) bleeding`.
   Without this, `epidermal growth factor (EGF) receptor` would be the ligand, twice. */
#include "rules.h"

enum { LONGEST_BRACKET = 6, LONGEST_TAIL = 5, LONGEST_LEAD = 2 }; /* in tokens */

/* The end of the bracket that opens at this token and holds one short form, or 0. */
static uint32_t closing_of(const Scan *scan, uint32_t opening) {
    if (!is_opening(byte_at(scan, opening))) return 0;
    for (uint32_t token = opening + 2; token <= opening + LONGEST_BRACKET; token++) {
        const uint8_t byte = byte_at(scan, token);
        if (is_closing(byte)) return token;
        if (!byte || byte == ',' || byte == ';') break;
    }
    return 0;
}

void append_unbroken(const Scan *scan, Phrase *phrase, Span name, uint32_t end) {
    uint32_t start = scan->starts.items[name.first];
    for (uint32_t token = name.first + 1; token < name.last; token++) {
        const uint32_t closing = closing_of(scan, token);
        if (!closing || closing >= name.last || gap_at(scan, token) != GAP_SPACE) continue;
        append_text(scan, phrase, start, scan->ends.items[token - 1]);
        start = scan->ends.items[closing];
        break;
    }
    append_text(scan, phrase, start, end);
}

static bool may_join(const Scan *scan, uint32_t token) {
    return is_word_at(scan, token) && !(flags_at(scan, token) & WORD_FUNCTION);
}

/* `hemoglobin (Hb) 12 g/dl`, `(IL) 2.5` */
static bool is_measure(const Scan *scan, uint32_t token) {
    if (!is_digit(first_byte(scan, token)) || gap_before(scan, token) != GAP_SPACE) return false;
    return clues_at(scan, token + 1) & CLUE_COUNTED ||
           (!is_word_at(scan, token + 1) && is_digit(byte_at(scan, token + 2)) &&
            gap_at(scan, token + 2) == GAP_NONE);
}

static Range look_up_joined(Scan *scan, Span head, Span tail) {
    Phrase phrase;
    phrase.length = 0;
    append_text(scan, &phrase, scan->starts.items[head.first], scan->ends.items[head.last]);
    append_text(scan, &phrase, scan->ends.items[tail.first - 1], scan->ends.items[tail.last]);
    return look_up_phrase(scan, &phrase);
}

/* The longest name that the words after the bracket end, with the long form or the short one. */
static void add_around(Scan *scan, Span long_form, uint32_t closing) {
    Span tail = {closing + 1, closing};
    while (tail.last - closing < LONGEST_TAIL && gap_at(scan, tail.last + 1) != GAP_BREAK &&
           (may_join(scan, tail.last + 1) ||
            (gap_at(scan, tail.last + 1) == GAP_HYPHEN && is_word(scan, tail.last + 1))))
        tail.last++;
    for (; tail.last > closing; tail.last--) {
        if (is_measure(scan, tail.last)) continue;
        Hit hit = {.span = {long_form.first, tail.last}};
        hit.meanings = look_up_joined(scan, long_form, tail);
        if (!hit.meanings.count)
            hit.meanings = look_up_joined(scan, (Span){long_form.last + 2, closing - 1}, tail);
        if (!hit.meanings.count) continue;
        /* `inducible nitric oxide (NO) synthase` */
        for (Span head = long_form; long_form.first - head.first < LONGEST_LEAD &&
                                    gap_at(scan, head.first) != GAP_BREAK &&
                                    may_join(scan, --head.first);) {
            const Range meanings = look_up_joined(scan, head, tail);
            if (meanings.count) hit = (Hit){.span = {head.first, tail.last}, .meanings = meanings};
        }
        if (!hit_at(scan, scan->hits.count, hit.span) && !is_closed(scan, hit.span))
            PUSH(scan, scan->added, hit);
        return;
    }
}

void join_interrupted_names(Scan *scan) {
    for (size_t i = 0; i < scan->definitions.count && !scan->definitions.items[i].implied; i++) {
        const Span long_form = scan->definitions.items[i].long_form;
        const uint32_t closing = closing_of(scan, long_form.last + 1);
        if (closing) add_around(scan, long_form, closing);
    }
    if (scan->added.count) merge_added(scan);
}
