/* The lines of formats/conll.py, of which an abstract has hundreds. */
#include "buffer.h"

#include "../kernel/fold.h"
#include "../kernel/scan.h"

enum { LONGEST_CHARACTER = 4, NUMBERS_AND_TABS = 24 };

/* A letter, a digit, an underscore or an accent. */
static bool is_in_word(uint32_t character) {
    if (character < 0x80)
        return is_lower(character | 0x20) | is_digit(character) | (character == '_');
    return character - 0x300 < 0x70 || Py_UNICODE_ISALNUM(character);
}

/* Moves `at` past the token. */
static bool write_line(Buffer *out, const Text *text, uint32_t *at, uint32_t end, Bytes ending) {
    const uint32_t start = *at;
    const bool is_word = is_in_word(character_at(text, start));
    do {
        if (!make_room(out, LONGEST_CHARACTER)) return false;
        const uint32_t character = character_at(text, (*at)++);
        if (character < 0x80) *out->at++ = (uint8_t)character;
        else out->at += encode_utf8(character, out->at);
    } while (is_word && *at < end && is_in_word(character_at(text, *at)));
    if (!make_room(out, NUMBERS_AND_TABS + ending.size)) return false;
    WRITE(out, "\t");
    write_number(out, start);
    WRITE(out, "\t");
    write_number(out, *at);
    memcpy(out->at, ending.data, ending.size);
    out->at += ending.size;
    return true;
}

PyObject *token_lines(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *string;
    unsigned at, end, stop;
    const uint8_t *endings[2];
    Py_ssize_t sizes[2];
    Text text;
    if (!PyArg_ParseTuple(args, "UIIIy#y#", &string, &at, &end, &stop, endings, sizes, endings + 1,
                          sizes + 1) ||
        read_text(string, &text) < 0)
        return NULL;
    end = Py_MIN(end, text.length);
    Buffer out = {NULL, NULL, NULL};
    bool is_written = make_room(&out, NUMBERS_AND_TABS);
    for (bool is_later = false; is_written; is_later = true) {
        while (at < end && Py_UNICODE_ISSPACE(character_at(&text, at))) at++;
        if (at >= end || at >= stop) break;
        const Bytes ending = {endings[is_later], (size_t)sizes[is_later]};
        is_written = write_line(&out, &text, &at, end, ending);
    }
    PyObject *lines =
        is_written ? PyUnicode_DecodeUTF8((char *)out.start, out.at - out.start, "surrogatepass")
                   : PyErr_NoMemory();
    PyMem_Free(out.start);
    return lines ? Py_BuildValue("NI", lines, at) : NULL;
}
