/* Writes matches as JSON straight from the kernel's arrays. */
#include "buffer.h"

#include "../kernel/fold.h"
#include "../kernel/scan.h"

_Static_assert(MATCH_FIELD_COUNT == 6, "write_match must write every field");

enum { LONGEST_ESCAPE = 6, FIELD_NAMES_AND_NUMBERS = 96 };

static inline uint8_t *write_character(uint8_t *at, uint32_t character) {
    /* UTF-8 cannot hold a lone surrogate, but an escape can. */
    if (character < ' ' || character - 0xd800 < 0x800) {
        *at++ = '\\';
        *at++ = 'u';
        for (int shift = 12; shift >= 0; shift -= 4)
            *at++ = (uint8_t)"0123456789abcdef"[character >> shift & 15];
        return at;
    }
    if (character >= 0x80) return at + encode_utf8(character, at);
    if (character == '"' || character == '\\') *at++ = '\\';
    *at++ = (uint8_t)character;
    return at;
}

static bool write_string(Buffer *out, Bytes utf8) {
    if (!make_room(out, utf8.size * LONGEST_ESCAPE + FIELD_NAMES_AND_NUMBERS)) return false;
    uint8_t *at = out->at;
    *at++ = '"';
    for (size_t i = 0; i < utf8.size; i++) {
        if (utf8.data[i] < 0x80) at = write_character(at, utf8.data[i]);
        else *at++ = utf8.data[i];
    }
    *at++ = '"';
    out->at = at;
    return true;
}

static Status write_match(Buffer *out, const Matches *self, const Text *text, Match match) {
    if (!make_room(out, (uint64_t)(match.end - match.start) * LONGEST_ESCAPE +
                            FIELD_NAMES_AND_NUMBERS))
        return STATUS_NO_MEMORY;
    WRITE(out, "{\"start\":");
    write_number(out, match.start);
    WRITE(out, ",\"end\":");
    write_number(out, match.end);
    WRITE(out, ",\"text\":\"");
    for (uint32_t at = match.start; at < match.end; at++)
        out->at = write_character(out->at, character_at(text, at));
    WRITE(out, "\",\"type\":");

    Py_ssize_t size;
    const char *type =
        PyUnicode_AsUTF8AndSize(PyTuple_GET_ITEM(self->scanner->type_names, match.type), &size);
    if (!type || !write_string(out, (Bytes){(const uint8_t *)type, (size_t)size}))
        return STATUS_NO_MEMORY;

    WRITE(out, ",\"ids\":[");
    Bytes name = {NULL, 0};
    VariantId room;
    for (uint32_t i = 0; i < match.entity_count; i++) {
        Entity entity;
        uint32_t handle = self->found.entities[match.first_entity + i];
        if (match_entity(&self->scanner->dictionary, text, match, handle, &room, &entity))
            return STATUS_DAMAGED;
        if (i) WRITE(out, ",");
        else name = entity.name;
        if (!write_string(out, entity.id)) return STATUS_NO_MEMORY;
    }
    WRITE(out, "],\"name\":");
    if (!write_string(out, name)) return STATUS_NO_MEMORY;
    WRITE(out, "}");
    return STATUS_OK;
}

PyObject *matches_to_json(Matches *self, PyObject *args, PyObject *keywords) {
    size_t start, stop;
    Text text;
    Buffer out = {NULL, NULL, NULL};
    if (read_slice(self, args, keywords, &start, &stop) < 0 || read_text(self->text, &text) < 0)
        return NULL;
    if (!make_room(&out, ((uint64_t)(stop - start) + 1) * FIELD_NAMES_AND_NUMBERS))
        return PyErr_NoMemory();

    Status status = STATUS_OK;
    WRITE(&out, "[");
    for (size_t i = start; i < stop && status == STATUS_OK; i++) {
        take_turns(i - start);
        if (i > start) WRITE(&out, ",");
        status = write_match(&out, self, &text, self->found.matches[i]);
    }
    PyObject *json = NULL;
    if (status == STATUS_OK && guard_check(self->scanner->guard) == 0) {
        WRITE(&out, "]");
        json = PyBytes_FromStringAndSize((const char *)out.start, out.at - out.start);
    } else {
        raise_status(self->scanner, status);
    }
    PyMem_Free(out.start);
    return json;
}
