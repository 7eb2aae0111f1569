/* The Python face of the kernel. _kernel.pyi describes it. */
#ifndef MAMBA_BINDING_H
#define MAMBA_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "../kernel/kernel.h"

enum { IDLE_WORKSPACES = 16, CACHED_ENTITIES = 1 << 15 };

/* The Python strings of a recently read entity. */
typedef struct {
    uint32_t handle;
    PyObject *ids, *name;
    PyObject *id; /* the one item of `ids`, which owns it */
} CachedEntity;

typedef struct {
    PyObject_HEAD
    Dictionary dictionary;
    Py_buffer files[2];
    PyObject *type_names, *read_entity, *explain;
    PyTypeObject *match_class, *matches_class;
    /* The rest changes, under the GIL. */
    Scan *idle[IDLE_WORKSPACES];
    unsigned idle_count;
    CachedEntity *cache;
} Scanner;

/* A scan's result, out of the workspace. `matches` owns both arrays. */
typedef struct {
    Match *matches;
    uint32_t *entities;
    size_t count;
} Found;

typedef struct {
    PyObject_HEAD
    Scanner *scanner;
    PyObject *text;
    Found found;
} Matches;

extern PyTypeObject ScannerType, MatchesType, MatchIteratorType, DraftsType;

/* These return NULL or -1 with an exception set. */
int read_text(PyObject *string, Text *text);
PyObject *raise_status(const Scanner *scanner, Status status);
/* Takes `found` over. */
PyObject *matches_new(Scanner *scanner, PyObject *text, Found *found);
/* Takes over `spare`, an old match to fill again, unless that is NULL. */
PyObject *build_match(const Matches *self, size_t number, PyObject *spare);
PyObject *matches_to_plain_tsv(Matches *self, PyObject *document);
PyObject *matches_to_json(Matches *self, PyObject *unused);
PyObject *read_fields_as_slots(PyObject *module, PyObject *match_class);
PyObject *matches_spans(Matches *self, PyObject *meanings);
PyObject *matches_tally(Matches *self, PyObject *meanings);
PyObject *offset_number(uint32_t offset);
PyObject *is_stop_string(PyObject *module, PyObject *string);
PyObject *form_fields(PyObject *module, PyObject *args);
PyObject *records_of(PyObject *module, PyObject *args);

void prefetch_entities(const Matches *self);

/* A converter for "O&", into JensenLabOptions. */
int read_jensenlab_options(PyObject *tuple, void *address);

#endif
