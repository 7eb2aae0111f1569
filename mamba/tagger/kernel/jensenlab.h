/* The matching rules of JensenLab's tagger, on our tokens, keys and probe. docs/tagcorpus.md
   states them. */
#ifndef MAMBA_JENSENLAB_H
#define MAMBA_JENSENLAB_H

#include "scan.h"

static inline bool follows_jensenlab(const Dictionary *dictionary) {
    return dictionary->layers[0].profile == PROFILE_JENSENLAB;
}

static inline Text slice(const Text *text, uint32_t start, uint32_t end) {
    const uint8_t *data = (const uint8_t *)text->data + (size_t)start * text->width;
    return (Text){.data = data, .width = text->width, .length = end - start};
}

static inline bool is_blank(uint32_t character) { return character == ' ' || character - '\t' < 5; }

/* Only ASCII parts words, and `%` does not. */
static inline bool is_separator(uint32_t character) {
    return character < 0x80 && !is_digit(character) && !is_lower(character | 0x20) &&
           character != '%';
}

/* jensenlab.c */
void find_jensenlab_hits(Scan *scan);
void look_up_jensenlab_name(Scan *scan);
/* For a hit that no record gave. */
bool may_match(const Scan *scan, const Hit *hit);

/* jensenlab_acronyms.c */
void apply_acronyms(Scan *scan);

/* jensenlab_text.c */
bool has_jensenlab_key(const Text *text, Bytes name);
bool is_written_as(const Text *text, Bytes name);
uint32_t jensenlab_token_count(const Text *text);

/* taxa.c: the filter on genes, for either profile */
void keep_wanted_taxa(Scan *scan);

#endif
