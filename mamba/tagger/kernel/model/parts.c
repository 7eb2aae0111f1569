/* Reads a model's parts. A table's size is a power of two that is checked here, and every place in
   it is a hash of that many bits, so no later step can leave it. */
#include "model.h"

enum { LEAST_BITS = 4, MOST_BITS = 22 };

bool take_part(Bytes *model, Part *part) {
    const uint8_t *head = model->data;
    if (model->size < PART_HEAD || head[0] != MODEL_VERSION) return false;
    for (unsigned at = 2; at < 6; at++)
        if (head[at] < LEAST_BITS || head[at] > MOST_BITS) return false;
    *part = (Part){.lanes = head[1], .lexicon_bits = head[2], .class_bits = head[3],
                   .word_bits = head[4], .judge_bits = head[5],
                   .types = head + PART_TYPES, .codes = head + PART_CODES};

    size_t rows = PART_HEAD + ((size_t)BUCKET_SIZE << part->lexicon_bits);
    size_t judge =
        rows + ((size_t)ROW_SIZE << part->class_bits) + ((size_t)ROW_SIZE << part->word_bits);
    size_t size = judge + ((size_t)COLUMNS * JUDGE_SLOT_SIZE << part->judge_bits);
    if (size > model->size) return false;
    part->lexicon = head + PART_HEAD;
    part->rows = head + rows;
    part->judge = head + judge;
    *model = (Bytes){head + size, model->size - size};
    return true;
}

bool is_model(Bytes model) {
    Part part;
    for (unsigned count = 0; model.size; count++)
        if (count == MOST_PARTS || !take_part(&model, &part)) return false;
    return true;
}

uint32_t hash_of_word(Bytes padded_key) { return hash_word(padded_key); }
