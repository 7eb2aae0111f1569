/* A growing output buffer. Make room first; the writes do not check. */
#ifndef MAMBA_BUFFER_H
#define MAMBA_BUFFER_H

#include "binding.h"

typedef struct {
    uint8_t *start, *at, *end;
} Buffer;

static inline bool make_room(Buffer *out, uint64_t size) {
    if (size <= (uint64_t)(out->end - out->at)) return true;
    size_t used = (size_t)(out->at - out->start);
    uint64_t capacity = (used + size) * 2;
    uint8_t *start = capacity > PY_SSIZE_T_MAX ? NULL : PyMem_Realloc(out->start, (size_t)capacity);
    if (start) *out = (Buffer){start, start + used, start + capacity};
    return start;
}

#define WRITE(out, literal) \
    (memcpy((out)->at, literal, sizeof literal - 1), (out)->at += sizeof literal - 1)

static inline void write_number(Buffer *out, uint32_t number) {
    uint8_t digits[10];
    unsigned count = 0;
    do digits[count++] = (uint8_t)('0' + number % 10);
    while (number /= 10);
    while (count) *out->at++ = digits[--count];
}

/* As Python writes it: 0.25, 0.0, 1.0. */
static inline void write_score(Buffer *out, unsigned score) {
    *out->at++ = (uint8_t)('0' + score / FULL_SCORE);
    *out->at++ = '.';
    score %= FULL_SCORE;
    do *out->at++ = (uint8_t)('0' + score * 10 / FULL_SCORE);
    while ((score = score * 10 % FULL_SCORE));
}

#endif
