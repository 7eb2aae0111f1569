/* The index file's layout and hash. docs/architecture.md describes it; layout.py writes it. */
#ifndef MAMBA_FORMAT_H
#define MAMBA_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Indexes are little-endian, and are read in place."
#endif

#define INDEX_MAGIC "\x89MDX\r\n\x1a\n"
enum { FORMAT_VERSION = 2, FOLD_VERSION = 1 };

typedef enum { PROFILE_MAMBA, PROFILE_JENSENLAB, PROFILE_COUNT } Profile;

/* The sections that every scan reads, in the order of format 1, whose rows have no tags.
   layout.py declares all sections; `index_section` finds any other by its tag. */
enum { ENTITIES, RECORDS, SLOTS, NEAR_FILTER, FAR_FILTER, WORDS, SECTION_COUNT };
#define SECTION_TAGS "Ents" "Recs" "Slot" "Near" "Far " "Word"

enum {
    HEADER_VERSIONS = 8,  /* u32 each: format, folding, profile, number of sections */
    HEADER_SECTIONS = 32, /* for each: u64 offset, u64 size, u32 CRC-32, its tag */
    SECTION_ROW = 24,
    TAG_SIZE = 4,
};

/* Every index numbers the built-in types alike. Its own follow. */
enum { GENE, CHEMICAL, ORGANISM, DISEASE, TISSUE, COMPONENT, BUILT_IN_TYPES, MAX_TYPES = 256 };

/* An entity: u32 organism, u32 serial, u8 type, u16 sizes of the id, name and extras that
   follow. Its handle is its offset in units of four bytes; the top bit picks the layer. */
enum { ENTITY_HEAD = 15, ENTITY_UNIT = 4, HANDLE_LAYER_SHIFT = 31 };
#define TERM_LAYER (UINT32_C(3) << 30) /* Both top bits mark a caller's term. */
#define PATTERN_ENTITY (UINT32_MAX - 1) /* A variant, whose id is computed from its mention. */

/* A record holds all that folds to one key, as entries: u16 text size, u16 item count, u8 kind,
   the text as written, the items. */
enum { ENTRY_HEAD = 5, ENTRY_KIND = 7, ENTRY_NOT_LAST = 128, RECORDS_PADDING = 8 };
typedef enum {
    NAME, NAME_EXACT_CASE, NAME_VERBATIM, NAME_NEVER, /* items: u32 handle, u8 type, u8 rules */
    BLOCK, ALLOW,                                     /* no items */
    BLOCK_IN, ALLOW_IN,                               /* items: u64 hash of a document's id */
} EntryKind;
enum { MEANING_SIZE = 6, DOCUMENT_SIZE = 8 };
enum { RULE_EXACT_CASE = 1, RULE_DEFINED_ONLY = 2, RULE_FALLBACK = 4, RULE_OWN = 8 };
enum { PRIOR_SHIFT = 4 }; /* The top half of the rules byte is the meaning's prior. */
/* The lowest prior of each band, as dictionary/priors.py has them. */
enum { PLAIN_PRIOR = 5, USUAL_PRIOR = 11, OWN_NAME_PRIOR = 12, RENOWNED_PRIOR = 14 };

/* A slot: 40 bits of record offset plus one, 23 bits of the hash, and a bit to say that a later
   slot has the same 23 bits, so that a probe can usually stop at its first fit. */
#define SLOT_RECORD ((UINT64_C(1) << 40) - 1)
#define SLOT_SHARED (UINT64_C(1) << 63)
#define SLOT_PRINT (~(SLOT_RECORD | SLOT_SHARED))

/* A word: 23 bits of its hash over these flags, then one cue bit for each built-in type. */
enum { WORD_ORDINARY = 1, WORD_FUNCTION = 2, WORD_UNIT = 4, WORD_CUE_SHIFT = 3, WORD_FLAGS = 511 };

static inline uint16_t load16(const uint8_t *p) { uint16_t v; memcpy(&v, p, 2); return v; }
static inline uint32_t load32(const uint8_t *p) { uint32_t v; memcpy(&v, p, 4); return v; }
static inline uint64_t load64(const uint8_t *p) { uint64_t v; memcpy(&v, p, 8); return v; }

/* A key is hashed a block at a time. The hash after each block but the last goes into the
   filters too, as a mark that some name continues from there. */
enum { BLOCK_SIZE = 8, CONTINUES = BLOCK_SIZE + 1 };

static const uint64_t FIRST_BYTES[CONTINUES + 1] = {
    0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
    UINT64_MAX, UINT64_MAX,
};

/* `rest` is what remains of the key, this block included, or CONTINUES if that is more. */
static inline uint64_t hash_block(uint64_t state, uint64_t block, unsigned rest) {
    uint64_t hash = (state ^ (block & FIRST_BYTES[rest])) * UINT64_C(0x9e3779b97f4a7c15) + rest;
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

/* Blocked Bloom filters: three bits in one word. The near filter has the first blocks, which
   every token probes, and is small enough to stay in the processor's cache. */
static inline size_t filter_offset(uint64_t hash, size_t words) {
    return ((size_t)hash & (words - 1)) * 8;
}

static inline uint64_t filter_bits(uint64_t hash) {
    const uint64_t one = 1;
    return one << (hash >> 58) | one << (hash >> 52 & 63) | one << (hash >> 46 & 63);
}

static inline bool filter_holds(uint64_t word, uint64_t hash) {
    return word >> (hash >> 58) & word >> (hash >> 52 & 63) & word >> (hash >> 46 & 63) & 1;
}

static inline size_t home_slot(uint64_t hash, size_t slot_count) {
    return (size_t)((hash >> 32) * (uint32_t)slot_count >> 32);
}

static inline uint64_t slot_print(uint64_t hash) { return hash << 40 & SLOT_PRINT; }

#endif
