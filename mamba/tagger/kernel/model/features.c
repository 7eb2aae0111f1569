/* The features of a token, for tagging and training alike. Each picks a row of weights. */
#include "lanes.h"
#include "model.h"

enum { BATCH = 16 }; /* of tokens, whose rows are fetched together */

__attribute__((always_inline))
static inline void extract(const Scan *scan, const Piece *piece, uint32_t number, uint32_t *rows) {
    const unsigned class_bits = piece->part.class_bits, word_bits = piece->part.word_bits;
    const Word *word = piece->words + number, *before = word - 1, *after = word + 1;
    const Bytes key = token_key(scan, piece->from + number);
    const uint64_t head = load64(key.data) & FIRST_BYTES[key.size < 8 ? key.size : 8];
    /* Its last letters, with the very last on top. */
    const uint64_t tail = key.size < 8 ? head << (64 - 8 * key.size) % 64
                                       : load64(key.data + key.size - 8);
    const uint32_t listed = word->listed, gap = word->gap, next_gap = after->gap;
    const uint32_t kind = word->shape & WORD_KIND, in_hit = pair(listed, 0);
    const Word *head_word = piece->words - 1 + word->long_form; /* blank, unless it is a short form */
    unsigned n = 0;

    /* Those with few values have a table of their own, where no rare word can land on them. */
#define CLASS(value) (rows[n] = slot_for(n, value, class_bits), n++)
#define WORD(value) (rows[n] = (UINT32_C(1) << class_bits) + slot_for(n, value, word_bits), n++)
    CLASS(in_hit + word->shape);
    CLASS(pair(in_hit + gap, before->listed));
    CLASS(pair(in_hit + next_gap, after->listed));
    CLASS(in_hit + word->nested);
    CLASS(pair(in_hit + piece->topic, kind));
    CLASS(pair(piece->listed_words[word->hash % LISTED_WORDS], kind << 1 | !listed));
    CLASS(word->cluster << 1 | !listed);
    CLASS(word->profile << 1 | !listed);
    CLASS(((uint32_t)word->pattern << 8 | word->shape) << 1 | !listed);
    CLASS((uint32_t)before->cluster << 2 | gap);
    CLASS((uint32_t)after->cluster << 2 | next_gap);
    CLASS(before->profile);
    CLASS(after->profile);
    CLASS((before->shape & WORD_KIND) << 10 | (uint32_t)word->shape << 2 | gap);
    CLASS((after->shape & WORD_KIND) << 7 | kind << 2 | next_gap);
    CLASS(pair(head_word->listed, head_word->profile << 1 | !listed));
    CLASS(pair(after->listed, word->cluster));
    WORD(word->profile << 8 | after->profile);
    WORD(word->hash);
    WORD(before->hash);
    WORD(after->hash);
    WORD(in_hit + (listed ? word->name : word->hash + kind));
    WORD(pair(after->hash, listed));
    WORD((uint32_t)(tail >> 48) << 8 | kind);
    WORD((uint32_t)(tail >> 40));
    WORD((uint32_t)head);
#undef CLASS
#undef WORD
}

static void add_rows(const uint8_t *table, const uint32_t *rows, Cell *cell) {
    Lanes zero = lanes_of(0), early = zero, inside = zero, late = zero, single = zero;
    for (unsigned n = 0; n < WORD_FEATURES; n++) {
        const uint8_t *row = table + (size_t)rows[n] * ROW_SIZE;
        Lanes first = lanes_at(row), second = lanes_at(row + ROW_SIZE / 2);
        early = wrapping_plus(early, first);
        inside = wrapping_plus(inside, upper_bytes(first));
        late = wrapping_plus(late, second);
        single = wrapping_plus(single, upper_bytes(second));
    }
    const Lanes added = lanes_of(WORD_FEATURES * WEIGHT_ZERO);
    put_lanes(cell->as[BEGIN], minus(lower_sums(early, inside), added));
    put_lanes(cell->as[INSIDE], minus(inside, added));
    put_lanes(cell->as[END], minus(lower_sums(late, single), added));
    put_lanes(cell->as[SINGLE], minus(single, added));
}

static void note_for_study(Scan *scan, const Piece *piece, const Cell *cell, const uint32_t *rows) {
    PUSH(scan, scan->studied_words, scan->starts.items[piece->from + cell->word]);
    PUSH(scan, scan->studied_words, scan->ends.items[piece->from + cell->word]);
    PUSH(scan, scan->studied_words, cell->opens);
    for (unsigned n = 0; n < WORD_FEATURES; n++) PUSH(scan, scan->studied_words, rows[n]);
}

void weigh_features(Scan *scan, const Piece *piece) {
    const uint8_t *table = piece->part.rows;
    uint32_t rows[BATCH][WORD_FEATURES];
    for (size_t from = 1, count = scan->cells.count; from < count; from += BATCH) {
        Cell *cells = scan->cells.items + from;
        const size_t size = count - from < BATCH ? count - from : BATCH;
        for (size_t k = 0; k < size; k++) {
            const Word *word = piece->words + cells[k].word;
            cells[k].opens = !word[-1].cell | (word->gap == GAP_BREAK);
            cells[k].closes = !word[1].cell | (word[1].gap == GAP_BREAK);
            extract(scan, piece, cells[k].word, rows[k]);
            for (unsigned n = 0; n < WORD_FEATURES; n++)
                __builtin_prefetch(table + (size_t)rows[k][n] * ROW_SIZE);
        }
        for (size_t k = 0; k < size; k++) add_rows(table, rows[k], &cells[k]);
        for (size_t k = 0; scan->options->study && k < size; k++)
            note_for_study(scan, piece, &cells[k], rows[k]);
    }
}
