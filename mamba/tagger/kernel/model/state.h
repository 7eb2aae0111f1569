/* The model's layout in an index, and its share of the workspace. scan.h includes this.
   docs/model.md describes the model; model.py writes it. */
#ifndef MAMBA_MODEL_STATE_H
#define MAMBA_MODEL_STATE_H

#include "../kernel.h"

/* A model is one or more parts. A part learns up to eight types, each in a lane of its own. It
   knows a type by a code: its lane, or a later number for one that it only sees. */
enum { LANES = 8, CODES = 16, MOST_PARTS = 8 };
/* A token's place in a name. */
enum { BEGIN, INSIDE, END, SINGLE, PLACES };
/* The judge has weights for each lane and for all other types, and answers two questions: is this
   a name of that type, and if so, is its id right (or, without an id, its span)? */
enum { COLUMNS = LANES + 1, IS_NAME = 0, IS_RIGHT = 1, QUESTIONS = 2 };

/* A part: u8 MODEL_VERSION, u8 a bit for each lane in use, u8 log2 of the lexicon's buckets, of
   the rows in each of two tables, and of the judge's slots; at PART_TYPES each lane's type; at
   PART_CODES each type's code. Then the lexicon, the rows and the judge. */
enum { PART_TYPES = 8, PART_CODES = 64, PART_HEAD = PART_CODES + MAX_TYPES };
enum { BUCKET_SIZE = 8, ROW_SIZE = LANES * PLACES, JUDGE_SLOT_SIZE = QUESTIONS * 2 };
/* Log odds are counted in 32nds, a row's weights in 16ths and the judge's in 256ths. */
enum { UNIT = 32, ROW_UNIT = 16, JUDGE_UNIT = 256 };

typedef struct {
    unsigned lanes, lexicon_bits, class_bits, word_bits, judge_bits;
    const uint8_t *types, *codes, *lexicon, *rows, *judge;
} Part;

/* Whether a word is worth scoring: never unless a hit has it, only near one that is, or always. */
typedef enum { QUIET, WEAK, SEED } Gate;

typedef struct {
    uint32_t hash;
    uint32_t name;    /* the hash of the hit that has it, or of its long form's last word */
    uint32_t listed;  /* what the dictionary says of it: see words.c */
    uint16_t long_form; /* if it is in a short form: 1 + the last word of the long form */
    uint16_t pattern;   /* where its capitals and digits are */
    uint16_t nested;  /* the codes of the other hits that have it */
    uint16_t cell;    /* 0 unless it is scored */
    uint8_t gate, cluster, profile, shape;
    uint8_t gap;      /* before it */
    uint8_t offered;  /* a bit for each lane */
    bool in_term;
    uint16_t strength; /* of the strongest offer on it */
} Word;

/* A scored token. Neighbouring ones make an island, and no name leaves its island. All numbers are
   log odds against the token's being in no name. */
typedef struct {
    int16_t as[PLACES][LANES];
    int16_t before[LANES], after[LANES]; /* of the best start and end of a name through it */
    int16_t margin[LANES];               /* of the best name through it */
    uint32_t word;
    bool opens, closes; /* its island */
    uint8_t likely;     /* the lanes in which it may well be in a name */
} Cell;

/* LISTED by the rules; FOUND by the model; found, and LINKED to a listed name that plainly fits. */
typedef enum { LISTED, FOUND, LINKED } OfferKind;
typedef enum { DROPPED, UNLINKED, KEPT } Fate;
/* Offer.relation: how the best name through it lies to the rules' match. */
enum { STARTS_EARLIER = 1, ENDS_LATER = 2, STARTS_LATER = 4, ENDS_EARLIER = 8, MENDED = 16,
       MEETS_LISTED = 32 };

/* Words `first` to `last` may be a name of `type`. */
typedef struct {
    uint16_t first, last;
    uint16_t own_first, own_last; /* before its boundaries were mended */
    uint32_t match;               /* of the rules, if it is LISTED */
    uint32_t entity;              /* its first, unless it is FOUND */
    uint32_t group, entity_group;
    int16_t margin, sum, rival, gain;
    uint16_t chance, score; /* in thousandths: that it is a name, and that it is right too */
    uint8_t type, kind, fate, relation;
    bool is_fixed; /* the model may score it, but neither drop nor move it */
    bool is_due, is_judged, is_placed; /* due: the part in hand judges it */
} Offer;

/* The offers of one text and type, or the texts of one entity. */
typedef struct {
    uint32_t key, count;
    int32_t margins, chances, scores;
} Cohort;

/* Where a match came from: a chosen hit, and the first of its chosen meanings of that type. */
typedef struct {
    uint32_t hit, meaning;
} Origin;

static inline int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

#endif
