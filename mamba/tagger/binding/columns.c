/* Writes matches as the columns that formats/parquet.py hands to Arrow. */
#include "buffer.h"

#include "../kernel/fold.h"
#include "../kernel/scan.h"

_Static_assert(MATCH_FIELD_COUNT == 7, "write_match must write every field");

/* A column of strings is two: their sizes, and their bytes. */
enum {
    STARTS, ENDS, TEXT_SIZES, TEXTS, TYPE_SIZES, TYPES, ID_COUNTS, ID_SIZES, IDS, NAME_SIZES,
    NAMES, SCORES, COLUMN_COUNT
};
enum { LONGEST_CHARACTER = 4, REPLACEMENT = 0xfffd };

static inline bool write_bytes(Buffer *out, const void *data, size_t size) {
    if (!make_room(out, size)) return false;
    if (size) memcpy(out->at, data, size);
    out->at += size;
    return true;
}

static inline bool write_integer(Buffer *out, size_t number) {
    return write_bytes(out, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static inline bool write_string(Buffer *sizes, Bytes utf8) {
    return write_integer(sizes, utf8.size) && write_bytes(sizes + 1, utf8.data, utf8.size);
}

static bool write_mention(Buffer *sizes, const Text *text, Match match) {
    Buffer *out = sizes + 1;
    if (!make_room(out, (uint64_t)(match.end - match.start) * LONGEST_CHARACTER)) return false;
    const uint8_t *start = out->at;
    for (uint32_t at = match.start; at < match.end; at++) {
        uint32_t character = character_at(text, at);
        if (character < 0x80) *out->at++ = (uint8_t)character;
        else out->at += encode_utf8(character - 0xd800 < 0x800 ? REPLACEMENT : character, out->at);
    }
    return write_integer(sizes, (size_t)(out->at - start));
}

static Status write_match(Buffer *columns, const Matches *self, const Text *text, Match match) {
    Bytes name = {NULL, 0};
    VariantId room;
    for (uint32_t i = 0; i < match.entity_count; i++) {
        Entity entity;
        uint32_t handle = self->found.entities[match.first_entity + i];
        if (match_entity(&self->scanner->dictionary, text, match, handle, &room, &entity))
            return STATUS_DAMAGED;
        if (!i) name = entity.name;
        if (!write_string(columns + ID_SIZES, entity.id)) return STATUS_NO_MEMORY;
    }
    Py_ssize_t size;
    const char *type =
        PyUnicode_AsUTF8AndSize(PyTuple_GET_ITEM(self->scanner->type_names, match.type), &size);
    double score = self->found.is_scored ? (double)match.score / FULL_SCORE : NAN;
    bool is_written =
        type && write_integer(columns + STARTS, match.start) &&
        write_integer(columns + ENDS, match.end) &&
        write_mention(columns + TEXT_SIZES, text, match) &&
        write_string(columns + TYPE_SIZES, (Bytes){(const uint8_t *)type, (size_t)size}) &&
        write_integer(columns + ID_COUNTS, match.entity_count) &&
        write_string(columns + NAME_SIZES, name) &&
        write_bytes(columns + SCORES, &score, sizeof score);
    return is_written ? STATUS_OK : STATUS_NO_MEMORY;
}

PyObject *matches_to_columns(Matches *self, PyObject *Py_UNUSED(unused)) {
    Text text;
    if (read_text(self->text, &text) < 0) return NULL;
    prefetch_entity_records(self);
    Buffer columns[COLUMN_COUNT] = {{NULL, NULL, NULL}};
    Status status = STATUS_OK;
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (!make_room(columns + column, (self->found.count + 1) * sizeof(double)))
            status = STATUS_NO_MEMORY;
    for (size_t i = 0; i < self->found.count && status == STATUS_OK; take_turns(i++))
        status = write_match(columns, self, &text, self->found.matches[i]);

    PyObject *result = NULL;
    if (status != STATUS_OK) raise_status(self->scanner, status);
    else if (guard_check(self->scanner->guard) == 0) result = PyTuple_New(COLUMN_COUNT);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const Buffer out = columns[column];
        PyObject *bytes =
            result ? PyBytes_FromStringAndSize((const char *)out.start, out.at - out.start) : NULL;
        if (bytes) PyTuple_SET_ITEM(result, column, bytes);
        else Py_CLEAR(result);
        PyMem_Free(out.start);
    }
    return result;
}
