/* Folding one character. Compiling and scanning both come here. */
#ifndef MAMBA_FOLD_H
#define MAMBA_FOLD_H

#include "kernel.h"

/* The first three make up tokens. */
typedef enum { WORD, CAPITAL, PUNCTUATION, SPACE, HYPHEN, ACCENT, IGNORED } Class;

enum { MAX_FOLDED = 36 };

typedef struct {
    Class class;
    unsigned size;
    uint8_t bytes[MAX_FOLDED]; /* UTF-8, in lower case */
} Folded;

void fold_beyond_ascii(uint32_t character, Folded *folded);
unsigned encode_utf8(uint32_t character, uint8_t *out);
/* Takes a character off the front of `text`, which is not empty. Safe on any bytes. */
uint32_t take_utf8(Bytes *text);

static inline Class ascii_class(unsigned byte) {
    if (byte - 'a' < 26 || byte - '0' < 10) return WORD;
    if (byte - 'A' < 26) return CAPITAL;
    if (byte - '\t' < 5 || byte - 0x1c < 5) return SPACE;
    return byte == '-' ? HYPHEN : PUNCTUATION;
}

static inline void fold(uint32_t character, Folded *folded) {
    if (character >= 0x80) {
        fold_beyond_ascii(character, folded);
        return;
    }
    folded->class = ascii_class(character);
    folded->size = folded->class <= PUNCTUATION;
    folded->bytes[0] = (uint8_t)(folded->class == CAPITAL ? character | 0x20 : character);
}

#endif
