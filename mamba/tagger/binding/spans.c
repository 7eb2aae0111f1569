/* Matches as spans, each with what a caller has made of its entities before. */
#include "binding.h"

enum { SEEN_SLOTS = 256 };

typedef struct {
    uint32_t start, end;
    Bytes handles;
} SpanEntities;

/* The matches of one span are neighbours, and so are their entities. */
static SpanEntities take_span(const Found *found, size_t *at) {
    const Match *match = found->matches + *at, *end = found->matches + found->count;
    SpanEntities span = {match->start, match->end,
                         {(const uint8_t *)(found->entities + match->first_entity), 0}};
    for (; match < end && match->start == span.start && match->end == span.end; match++, ++*at)
        span.handles.size += match->entity_count * sizeof(uint32_t);
    return span;
}

/* A slot holds only its latest span, so now and then a repeat passes. */
static bool is_repeat(SpanEntities *seen, const Text *text, SpanEntities span) {
    const uint32_t length = span.end - span.start;
    const uint8_t *data = text->data;
    const uint32_t hash = load32(span.handles.data) * 2654435761u >> 16;
    SpanEntities *slot = &seen[(hash + length + data[(size_t)span.start * text->width]) % SEEN_SLOTS];
    bool same = slot->end - slot->start == length && slot->handles.size == span.handles.size &&
                !memcmp(slot->handles.data, span.handles.data, span.handles.size) &&
                !memcmp(data + (size_t)slot->start * text->width,
                        data + (size_t)span.start * text->width, (size_t)length * text->width);
    *slot = span;
    return same;
}

static PyObject *build_span(SpanEntities span, PyObject *meanings) {
    PyObject *key =
        PyBytes_FromStringAndSize((const char *)span.handles.data, (Py_ssize_t)span.handles.size);
    PyObject *meaning = key ? PyObject_GetItem(meanings, key) : NULL;
    PyObject *start = meaning ? PyLong_FromLong((long)span.start) : NULL;
    PyObject *end = start ? PyLong_FromLong((long)span.end) : NULL;
    PyObject *built = end ? PyTuple_Pack(3, start, end, meaning) : NULL;
    Py_XDECREF(key);
    Py_XDECREF(meaning);
    Py_XDECREF(start);
    Py_XDECREF(end);
    return built;
}

PyObject *matches_spans(Matches *self, PyObject *args) {
    PyObject *meanings;
    int skip_repeats = 0;
    Text text;
    if (!PyArg_ParseTuple(args, "O|p", &meanings, &skip_repeats) || read_text(self->text, &text) < 0)
        return NULL;
    SpanEntities seen[SEEN_SLOTS];
    if (skip_repeats) memset(seen, 0, sizeof seen);

    PyObject *spans = PyList_New(0);
    for (size_t at = 0; spans && at < self->found.count;) {
        SpanEntities span = take_span(&self->found, &at);
        if (skip_repeats && is_repeat(seen, &text, span)) continue;
        PyObject *built = build_span(span, meanings);
        if (!built || PyList_Append(spans, built) < 0) Py_CLEAR(spans);
        Py_XDECREF(built);
    }
    return spans;
}
