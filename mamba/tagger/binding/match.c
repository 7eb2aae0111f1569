/* Builds one match as Python objects, reusing all that it can. */
#include "binding.h"

#include <structmember.h>

enum { START, END, TEXT, TYPE, IDS, NAME_FIELD, SCORE, FIELD_COUNT };
_Static_assert((int)FIELD_COUNT == MATCH_FIELD_COUNT, "build_match must fill every field");
enum { MATCHES_TO_PREFETCH = 256, SHARED_OFFSETS = 4096 };

/* The interpreter reads a slot in one step, but a named tuple's field through a full look-up. */
PyObject *read_fields_as_slots(PyObject *Py_UNUSED(module), PyObject *match_class) {
#define FIELD(name, number)                                                                   \
    {name, T_OBJECT_EX, offsetof(PyTupleObject, ob_item) + number * sizeof(PyObject *),       \
     READONLY, NULL}
    static PyMemberDef fields[] = {
        FIELD("start", START), FIELD("end", END), FIELD("text", TEXT),
        FIELD("type", TYPE),   FIELD("ids", IDS), FIELD("name", NAME_FIELD),
        FIELD("score", SCORE),
    };
    PyObject *declared = PyObject_GetAttrString(match_class, "_fields");
    if (!declared) return NULL;
    bool same = PyTuple_Check(declared) && PyTuple_GET_SIZE(declared) == FIELD_COUNT;
    for (int i = 0; same && i < FIELD_COUNT; i++)
        same = !PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(declared, i), fields[i].name);
    Py_DECREF(declared);
    if (!same)
        return PyErr_Format(PyExc_ImportError, "Match has other fields than the kernel writes; "
                            "change match.c, json.c and tsv.c, and build the kernel again");

    for (int i = 0; i < FIELD_COUNT; i++) {
        PyObject *slot = PyDescr_NewMember((PyTypeObject *)match_class, &fields[i]);
        int failed = !slot || PyObject_SetAttrString(match_class, fields[i].name, slot);
        Py_XDECREF(slot);
        if (failed) return NULL;
    }
    Py_RETURN_NONE;
}

/* Python itself shares only the numbers up to 256. */
PyObject *offset_number(uint32_t offset) {
    static PyObject *shared[SHARED_OFFSETS];
    if (offset >= SHARED_OFFSETS) return PyLong_FromUnsignedLong(offset);
    if (!shared[offset]) shared[offset] = PyLong_FromUnsignedLong(offset);
    return Py_XNewRef(shared[offset]);
}

PyObject *score_number(const Found *found, unsigned score) {
    static PyObject *shared[FULL_SCORE + 1];
    if (!found->is_scored) Py_RETURN_NONE;
    if (!shared[score]) shared[score] = PyFloat_FromDouble(score / (double)FULL_SCORE);
    return Py_XNewRef(shared[score]);
}

static PyObject *decode(Bytes text) {
    return PyUnicode_DecodeUTF8((const char *)text.data, (Py_ssize_t)text.size, "replace");
}

static CachedEntity *cache_slot(const Scanner *scanner, uint32_t handle) {
    return &scanner->cache[(handle * UINT32_C(0x9e3779b1) >> 12) & (scanner->cache_size - 1)];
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
    if (!name || guard_check(scanner->guard) < 0) {
        Py_XDECREF(name);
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

bool read_variant_strings(const Matches *self, Match match, PyObject **id, PyObject **name) {
    Text text;
    Entity entity;
    VariantId room;
    if (read_text(self->text, &text) < 0) return false;
    Status status =
        match_entity(&self->scanner->dictionary, &text, match, PATTERN_ENTITY, &room, &entity);
    if (status != STATUS_OK) return raise_status(self->scanner, status), false;
    if (!(*id = decode(entity.id))) return false;
    if (!(*name = decode(entity.name))) Py_CLEAR(*id);
    return *name;
}

/* If the first is a variant's, its name replaces `*name`. */
static PyObject *ids_of(const Matches *self, Match match, PyObject **name) {
    const uint32_t *handles = self->found.entities + match.first_entity;
    PyObject *ids = PyTuple_New(match.entity_count);
    for (uint32_t i = 0; ids && i < match.entity_count; i++) {
        PyObject *id = NULL, *computed;
        if (handles[i] != PATTERN_ENTITY) {
            const CachedEntity *entity = cached_entity(self->scanner, handles[i]);
            if (entity) id = Py_NewRef(entity->id);
        } else if (read_variant_strings(self, match, &id, &computed)) {
            if (i) Py_DECREF(computed);
            else Py_SETREF(*name, computed);
        }
        if (id) PyTuple_SET_ITEM(ids, i, id);
        else Py_CLEAR(ids);
    }
    return ids;
}

void prefetch_entity_records(const Matches *self) {
    const Bytes entities = self->scanner->dictionary.layers[0].sections[ENTITIES];
    for (size_t i = 0; i < Py_MIN(self->found.count, MATCHES_TO_PREFETCH); i++) {
        const Match match = self->found.matches[i];
        const uint64_t handle = match.entity_count ? self->found.entities[match.first_entity] : 0;
        if (handle * ENTITY_UNIT < entities.size)
            __builtin_prefetch(entities.data + handle * ENTITY_UNIT + ENTITY_HEAD);
    }
}

/* Whoever iterates reads them all, so their cache misses can overlap. */
void prefetch_entities(const Matches *self) {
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

PyObject *build_match(const Matches *self, size_t number, PyObject *spare) {
    Scanner *scanner = self->scanner;
    const Match match = self->found.matches[number];
    const uint32_t *handles = self->found.entities + match.first_entity;

    PyObject *result = spare ? spare : PyType_GenericAlloc(scanner->match_class, FIELD_COUNT);
    if (!result) return NULL;
    /* It holds only numbers and strings, so the collector need not walk a corpus of them. */
    if (!spare) PyObject_GC_UnTrack(result);
#if PY_VERSION_HEX >= 0x030e0000
    ((PyTupleObject *)result)->ob_hash = -1; /* not yet known */
#endif
    PyObject **fields = ((PyTupleObject *)result)->ob_item;
    for (int field = 0; field < FIELD_COUNT; field++) Py_CLEAR(fields[field]);

    const CachedEntity *first = match.entity_count ? cached_entity(scanner, handles[0]) : NULL;
    if (first) {
        fields[NAME_FIELD] = Py_NewRef(first->name);
        fields[IDS] = match.entity_count == 1 && handles[0] != PATTERN_ENTITY
                          ? Py_NewRef(first->ids)
                          : ids_of(self, match, &fields[NAME_FIELD]);
    } else if (!match.entity_count && (fields[NAME_FIELD] = PyUnicode_New(0, 0))) {
        fields[IDS] = PyTuple_New(0);
    }
    fields[TYPE] = Py_NewRef(PyTuple_GET_ITEM(scanner->type_names, match.type));
    if (!fields[IDS] || !(fields[SCORE] = score_number(&self->found, match.score)) ||
        !(fields[START] = offset_number(match.start)) ||
        !(fields[END] = offset_number(match.end)) ||
        !(fields[TEXT] = PyUnicode_Substring(self->text, match.start, match.end)))
        Py_CLEAR(result);
    return result;
}
