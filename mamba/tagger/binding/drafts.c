/* Drafts: folds names, and gathers them in buckets for spill.py to keep on disk. */
#include "binding.h"

#include <structmember.h>

#include "../kernel/compile.h"

/* A bucket has keys of one length, so that records end up with the short keys together. Those
   are the ones that texts hit, and a server then touches few pages. */
enum { LENGTHS = 128, BUCKETS_PER_LENGTH = 16, BUCKETS = LENGTHS * BUCKETS_PER_LENGTH };
enum { BYTES_IN_MEMORY = 16 << 20 };

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Bucket;

typedef struct {
    PyObject_HEAD
    PyObject *words, *write_bucket;
    Scan *scan;
    int profile;
    size_t pending;
    unsigned long long count, key_bytes;
    Bucket buckets[BUCKETS];
} Drafts;

static PyObject *drafts_flush(Drafts *self, PyObject *Py_UNUSED(unused)) {
    self->pending = 0;
    for (int number = 0; number < BUCKETS; number++) {
        Bucket bucket = self->buckets[number];
        if (!bucket.size) continue;
        self->buckets[number] = (Bucket){NULL, 0, 0};
        PyObject *written = PyObject_CallFunction(self->write_bucket, "iy#", number, bucket.data,
                                                  (Py_ssize_t)bucket.size);
        PyMem_Free(bucket.data);
        if (!written) return NULL;
        Py_DECREF(written);
    }
    Py_RETURN_NONE;
}

static bool append(Drafts *self, Draft draft, const uint8_t *key, const char *text) {
    size_t length = Py_MIN(draft.key_size, LENGTHS - 1);
    size_t share = hash_key((Bytes){key, draft.key_size}) % BUCKETS_PER_LENGTH;
    Bucket *bucket = &self->buckets[length * BUCKETS_PER_LENGTH + share];
    size_t size = draft_size(draft.key_size, draft.text_size);
    if (bucket->size + size > bucket->capacity) {
        size_t capacity = (bucket->size + size) * 2;
        uint8_t *data = PyMem_Realloc(bucket->data, capacity);
        if (!data) return false;
        *bucket = (Bucket){data, bucket->size, capacity};
    }
    uint8_t *at = memset(bucket->data + bucket->size, 0, size);
    memcpy(at, &draft, sizeof draft);
    memcpy(at + sizeof draft, key, draft.key_size);
    memcpy(at + sizeof draft + draft.key_size, text, draft.text_size);
    bucket->size += size;
    self->pending += size;
    self->key_bytes += draft.key_size;
    self->count++;
    return true;
}

/* A kind of NAME is refined by the blocking rules. Returns whether the text was usable. */
static PyObject *add(Drafts *self, PyObject *string, EntryKind kind, uint64_t item) {
    Text text;
    Tokens tokens;
    if (read_text(string, &text) < 0) return NULL;
    if (text.length > UINT16_MAX) Py_RETURN_FALSE;
    if (self->profile == PROFILE_JENSENLAB) text = without_edge_marks(&text);
    if (scan_tokens(self->scan, &text, &tokens) != STATUS_OK) return PyErr_NoMemory();
    if (!has_word(self->scan)) Py_RETURN_FALSE;
    if (kind == NAME) {
        Bytes words = {(uint8_t *)PyBytes_AS_STRING(self->words), (size_t)Py_SIZE(self->words)};
        kind = name_kind(self->scan, words);
    }

    PyObject *utf8 = PyUnicode_AsEncodedString(string, NULL, "surrogatepass");
    if (!utf8) return NULL;
    bool fits = Py_SIZE(utf8) <= UINT16_MAX;
    Draft draft = {item, tokens.key_starts[tokens.count], (uint16_t)Py_SIZE(utf8), (uint16_t)kind};
    bool failed = fits && !append(self, draft, tokens.key, PyBytes_AS_STRING(utf8));
    Py_DECREF(utf8);
    if (failed) return PyErr_NoMemory();

    if (self->pending > BYTES_IN_MEMORY) {
        PyObject *flushed = drafts_flush(self, NULL);
        if (!flushed) return NULL;
        Py_DECREF(flushed);
    }
    return PyBool_FromLong(fits);
}

static PyObject *drafts_add_name(Drafts *self, PyObject *args) {
    PyObject *name;
    unsigned int handle;
    unsigned char type, rules;
    if (!PyArg_ParseTuple(args, "UIbb", &name, &handle, &type, &rules)) return NULL;
    return add(self, name, NAME, meaning_item(handle, type, rules));
}

static PyObject *drafts_add_listing(Drafts *self, PyObject *args) {
    PyObject *text;
    int blocked;
    unsigned long long document;
    if (!PyArg_ParseTuple(args, "UpK", &text, &blocked, &document)) return NULL;
    EntryKind kind = document ? (blocked ? BLOCK_IN : ALLOW_IN) : (blocked ? BLOCK : ALLOW);
    return add(self, text, kind, document);
}

static PyObject *drafts_add_restriction(Drafts *self, PyObject *args) {
    PyObject *text;
    unsigned long long item;
    return PyArg_ParseTuple(args, "UK", &text, &item) ? add(self, text, RESTRICTION, item) : NULL;
}

static void drafts_dealloc(Drafts *self) {
    for (int number = 0; number < BUCKETS; number++) PyMem_Free(self->buckets[number].data);
    scan_free(self->scan);
    Py_XDECREF(self->words);
    Py_XDECREF(self->write_bucket);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *drafts_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *words, *write_bucket;
    int profile;
    if (!PyArg_ParseTuple(args, "SOi", &words, &write_bucket, &profile)) return NULL;
    Drafts *self = (Drafts *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->profile = profile;
    self->words = Py_NewRef(words);
    self->write_bucket = Py_NewRef(write_bucket);
    if ((self->scan = scan_new())) return (PyObject *)self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static PyMethodDef drafts_methods[] = {
    {"add_name", (PyCFunction)drafts_add_name, METH_VARARGS, NULL},
    {"add_listing", (PyCFunction)drafts_add_listing, METH_VARARGS, NULL},
    {"add_restriction", (PyCFunction)drafts_add_restriction, METH_VARARGS, NULL},
    {"flush", (PyCFunction)drafts_flush, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyMemberDef drafts_members[] = {
    {"count", T_ULONGLONG, offsetof(Drafts, count), READONLY, NULL},
    {"key_bytes", T_ULONGLONG, offsetof(Drafts, key_bytes), READONLY, NULL},
    {NULL, 0, 0, 0, NULL},
};

PyTypeObject DraftsType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "mamba.tagger._kernel.Drafts",
    .tp_basicsize = sizeof(Drafts),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = drafts_new,
    .tp_dealloc = (destructor)drafts_dealloc,
    .tp_methods = drafts_methods,
    .tp_members = drafts_members,
};

PyObject *records_of(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *drafts, *slots, *near, *far, *counts;
    unsigned long long offset;
    if (!PyArg_ParseTuple(args, "YKYYYY", &drafts, &offset, &slots, &near, &far, &counts))
        return NULL;
#define DATA(array) (uint8_t *)PyByteArray_AS_STRING(array)
#define SIZE(array) (size_t)PyByteArray_GET_SIZE(array)
    Table table = {DATA(slots), {DATA(near), DATA(far)}, SIZE(slots) / 8,
                   {SIZE(near) / 8, SIZE(far) / 8}, (uint64_t *)DATA(counts)};
    if (SIZE(counts) != MAX_TYPES * sizeof(uint64_t))
        return PyErr_Format(PyExc_ValueError, "there must be a count for each type");
    PyObject *records = PyBytes_FromStringAndSize(NULL, PyByteArray_GET_SIZE(drafts));
    if (!records) return NULL;

    size_t size;
    Status status = pack_records((Bytes){DATA(drafts), SIZE(drafts)}, offset, &table,
                                 (uint8_t *)PyBytes_AS_STRING(records), &size);
    if (status == STATUS_OK) return _PyBytes_Resize(&records, (Py_ssize_t)size) ? NULL : records;
    Py_DECREF(records);
    if (status == STATUS_NO_MEMORY) return PyErr_NoMemory();
    return PyErr_Format(PyExc_ValueError, "the drafts are cut short, or the table is full");
}
