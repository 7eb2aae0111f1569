/* Writes matches as tab-separated rows, if no cell needs the care of formats/tsv.py. */
#include "buffer.h"

#include "../kernel/scan.h"

enum { NUMBERS_AND_TABS = 32 };

/* With a separator after it. False if it is not plain ASCII, or could start a formula. */
static bool write_cell(Buffer *out, Bytes cell, uint8_t separator) {
    if (!cell.size || strchr("=+-@\"' ", cell.data[0])) return false;
    if (!make_room(out, cell.size + NUMBERS_AND_TABS)) return false;
    bool plain = true;
    for (size_t at = 0; at < cell.size; at++)
        plain &= ((uint8_t)(cell.data[at] - ' ') < 0x7f - ' ') & (cell.data[at] != '\\');
    memcpy(out->at, cell.data, cell.size);
    out->at += cell.size;
    *out->at++ = separator;
    return plain;
}

static bool write_row(Buffer *out, const Matches *self, const Text *text, Match match) {
    uint8_t name[256];
    if (match.end - match.start > sizeof name) return false;
    for (uint32_t at = match.start; at < match.end; at++)
        name[at - match.start] = (uint8_t)Py_MIN(character_at(text, at), NOT_ASCII);
    write_number(out, match.start);
    WRITE(out, "\t");
    write_number(out, match.end);
    WRITE(out, "\t");

    PyObject *type = PyTuple_GET_ITEM(self->scanner->type_names, match.type);
    if (!PyUnicode_IS_ASCII(type) || !write_cell(out, (Bytes){name, match.end - match.start}, '\t') ||
        !write_cell(out, (Bytes){PyUnicode_DATA(type), (size_t)PyUnicode_GET_LENGTH(type)}, '\t'))
        return false;

    Bytes preferred = {NULL, 0};
    for (uint32_t i = 0; i < match.entity_count; i++) {
        Entity entity;
        uint32_t handle = self->found.entities[match.first_entity + i];
        if (dictionary_entity(&self->scanner->dictionary, handle, &entity) ||
            !write_cell(out, entity.id, i + 1 < match.entity_count ? '|' : '\t'))
            return false;
        if (!i) preferred = entity.name;
    }
    return write_cell(out, preferred, '\n');
}

PyObject *matches_to_plain_tsv(Matches *self, PyObject *document) {
    Text text;
    Py_ssize_t size;
    const char *id = PyUnicode_AsUTF8AndSize(document, &size);
    if (!id || read_text(self->text, &text) < 0) return NULL;

    Buffer out = {NULL, NULL, NULL};
    bool plain = make_room(&out, ((uint64_t)self->found.count + 1) * NUMBERS_AND_TABS);
    for (size_t i = 0; i < self->found.count && plain; i++)
        plain = write_cell(&out, (Bytes){(const uint8_t *)id, (size_t)size}, '\t') &&
                write_row(&out, self, &text, self->found.matches[i]);
    PyObject *rows = plain ? PyBytes_FromStringAndSize((const char *)out.start, out.at - out.start)
                           : Py_NewRef(Py_None);
    PyMem_Free(out.start);
    return rows;
}
