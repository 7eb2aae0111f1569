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
static inline uint32_t take_utf8(Bytes *text) {
    uint32_t character = text->data[0];
    size_t size = 1;
    if (character >= 0xc0) {
        size = 2u + (character >= 0xe0) + (character >= 0xf0);
        if (size > text->size) size = text->size;
        character &= 0x7fu >> size;
        for (size_t at = 1; at < size; at++) character = character << 6 | (text->data[at] & 0x3f);
    }
    text->data += size;
    text->size -= size;
    return character;
}

/* Looked up, since a branch on the class of each letter is a guess that often fails. */
static inline Class ascii_class(unsigned byte) {
    enum { w = WORD, C = CAPITAL, p = PUNCTUATION, s = SPACE, h = HYPHEN };
    static const uint8_t CLASSES[128] = {
        p, p, p, p, p, p, p, p, p, s, s, s, s, s, p, p,
        p, p, p, p, p, p, p, p, p, p, p, p, s, s, s, s,
        s, p, p, p, p, p, p, p, p, p, p, p, p, h, p, p,
        w, w, w, w, w, w, w, w, w, w, p, p, p, p, p, p,
        p, C, C, C, C, C, C, C, C, C, C, C, C, C, C, C,
        C, C, C, C, C, C, C, C, C, C, C, p, p, p, p, p,
        p, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w,
        w, w, w, w, w, w, w, w, w, w, w, p, p, p, p, p,
    };
    return (Class)CLASSES[byte & 127];
}

static inline void fold(uint32_t character, Folded *folded) {
    if (character >= 0x80) {
        fold_beyond_ascii(character, folded);
        return;
    }
    folded->class = ascii_class(character);
    folded->size = folded->class <= PUNCTUATION;
    folded->bytes[0] = (uint8_t)(character | (unsigned)(folded->class == CAPITAL) << 5);
}

#endif
