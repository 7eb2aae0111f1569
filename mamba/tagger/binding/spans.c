/* Matches as spans or as distinct texts, each with what a caller makes of its entities. */
#include "binding.h"

/* Python's objects, with their places in a growing list. A text's characters come on top. */
enum { BYTES_PER_SPAN = 152, BYTES_PER_NAME = 176 };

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

static PyObject *meaning_of(SpanEntities span, PyObject *meanings) {
    PyObject *key =
        PyBytes_FromStringAndSize((const char *)span.handles.data, (Py_ssize_t)span.handles.size);
    PyObject *meaning = key ? PyObject_GetItem(meanings, key) : NULL;
    Py_XDECREF(key);
    return meaning;
}

/* Takes `item` over, which may be NULL after a failure. */
static bool append(PyObject *list, PyObject *item) {
    bool done = item && !PyList_Append(list, item);
    Py_XDECREF(item);
    return done;
}

static PyObject *build_span(SpanEntities span, PyObject *meanings) {
    PyObject *meaning = meaning_of(span, meanings);
    PyObject *start = meaning ? offset_number(span.start) : NULL;
    PyObject *end = start ? offset_number(span.end) : NULL;
    PyObject *built = end ? PyTuple_Pack(3, start, end, meaning) : NULL;
    Py_XDECREF(meaning);
    Py_XDECREF(start);
    Py_XDECREF(end);
    return built;
}

PyObject *matches_spans(Matches *self, PyObject *meanings) {
    if (!hold("the matches", (uint64_t)self->found.count * BYTES_PER_SPAN)) return NULL;
    PyObject *spans = PyList_New(0);
    for (size_t at = 0, step = 0; spans && at < self->found.count; take_turns(step++))
        if (!append(spans, build_span(take_span(&self->found, &at), meanings))) Py_CLEAR(spans);
    return spans;
}

/* One text that spans have, with one choice of entities. */
typedef struct {
    SpanEntities first;
    uint32_t count;
} Name;

static Bytes text_of(const Text *text, SpanEntities span) {
    return (Bytes){(const uint8_t *)text->data + (size_t)span.start * text->width,
                   (size_t)(span.end - span.start) * text->width};
}

static bool are_equal(Bytes a, Bytes b) {
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

/* Fills `names` in the order of first occurrence. `slots` has `mask + 1` zeros, and holds their
   places plus one. */
static size_t count_names(const Found *found, const Text *text, Name *names, uint32_t *slots,
                          size_t mask) {
    uint32_t count = 0, step = 0;
    for (size_t at = 0; at < found->count; take_turns(step++)) {
        SpanEntities span = take_span(found, &at);
        Bytes written = text_of(text, span);
        size_t slot = (size_t)(hash_key(written) ^ hash_key(span.handles)) & mask;
        for (; slots[slot]; slot = (slot + 1) & mask) {
            SpanEntities known = names[slots[slot] - 1].first;
            if (are_equal(text_of(text, known), written) && are_equal(known.handles, span.handles))
                break;
        }
        if (!slots[slot]) {
            names[count] = (Name){span, 0};
            slots[slot] = ++count;
        }
        names[slots[slot] - 1].count++;
    }
    return count;
}

PyObject *matches_tally(Matches *self, PyObject *meanings) {
    Text text;
    if (read_text(self->text, &text) < 0) return NULL;
    size_t slot_count = 16;
    while (slot_count < self->found.count * 2) slot_count *= 2;
    Meter meter = {0};
    if (!meter_cover(&meter, (uint64_t)slot_count * 4 + (uint64_t)self->found.count * sizeof(Name)))
        return NULL;
    uint32_t *slots = PyMem_Calloc(slot_count, sizeof *slots);
    Name *names = PyMem_New(Name, self->found.count);
    PyObject *tally = slots && names ? Py_BuildValue("[][][]") : PyErr_NoMemory();

    size_t count = tally ? count_names(&self->found, &text, names, slots, slot_count - 1) : 0;
    uint64_t size = (uint64_t)count * BYTES_PER_NAME;
    for (size_t i = 0; i < count; i++) size += text_of(&text, names[i].first).size;
    if (!hold("the matches", size)) Py_CLEAR(tally);
    for (const Name *name = names; tally && count--; name++) {
        take_turns(count);
        PyObject **lists = ((PyTupleObject *)tally)->ob_item;
        SpanEntities span = name->first;
        if (!append(lists[0], PyUnicode_Substring(self->text, span.start, span.end)) ||
            !append(lists[1], PyLong_FromUnsignedLong(name->count)) ||
            !append(lists[2], meaning_of(span, meanings)))
            Py_CLEAR(tally);
    }
    PyMem_Free(slots);
    PyMem_Free(names);
    end_charge(meter.charge);
    return tally;
}
