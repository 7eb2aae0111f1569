/* What a token tells the rules about the names near it. data/clues.list has the words. */
#ifndef MAMBA_CLUES_H
#define MAMBA_CLUES_H

#include "scan.h"

/* The low bits of a token's clues: the organism that it speaks of. */
typedef enum {
    OF_NONE, OF_HUMAN, OF_MOUSE, OF_RAT, OF_FLY, OF_YEAST, OF_OTHER, OF_MICROBE, OF_MANY,
    OF_MAMMAL, HINTS_AT_HUMAN, HINTS_AT_MOUSE,
    CLUE_ORGANISM = 15,
} OrganismClue;

/* clues.py has these in the same order. */
enum {
    CLUE_GENE_HEAD = 1 << 4, CLUE_DISEASE_HEAD = 1 << 5, CLUE_CELL_HEAD = 1 << 6,
    CLUE_PROTEIN_HEAD = 1 << 7, CLUE_LINKER = 1 << 8, CLUE_BODY = 1 << 9, CLUE_ACTS = 1 << 10,
    CLUE_REAGENT = 1 << 11, CLUE_GRAFT = 1 << 12, CLUE_INFECTION = 1 << 13,
    CLUE_EXPRESSED = 1 << 14, CLUE_MOLECULAR = 1 << 15, CLUE_COUNTED = 1 << 16,
    CLUE_CONJUNCTION = 1 << 17, CLUE_DESIGNATOR = 1 << 18, CLUE_MONTH = 1 << 19,
    CLUE_BEFORE_DATE = 1 << 20, CLUE_LABEL = 1 << 21, CLUE_ADDRESS = 1 << 22,
    CLUE_RESIDUE = 1 << 23, CLUE_ET = 1 << 24, CLUE_STOP = 1 << 25, CLUE_GENERIC = 1 << 26,
    CLUE_PERSON = 1 << 27,
    /* These come from a token's shape. */
    CLUE_DIGIT = 1 << 28, CLUE_GLUED_NUMBER = 1 << 29, CLUE_RAISED_NUMBER = 1 << 30,
};

/* A slot: u32 of the word's hash, u32 clues. A word is in one of two slots. */
enum { CLUE_SLOTS = 2048, CLUE_SLOT_SIZE = 8 };

void read_clues(Scan *scan);

/* These take any number for a token, so a rule may look past either end of the text. */
static inline uint32_t clues_at(const Scan *scan, uint32_t token) {
    return token < token_count(scan) ? scan->clues.items[token] : 0;
}

static inline uint8_t byte_at(const Scan *scan, uint32_t token) {
    return token < token_count(scan) ? first_byte(scan, token) : 0;
}

static inline Gap gap_at(const Scan *scan, uint32_t token) {
    return token < token_count(scan) ? gap_before(scan, token) : GAP_BREAK;
}

static inline Bytes key_at(const Scan *scan, uint32_t token) {
    return token < token_count(scan) ? token_key(scan, token) : (Bytes){scan->key.items, 0};
}

/* As the text has it, with NOT_ASCII for any other character. */
static inline Bytes written_at(const Scan *scan, uint32_t token) {
    if (token >= token_count(scan)) return (Bytes){scan->ascii.items, 0};
    uint32_t start = scan->starts.items[token];
    return (Bytes){scan->ascii.items + start, scan->ends.items[token] - start};
}

static inline bool token_is(const Scan *scan, uint32_t token, const char *word) {
    Bytes key = key_at(scan, token);
    return key.size == strlen(word) && !memcmp(key.data, word, key.size);
}

static inline unsigned flags_at(const Scan *scan, uint32_t token) {
    return token < token_count(scan) ? word_flags(scan, token_key(scan, token)) : 0;
}

static inline size_t count_of(Bytes text, bool (*is_kind)(unsigned)) {
    size_t count = 0;
    for (size_t at = 0; at < text.size; at++) count += is_kind(text.data[at]);
    return count;
}

static inline bool is_all(Bytes text, bool (*is_kind)(unsigned)) {
    for (size_t at = 0; at < text.size; at++)
        if (!is_kind(text.data[at])) return false;
    return text.size;
}

static inline bool is_word_at(const Scan *scan, uint32_t token) {
    return token < token_count(scan) && is_word(scan, token);
}

/* `Smith`, not `SMITH` or `Smad2`. */
static inline bool is_capitalized(const Scan *scan, uint32_t token) {
    Bytes word = written_at(scan, token);
    return word.size > 1 && starts_with_capital(scan, token) &&
           !count_of((Bytes){word.data + 1, word.size - 1}, is_upper) &&
           !(clues_at(scan, token) & CLUE_DIGIT);
}

#endif
