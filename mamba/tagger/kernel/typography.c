/* Text from PDFs and from flattened markup: `hyper-\ntension`, `asthma12`, `B(6)`, `TGF-ß`,
   `BRAFV600E`. */
#include "rules.h"

enum { SHARP_S = 0xdf, BETA = 0x3b2, SOFT_HYPHEN = 0xad, REACH = 3, LONGEST_WORD = 40 };
enum { SPARE_REREADINGS = 200 };

/* Whether a hyphen at a line's end parts this token from the letters before it. A copy often has
   a space where the line ended. */
bool is_wrapped(const Scan *scan, uint32_t token) {
    if (!token || token >= token_count(scan)) return false;
    const uint32_t from = scan->ends.items[token - 1], to = scan->starts.items[token];
    const uint8_t *ascii = scan->ascii.items;
    if (to - from < 2 || !is_lower(ascii[from - 1] | 0x20) || !is_lower(ascii[to] | 0x20))
        return false;
    const uint32_t hyphen = character_at(&scan->text, from);
    if (hyphen != '-' && hyphen != SOFT_HYPHEN && hyphen != 0x2010) return false;
    if (gap_before(scan, token) != GAP_SPACE) return false;
    if (memchr(ascii + from, '\n', to - from) || memchr(ascii + from, '\r', to - from)) return true;
    return is_lower(ascii[to]) && !(flags_at(scan, token) & WORD_FUNCTION);
}

static bool is_raised_digit(uint32_t character) {
    return character == 0xb9 || character == 0xb2 || character == 0xb3 || character == 0x2070 ||
           character - 0x2074 < 6;
}

static void cut_off(Scan *scan, uint32_t token, uint32_t size, uint32_t clues) {
    PUSH(scan, scan->cuts, (Cut){token, scan->ends.items[token] - size,
                                 scan->key_starts.items[token + 1] - size, clues});
}

/* `stroke⁴`, but not `Ca²⁺` or `m²`. */
static bool cut_raised_number(Scan *scan, uint32_t token) {
    const uint32_t start = scan->starts.items[token], end = scan->ends.items[token];
    uint32_t at = end;
    while (at > start && is_raised_digit(character_at(&scan->text, at - 1))) at--;
    if (at == end || at - start < 3) return false;
    uint32_t next = end < scan->text.length ? character_at(&scan->text, end) : 0;
    if (next == 0x207a || next == '+') return false;
    cut_off(scan, token, end - at, CLUE_RAISED_NUMBER);
    return true;
}

/* `asthma12`. Symbols are shorter or have capitals, so `CD44` stays whole. */
static bool cut_number(Scan *scan, uint32_t token, Bytes word) {
    size_t letters = 1;
    while (letters < word.size && is_lower(word.data[letters])) letters++;
    Bytes number = {word.data + letters, word.size - letters};
    if (letters < 4 || number.size > 3 || !is_all(number, is_digit) || number.data[0] == '0')
        return false;
    Bytes key = token_key(scan, token);
    key.size -= number.size;
    if (letters < 6 && !(is_lower(word.data[0]) && word_flags(scan, key) & WORD_ORDINARY))
        return false;
    cut_off(scan, token, (uint32_t)number.size, CLUE_GLUED_NUMBER);
    return true;
}

static Types types_of_text(Scan *scan, uint32_t start, uint32_t end) {
    Phrase phrase;
    phrase.length = 0;
    append_text(scan, &phrase, start, end);
    return types_in(scan, look_up_phrase(scan, &phrase));
}

/* `BRAFV600E`, `KrasG12D`, `BRAFVal600Glu`. */
static void cut_variant(Scan *scan, uint32_t token, Bytes word) {
    if (word.size < 7 || word.size > 20 || is_digit(word.data[word.size - 1])) return;
    size_t digits_end = word.size;
    while (digits_end && !is_digit(word.data[digits_end - 1])) digits_end--;
    size_t digits = digits_end;
    while (digits && is_digit(word.data[digits - 1])) digits--;
    if (digits < 4) return;
    const size_t stem = digits - (is_lower(word.data[digits - 1]) ? 3 : 1);
    const uint32_t start = scan->starts.items[token], end = scan->ends.items[token];
    uint8_t copy[LONGEST_VARIANT + 1];
    VariantId id;
    size_t id_size;
    copy_for_variant(&scan->text, start + (uint32_t)stem, end, copy);
    if (stem >= 3 && read_variant(copy, &id, &id_size) == word.size - stem &&
        !memchr(word.data + stem, NOT_ASCII, word.size - stem) &&
        !types_of_text(scan, start, end) &&
        types_of_text(scan, start, start + (uint32_t)stem) & gene_types(scan))
        cut_off(scan, token, (uint32_t)(word.size - stem), 0);
}

static void apply_cuts(Scan *scan) {
    const size_t count = scan->cuts.count;
    const Cut *cuts = scan->cuts.items;
    RESERVE(scan, scan->starts, count);
    RESERVE(scan, scan->ends, count);
    RESERVE(scan, scan->key_starts, count);
    uint32_t *starts = scan->starts.items, *ends = scan->ends.items, *keys = scan->key_starts.items;
    size_t rest = token_count(scan);
    keys[rest + count] = keys[rest];
    for (size_t shift = count; shift; shift--) {
        const Cut cut = cuts[shift - 1];
        const size_t next = cut.token + 1, size = (rest - next) * sizeof *starts;
        memmove(starts + next + shift, starts + next, size);
        memmove(ends + next + shift, ends + next, size);
        memmove(keys + next + shift, keys + next, size);
        starts[cut.token + shift] = cut.start;
        keys[cut.token + shift] = cut.key_start;
        ends[cut.token + shift] = ends[cut.token];
        ends[cut.token] = cut.start;
        rest = next;
    }
    scan->starts.count += count;
    scan->ends.count += count;
    scan->key_starts.count += count;
    for (size_t i = 0, before = 0; i < scan->section_tokens.count; i++) {
        while (before < count && cuts[before].token < scan->section_tokens.items[i]) before++;
        scan->section_tokens.items[i] += (uint32_t)before;
    }
    trim_tokens(scan);
    if (scan->text.length >= LONG_TEXT) DISCARD(scan, scan->clues);
    read_clues(scan);
    for (size_t i = 0; i < count; i++) scan->clues.items[cuts[i].token + i + 1] |= cuts[i].clues;
}

void cut_glued_tokens(Scan *scan) {
    scan->cuts.count = scan->meanings.count = 0;
    for (size_t i = 0; i < scan->marked.count; i++) {
        const uint32_t token = scan->marked.items[i];
        const Bytes word = written_at(scan, token);
        if ((word.size < 4) | !(scan->clues.items[token] & CLUE_DIGIT)) continue;
        if (word.data[word.size - 1] == NOT_ASCII) cut_raised_number(scan, token);
        else if (!is_digit(word.data[0]) && !cut_number(scan, token, word))
            cut_variant(scan, token, word);
    }
    if (scan->cuts.count) apply_cuts(scan);
}

/* The closing bracket of a subscript that opens at this token, or 0: `PGE(2)`, `Ca(2+)`. After a
   digit or a word, a number in brackets is a citation. */
static uint32_t subscript_end(const Scan *scan, uint32_t opening) {
    if (byte_at(scan, opening) != '(' || gap_at(scan, opening) != GAP_NONE) return 0;
    const Bytes before = written_at(scan, opening - 1), inside = key_at(scan, opening + 1);
    const uint32_t closing = opening + 2 + (byte_at(scan, opening + 2) == '+');
    if (!is_word(scan, opening - 1) || byte_at(scan, closing) != ')' ||
        !is_word_at(scan, opening + 1))
        return 0;
    if (!is_digit(inside.data[0]))
        return clues_at(scan, opening + 1) & CLUE_DESIGNATOR && inside.size > 1 ? closing : 0;
    const bool after_word = count_of(before, is_lower) >= 4 &&
                            !(clues_at(scan, opening - 1) & CLUE_DESIGNATOR);
    return inside.size <= 3 && !is_digit(before.data[before.size - 1]) && !after_word ? closing : 0;
}

/* False if the span ends inside a subscript. */
static bool write_plainly(const Scan *scan, Span span, Phrase *phrase) {
    phrase->length = 0;
    for (uint32_t token = span.first, closing = 0; token <= span.last; token++) {
        if (token > span.first)
            append_text(scan, phrase, scan->ends.items[token - 1], scan->starts.items[token]);
        const uint32_t end = subscript_end(scan, token);
        if (end > span.last) return false;
        if (end) closing = end;
        else if (!closing || token != closing)
            append_text(scan, phrase, scan->starts.items[token], scan->ends.items[token]);
    }
    for (uint32_t at = 0; at < phrase->length && at < LONGEST_PHRASE; at++)
        if (phrase->characters[at] == SHARP_S) phrase->characters[at] = BETA;
    return true;
}

static bool may_edge(const Scan *scan, uint32_t token) {
    return is_word(scan, token) && (key_at(scan, token).size == 1 ||
                                    !(flags_at(scan, token) & WORD_FUNCTION));
}

/* Finds the leftmost longest name around `core`, as it was meant to be written. */
static bool reread(Scan *scan, Span core) {
    /* It costs a dozen look-ups, and no real text needs so many. */
    if (scan->rereadings++ > SPARE_REREADINGS + scan->text.length / 64) return false;
    Span reach = core;
    while (core.first - reach.first < REACH && gap_at(scan, reach.first) != GAP_BREAK &&
           may_edge(scan, reach.first - 1))
        reach.first--;
    for (unsigned words = 0; words < REACH && gap_at(scan, reach.last + 1) != GAP_BREAK; words++) {
        const uint32_t closing = subscript_end(scan, reach.last + 1);
        if (!closing && !may_edge(scan, reach.last + 1)) break;
        reach.last = closing ? closing : reach.last + 1;
    }
    for (uint32_t first = reach.first; first <= core.first; first++)
        for (uint32_t last = reach.last + 1; last-- > core.last;) {
            const Span span = {first, last};
            const Hit *listed = hit_at(scan, scan->hits.count, span);
            if (listed && types_in(scan, listed->meanings)) return true;
            Phrase phrase;
            if (!write_plainly(scan, span, &phrase) || spans_break(scan, span)) continue;
            const Range meanings = look_up_phrase(scan, &phrase);
            if (!meanings.count) continue;
            add_settled(scan, span, meanings);
            return true;
        }
    return false;
}

/* The hits that end at a token are among those that start a little before it. */
static size_t first_hit_near(const Scan *scan, uint32_t token) {
    return hits_before(scan, scan->hits.count, token > 8 ? token - 8 : 0);
}

#define FOR_HITS_ENDING_AT(hit, token)                                                        \
    for (Hit *hit = scan->hits.items + first_hit_near(scan, token);                           \
         hit < scan->hits.items + scan->hits.count && hit->span.first <= (token); hit++)      \
        if (hit->span.last == (token) && hit->listing != ALLOWED)

/* A number that was cut off is a citation, or else part of a name. */
static void judge_cut(Scan *scan, uint32_t number) {
    const bool is_raised = clues_at(scan, number) & CLUE_RAISED_NUMBER;
    Types before = 0;
    FOR_HITS_ENDING_AT(hit, number - 1) {
        /* `claudin99` is another gene than `claudin`. */
        if (!is_raised) hit->meanings = only_types(scan, hit->meanings, ~symbol_types(scan));
        before |= types_in(scan, hit->meanings);
    }
    const bool is_citation = is_raised ? before || is_digit(token_key(scan, number).data[-1])
                                       : before & type_bit(DISEASE);
    FOR_HITS_ENDING_AT(hit, number)
        if (is_citation && !(hit->evidence & EVIDENCE_VERBATIM)) hit->meanings.count = 0;
}

/* `de-\nliver` has no liver in it. */
static void drop_syllables(Scan *scan, uint32_t second) {
    const Bytes word = span_key(scan, (Span){second - 1, second});
    if (word.size > LONGEST_WORD || !(word_flags(scan, word) & WORD_ORDINARY)) return;
    FOR_HITS_ENDING_AT(hit, second - 1) hit->meanings.count = 0;
    for (size_t i = hits_before(scan, scan->hits.count, second);
         i < scan->hits.count && scan->hits.items[i].span.first == second; i++)
        scan->hits.items[i].meanings.count = 0;
}

static void mend_subscript(Scan *scan, uint32_t opening) {
    const uint32_t closing = subscript_end(scan, opening);
    if (!closing || reread(scan, (Span){opening - 1, closing})) return;
    /* `vitamin B(99)` is not vitamin B, nor `FEV(1)` the gene FEV. A famous one may have a
     * citation. */
    const bool is_letter = key_at(scan, opening - 1).size == 1;
    FOR_HITS_ENDING_AT(hit, opening - 1) {
        if (is_letter) drop_guesses(scan, hit, ~(Types)0);
        else if (key_at(scan, opening + 1).size == 1 && prior_of(scan, hit) < RENOWNED_PRIOR)
            drop_guesses(scan, hit, symbol_types(scan));
    }
}

/* `hTERT`, `mPer2`, `pSTAT3`: a small letter for the organism, or for phosphorylated. */
static void add_prefixed_genes(Scan *scan) {
    const uint8_t *ascii = scan->ascii.items;
    for (uint32_t token = 0; token < token_count(scan); token++) {
        const uint32_t start = scan->starts.items[token], end = scan->ends.items[token];
        if (!(is_lower(ascii[start]) & is_upper(ascii[start + 1])) || end - start < 5 ||
            !strchr("hmrp", ascii[start]))
            continue;
        const Span span = {token, token};
        const Hit *listed = hit_at(scan, scan->hits.count, span);
        if (listed && (listed->listing || types_in(scan, listed->meanings))) continue;
        Phrase symbol;
        symbol.length = 0;
        append_text(scan, &symbol, start + 1, end);
        const Range genes = only_types(scan, look_up_phrase(scan, &symbol), gene_types(scan));
        if (genes.count &&
            best_prior(scan->meanings.items + genes.first, genes.count) >= USUAL_PRIOR)
            PUSH(scan, scan->added, (Hit){.span = span, .meanings = genes});
    }
}

/* The last token that starts at or before a character, or 0. */
static uint32_t token_around(const Scan *scan, uint32_t at) {
    size_t row = 0;
    for (size_t size = token_count(scan); size > 1; size -= size / 2)
        row += scan->starts.items[row + size / 2] <= at ? size / 2 : 0;
    return (uint32_t)row;
}

#define FOR_EACH_BYTE(at, byte)                                                               \
    for (const uint8_t *at = ascii; (at = memchr(at, byte, (size_t)(end - at))); at++)

void mend_typography(Scan *scan) {
    if (!scan->hits.items) RESERVE(scan, scan->hits, 1);
    if (!token_count(scan)) return;
    scan->rereadings = 0;
    for (size_t i = 0; i < scan->cuts.count; i++)
        if (scan->cuts.items[i].clues) judge_cut(scan, scan->cuts.items[i].token + (uint32_t)i + 1);

    const uint8_t *ascii = scan->ascii.items, *end = ascii + scan->text.length;
    FOR_EACH_BYTE(at, '(')
        if (at > ascii && at[-1] != ' ')
            mend_subscript(scan, token_around(scan, (uint32_t)(at - ascii)));
    FOR_EACH_BYTE(at, '-')
        if (at[1] <= ' ' && at > ascii && is_lower(at[-1])) {
            const uint32_t next = token_around(scan, (uint32_t)(at - ascii)) + 1;
            if (is_wrapped(scan, next)) drop_syllables(scan, next);
        }
    uint32_t done = UINT32_MAX;
    FOR_EACH_BYTE(at, NOT_ASCII) {
        const uint32_t character = character_at(&scan->text, (size_t)(at - ascii));
        if (character != SHARP_S && character != SOFT_HYPHEN && character != 0x2010) continue;
        const uint32_t token = token_around(scan, (uint32_t)(at - ascii));
        if (token == done) continue;
        done = token;
        if (character == SHARP_S) reread(scan, (Span){token, token});
        else if (is_wrapped(scan, token + 1)) drop_syllables(scan, token + 1);
    }
    if (may_guess(scan)) add_prefixed_genes(scan);
    if (scan->added.count) merge_added(scan);
}
