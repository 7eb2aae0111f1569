/* What grounding asks of a scanner. */
#include "binding.h"

#include "../kernel/nearby.h"
#include "../kernel/scan.h"

typedef struct {
    Wording wording;
    Piece pieces[NEARBY_PIECES];
    size_t piece_count;
    Finds finds;
} Room;

static bool is_wrong(void) {
    PyErr_SetString(PyExc_ValueError, "nearby() takes what _kernel.pyi says");
    return false;
}

/* Those that find no room are left out. A piece must stand for `least` to `most` words. */
static bool read_pieces(PyObject *tuple, Room *room, NameWord *word, unsigned least,
                        unsigned most) {
    word->pieces = room->pieces + room->piece_count;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple) && room->piece_count < NEARBY_PIECES; i++) {
        PyObject *item = PyTuple_GET_ITEM(tuple, i), *text;
        Piece *piece = &room->pieces[room->piece_count++];
        if (!PyTuple_Check(item)) return is_wrong();
        if (!PyArg_ParseTuple(item, "Sbbbbb", &text, &piece->cost, &piece->words, &piece->typos,
                              &piece->typo_cost, &piece->places))
            return false;
        piece->text = (Bytes){(uint8_t *)PyBytes_AS_STRING(text), (size_t)PyBytes_GET_SIZE(text)};
        if (piece->words < least || piece->words > most) return is_wrong();
    }
    word->end = room->pieces + room->piece_count;
    return true;
}

static bool read_wording(PyObject *args, Room *room) {
    Wording *wording = &room->wording;
    PyObject *words, *fillers;
    uint8_t most_cost, typos[2], costs[4];
    if (!PyArg_ParseTuple(args, "O!O!(bbbb)b(bb)", &PyTuple_Type, &words, &PyTuple_Type, &fillers,
                          &costs[0], &costs[1], &costs[2], &costs[3], &most_cost, &typos[0],
                          &typos[1]))
        return false;
    if (PyTuple_GET_SIZE(words) > NEARBY_WORDS || Py_MAX(typos[0], typos[1]) > MOST_TYPOS)
        return is_wrong();
    *wording = (Wording){.word_count = (unsigned)PyTuple_GET_SIZE(words), .most_cost = most_cost,
                         .step_back = costs[0], .likely_typo = costs[1], .other_typo = costs[2],
                         .first_letter = costs[3], .most_typos = typos[0],
                         .most_if_reworded = typos[1]};
    room->piece_count = 0;
    for (unsigned i = 0; i < wording->word_count; i++) {
        PyObject *item = PyTuple_GET_ITEM(words, i), *pieces;
        NameWord *word = &wording->words[i];
        int is_ordered;
        if (!PyTuple_Check(item)) return is_wrong();
        if (!PyArg_ParseTuple(item, "O!bp", &PyTuple_Type, &pieces, &word->omission, &is_ordered) ||
            !read_pieces(pieces, room, word, 1, wording->word_count - i))
            return false;
        word->is_ordered = is_ordered;
    }
    return read_pieces(fillers, room, &wording->fillers, 0, 0);
}

static PyObject *build_find(const Find *find) {
    static const char *const TYPOS[MOST_TYPOS + 1] = {"()", "(i)", "(ii)"};
    return Py_BuildValue("Iy#IN(KK)", find->cost, find->key, (Py_ssize_t)find->size, find->used,
                         Py_BuildValue(TYPOS[find->typo_count], find->typos[0], find->typos[1]),
                         (unsigned long long)find->records[0],
                         (unsigned long long)find->records[1]);
}

PyObject *scanner_nearby(Scanner *self, PyObject *args) {
    Room *room = PyMem_Malloc(sizeof *room);
    if (!room) return PyErr_NoMemory();
    PyObject *list = NULL;
    if (read_wording(args, room)) {
        find_nearby(&self->dictionary, &room->wording, &room->finds);
        if (guard_check(self->guard) == 0) list = PyList_New(room->finds.count);
    }
    for (unsigned i = 0; list && i < room->finds.count; i++) {
        PyObject *find = build_find(&room->finds.all[i]);
        if (find) PyList_SET_ITEM(list, i, find);
        else Py_CLEAR(list);
    }
    PyMem_Free(room);
    return list;
}

PyObject *scanner_is_ordinary(Scanner *self, PyObject *key) {
    char *data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(key, &data, &size) < 0) return NULL;
    const unsigned flags = look_up_word(self->dictionary.layers[0].sections[WORDS],
                                        (Bytes){(const uint8_t *)data, (size_t)size});
    return PyBool_FromLong(flags & WORD_ORDINARY);
}
