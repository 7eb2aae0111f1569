/* Looks up every token among the clue words, without a branch. */
#include "clues.h"

enum {
    SETS_A_RULE_OFF = CLUE_ORGANISM | CLUE_CONJUNCTION | CLUE_MONTH | CLUE_LABEL | CLUE_ADDRESS |
                      CLUE_RESIDUE | CLUE_ET | CLUE_STOP | CLUE_DIGIT,
};

static inline uint64_t digits_in(uint64_t bytes) {
    const uint64_t each = UINT64_C(0x0101010101010101), low = bytes & each * 0x7f;
    return (low + each * (0x80 - '0')) & ~(low + each * (0x7f - '9')) & ~bytes & each * 0x80;
}

static inline uint32_t clues_in_slot(const uint8_t *table, uint64_t number, uint32_t print) {
    uint64_t slot = load64(table + (number & (CLUE_SLOTS - 1)) * CLUE_SLOT_SIZE);
    return (uint32_t)(slot >> 32) & -(uint32_t)((uint32_t)slot == print);
}

void read_clues(Scan *scan) {
    const uint32_t tokens = token_count(scan), *key_starts = scan->key_starts.items;
    scan->clues.count = scan->marked.count = 0;
    RESERVE(scan, scan->clues, tokens + 1);
    const uint8_t *key = scan->key.items, *table = scan->dictionary->guide.clues.data;
    uint32_t *clues = scan->clues.items, all = 0;
    for (uint32_t token = 0; token < tokens;) {
        const uint32_t end = tokens - token < CHUNK ? tokens : token + CHUNK;
        RESERVE(scan, scan->marked, CHUNK);
        uint32_t *marked = scan->marked.items + scan->marked.count;
        for (; token < end; token++) {
            /* A word is known by its size and its first and last eight bytes. */
            const uint32_t size = key_starts[token + 1] - key_starts[token];
            const uint32_t used = size < BLOCK_SIZE ? size : BLOCK_SIZE;
            const uint8_t *word = key + key_starts[token];
            uint64_t head = load64(word) & FIRST_BYTES[used];
            uint64_t tail = load64(word + size - used) & FIRST_BYTES[used];
            uint64_t hash = head * UINT64_C(0x9e3779b97f4a7c15) + size;
            hash = (hash ^ hash >> 32 ^ tail) * UINT64_C(0xd6e8feb86659fd93);
            const uint32_t print = (uint32_t)(hash >> 8);
            const uint32_t found = clues_in_slot(table, hash >> 53, print) |
                                   clues_in_slot(table, hash >> 40, print) |
                                   (digits_in(head) | digits_in(tail) ? CLUE_DIGIT : 0);
            clues[token] = found;
            all |= found;
            *marked = token;
            marked += (found & SETS_A_RULE_OFF) != 0;
        }
        scan->marked.count = (size_t)(marked - scan->marked.items);
    }
    scan->clues.count = tokens;
    scan->all_clues = all;
}
