/* Hashing whole keys, and filling the table and filters of a new index. */
#include "compile.h"

/* Hashes the next block of `key`, and takes it off. */
static inline uint64_t take_block(uint64_t state, Bytes *key) {
    unsigned rest = key->size > BLOCK_SIZE ? CONTINUES : (unsigned)key->size;
    unsigned size = rest == CONTINUES ? BLOCK_SIZE : rest;
    uint64_t block = 0;
    /* Loads that may overlap, but stay inside the key. */
    if (size >= 4)
        block = load32(key->data) | (uint64_t)load32(key->data + size - 4) << (size - 4) * 8;
    else
        block = key->data[0] | (uint32_t)key->data[size / 2] << size / 2 * 8 |
                (uint32_t)key->data[size - 1] << (size - 1) * 8;
    key->data += size;
    key->size -= size;
    return hash_block(state, block, rest);
}

uint64_t hash_key(Bytes key) {
    uint64_t hash = 0;
    while (key.size) hash = take_block(hash, &key);
    return hash;
}

static void set_bits(uint8_t *word, uint64_t bits) {
    bits |= load64(word);
    memcpy(word, &bits, 8);
}

bool table_insert(Table *table, Bytes key, uint64_t record) {
    if (!table->filter_words[0] || !table->filter_words[1] || record >= SLOT_RECORD) return false;
    uint64_t hash = 0;
    for (unsigned far = 0; key.size; far = 1) {
        hash = take_block(hash, &key);
        set_bits(table->filters[far] + filter_offset(hash, table->filter_words[far]),
                 filter_bits(hash));
    }
    size_t at = home_slot(hash, table->slot_count);
    for (size_t step = 0; step < table->slot_count; step++) {
        uint8_t *slot = table->slots + at * 8;
        if (!load64(slot)) {
            set_bits(slot, slot_print(hash) | (record + 1));
            return true;
        }
        if ((load64(slot) & SLOT_PRINT) == slot_print(hash)) set_bits(slot, SLOT_SHARED);
        if (++at == table->slot_count) at = 0;
    }
    return false;
}
