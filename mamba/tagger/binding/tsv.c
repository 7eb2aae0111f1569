/* Writes matches as tab-separated rows, if no cell needs the care of formats/tsv.py. */
#include "buffer.h"

#include "../kernel/fold.h"
#include "../kernel/scan.h"

_Static_assert(MATCH_FIELD_COUNT == 7, "write_row must write every field");

enum { NUMBERS_AND_TABS = 32, LONGEST_MENTION = 256 };

/* Spaces of every kind may hide a formula's first character. */
static bool is_plain_beyond_ascii(Bytes cell) {
    for (const uint8_t *start = cell.data; cell.size;) {
        bool is_first = cell.data == start;
        uint32_t character = take_utf8(&cell);
        if (character == 0x85 || character - 0x2028 < 2 || character - 0xd800 < 0x800 ||
            (is_first && Py_UNICODE_ISSPACE(character)))
            return false;
    }
    return true;
}

/* With a separator after it. False if it needs an escape, or could start a formula. */
static bool write_cell(Buffer *out, Bytes cell, uint8_t separator) {
    if (!cell.size || strchr("=+-@\"' ", cell.data[0])) return false;
    if (!make_room(out, cell.size + NUMBERS_AND_TABS)) return false;
    uint8_t escapes = 0, all_bits = 0;
    for (size_t at = 0; at < cell.size; at++) {
        escapes |= (cell.data[at] < ' ') | (cell.data[at] == '\\');
        all_bits |= cell.data[at];
    }
    memcpy(out->at, cell.data, cell.size);
    out->at += cell.size;
    *out->at++ = separator;
    return !escapes && (all_bits < 0x80 || is_plain_beyond_ascii(cell));
}

static bool write_row(Buffer *out, const Matches *self, const Text *text, Match match,
                      bool scores) {
    uint8_t mention[LONGEST_MENTION * 4];
    size_t size = 0;
    if (match.end - match.start > LONGEST_MENTION) return false;
    for (uint32_t at = match.start; at < match.end; at++) {
        uint32_t character = character_at(text, at);
        if (character < 0x80) mention[size++] = (uint8_t)character;
        else size += encode_utf8(character, mention + size);
    }
    write_number(out, match.start);
    WRITE(out, "\t");
    write_number(out, match.end);
    WRITE(out, "\t");

    PyObject *type = PyTuple_GET_ITEM(self->scanner->type_names, match.type);
    if (!PyUnicode_IS_ASCII(type) || !write_cell(out, (Bytes){mention, size}, '\t') ||
        !write_cell(out, (Bytes){PyUnicode_DATA(type), (size_t)PyUnicode_GET_LENGTH(type)}, '\t'))
        return false;

    Bytes preferred = {NULL, 0};
    VariantId room;
    for (uint32_t i = 0; i < match.entity_count; i++) {
        Entity entity;
        uint32_t handle = self->found.entities[match.first_entity + i];
        if (match_entity(&self->scanner->dictionary, text, match, handle, &room, &entity) ||
            !write_cell(out, entity.id, i + 1 < match.entity_count ? '|' : '\t'))
            return false;
        if (!i) preferred = entity.name;
    }
    if (!match.entity_count) WRITE(out, "\t\t");
    else if (!write_cell(out, preferred, '\t')) return false;
    if (!scores) out->at--;
    else if (self->found.is_scored) write_score(out, match.score);
    WRITE(out, "\n");
    return true;
}

PyObject *matches_to_plain_tsv(Matches *self, PyObject *args) {
    PyObject *document;
    int scores = false;
    if (!PyArg_ParseTuple(args, "U|p", &document, &scores)) return NULL;
    Text text;
    Py_ssize_t size;
    const char *id = PyUnicode_AsUTF8AndSize(document, &size);
    if (!id || read_text(self->text, &text) < 0) return NULL;

    prefetch_entity_records(self);
    Buffer out = {NULL, NULL, NULL};
    bool plain = make_room(&out, ((uint64_t)self->found.count + 1) * NUMBERS_AND_TABS);
    for (size_t i = 0; i < self->found.count && plain; i++)
        plain = write_cell(&out, (Bytes){(const uint8_t *)id, (size_t)size}, '\t') &&
                write_row(&out, self, &text, self->found.matches[i], scores);
    PyObject *rows = plain ? PyBytes_FromStringAndSize((const char *)out.start, out.at - out.start)
                           : Py_NewRef(Py_None);
    PyMem_Free(out.start);
    if (rows && guard_check(self->scanner->guard) < 0) Py_CLEAR(rows);
    return rows;
}
