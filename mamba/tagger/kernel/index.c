/* Reading a mapped index. Nothing in the file is trusted: every offset is checked. */
#include "scan.h"

static bool is_table(Bytes section, size_t item_size) {
    size_t count = section.size / item_size;
    return count && !(count & (count - 1));
}

static Status read_row(Bytes file, uint32_t number, Bytes *section) {
    const uint8_t *row = file.data + HEADER_SECTIONS + (size_t)number * SECTION_ROW;
    uint64_t offset = load64(row), size = load64(row + 8);
    if (offset > file.size || size > file.size - offset) return STATUS_DAMAGED;
    *section = (Bytes){file.data + offset, (size_t)size};
    return STATUS_OK;
}

Status index_section(const Index *index, const char *tag, Bytes *section) {
    const uint8_t *tags = index->file.data + HEADER_SECTIONS + SECTION_ROW - TAG_SIZE;
    for (uint32_t row = 0; row < index->tagged_rows; row++)
        if (!memcmp(tags + (size_t)row * SECTION_ROW, tag, TAG_SIZE))
            return read_row(index->file, row, section);
    *section = (Bytes){index->file.data, 0};
    return STATUS_OK;
}

Status index_open(Index *index, Bytes file) {
    if (file.size < HEADER_SECTIONS || memcmp(file.data, INDEX_MAGIC, 8)) return STATUS_DAMAGED;
    const uint8_t *versions = file.data + HEADER_VERSIONS;
    uint32_t format = load32(versions), profile = load32(versions + 8);
    uint32_t rows = format == 1 ? SECTION_COUNT : load32(versions + 12);
    if (!format || format > FORMAT_VERSION || load32(versions + 4) != FOLD_VERSION ||
        profile >= PROFILE_COUNT || rows > (file.size - HEADER_SECTIONS) / SECTION_ROW)
        return STATUS_DAMAGED;
    *index = (Index){.profile = (Profile)profile, .file = file};
    index->tagged_rows = format == 1 ? 0 : rows;

    Bytes *sections = index->sections;
    for (unsigned at = 0; at < SECTION_COUNT; at++)
        if (format == 1 ? read_row(file, at, &sections[at])
                        : index_section(index, &SECTION_TAGS[at * TAG_SIZE], &sections[at]))
            return STATUS_DAMAGED;
    uint64_t slot_count = sections[SLOTS].size / 8;
    if (!slot_count || slot_count > UINT32_MAX || sections[RECORDS].size < RECORDS_PADDING ||
        !is_table(sections[NEAR_FILTER], 8) || !is_table(sections[FAR_FILTER], 8) ||
        !is_table(sections[WORDS], 4))
        return STATUS_DAMAGED;
    sections[RECORDS].size -= RECORDS_PADDING;
    return STATUS_OK;
}

Status dictionary_entity(const Dictionary *dictionary, uint32_t handle, Entity *entity) {
    if (handle == PATTERN_ENTITY && dictionary->guide.variant) {
        const Bytes none = {(const uint8_t *)"", 0};
        *entity = (Entity){0, none, none, none};
        return STATUS_OK;
    }
    uint32_t layer = handle >> HANDLE_LAYER_SHIFT;
    bool is_term = handle >= TERM_LAYER;
    if (!is_term && layer >= dictionary->layer_count) return STATUS_DAMAGED;
    Bytes entities =
        is_term ? dictionary->terms.entities : dictionary->layers[layer].sections[ENTITIES];
    uint32_t mark = is_term ? TERM_LAYER : layer << HANDLE_LAYER_SHIFT;
    uint64_t offset = (uint64_t)(handle ^ mark) * ENTITY_UNIT;
    if (offset + ENTITY_HEAD > entities.size) return STATUS_DAMAGED;

    const uint8_t *head = entities.data + offset;
    size_t id_size = load16(head + 9), name_size = load16(head + 11);
    size_t extras_size = load16(head + 13);
    if (offset + ENTITY_HEAD + id_size + name_size + extras_size > entities.size)
        return STATUS_DAMAGED;
    entity->organism = load32(head);
    entity->id = (Bytes){head + ENTITY_HEAD, id_size};
    entity->name = (Bytes){head + ENTITY_HEAD + id_size, name_size};
    entity->extras = (Bytes){entity->name.data + name_size, extras_size};
    return STATUS_OK;
}

unsigned look_up_word(Bytes words, Bytes word) {
    size_t count = words.size / 4;
    uint64_t hash = hash_key(word);
    uint32_t print = (uint32_t)(hash >> 32) & ~(uint32_t)WORD_FLAGS;
    for (size_t step = 0; step < count; step++) {
        uint32_t slot = load32(words.data + (((size_t)hash + step) & (count - 1)) * 4);
        if (!slot) break;
        if ((slot & ~(uint32_t)WORD_FLAGS) == print) return slot & WORD_FLAGS;
    }
    return 0;
}
