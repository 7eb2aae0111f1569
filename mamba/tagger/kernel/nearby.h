/* Finds the listed keys that can be put together from a name's words. The filters mark every
   block from which some key continues, so a wrong start is given up within eight bytes. */
#ifndef MAMBA_NEARBY_H
#define MAMBA_NEARBY_H

#include "kernel.h"

enum { NEARBY_WORDS = 32, NEARBY_PIECES = 512, NEARBY_KEY = 1024, NEARBY_FINDS = 48 };
enum { MOST_TYPOS = 2 };

/* One way to write `words` words, or with none, what a listed name may have between words. */
typedef struct {
    Bytes text;
    uint8_t cost, words;
    uint8_t typos, typo_cost; /* how many it may hold, and what each costs on top of its kind */
    uint8_t places;           /* only without words */
} Piece;
enum { AT_START = 1, BETWEEN = 2, AT_END = 4, AFTER_TYPO = 8 };

typedef struct {
    const Piece *pieces, *end;
    uint8_t omission; /* the cost of leaving it out */
    bool is_ordered;  /* such words never pass each other */
} NameWord;

typedef struct {
    NameWord words[NEARBY_WORDS], fillers;
    unsigned word_count, most_cost;
    unsigned most_typos, most_if_reworded; /* the second if words are also moved or replaced */
    unsigned step_back, likely_typo, other_typo, first_letter; /* costs */
} Wording;

typedef struct {
    uint8_t key[NEARBY_KEY];
    unsigned size, cost, typo_count;
    uint16_t typos[MOST_TYPOS]; /* for each, the offset of a letter of its word in the key */
    uint32_t used;              /* a bit for each word */
    uint64_t records[2];        /* in each layer: the offset plus one, or 0 */
} Find;

typedef struct {
    Find all[NEARBY_FINDS];
    unsigned count;
} Finds;

/* Keeps the cheapest finds. The number of steps is bounded, whatever the wording. */
void find_nearby(const Dictionary *dictionary, const Wording *wording, Finds *finds);

#endif
