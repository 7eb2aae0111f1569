/* RawMatches: a scan's arrays as a sequence, whose items are built when they are read. */
#include "binding.h"

#include <structmember.h>

enum { START, END, TEXT, TYPE, IDS, NAME_FIELD, FIELD_COUNT };
enum { MATCHES_TO_PREFETCH = 256 };

/* The interpreter reads a slot in one step, but a named tuple's field through a full look-up. */
PyObject *read_fields_as_slots(PyObject *Py_UNUSED(module), PyObject *match_class) {
#define FIELD(name, number)                                                                   \
    {name, T_OBJECT_EX, offsetof(PyTupleObject, ob_item) + number * sizeof(PyObject *), READONLY, NULL}
    static PyMemberDef fields[] = {
        FIELD("start", START), FIELD("end", END), FIELD("text", TEXT),
        FIELD("type", TYPE),   FIELD("ids", IDS), FIELD("name", NAME_FIELD),
    };
    for (int i = 0; i < FIELD_COUNT; i++) {
        PyObject *slot = PyDescr_NewMember((PyTypeObject *)match_class, &fields[i]);
        int failed = !slot || PyObject_SetAttrString(match_class, fields[i].name, slot);
        Py_XDECREF(slot);
        if (failed) return NULL;
    }
    Py_RETURN_NONE;
}

PyObject *matches_new(Scanner *scanner, PyObject *text, Found *found) {
    Matches *self = (Matches *)scanner->matches_class->tp_alloc(scanner->matches_class, 0);
    if (!self) return NULL;
    self->scanner = (Scanner *)Py_NewRef(scanner);
    self->text = Py_NewRef(text);
    self->found = *found;
    found->matches = NULL;
    return (PyObject *)self;
}

static void matches_dealloc(Matches *self) {
    PyMem_RawFree(self->found.matches);
    Py_XDECREF(self->scanner);
    Py_XDECREF(self->text);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *decode(Bytes text) {
    return PyUnicode_DecodeUTF8((const char *)text.data, (Py_ssize_t)text.size, "replace");
}

static CachedEntity *cache_slot(const Scanner *scanner, uint32_t handle) {
    return &scanner->cache[(handle * UINT32_C(0x9e3779b1) >> 12) % CACHED_ENTITIES];
}

/* Valid until the next allocation, which may let another thread run. */
static const CachedEntity *cached_entity(Scanner *scanner, uint32_t handle) {
    CachedEntity *slot = cache_slot(scanner, handle);
    if (slot->ids && slot->handle == handle) return slot;

    Entity entity;
    Status status = dictionary_entity(&scanner->dictionary, handle, &entity);
    if (status != STATUS_OK) return raise_status(scanner, status), NULL;
    PyObject *id = decode(entity.id), *ids = id ? PyTuple_Pack(1, id) : NULL;
    PyObject *name = ids ? decode(entity.name) : NULL;
    Py_XDECREF(id);
    if (!name) {
        Py_XDECREF(ids);
        return NULL;
    }
    PyObject_GC_UnTrack(ids);
    slot->handle = handle;
    slot->id = id;
    Py_XSETREF(slot->ids, ids);
    Py_XSETREF(slot->name, name);
    return slot;
}

static PyObject *ids_of(Scanner *scanner, const uint32_t *handles, uint32_t count) {
    PyObject *ids = PyTuple_New(count);
    for (uint32_t i = 0; ids && i < count; i++) {
        const CachedEntity *entity = cached_entity(scanner, handles[i]);
        if (entity) PyTuple_SET_ITEM(ids, i, Py_NewRef(entity->id));
        else Py_CLEAR(ids);
    }
    return ids;
}

static PyObject *build_match(Matches *self, size_t number) {
    Scanner *scanner = self->scanner;
    const Match match = self->found.matches[number];
    const uint32_t *handles = self->found.entities + match.first_entity;

    PyObject *result = scanner->match_class->tp_alloc(scanner->match_class, FIELD_COUNT);
    if (!result) return NULL;
    /* It holds only numbers and strings, so the collector need not walk a corpus of them. */
    PyObject_GC_UnTrack(result);
    PyObject **fields = ((PyTupleObject *)result)->ob_item;
    const CachedEntity *first = cached_entity(scanner, handles[0]);
    if (first) {
        fields[NAME_FIELD] = Py_NewRef(first->name);
        fields[TYPE] = Py_NewRef(PyTuple_GET_ITEM(scanner->type_names, match.type));
        fields[IDS] = match.entity_count == 1 ? Py_NewRef(first->ids)
                                              : ids_of(scanner, handles, match.entity_count);
    }
    if (!fields[IDS] || !(fields[START] = PyLong_FromLong((long)match.start)) ||
        !(fields[END] = PyLong_FromLong((long)match.end)) ||
        !(fields[TEXT] = PyUnicode_Substring(self->text, match.start, match.end)))
        Py_CLEAR(result);
    return result;
}

static Py_ssize_t matches_length(Matches *self) { return (Py_ssize_t)self->found.count; }

static Py_ssize_t position_of(Matches *self, PyObject *index) {
    Py_ssize_t at = PyNumber_AsSsize_t(index, PyExc_IndexError);
    if (at == -1 && PyErr_Occurred()) return -1;
    if (at < 0) at += matches_length(self);
    if (at >= 0 && at < matches_length(self)) return at;
    PyErr_SetString(PyExc_IndexError, "match index out of range");
    return -1;
}

static PyObject *matches_subscript(Matches *self, PyObject *index) {
    if (!PySlice_Check(index)) {
        Py_ssize_t at = position_of(self, index);
        return at < 0 ? NULL : build_match(self, (size_t)at);
    }
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(index, &start, &stop, &step) < 0) return NULL;
    Py_ssize_t count = PySlice_AdjustIndices(matches_length(self), &start, &stop, step);
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        PyObject *match = build_match(self, (size_t)(start + i * step));
        if (match) PyList_SET_ITEM(list, i, match);
        else Py_CLEAR(list);
    }
    return list;
}

static PyObject *matches_entities(Matches *self, PyObject *index) {
    Py_ssize_t at = position_of(self, index);
    if (at < 0) return NULL;
    const Match match = self->found.matches[at];
    PyObject *entities = PyTuple_New(match.entity_count);
    for (uint32_t i = 0; entities && i < match.entity_count; i++) {
        unsigned long handle = self->found.entities[match.first_entity + i];
        PyObject *entity = PyObject_CallFunction(self->scanner->read_entity, "k", handle);
        if (entity) PyTuple_SET_ITEM(entities, i, entity);
        else Py_CLEAR(entities);
    }
    return entities;
}

static PyObject *matches_text(Matches *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(self->text);
}

typedef struct {
    PyObject_HEAD
    Matches *matches;
    size_t next;
} MatchIterator;

/* Whoever iterates reads them all, so their cache misses can overlap. */
static void prefetch_entities(const Matches *self) {
    if (!self->found.count) return;
    const Match *last = &self->found.matches[Py_MIN(self->found.count, MATCHES_TO_PREFETCH) - 1];
    const uint32_t *handles = self->found.entities;
    const uint32_t count = last->first_entity + last->entity_count;
    for (uint32_t i = 0; i < count; i++) __builtin_prefetch(cache_slot(self->scanner, handles[i]));
    for (uint32_t i = 0; i < count; i++) {
        const CachedEntity *slot = cache_slot(self->scanner, handles[i]);
        __builtin_prefetch(slot->ids);
        __builtin_prefetch(slot->id);
        __builtin_prefetch(slot->name);
    }
}

static PyObject *matches_iter(Matches *self) {
    MatchIterator *iterator = PyObject_New(MatchIterator, &MatchIteratorType);
    if (!iterator) return NULL;
    iterator->matches = (Matches *)Py_NewRef(self);
    iterator->next = 0;
    prefetch_entities(self);
    return (PyObject *)iterator;
}

static PyObject *iterator_next(MatchIterator *self) {
    return self->next < self->matches->found.count ? build_match(self->matches, self->next++) : NULL;
}

static void iterator_dealloc(MatchIterator *self) {
    Py_DECREF(self->matches);
    PyObject_Free(self);
}

PyTypeObject MatchIteratorType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "mamba.tagger._kernel.MatchIterator",
    .tp_basicsize = sizeof(MatchIterator),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = (destructor)iterator_dealloc,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)iterator_next,
};

static PyMappingMethods matches_mapping = {
    .mp_length = (lenfunc)matches_length,
    .mp_subscript = (binaryfunc)matches_subscript,
};

static PyMethodDef matches_methods[] = {
    {"entities", (PyCFunction)matches_entities, METH_O, "The entities of the match at an index."},
    {"spans", (PyCFunction)matches_spans, METH_VARARGS, "Each span, with what its entities map to."},
    {"to_plain_tsv", (PyCFunction)matches_to_plain_tsv, METH_O, NULL},
    {"to_json", (PyCFunction)matches_to_json, METH_NOARGS, "All matches as a JSON array."},
    {NULL, NULL, 0, NULL},
};

static PyGetSetDef matches_attributes[] = {
    {"text", (getter)matches_text, NULL, "The text that was tagged.", NULL},
    {NULL, NULL, NULL, NULL, NULL},
};

PyTypeObject MatchesType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "mamba.tagger._kernel.RawMatches",
    .tp_basicsize = sizeof(Matches),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_dealloc = (destructor)matches_dealloc,
    .tp_as_mapping = &matches_mapping,
    .tp_iter = (getiterfunc)matches_iter,
    .tp_methods = matches_methods,
    .tp_getset = matches_attributes,
};
