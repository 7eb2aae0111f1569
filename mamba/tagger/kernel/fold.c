#include "fold.h"

/* A row holds until the next one. An empty form means the character itself. */
static const struct {
    uint32_t first;
    uint8_t class;
    const char *form;
} TABLE[] = {
#include "fold_table.inc"
};

void fold_beyond_ascii(uint32_t character, Folded *folded) {
    size_t row = 0;
    for (size_t size = sizeof TABLE / sizeof *TABLE; size > 1; size -= size / 2)
        row += TABLE[row + size / 2].first <= character ? size / 2 : 0;

    folded->class = (Class)TABLE[row].class;
    folded->size = (unsigned)strlen(TABLE[row].form);
    memcpy(folded->bytes, TABLE[row].form, folded->size);
    if (!folded->size && folded->class <= PUNCTUATION)
        folded->size = encode_utf8(character, folded->bytes);
}

unsigned encode_utf8(uint32_t character, uint8_t *out) {
    static const uint8_t LEAD[] = {0, 0, 0xc0, 0xe0, 0xf0};
    unsigned size = 1u + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (unsigned at = size - 1; at > 0; at--, character >>= 6)
        out[at] = (uint8_t)(0x80 | (character & 0x3f));
    out[0] = (uint8_t)(LEAD[size] | character);
    return size;
}
