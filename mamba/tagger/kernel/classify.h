/* Sorting ASCII bytes into classes many at a time: SSE2, NEON, or plain C. */
#ifndef MAMBA_CLASSIFY_H
#define MAMBA_CLASSIFY_H

#include "fold.h"

/* A bit for each of 64 bytes. What is in neither mask is punctuation. */
typedef struct {
    uint64_t words, gaps;
} Masks;

#if defined(__SSE2__) && !defined(MAMBA_PORTABLE)
#include <emmintrin.h>

static inline __m128i within(__m128i bytes, char first, char count) {
    __m128i shifted = _mm_add_epi8(bytes, _mm_set1_epi8((char)(0x80 - first)));
    return _mm_cmplt_epi8(shifted, _mm_set1_epi8((char)(-128 + count)));
}

static inline Masks classify64(const uint8_t *text) {
    Masks masks = {0, 0};
    for (unsigned at = 0; at < 64; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(text + at));
        __m128i letters = within(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 26);
        __m128i spaces = _mm_or_si128(within(bytes, '\t', 5), within(bytes, 0x1c, 5));
        __m128i words = _mm_or_si128(letters, within(bytes, '0', 10));
        __m128i gaps = _mm_or_si128(spaces, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('-')));
        masks.words |= (uint64_t)_mm_movemask_epi8(words) << at;
        masks.gaps |= (uint64_t)_mm_movemask_epi8(gaps) << at;
    }
    return masks;
}

static inline void lower16(uint8_t *out, const uint8_t *text) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)text);
    __m128i case_bits = _mm_and_si128(within(bytes, 'A', 26), _mm_set1_epi8(0x20));
    _mm_storeu_si128((__m128i *)out, _mm_or_si128(bytes, case_bits));
}

#elif defined(__ARM_NEON) && !defined(MAMBA_PORTABLE)
#include <arm_neon.h>

static inline uint8x16_t within(uint8x16_t bytes, uint8_t first, uint8_t count) {
    return vcltq_u8(vsubq_u8(bytes, vdupq_n_u8(first)), vdupq_n_u8(count));
}

static inline uint64_t to_bits(uint8x16_t lanes) {
    static const uint8_t WEIGHTS[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64x2_t sums = vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vandq_u8(lanes, vld1q_u8(WEIGHTS)))));
    return vgetq_lane_u64(sums, 0) | vgetq_lane_u64(sums, 1) << 8;
}

static inline Masks classify64(const uint8_t *text) {
    Masks masks = {0, 0};
    for (unsigned at = 0; at < 64; at += 16) {
        uint8x16_t bytes = vld1q_u8(text + at);
        uint8x16_t letters = within(vorrq_u8(bytes, vdupq_n_u8(0x20)), 'a', 26);
        uint8x16_t spaces = vorrq_u8(within(bytes, '\t', 5), within(bytes, 0x1c, 5));
        masks.words |= to_bits(vorrq_u8(letters, within(bytes, '0', 10))) << at;
        masks.gaps |= to_bits(vorrq_u8(spaces, vceqq_u8(bytes, vdupq_n_u8('-')))) << at;
    }
    return masks;
}

static inline void lower16(uint8_t *out, const uint8_t *text) {
    uint8x16_t bytes = vld1q_u8(text);
    vst1q_u8(out, vorrq_u8(bytes, vandq_u8(within(bytes, 'A', 26), vdupq_n_u8(0x20))));
}

#else

static inline Masks classify64(const uint8_t *text) {
    Masks masks = {0, 0};
    for (unsigned at = 0; at < 64; at++) {
        Class class = ascii_class(text[at]);
        masks.words |= (uint64_t)(class <= CAPITAL) << at;
        masks.gaps |= (uint64_t)(class > PUNCTUATION) << at;
    }
    return masks;
}

static inline void lower16(uint8_t *out, const uint8_t *text) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    for (unsigned at = 0; at < 16; at += 8) {
        uint64_t bytes = load64(text + at) & each * 0x7f;
        uint64_t capitals = (bytes + each * (0x80 - 'A')) & ~(bytes + each * (0x7f - 'Z'));
        bytes |= (capitals & each * 0x80) >> 2;
        memcpy(out + at, &bytes, 8);
    }
}

#endif
#endif
