/* The features of a token, for tagging and training alike. Each picks a row of weights. */
#include "lanes.h"
#include "model.h"

enum { AHEAD = 4 }; /* tokens */
/* So many rows are summed in eight bits. That holds log odds of 8, which trained ones stay under. */
enum { TOGETHER = 4 };

/* `657del5` and `35del12` are alike, and so are `CD4` and `CD45`. */
static uint32_t without_numbers(Bytes key) {
    uint32_t hash = 1;
    for (size_t at = 0; at < key.size && at < 16; at++) {
        bool is_number = is_digit(key.data[at]);
        if (!is_number || !at || !is_digit(key.data[at - 1]))
            hash = hash * 131 + (is_number ? 0u : key.data[at]);
    }
    return hash;
}

__attribute__((always_inline))
static inline void extract(const Scan *scan, const Piece *piece, uint32_t number,
                           const uint8_t **rows) {
    const uint8_t *table = piece->part.rows;
    const unsigned class_bits = piece->part.class_bits, word_bits = piece->part.word_bits;
    const Word *word = piece->words + number, *before = word - 1, *after = word + 1;
    const Bytes key = token_key(scan, piece->from + number);
    const uint64_t head = load64(key.data) & FIRST_BYTES[key.size < 8 ? key.size : 8];
    /* Its last letters, with the very last on top. */
    const uint64_t tail = key.size < 8 ? head << (64 - 8 * key.size) % 64
                                       : load64(key.data + key.size - 8);
    const uint32_t listed = word->listed, gap = word->gap, next_gap = after->gap;
    const uint32_t kind = word->shape & WORD_KIND, in_hit = pair(listed, 0);
    const Word *head_word = piece->words - 1 + word->long_form; /* if it is a short form */
    unsigned n = 0;

    /* Waiting for rows takes most of the time, so those that are used together lie together. The
       features with a few hundred values have a row for each. The other classes have a table of
       their own, where no rare word can land on them. A word has four rows side by side. */
    const uint32_t class_mask = (UINT32_C(1) << class_bits) - 1, words = class_mask + 1;
#define ROW(place) (rows[n] = table + (size_t)(place) * ROW_SIZE, n++)
#define FAR_ROW(place) (ROW(place), __builtin_prefetch(rows[n - 1]))
#define LISTING(list, value) ROW(((list) << 8 | (value)) & class_mask)
#define CLASS(value) FAR_ROW(slot_for(n, value, class_bits - 1) + words / 2)
#define WORD(value) FAR_ROW(words + slot_for(n, value, word_bits))
#define OF_WORD(hash, row) FAR_ROW(words + ((hash) >> (32 - word_bits) ^ (row)))
    LISTING(0u + !listed, word->cluster);
    LISTING(2u + !listed, word->profile);
    LISTING(4 + gap, before->cluster);
    LISTING(8 + next_gap, after->cluster);
    LISTING(12u, before->profile);
    LISTING(13u, after->profile);
    CLASS(in_hit + word->shape);
    CLASS(pair(in_hit + gap, before->listed));
    CLASS(pair(in_hit + next_gap, after->listed));
    CLASS(in_hit + word->nested);
    CLASS(pair(in_hit + piece->topic, kind));
    CLASS(pair(piece->listed_words[word->hash % LISTED_WORDS], kind << 1 | !listed));
    CLASS(((uint32_t)word->pattern << 8 | word->shape) << 1 | !listed);
    CLASS((before->shape & WORD_KIND) << 10 | (uint32_t)word->shape << 2 | gap);
    CLASS((after->shape & WORD_KIND) << 7 | kind << 2 | next_gap);
    CLASS(pair(head_word->listed, head_word->profile << 1 | !listed));
    OF_WORD(word->hash, 0);
    OF_WORD(before->hash, 1);
    OF_WORD(after->hash, 2u + !listed);
    WORD(pair(after->listed, word->cluster));
    WORD((uint32_t)word->profile << 8 | after->profile);
    WORD(listed ? in_hit + word->name : (uint32_t)(tail >> 48) << 8 | kind);
    WORD((uint32_t)(tail >> 40));
    WORD(kind & HAS_DIGIT ? without_numbers(key) : (uint32_t)head);
#undef ROW
#undef FAR_ROW
#undef LISTING
#undef CLASS
#undef WORD
#undef OF_WORD
}

static void add_rows(const uint8_t *const *rows, Cell *cell) {
    _Static_assert(WORD_FEATURES % TOGETHER == 0 && UNIT == 2 * ROW_UNIT, "add_rows relies on both");
    Lanes begin = lanes_of(0), inside = begin, end = begin, single = begin;
#pragma GCC unroll 8
    for (unsigned n = 0; n < WORD_FEATURES; n += TOGETHER) {
        Lanes early = lanes_at(rows[n]), late = lanes_at(rows[n] + ROW_SIZE / 2);
        for (unsigned k = 1; k < TOGETHER; k++) {
            early = plus_bytes(early, lanes_at(rows[n + k]));
            late = plus_bytes(late, lanes_at(rows[n + k] + ROW_SIZE / 2));
        }
        begin = plus(begin, lower_bytes(early));
        inside = plus(inside, upper_bytes(early));
        end = plus(end, lower_bytes(late));
        single = plus(single, upper_bytes(late));
    }
    put_lanes(cell->as[BEGIN], plus(begin, begin));
    put_lanes(cell->as[INSIDE], plus(inside, inside));
    put_lanes(cell->as[END], plus(end, end));
    put_lanes(cell->as[SINGLE], plus(single, single));
}

static void note_for_study(Scan *scan, const Piece *piece, const Cell *cell,
                           const uint8_t *const *rows) {
    PUSH(scan, scan->studied_words, scan->starts.items[piece->from + cell->word]);
    PUSH(scan, scan->studied_words, scan->ends.items[piece->from + cell->word]);
    PUSH(scan, scan->studied_words, cell->opens);
    for (unsigned n = 0; n < WORD_FEATURES; n++)
        PUSH(scan, scan->studied_words, (uint32_t)((rows[n] - piece->part.rows) / ROW_SIZE));
}

/* A token's rows are on their way while those of the tokens before it are added. */
void weigh_features(Scan *scan, const Piece *piece) {
    const uint8_t *rows[AHEAD][WORD_FEATURES];
    Cell *cells = scan->cells.items;
    for (size_t k = 1, count = scan->cells.count; k < count + AHEAD; k++) {
        if (k > AHEAD) {
            add_rows(rows[k % AHEAD], &cells[k - AHEAD]);
            if (scan->options->study)
                note_for_study(scan, piece, &cells[k - AHEAD], rows[k % AHEAD]);
        }
        if (k >= count) continue;
        const Word *word = piece->words + cells[k].word;
        cells[k].opens = !word[-1].cell | (word->gap == GAP_BREAK);
        cells[k].closes = !word[1].cell | (word[1].gap == GAP_BREAK);
        extract(scan, piece, cells[k].word, rows[k % AHEAD]);
    }
}
