/* The rules that read a name's surroundings. docs/matching.md states them, and scan.c has their
   order. Each looks a bounded way from a hit or a marked token, so all are linear. */
#ifndef MAMBA_RULES_H
#define MAMBA_RULES_H

#include "clues.h"

enum {
    HUMAN = 9606,
    MOUSE = 10090,
    RAT = 10116,
    FLY = 7227,
    YEAST = 4932,
    WORM = 6239,
    ZEBRAFISH = 7955
};
/* Rules that compare each meaning of a name with each other one pass over names with more. */
enum { MOST_RIVALS = 64 };

/* phrases.c: names that the text does not spell as they stand */
enum { LONGEST_PHRASE = 96 };
typedef struct {
    uint32_t length; /* over LONGEST_PHRASE if it did not fit */
    uint32_t characters[LONGEST_PHRASE];
} Phrase;
void append_character(Phrase *phrase, uint32_t character);
void append_text(const Scan *scan, Phrase *phrase, uint32_t start, uint32_t end);
/* Adds its active meanings to scan->meanings, which may move. */
Range look_up_phrase(Scan *scan, const Phrase *phrase);
/* Whether an earlier hit with a meaning overlaps the hit of this number. */
bool is_inside_another(const Scan *scan, size_t number);
/* Notes a hit. `merge_added` puts it before any hit of the same span. */
void add_settled(Scan *scan, Span span, Range meanings);
void merge_added(Scan *scan);

/* typography.c */
bool is_wrapped(const Scan *scan, uint32_t token);
void cut_glued_tokens(Scan *scan);
void mend_typography(Scan *scan);

/* variants.c */
void find_variants(Scan *scan);
/* variant_ids.c: how many characters at the start of `text` spell a variant. `text` ends in 0. */
size_t read_variant(const uint8_t *text, VariantId *id, size_t *id_size);
void copy_for_variant(const Text *text, uint32_t start, uint32_t end,
                      uint8_t copy[LONGEST_VARIANT + 1]);

/* closed.c */
void close_places(Scan *scan);
bool is_closed(const Scan *scan, Span span);

/* chance.c */
void drop_chance_hits(Scan *scan);

/* fit.c: what a defined short form means */
bool describes(const Entity *entity, Bytes word);
bool fits_long_form(Scan *scan, Meaning meaning, Span short_form, Span long_form, bool fits_type);
Range shared_meanings(Scan *scan, Range of_long_form, Span short_form);
Range modified_name(Scan *scan, const ShortForm *form, Span long_form);

/* interrupted.c */
void join_interrupted_names(Scan *scan);
/* A name up to the character `end`, less any definition in it. */
void append_unbroken(const Scan *scan, Phrase *phrase, Span name, uint32_t end);

/* heads.c */
bool outlasts_definition(const Scan *scan, const Hit *listed, const Hit *use);
void follow_head_words(Scan *scan);

/* binomials.c */
void follow_full_binomials(Scan *scan);

/* coordination.c */
void expand_coordination(Scan *scan);

/* fragments.c */
void drop_fragments(Scan *scan);

/* organism_cues.c */
enum { UNKNOWN_TAXON = INT32_MAX };
void find_organism_cues(Scan *scan);
/* NCBI files yeast's genes under a strain. */
static inline uint32_t species_of(uint32_t taxon) { return taxon == 559292 ? YEAST : taxon; }

static inline bool is_mammal(uint32_t taxon) {
    return taxon == HUMAN || taxon == MOUSE || taxon == RAT;
}

/* organisms.c */
void choose_organisms(Scan *scan);
void keep_asked_organisms(Scan *scan);

/* ranking.c */
void rank_chosen(Scan *scan);
void rank_for_lookup(Scan *scan, Range meanings);

/* A set of types: a bit for each of the first 63, and one for all others. */
typedef uint64_t Types;
static inline Types type_bit(unsigned type) { return (Types)1 << (type < 63 ? type : 63); }
static inline Types optional_type(unsigned type) { return type ? type_bit(type) : 0; }

static inline Types gene_types(const Scan *scan) {
    return type_bit(GENE) | optional_type(scan->dictionary->guide.family);
}

/* The types whose names are mostly symbols. */
static inline Types symbol_types(const Scan *scan) {
    return gene_types(scan) | optional_type(scan->dictionary->guide.cell_line);
}

/* Those of the active meanings. */
static inline Types types_in(const Scan *scan, Range range) {
    Types types = 0;
    for (uint32_t k = 0; k < range.count; k++) {
        Meaning meaning = scan->meanings.items[range.first + k];
        types |= is_active(meaning) ? type_bit(meaning.type) : 0;
    }
    return types;
}

static inline bool has_own_word(const Scan *scan, const Hit *hit) {
    for (uint32_t k = 0; k < hit->meanings.count; k++)
        if (scan->meanings.items[hit->meanings.first + k].rules & RULE_OWN) return true;
    return false;
}

/* phrases.c. Hits may share their meanings, so these make a copy. */
Range only_types(Scan *scan, Range range, Types types);
/* Takes the guesses of these types from a hit, unless it is on the allow list. */
void drop_guesses(Scan *scan, Hit *hit, Types types);

/* Of a chosen hit. */
static inline Meaning *meanings_of(const Scan *scan, const Hit *match) {
    return scan->chosen_meanings.items + match->meanings.first;
}

static inline uint8_t best_prior(const Meaning *meanings, uint32_t count) {
    uint8_t best = 0;
    for (uint32_t k = 0; k < count; k++) best = meanings[k].prior > best ? meanings[k].prior : best;
    return best;
}

static inline uint8_t prior_of(const Scan *scan, const Hit *hit) {
    return hit->meanings.count
               ? best_prior(scan->meanings.items + hit->meanings.first, hit->meanings.count) : 0;
}

/* A symbol or an abbreviation, as against words. */
static inline bool is_short(const Scan *scan, Span span) {
    uint32_t start = scan->starts.items[span.first];
    Bytes text = {scan->ascii.items + start, scan->ends.items[span.last] - start};
    return text.size <= 10 && (text.size <= 3 || count_of(text, is_lower) + 1 < text.size ||
                               is_digit(text.data[text.size - 1]));
}

#endif
