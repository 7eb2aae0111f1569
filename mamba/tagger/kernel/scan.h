/* The workspace, and the steps of a scan in the order that scan.c runs them. */
#ifndef MAMBA_SCAN_H
#define MAMBA_SCAN_H

#include <setjmp.h>

#include "kernel.h"
#include "model/state.h"

#define VECTOR(Item) struct { Item *items; size_t count, capacity; }

/* Makes room for `extra` more items, which may move them. */
#define RESERVE(scan, v, extra)                                                               \
    do {                                                                                      \
        if ((v).capacity - (v).count < (size_t)(extra))                                       \
            (v).items = grow(scan, (v).items, &(v).capacity, (uint64_t)(v).count + (extra),   \
                             sizeof *(v).items);                                              \
    } while (0)

/* Gives back the room beyond its first `kept` items. Only a long text is worth that. */
#define TRIM(scan, v, kept)                                                                   \
    ((v).items = trim(scan, (v).items, &(v).capacity, kept, sizeof *(v).items))
#define DISCARD(scan, v) TRIM(scan, v, (v).count = 0)

#define PUSH(scan, v, ...)                                                                    \
    do {                                                                                      \
        RESERVE(scan, v, 1);                                                                  \
        (v).items[(v).count] = (__VA_ARGS__);                                                 \
        (v).count++;                                                                          \
    } while (0)

/* Tokens `first` to `last`, inclusive. */
typedef struct {
    uint32_t first, last;
} Span;

/* A span that the filters let through, then the record that the table has for it. */
typedef struct {
    Span span;
    uint64_t value; /* its hash, then its record's offset */
    uint32_t layer;
} Candidate;

/* One meaning of a name. Kept in order of type, then entity. */
typedef struct {
    uint32_t entity;
    uint8_t type, rules, prior;
    bool same_case; /* The text has the letter case of its name. */
} Meaning;

typedef VECTOR(Meaning) Meanings;

typedef struct {
    uint32_t first, count;
} Range;

typedef enum { UNLISTED, BLOCKED, ALLOWED } Listing;

enum {
    EVIDENCE_DEFINED = 1, /* a use of a short form that the text defines */
    EVIDENCE_SETTLED = 2, /* A rule made it, or fixed its type. */
    EVIDENCE_SAME_CASE = 4,
    EVIDENCE_VERBATIM = 8,
    EVIDENCE_NEEDS_CASE = 16, /* Only its letter case tells it from an ordinary word. */
};

/* What chose a gene's organism. */
typedef enum {
    BASIS_NONE, BASIS_BESIDE, BASIS_SENTENCE, BASIS_TITLE, BASIS_REST, BASIS_CASE, BASIS_DEFAULT,
    BASIS_CONTESTED,
} Basis;

typedef struct {
    Span span;
    Range meanings;
    uint8_t listing; /* a Listing */
    bool hyphen_before, hyphen_after; /* part of the match: `-OH`, `-31T>C` */
    uint8_t evidence, organism_basis;
    uint16_t definition; /* of a use: one more than its number, if that fits */
} Hit;

typedef struct {
    Span span;
    uint32_t entity;
    uint8_t type, restraint, layer;
} Restriction;

/* A short form as written: its key, and for each byte of that a bit in each mask. */
enum { MAX_SHORT_FORM = 32 };
typedef struct {
    uint8_t key[MAX_SHORT_FORM];
    uint32_t size, capitals, gaps, spaces;
} ShortForm;

typedef struct {
    ShortForm form;
    Range meanings; /* empty if the long form is no name */
    bool implied;  /* the plural or singular of what was defined */
    Span long_form;
} Definition;

/* A place where the text speaks of an organism. */
typedef struct {
    Span span;
    uint32_t taxon;
    bool only_beside; /* It says nothing of genes further off. */
} OrganismCue;

/* Where a token is cut in two. */
typedef struct {
    uint32_t token, start, key_start, clues;
} Cut;

/* A match of the dictionary's is hidden if the overlap rule drops it, were there no terms. */
typedef enum { OF_TERM, SHOWN, HIDDEN } Source;

/* One entity's bid for a place in the text. An earlier one comes first in the match. */
typedef struct {
    uint64_t id; /* its hash */
    uint32_t start, end, type, entity, order;
    uint32_t rank; /* its Source, then the order of its type's first claim */
    uint16_t score;
} Claim;
#define NO_ENTITY UINT32_MAX /* in the claim for an unlinked name */

typedef VECTOR(uint32_t) Numbers;

/* A second set of the text's vectors, for looking up a phrase in the middle of a scan. */
typedef VECTOR(uint8_t) Octets;
typedef struct {
    Text text;
    Octets ascii, key;
    Numbers starts, ends, key_starts, section_tokens;
} Aside;

struct Scan {
    jmp_buf failure;
    const Dictionary *dictionary;
    const Options *options;
    Text text;

    uint64_t size; /* of all its vectors, in bytes */
    bool (*may_take)(void *asked, uint64_t size);
    void *asked;

    Octets ascii; /* the text, padded, with NOT_ASCII for any other character */
    Octets key;   /* all tokens folded and joined, padded */
    Numbers starts, ends, key_starts;
    Numbers section_tokens; /* the first token of each later section */
    Aside aside;

    Numbers clues;  /* for each token; see clues.h */
    Numbers marked; /* the tokens whose clues set a rule off */
    uint32_t all_clues, rereadings;
    bool names_other_organisms; /* than human, mouse and rat */
    VECTOR(Cut) cuts;
    VECTOR(Span) closed; /* where no name can be, ascending */
    VECTOR(OrganismCue) organism_cues;
    Numbers sentences; /* the first token of each but the first */

    VECTOR(Candidate) hashed, located, candidates;
    VECTOR(Hit) hits; /* by first token, longest first */
    Meanings meanings;

    VECTOR(Restriction) restrictions; /* in the order of their hits */

    VECTOR(Definition) definitions;
    Numbers definition_slots;
    VECTOR(Hit) uses, added;

    VECTOR(Hit) chosen;
    Meanings chosen_meanings;
    bool has_priors; /* Some of those do. */
    Numbers ambiguous, named, organisms;

    Numbers taxa;
    VECTOR(Claim) claims;

    VECTOR(Match) matches;
    Numbers entities;

    /* The model's. All but the first three are for one piece of the text. */
    VECTOR(Origin) origins; /* of each of the rules' matches */
    VECTOR(Match) settled;
    Numbers settled_entities;
    VECTOR(Word) words;
    VECTOR(Cell) cells;
    VECTOR(Offer) offers;
    VECTOR(Cohort) groups;
    VECTOR(uint64_t) places;
    Numbers scored, group_slots, studied_words, studied_offers;
};

enum { NOT_ASCII = 0xff, PADDING = 64, LONG_TEXT = 1 << 20 };

/* The workspace owns all memory, so a step that fails just jumps out. */
_Noreturn void fail(Scan *scan, Status status);
void *grow(Scan *scan, void *items, size_t *capacity, uint64_t needed, size_t item_size);
void *trim(Scan *scan, void *items, size_t *capacity, size_t kept, size_t item_size);
/* `qsort`, which may take a copy of the items. */
void sort(Scan *scan, void *items, size_t count, size_t item_size,
          int (*compare)(const void *, const void *));
/* Empties `table`, sized as a power of two for hashing `count` items. */
void clear_table(Scan *scan, Numbers *table, size_t count);

/* Real text has about one meaning in ten characters. A text that repeats a name of thousands of
   entities must not take all memory. */
static inline void limit_meanings(Scan *scan, size_t count) {
    const size_t length = (size_t)scan->text.length + scan->aside.text.length;
    if (count > length + (1 << 22)) fail(scan, STATUS_TOO_AMBIGUOUS);
}

/* tokens.c */
void tokenize(Scan *scan);
void trim_tokens(Scan *scan);
bool is_word(const Scan *scan, uint32_t token);
bool starts_with_capital(const Scan *scan, uint32_t token);
bool spans_break(const Scan *scan, Span span);

/* walk.c: adds to `hashed` the spans that may be names, a chunk of first tokens at a time */
enum { CHUNK = 512 };
void walk_filters(Scan *scan, uint32_t layer, uint32_t from, uint32_t to);

/* probe.c: their records */
/* By first token, longest first, those of one span together. */
typedef struct {
    const Candidate *at, *end;
} Candidates;
/* Those that start at up to `count` tokens, from `from` on. */
Candidates find_candidates(Scan *scan, uint32_t from, uint32_t count);

/* hits.c */
void find_hits(Scan *scan);
/* Adds its meanings. The blocking rules apply only if `guarded`. */
Range look_up_whole_text(Scan *scan, bool guarded);
/* Among the first `count` hits, which are in order: how many start before a token, and the one of
   just this span. */
size_t hits_before(const Scan *scan, size_t count, uint32_t token);
Hit *hit_at(const Scan *scan, size_t count, Span span);

/* restrictions.c: holds the hits to them again, after a rule has given them other meanings */
void restrict_hits(Scan *scan);

/* definitions.c */
void find_definitions(Scan *scan);
bool read_short_form(const Scan *scan, Span span, ShortForm *form);

/* long_forms.c: adds a definition, if the words of `window` spell out the short form */
bool define(Scan *scan, const ShortForm *form, Span short_form, Span window);

/* abbreviations.c */
void apply_abbreviations(Scan *scan);

/* context.c */
bool is_named(const Scan *scan, uint32_t entity);
void keep_named_entities(Scan *scan);
void narrow_by_context(Scan *scan);
void drop_fallbacks(Scan *scan);

/* terms.c: claims the spans that spell a caller's terms */
void find_terms(Scan *scan);

/* claims.c */
void claim(Scan *scan, uint32_t start, uint32_t end, uint32_t type, uint32_t handle, Source source);
void merge_claims(Scan *scan, bool overlaps);

/* model/apply.c: replaces the matches with scored ones */
void apply_model(Scan *scan, bool overlaps);
/* model/terms.c: claims those matches, as shown or, after a run with overlaps, as hidden */
void claim_scored(Scan *scan);
void claim_covered(Scan *scan);

/* index.c */
unsigned look_up_word(Bytes words, Bytes word);

static inline Entity entity_of(Scan *scan, uint32_t handle) {
    Entity entity;
    if (dictionary_entity(scan->dictionary, handle, &entity)) fail(scan, STATUS_DAMAGED);
    return entity;
}

static inline uint32_t organism_of(Scan *scan, Meaning meaning) {
    return entity_of(scan, meaning.entity).organism;
}

static inline unsigned word_flags(const Scan *scan, Bytes word) {
    return look_up_word(scan->dictionary->layers[0].sections[WORDS], word);
}

static inline uint32_t token_count(const Scan *scan) { return (uint32_t)scan->starts.count; }

static inline Bytes span_key(const Scan *scan, Span span) {
    const uint32_t *at = scan->key_starts.items;
    return (Bytes){scan->key.items + at[span.first], at[span.last + 1] - at[span.first]};
}

static inline Bytes token_key(const Scan *scan, uint32_t token) {
    return span_key(scan, (Span){token, token});
}

static inline uint8_t first_byte(const Scan *scan, uint32_t token) {
    return scan->key.items[scan->key_starts.items[token]];
}

static inline uint32_t hit_start(const Scan *scan, const Hit *hit) {
    return scan->starts.items[hit->span.first] - hit->hyphen_before;
}

static inline uint32_t hit_end(const Scan *scan, const Hit *hit) {
    return scan->ends.items[hit->span.last] + hit->hyphen_after;
}

static inline uint32_t character_at(const Text *text, size_t at) {
    if (text->width == 1) return ((const uint8_t *)text->data)[at];
    if (text->width == 2) return ((const uint16_t *)text->data)[at];
    return ((const uint32_t *)text->data)[at];
}

static inline bool is_digit(unsigned byte) { return byte - '0' < 10; }
static inline bool is_upper(unsigned byte) { return byte - 'A' < 26; }
static inline bool is_lower(unsigned byte) { return byte - 'a' < 26; }

static inline bool is_opening(uint8_t byte) { return byte == '(' || byte == '['; }
static inline bool is_closing(uint8_t byte) { return byte == ')' || byte == ']'; }

static inline bool same_span(Span a, Span b) { return a.first == b.first && a.last == b.last; }

static inline bool precedes(Span a, Span b) {
    return a.first < b.first || (a.first == b.first && a.last > b.last);
}

/* Unless the document defines it, a name marked as needing that means nothing. */
static inline bool is_active(Meaning meaning) { return !(meaning.rules & RULE_DEFINED_ONLY); }

/* Priors count only in an index that includes the starter, which is one with patterns. */
static inline bool may_guess(const Scan *scan) { return scan->dictionary->guide.variant; }

/* Whether a guess may drop it. */
static inline bool is_guess(Meaning meaning) {
    return meaning.prior && !(meaning.rules & RULE_OWN);
}

static inline bool is_guided(const Scan *scan) { return scan->dictionary->guide.clues.size; }

static inline bool reads_context(const Scan *scan) {
    return is_guided(scan) && scan->options && scan->options->context;
}

#endif
