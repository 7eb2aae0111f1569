/* What the JensenLab plugin needs beyond a plain scan. */
#include "binding.h"

int read_jensenlab_options(PyObject *tuple, void *address) {
    JensenLabOptions *options = address;
    if (tuple == Py_None) return 1;
    const char *taxa;
    Py_ssize_t size;
    int by_character, without_lists, without_stop_pattern;
    if (!PyArg_Parse(tuple, "(z#iIppp)", &taxa, &size, &options->trigger, &options->max_tokens,
                     &by_character, &without_lists, &without_stop_pattern))
        return 0;
    options->taxa = (Bytes){(const uint8_t *)taxa, (size_t)size};
    options->by_character = by_character;
    options->without_lists = without_lists;
    options->without_stop_pattern = without_stop_pattern;
    return 1;
}

PyObject *is_stop_string(PyObject *Py_UNUSED(module), PyObject *string) {
    Text text;
    return read_text(string, &text) < 0 ? NULL : PyBool_FromLong(is_stop_text(&text));
}

static PyObject *span_of(Match match, const uint32_t *handles, size_t count, PyObject *meanings) {
    PyObject *key = PyBytes_FromStringAndSize((const char *)handles, (Py_ssize_t)(count * 4));
    PyObject *meaning = key ? PyObject_GetItem(meanings, key) : NULL;
    PyObject *start = meaning ? PyLong_FromLong((long)match.start) : NULL;
    PyObject *end = start ? PyLong_FromLong((long)match.end) : NULL;
    PyObject *span = end ? PyTuple_Pack(3, start, end, meaning) : NULL;
    Py_XDECREF(key);
    Py_XDECREF(meaning);
    Py_XDECREF(start);
    Py_XDECREF(end);
    return span;
}

/* The matches of one span are neighbours, and so are their entities. */
PyObject *matches_spans(Matches *self, PyObject *meanings) {
    const Match *matches = self->found.matches;
    PyObject *spans = PyList_New(0);
    for (size_t at = 0; spans && at < self->found.count;) {
        Match first = matches[at];
        size_t count = 0;
        while (at < self->found.count && matches[at].start == first.start &&
               matches[at].end == first.end)
            count += matches[at++].entity_count;
        PyObject *span = span_of(first, self->found.entities + first.first_entity, count, meanings);
        if (!span || PyList_Append(spans, span) < 0) Py_CLEAR(spans);
        Py_XDECREF(span);
    }
    return spans;
}
