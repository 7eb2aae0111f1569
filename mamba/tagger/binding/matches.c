/* RawMatches: a scan's arrays as a sequence, whose items are built when they are read. */
#include "binding.h"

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
        return at < 0 ? NULL : build_match(self, (size_t)at, NULL);
    }
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(index, &start, &stop, &step) < 0) return NULL;
    Py_ssize_t count = PySlice_AdjustIndices(matches_length(self), &start, &stop, step);
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        PyObject *match = build_match(self, (size_t)(start + i * step), NULL);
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
    PyObject *recent[2];
} MatchIterator;

static PyObject *matches_iter(Matches *self) {
    MatchIterator *iterator = PyObject_New(MatchIterator, &MatchIteratorType);
    if (!iterator) return NULL;
    iterator->matches = (Matches *)Py_NewRef(self);
    iterator->next = 0;
    iterator->recent[0] = iterator->recent[1] = NULL;
    prefetch_entities(self);
    return (PyObject *)iterator;
}

/* Like `zip`, it fills an old tuple again if nobody has kept that. A loop's variable still holds
   the last one, so this takes the one before. */
static PyObject *iterator_next(MatchIterator *self) {
    if (self->next >= self->matches->found.count) return NULL;
    size_t number = self->next++;
    PyObject *spare = self->recent[number % 2];
    self->recent[number % 2] = NULL;
    if (spare && Py_REFCNT(spare) > 1) Py_CLEAR(spare);
    PyObject *match = build_match(self->matches, number, spare);
    Py_XSETREF(self->recent[number % 2], Py_XNewRef(match));
    return match;
}

static void iterator_dealloc(MatchIterator *self) {
    Py_DECREF(self->matches);
    Py_XDECREF(self->recent[0]);
    Py_XDECREF(self->recent[1]);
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
    {"spans", (PyCFunction)matches_spans, METH_O, NULL},
    {"tally", (PyCFunction)matches_tally, METH_O, NULL},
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
