/* RawMatches: a scan's arrays as a sequence, whose items are built when they are read. */
#include "binding.h"

PyObject *matches_new(Scanner *scanner, PyObject *text, Found *found) {
    Matches *self = (Matches *)scanner->matches_class->tp_alloc(scanner->matches_class, 0);
    if (!self) return NULL;
    self->scanner = (Scanner *)Py_NewRef(scanner);
    self->text = Py_NewRef(text);
    self->found = *found;
    found->matches = NULL;
    if (found->size > FREE_RESULT && !(self->charge = new_charge("the matches", found->size)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void matches_dealloc(Matches *self) {
    PyMem_RawFree(self->found.matches);
    end_charge(self->charge);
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

/* `blank` with the id and name of this match. */
static PyObject *as_variant(Matches *self, Match match, PyObject *blank) {
    PyObject *id, *name;
    if (!read_variant_strings(self, match, &id, &name)) return NULL;
    PyObject *type = PyTuple_GET_ITEM(self->scanner->type_names, match.type);
    return PyObject_CallFunction((PyObject *)Py_TYPE(blank), "NON", id, type, name);
}

static PyObject *matches_entities(Matches *self, PyObject *index) {
    Py_ssize_t at = position_of(self, index);
    if (at < 0) return NULL;
    const Match match = self->found.matches[at];
    PyObject *entities = PyTuple_New(match.entity_count);
    for (uint32_t i = 0; entities && i < match.entity_count; i++) {
        unsigned long handle = self->found.entities[match.first_entity + i];
        PyObject *entity = PyObject_CallFunction(self->scanner->read_entity, "k", handle);
        if (entity && handle == PATTERN_ENTITY) Py_SETREF(entity, as_variant(self, match, entity));
        if (entity) PyTuple_SET_ITEM(entities, i, entity);
        else Py_CLEAR(entities);
    }
    return entities;
}

/* Whether `is_wanted` holds for the match's first entity, or -1. */
static int is_kept(const Found *found, Match match, PyObject *is_wanted) {
    if (!match.entity_count) return 0;
    unsigned long handle = found->entities[match.first_entity];
    PyObject *answer = PyObject_CallFunction(is_wanted, "k", handle);
    int kept = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    return kept;
}

static PyObject *matches_only(Matches *self, PyObject *is_wanted) {
    const Found *all = &self->found;
    size_t size = all->count * sizeof(Match);
    for (size_t i = 0; i < all->count; i++) size += all->matches[i].entity_count * sizeof(uint32_t);
    Match *matches = PyMem_RawMalloc(size);
    if (!matches) return PyErr_NoMemory();
    Found kept = {matches, (uint32_t *)(matches + all->count), 0, size, all->is_scored};
    uint32_t entity_count = 0;
    int answer = 0;
    for (size_t i = 0; i < all->count && answer >= 0; take_turns(i++)) {
        Match match = all->matches[i];
        if ((answer = is_kept(all, match, is_wanted)) <= 0) continue;
        memcpy(kept.entities + entity_count, all->entities + match.first_entity,
               match.entity_count * sizeof(uint32_t));
        match.first_entity = entity_count;
        entity_count += match.entity_count;
        matches[kept.count++] = match;
    }
    PyObject *result = answer < 0 ? NULL : matches_new(self->scanner, self->text, &kept);
    PyMem_RawFree(kept.matches);
    return result;
}

int read_slice(const Matches *self, PyObject *args, PyObject *keywords, size_t *start,
               size_t *stop) {
    static char *names[] = {"start", "stop", NULL};
    Py_ssize_t from = 0, to = PY_SSIZE_T_MAX;
    PyObject *end = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|nO", names, &from, &end)) return -1;
    if (end != Py_None && (to = PyNumber_AsSsize_t(end, NULL)) == -1 && PyErr_Occurred()) return -1;
    Py_ssize_t count = PySlice_AdjustIndices((Py_ssize_t)self->found.count, &from, &to, 1);
    *start = (size_t)from;
    *stop = (size_t)(from + count);
    return 0;
}

static size_t characters_in(Bytes utf8) {
    size_t count = 0;
    for (size_t at = 0; at < utf8.size; at++) count += (utf8.data[at] & 0xc0) != 0x80;
    return count;
}

PyObject *matches_characters(Matches *self, PyObject *args, PyObject *keywords) {
    size_t start, stop, step = 0;
    Text text;
    VariantId room;
    if (read_slice(self, args, keywords, &start, &stop) < 0 || read_text(self->text, &text) < 0)
        return NULL;
    if (!start) prefetch_entity_records(self);
    unsigned long long total = 0;
    for (size_t i = start; i < stop; i++) {
        const Match match = self->found.matches[i];
        PyObject *type = PyTuple_GET_ITEM(self->scanner->type_names, match.type);
        total += match.end - match.start + (size_t)PyUnicode_GET_LENGTH(type);
        for (uint32_t k = 0; k < match.entity_count; k++) {
            take_turns(step++);
            Entity entity;
            uint32_t handle = self->found.entities[match.first_entity + k];
            if (match_entity(&self->scanner->dictionary, &text, match, handle, &room, &entity))
                return raise_status(self->scanner, STATUS_DAMAGED);
            total += characters_in(entity.id) + (k ? 0 : characters_in(entity.name));
        }
    }
    return guard_check(self->scanner->guard) < 0 ? NULL : PyLong_FromUnsignedLongLong(total);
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
    {"only", (PyCFunction)matches_only, METH_O, NULL},
    {"spans", (PyCFunction)matches_spans, METH_O, NULL},
    {"span_scores", (PyCFunction)matches_span_scores, METH_NOARGS, NULL},
    {"tally", (PyCFunction)matches_tally, METH_O, NULL},
    {"to_plain_tsv", (PyCFunction)matches_to_plain_tsv, METH_VARARGS, NULL},
    {"to_columns", (PyCFunction)matches_to_columns, METH_NOARGS, NULL},
    {"to_json", (PyCFunction)(void (*)(void))matches_to_json, METH_VARARGS | METH_KEYWORDS,
     "The matches from `start` to `stop` as a JSON array."},
    {"characters", (PyCFunction)(void (*)(void))matches_characters, METH_VARARGS | METH_KEYWORDS,
     "The summed lengths of the texts, types, ids and names from `start` to `stop`."},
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
