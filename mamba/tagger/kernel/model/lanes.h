/* Eight 16-bit numbers, one for each type that a part of the model learns: SSE2, NEON, or plain C.
   Sums saturate, so all three agree whatever the weights. */
#ifndef MAMBA_LANES_H
#define MAMBA_LANES_H

#include "state.h"

/* Half a row holds two signed bytes for each lane, side by side. A few rows are summed as they
   are, with `plus_bytes`, before `lower_bytes` and `upper_bytes` take the two apart. */

#if defined(__SSE2__) && !defined(MAMBA_PORTABLE)
#include <emmintrin.h>

typedef __m128i Lanes;
static inline Lanes lanes_of(int16_t value) { return _mm_set1_epi16(value); }
static inline Lanes lanes_at(const void *from) { return _mm_loadu_si128((const __m128i *)from); }
static inline void put_lanes(int16_t *to, Lanes a) { _mm_storeu_si128((__m128i *)to, a); }
static inline Lanes plus(Lanes a, Lanes b) { return _mm_adds_epi16(a, b); }
static inline Lanes minus(Lanes a, Lanes b) { return _mm_subs_epi16(a, b); }
static inline Lanes larger(Lanes a, Lanes b) { return _mm_max_epi16(a, b); }
static inline Lanes plus_bytes(Lanes a, Lanes b) { return _mm_adds_epi8(a, b); }
static inline Lanes upper_bytes(Lanes a) { return _mm_srai_epi16(a, 8); }
static inline Lanes lower_bytes(Lanes a) { return upper_bytes(_mm_slli_epi16(a, 8)); }
/* A bit for each lane. */
static inline unsigned lanes_above(Lanes a, Lanes b) {
    return (unsigned)_mm_movemask_epi8(_mm_packs_epi16(_mm_cmpgt_epi16(a, b), _mm_setzero_si128()));
}

#elif defined(__ARM_NEON) && !defined(MAMBA_PORTABLE)
#include <arm_neon.h>

typedef int16x8_t Lanes;
static inline Lanes lanes_of(int16_t value) { return vdupq_n_s16(value); }
static inline Lanes lanes_at(const void *from) { return vreinterpretq_s16_u8(vld1q_u8(from)); }
static inline void put_lanes(int16_t *to, Lanes a) { vst1q_s16(to, a); }
static inline Lanes plus(Lanes a, Lanes b) { return vqaddq_s16(a, b); }
static inline Lanes minus(Lanes a, Lanes b) { return vqsubq_s16(a, b); }
static inline Lanes larger(Lanes a, Lanes b) { return vmaxq_s16(a, b); }
static inline Lanes plus_bytes(Lanes a, Lanes b) {
    return vreinterpretq_s16_s8(vqaddq_s8(vreinterpretq_s8_s16(a), vreinterpretq_s8_s16(b)));
}
static inline Lanes upper_bytes(Lanes a) { return vshrq_n_s16(a, 8); }
static inline Lanes lower_bytes(Lanes a) { return vmovl_s8(vmovn_s16(a)); }
static inline unsigned lanes_above(Lanes a, Lanes b) {
    static const uint16_t BITS[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64x2_t sums = vpaddlq_u32(vpaddlq_u16(vandq_u16(vcgtq_s16(a, b), vld1q_u16(BITS))));
    return (unsigned)(vgetq_lane_u64(sums, 0) + vgetq_lane_u64(sums, 1));
}

#else

typedef struct {
    int16_t at[LANES];
} Lanes;

#define EACH_LANE(value)                                                                      \
    Lanes result;                                                                             \
    for (unsigned i = 0; i < LANES; i++) result.at[i] = (int16_t)(value);                     \
    return result

static inline int saturated(int sum) { return clamp(sum, INT16_MIN, INT16_MAX); }
static inline Lanes lanes_of(int16_t value) { EACH_LANE(value); }
static inline Lanes lanes_at(const void *from) { EACH_LANE(load16((const uint8_t *)from + 2 * i)); }
static inline void put_lanes(int16_t *to, Lanes a) { memcpy(to, a.at, sizeof a.at); }
static inline Lanes plus(Lanes a, Lanes b) { EACH_LANE(saturated(a.at[i] + b.at[i])); }
static inline Lanes minus(Lanes a, Lanes b) { EACH_LANE(saturated(a.at[i] - b.at[i])); }
static inline Lanes larger(Lanes a, Lanes b) { EACH_LANE(a.at[i] > b.at[i] ? a.at[i] : b.at[i]); }
static inline Lanes plus_bytes(Lanes a, Lanes b) {
    int8_t sums[2 * LANES], more[2 * LANES];
    memcpy(sums, &a, sizeof a);
    memcpy(more, &b, sizeof b);
    for (unsigned i = 0; i < 2 * LANES; i++)
        sums[i] = (int8_t)clamp(sums[i] + more[i], INT8_MIN, INT8_MAX);
    return lanes_at(sums);
}
static inline Lanes upper_bytes(Lanes a) { EACH_LANE((int8_t)((uint16_t)a.at[i] >> 8)); }
static inline Lanes lower_bytes(Lanes a) { EACH_LANE((int8_t)a.at[i]); }
static inline unsigned lanes_above(Lanes a, Lanes b) {
    unsigned bits = 0;
    for (unsigned i = 0; i < LANES; i++) bits |= (unsigned)(a.at[i] > b.at[i]) << i;
    return bits;
}

#endif
#endif
