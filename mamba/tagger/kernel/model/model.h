/* The steps of the learned stage, in the order that apply.c runs them on each piece of a text. */
#ifndef MAMBA_MODEL_H
#define MAMBA_MODEL_H

#include "../scan.h"

/* A piece has about PIECE tokens, and never more than LONGEST_PIECE. Its words have MARGIN blank
   ones on either side. */
enum { PIECE = 1 << 13, LONGEST_PIECE = 2 * PIECE, MARGIN = 2 };
enum { LISTED_WORDS = 1024 };
enum { LONGEST_NAME = 24 }; /* that the model finds, in tokens */

typedef struct {
    Part part;
    uint32_t from, to;          /* tokens */
    size_t first_hit, hit_end;  /* of scan->hits */
    bool overlaps;
    Word *words;                /* words[0] is token `from` */
    uint32_t topic;             /* the commonest code among its hits */
    uint16_t hit_counts[CODES];
    uint16_t listed_words[LISTED_WORDS]; /* by a word's hash: the codes of all hits that have it */
} Piece;

/* parts.c: takes a part off the front of a model; false if it is damaged */
bool take_part(Bytes *model, Part *part);

/* words.c */
void read_words(Scan *scan, Piece *piece);

/* features.c: fills in each cell's `as` */
void weigh_features(Scan *scan, const Piece *piece);

/* chains.c */
void follow_chains(Scan *scan);
/* In cells. */
Span best_name_through(const Cell *cells, uint32_t cell, unsigned lane);
int sum_of_name(const Cell *cells, Span name, unsigned lane);

/* terms.c */
typedef struct {
    size_t next;  /* of scan->claims */
    uint32_t end; /* of the terms before that */
} TermCursor;
void sort_terms(Scan *scan);
void mark_terms(const Scan *scan, const Piece *piece, TermCursor *cursor);

/* offers.c */
void weigh_listed(Scan *scan, const Piece *piece, bool is_last_part);
void offer_unlisted(Scan *scan, const Piece *piece);
void group_offers(Scan *scan, const Piece *piece);
/* Whether its form, the rules and the block lists let these tokens be a name. */
bool may_be_name(const Scan *scan, const Piece *piece, Span tokens);

/* links.c: the first `listed` offers are the rules' matches */
void link_offers(Scan *scan, const Piece *piece, size_t listed);
/* Whether the words that mending added make it the name of something else. */
bool has_outgrown_its_id(Scan *scan, const Piece *piece, const Offer *offer);

/* judge.c */
void judge_offers(Scan *scan, const Piece *piece);

/* settle.c */
void settle_offers(Scan *scan, const Piece *piece, size_t listed_count);

/* A word's shape: a kind of word, and a bucket for its length. */
enum { HAS_LOWER = 1, HAS_DIGIT = 2, CAPITAL_FIRST = 4, CAPITAL_LATER = 8, DIGIT_FIRST = 16,
       WORD_KIND = 31, LENGTH_SHIFT = 5 };

/* Of a word, or of a name's key. Keys are padded, so this may read past the end. */
static inline uint32_t hash_word(Bytes key) {
    uint64_t first = load64(key.data) & FIRST_BYTES[key.size < 8 ? key.size : 8];
    uint64_t last = load64(key.data + (key.size > 8 ? key.size - 8 : 0));
    last &= -(uint64_t)(key.size > 8);
    uint64_t hash = (first + key.size) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((hash ^ hash >> 29 ^ last) * UINT64_C(0xd6e8feb86659fd93) >> 32);
}

static inline uint32_t pair(uint32_t a, uint32_t b) {
    return (a ^ a >> 15) * UINT32_C(0x2c1b3c6d) + b;
}

/* The place of a feature's value in a table. Each feature has a multiplier of its own, so two
   values that collide in one do not in the others. */
static inline uint32_t slot_for(unsigned feature, uint32_t value, unsigned bits) {
    uint32_t own = (feature + 1) * (feature + 77) * UINT32_C(0x85ebca6b);
    return (value + own) * ((own ^ own >> 13) * UINT32_C(0x9e3779b1) | 1) >> (32 - bits);
}

/* 0, 1, 2, 3, 4 to 5, 6 to 8, 9 to 15, or more. */
static inline unsigned bucket(size_t count) {
    static const uint8_t BUCKETS[17] = {0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 7};
    return BUCKETS[count < 16 ? count : 16];
}

static inline unsigned code_of(const Part *part, unsigned type) {
    return part->codes[type] & (CODES - 1);
}

static inline bool has_lane(const Part *part, unsigned code) { return part->lanes >> code & 1; }

static inline Span tokens_of_offer(const Piece *piece, const Offer *offer) {
    return (Span){piece->from + offer->first, piece->from + offer->last};
}

static inline bool meets_term(const Scan *scan, const Piece *piece, Span tokens) {
    for (uint32_t token = tokens.first; scan->claims.count && token <= tokens.last; token++)
        if (piece->words[token - piece->from].in_term) return true;
    return false;
}

static inline const Hit *hit_of_match(const Scan *scan, size_t match) {
    return &scan->chosen.items[scan->origins.items[match].hit];
}

static inline const Meaning *meanings_of_match(const Scan *scan, size_t match) {
    return &scan->chosen_meanings.items[scan->origins.items[match].meaning];
}

#endif
