/* The Python face of the kernel. _kernel.pyi describes it. */
#ifndef MAMBA_BINDING_H
#define MAMBA_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "../kernel/kernel.h"

/* A scanner with terms may serve one short text, and must be quick to make. */
enum { IDLE_WORKSPACES = 16, CACHED_ENTITIES = 1 << 15, CACHED_ENTITIES_WITH_TERMS = 1 << 10 };

#define TERMS_OVERLAP "the terms overlap too often in this text; send fewer of them"
/* So many bytes are not charged. A larger workspace is not kept, either. */
enum { FREE_WORKSPACE = 2 << 20, FREE_RESULT = 1 << 15 };
/* Getting the GIL back can take a thousand times as long as scanning a sentence. */
enum { SHORTEST_TEXT_WITHOUT_GIL = 256 };

/* The charge for one use of a workspace. */
typedef struct {
    PyObject *charge; /* NULL until it is needed */
    uint64_t granted, beside; /* `beside` is taken outside the workspace */
    PyThreadState *thread; /* while the GIL is let go */
} Meter;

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
    void *huge_pages; /* or NULL */
    PyObject *type_names, *read_entity, *explain;
    PyObject *guard; /* of the first file, or None */
    PyObject *terms, *find_keys; /* or NULL. `terms` owns the bytes of dictionary.terms. */
    PyObject *guide; /* or NULL. It owns the bytes of dictionary.guide. */
    PyTypeObject *match_class, *matches_class;
    /* The rest changes, under the GIL. */
    Scan *idle[IDLE_WORKSPACES];
    unsigned idle_count;
    CachedEntity *cache;
    uint32_t cache_size; /* a power of two */
} Scanner;

/* A scan's result, out of the workspace. `matches` owns both arrays. */
typedef struct {
    Match *matches;
    uint32_t *entities;
    size_t count, size; /* `size` is in bytes */
    bool is_scored;
} Found;

typedef struct {
    PyObject_HEAD
    Scanner *scanner;
    PyObject *text;
    Found found;
    PyObject *charge; /* or NULL */
} Matches;

typedef struct {
    PyObject *string;
    Text text;
    Found found;
} Job;

extern PyTypeObject ScannerType, MatchesType, MatchIteratorType, DraftsType, GuardType;

/* These return NULL or -1 with an exception set. */
int read_text(PyObject *string, Text *text);
int read_job(PyObject *item, Job *job);
Status keep_result(const Scan *scan, Meter *meter, const Result *result, Found *found);
PyObject *scanner_study(Scanner *self, PyObject *args);
PyObject *scanner_nearby(Scanner *self, PyObject *args);
PyObject *scanner_is_ordinary(Scanner *self, PyObject *key);
PyObject *word_hash(PyObject *module, PyObject *key);
PyObject *raise_status(const Scanner *scanner, Status status);
/* Call it after reading the index, and before anything is made of what was read. */
int guard_check(PyObject *guard);
/* Takes `found` over. */
PyObject *matches_new(Scanner *scanner, PyObject *text, Found *found);
/* Takes over `spare`, an old match to fill again, unless that is NULL. */
PyObject *build_match(const Matches *self, size_t number, PyObject *spare);
/* New references to the id and name of a variant. False with an exception set. */
bool read_variant_strings(const Matches *self, Match match, PyObject **id, PyObject **name);
PyObject *matches_to_plain_tsv(Matches *self, PyObject *args);
PyObject *matches_to_columns(Matches *self, PyObject *unused);
PyObject *matches_to_json(Matches *self, PyObject *args, PyObject *keywords);
PyObject *matches_characters(Matches *self, PyObject *args, PyObject *keywords);
/* Reads the arguments `start` and `stop`, as a slice takes them. */
int read_slice(const Matches *self, PyObject *args, PyObject *keywords, size_t *start,
               size_t *stop);
PyObject *read_fields_as_slots(PyObject *module, PyObject *match_class);
PyObject *matches_spans(Matches *self, PyObject *meanings);
PyObject *matches_tally(Matches *self, PyObject *meanings);
PyObject *matches_span_scores(Matches *self, PyObject *unused);
PyObject *offset_number(uint32_t offset);
PyObject *score_number(const Found *found, unsigned score);
PyObject *is_stop_string(PyObject *module, PyObject *string);
PyObject *prune_xml(PyObject *module, PyObject *args);
PyObject *token_lines(PyObject *module, PyObject *args);
PyObject *sort_rows(PyObject *module, PyObject *args);
PyObject *values_of(PyObject *module, PyObject *args);
PyObject *records_of(PyObject *module, PyObject *args);

/* meter.c. A refusal is NULL or false, with the budget's exception set. */
PyObject *new_charge(const char *what, uint64_t size);
/* Gives it back, and takes the reference over. It may be NULL, and an exception may be set. */
void end_charge(PyObject *charge);
/* For what is handed to the caller: as `mamba.budget.hold`. */
bool hold(const char *what, uint64_t size);
void meter_start(Meter *meter, Scan *scan, bool without_gil);
bool meter_cover(void *meter, uint64_t size);
void meter_take_gil(Meter *meter);

/* In a long loop, lets other threads run now and then. */
static inline void take_turns(size_t step) {
    if (step % 32768 == 32767) PyEval_RestoreThread(PyEval_SaveThread());
}

/* No field of `Match` can be added without a visit to the files that assert this. */
enum { MATCH_FIELD_COUNT = 7 };

/* Points the index's most used tables at the copy. NULL if there is none, which is no error. */
void *copy_to_huge_pages(Index *index);
void free_huge_pages(void *copy);

/* As Python strings, and as the index has them. */
void prefetch_entities(const Matches *self);
void prefetch_entity_records(const Matches *self);

/* A converter for "O&", into JensenLabOptions. */
int read_jensenlab_options(PyObject *tuple, void *address);

#endif
