/* How closely a span follows a name with the same hash. */
#ifndef MAMBA_SPELLING_H
#define MAMBA_SPELLING_H

#include "scan.h"

typedef enum { UNLIKE, FOLDS_ALIKE, SAME_CASE, VERBATIM } Likeness;

/* Takes over where `compare_ascii` gave `likeness`. */
Likeness compare_closely(const Scan *scan, Span span, Bytes name, Likeness likeness);

/* The usual case: an ASCII name that the text has letter for letter. Both are padded. */
static inline Likeness compare_ascii(const uint8_t *text, Bytes name) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t differences = 0, faults = 0;
    for (size_t at = 0; at < name.size; at += 8) {
        uint64_t inside = FIRST_BYTES[name.size - at < 8 ? name.size - at : 8];
        uint64_t written = load64(text + at) & inside;
        uint64_t different = written ^ (load64(name.data + at) & inside);
        uint64_t lower = (written | each * 0x20) & each * 0x7f;
        uint64_t letters = (lower + each * (0x80 - 'a')) & ~(lower + each * (0x7f - 'z'));
        differences |= different;
        faults |= (different & ~((letters & each * 0x80) >> 2)) | (written & each * 0x80);
    }
    return (Likeness)(!faults * (FOLDS_ALIKE + !differences * (VERBATIM - FOLDS_ALIKE)));
}

static inline Likeness compare_spelling(const Scan *scan, Span span, Bytes name) {
    uint32_t start = scan->starts.items[span.first];
    Likeness likeness = UNLIKE;
    if (scan->ends.items[span.last] - start == name.size)
        likeness = compare_ascii(scan->ascii.items + start, name);
    bool settled = (likeness == VERBATIM) | ((likeness != UNLIKE) & (span.first == span.last));
    return settled ? likeness : compare_closely(scan, span, name, likeness);
}

#endif
