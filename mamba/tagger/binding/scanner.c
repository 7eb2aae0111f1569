/* Scanner: opened indexes, and scans that run without the GIL. */
#include "binding.h"

#include "../kernel/clues.h"

int read_text(PyObject *string, Text *text) {
    if (!PyUnicode_Check(string)) {
        PyErr_Format(PyExc_TypeError, "text must be str, not %s", Py_TYPE(string)->tp_name);
        return -1;
    }
    Py_ssize_t length = PyUnicode_GetLength(string);
    if (length < 0) return -1;
    if ((size_t)length > MAX_TEXT_LENGTH) {
        PyErr_SetString(PyExc_ValueError, "a text may have at most 2**30 characters");
        return -1;
    }
    *text = (Text){PyUnicode_DATA(string), PyUnicode_KIND(string), (uint32_t)length, NULL, 0, 0};
    return 0;
}

PyObject *raise_status(const Scanner *scanner, Status status) {
    if (PyErr_Occurred()) return NULL; /* of the budget, the guard or the finder */
    if (status == STATUS_NO_MEMORY) return PyErr_NoMemory();
    if (guard_check(scanner->guard) < 0) return NULL;
    static const char *const LIMITS[] = {
        [STATUS_DAMAGED] = NULL,
        [STATUS_TOO_AMBIGUOUS] =
            "the text's names have millions of candidate entities; tag it in parts",
        [STATUS_TERMS_OVERLAP] = TERMS_OVERLAP,
        [STATUS_TOO_MANY_TERMS] = "the terms match over 1,000,000 times; send the text in parts",
    };
    PyObject *error = PyObject_CallFunction(scanner->explain, "z", LIMITS[status]);
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

static int read_breaks(PyObject *tuple, Text *text) {
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    if (!count) return 0;
    uint32_t *breaks = PyMem_RawCalloc((size_t)count, sizeof *breaks);
    if (!breaks) return PyErr_NoMemory(), -1;
    text->breaks = breaks;
    text->break_count = (size_t)count;
    for (Py_ssize_t i = 0, previous = 0; i < count; previous = breaks[i++]) {
        Py_ssize_t offset = PyLong_AsSsize_t(PyTuple_GET_ITEM(tuple, i));
        if (PyErr_Occurred()) return -1;
        if (offset < previous || (size_t)offset > text->length) {
            PyErr_SetString(PyExc_ValueError, "breaks must be ascending offsets into the text");
            return -1;
        }
        breaks[i] = (uint32_t)offset;
    }
    return 0;
}

/* An item is a string, or (string, breaks, the hash of a document's id). */
int read_job(PyObject *item, Job *job) {
    PyObject *breaks = NULL;
    unsigned long long document = 0;
    job->string = item;
    if (PyTuple_Check(item) &&
        !PyArg_ParseTuple(item, "OO!K", &job->string, &PyTuple_Type, &breaks, &document))
        return -1;
    if (read_text(job->string, &job->text) < 0) return -1;
    job->text.document = document;
    return breaks ? read_breaks(breaks, &job->text) : 0;
}

Status keep_result(const Scan *scan, Meter *meter, const Result *result, Found *found) {
    size_t matches_size = result->match_count * sizeof(Match);
    size_t entities_size = result->entity_count * sizeof(uint32_t);
    if (!result->match_count) return STATUS_OK;
    size_t size = matches_size + entities_size;
    meter->beside += size;
    Match *matches = meter_cover(meter, scan_size(scan)) ? PyMem_RawMalloc(size) : NULL;
    if (!matches) return STATUS_NO_MEMORY;
    *found = (Found){matches, (uint32_t *)(matches + result->match_count), result->match_count,
                     size, found->is_scored};
    memcpy(found->matches, result->matches, matches_size);
    if (entities_size) memcpy(found->entities, result->entities, entities_size);
    return STATUS_OK;
}

static Scan *take_workspace(Scanner *self) {
    return self->idle_count ? self->idle[--self->idle_count] : scan_new();
}

static void return_workspace(Scanner *self, Scan *scan, Meter *meter) {
    if (scan_size(scan) <= FREE_WORKSPACE && self->idle_count < IDLE_WORKSPACES)
        self->idle[self->idle_count++] = scan;
    else
        scan_free(scan);
    end_charge(meter->charge);
}

typedef struct {
    PyObject *function, *answer;
    Meter *meter;
} Finder;

static bool find_keys(void *address, Bytes window, Bytes *found) {
    Finder *finder = address;
    Meter *meter = finder->meter;
    if (meter->thread) PyEval_RestoreThread(meter->thread);
    Py_XSETREF(finder->answer,
               PyObject_CallFunction(finder->function, "y#", window.data, (Py_ssize_t)window.size));
    char *data = NULL;
    Py_ssize_t size = 0;
    bool answered = finder->answer && !PyBytes_AsStringAndSize(finder->answer, &data, &size);
    if (meter->thread) meter->thread = PyEval_SaveThread();
    *found = (Bytes){(const uint8_t *)data, (size_t)size};
    return answered;
}

static Status run_jobs(Scanner *self, Job *jobs, Py_ssize_t count, Options *options) {
    Scan *scan = take_workspace(self);
    if (!scan) return STATUS_NO_MEMORY;
    Meter meter;
    Finder finder = {self->find_keys, NULL, &meter};
    options->find_keys = self->find_keys ? find_keys : NULL;
    options->finder = &finder;
    meter_start(&meter, scan, count != 1 || jobs[0].text.length >= SHORTEST_TEXT_WITHOUT_GIL);
    Status status = STATUS_OK;
    for (Py_ssize_t i = 0; i < count && status == STATUS_OK; i++) {
        Result result;
        jobs[i].found.is_scored = options->model.size;
        status = scan_text(scan, &self->dictionary, &jobs[i].text, options, &result);
        if (status == STATUS_OK) status = keep_result(scan, &meter, &result, &jobs[i].found);
    }
    meter_take_gil(&meter);
    Py_XDECREF(finder.answer);
    return_workspace(self, scan, &meter);
    return guard_check(self->guard) < 0 ? STATUS_DAMAGED : status;
}

static PyObject *scanner_scan(Scanner *self, PyObject *args) {
    PyObject *items, *results = NULL;
    const char *wanted, *taxa;
    Py_ssize_t type_count, taxa_size;
    int overlaps, abbreviations, context, model, unlinked;
    unsigned min_score;
    JensenLabOptions jensenlab = {0};
    if (!PyArg_ParseTuple(args, "O!y#pppO&y#ppI", &PyTuple_Type, &items, &wanted, &type_count,
                          &overlaps, &abbreviations, &context, read_jensenlab_options, &jensenlab,
                          &taxa, &taxa_size, &model, &unlinked, &min_score))
        return NULL;
    /* Types beyond the named ones stay unwanted, so every match has a name for its type. */
    Options options = {.overlaps = overlaps, .abbreviations = abbreviations, .context = context,
                       .organisms = {(const uint8_t *)taxa, (size_t)taxa_size},
                       .jensenlab = jensenlab, .unlinked = unlinked, .min_score = min_score};
    if (model) options.model = self->dictionary.layers[0].model;
    type_count = Py_MIN(Py_MIN(type_count, MAX_TYPES), PyTuple_GET_SIZE(self->type_names));
    for (Py_ssize_t type = 0; type < type_count; type++) options.wanted[type] = wanted[type];

    Py_ssize_t count = PyTuple_GET_SIZE(items);
    Job *jobs = PyMem_Calloc((size_t)count, sizeof *jobs);
    if (!jobs) return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        if (read_job(PyTuple_GET_ITEM(items, i), &jobs[i]) < 0) goto done;

    Status status = run_jobs(self, jobs, count, &options);
    results = status == STATUS_OK ? PyList_New(count) : raise_status(self, status);
    for (Py_ssize_t i = 0; results && i < count; i++) {
        PyObject *matches = matches_new(self, jobs[i].string, &jobs[i].found);
        if (matches) PyList_SET_ITEM(results, i, matches);
        else Py_CLEAR(results);
    }
done:
    for (Py_ssize_t i = 0; i < count; i++) {
        PyMem_RawFree((void *)jobs[i].text.breaks);
        PyMem_RawFree(jobs[i].found.matches);
    }
    PyMem_Free(jobs);
    return results;
}

static PyObject *scanner_lookup(Scanner *self, PyObject *name) {
    Text text;
    Result result;
    if (read_text(name, &text) < 0) return NULL;
    Scan *scan = take_workspace(self);
    if (!scan) return PyErr_NoMemory();
    Meter meter;
    meter_start(&meter, scan, text.length >= SHORTEST_TEXT_WITHOUT_GIL);
    Status status = scan_lookup(scan, &self->dictionary, &text, &result);
    meter_take_gil(&meter);
    if (guard_check(self->guard) < 0) status = STATUS_DAMAGED;
    PyObject *handles = status == STATUS_OK ? PyList_New((Py_ssize_t)result.entity_count)
                                            : raise_status(self, status);
    for (size_t i = 0; handles && i < result.entity_count; i++) {
        PyObject *handle = PyLong_FromUnsignedLong(result.entities[i]);
        if (handle) PyList_SET_ITEM(handles, (Py_ssize_t)i, handle);
        else Py_CLEAR(handles);
    }
    return_workspace(self, scan, &meter);
    return handles;
}

static void scanner_dealloc(Scanner *self) {
    while (self->idle_count) scan_free(self->idle[--self->idle_count]);
    for (size_t i = 0; self->cache && i < self->cache_size; i++) {
        Py_XDECREF(self->cache[i].ids);
        Py_XDECREF(self->cache[i].name);
    }
    PyMem_Free(self->cache);
    free_huge_pages(self->huge_pages);
    for (unsigned layer = 0; layer < self->dictionary.layer_count; layer++)
        PyBuffer_Release(&self->files[layer]);
    Py_XDECREF(self->type_names);
    Py_XDECREF(self->read_entity);
    Py_XDECREF(self->explain);
    Py_XDECREF(self->guard);
    Py_XDECREF(self->terms);
    Py_XDECREF(self->guide);
    Py_XDECREF(self->match_class);
    Py_XDECREF(self->matches_class);
    Py_TYPE(self)->tp_free(self);
}

static int open_layers(Scanner *self, PyObject *files) {
    for (Py_ssize_t layer = 0; layer < PyTuple_GET_SIZE(files); layer++) {
        Py_buffer *file = &self->files[layer];
        if (PyObject_GetBuffer(PyTuple_GET_ITEM(files, layer), file, PyBUF_SIMPLE) < 0) return -1;
        self->dictionary.layer_count++;
        Status status =
            index_open(&self->dictionary.layers[layer], (Bytes){file->buf, (size_t)file->len});
        if (status != STATUS_OK) return raise_status(self, status), -1;
    }
    return 0;
}

static int read_terms(Scanner *self, PyObject *tuple) {
    if (tuple == Py_None) return 0;
    self->terms = Py_NewRef(tuple);
    Terms *terms = &self->dictionary.terms;
    Py_ssize_t entities_size, rows_size;
    if (!PyArg_ParseTuple(tuple, "y#y#IO", &terms->entities.data, &entities_size, &terms->rows.data,
                          &rows_size, &terms->longest_key, &self->find_keys))
        return -1;
    terms->entities.size = (size_t)Py_MAX(entities_size - RECORDS_PADDING, 0);
    terms->rows.size = (size_t)rows_size;
    return 0;
}

static int read_guide(Scanner *self, PyObject *tuple) {
    if (tuple == Py_None) return 0;
    self->guide = Py_NewRef(tuple);
    Guide *guide = &self->dictionary.guide;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(tuple, "y#bbb", &guide->clues.data, &size, &guide->family,
                          &guide->cell_line, &guide->variant))
        return -1;
    guide->clues.size = (size_t)size;
    if (size == CLUE_SLOTS * CLUE_SLOT_SIZE) return 0;
    PyErr_SetString(PyExc_ValueError, "the table of clues has the wrong size");
    return -1;
}

static PyObject *scanner_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *files, *guard, *type_names, *read_entity, *explain, *terms, *guide;
    PyTypeObject *match_class, *matches_class;
    if (!PyArg_ParseTuple(args, "O!OO!OOO!O!OO", &PyTuple_Type, &files, &guard, &PyTuple_Type,
                          &type_names, &read_entity, &explain, &PyType_Type, &match_class,
                          &PyType_Type, &matches_class, &terms, &guide))
        return NULL;
    if (PyTuple_GET_SIZE(files) < 1 || PyTuple_GET_SIZE(files) > 2 ||
        (guard != Py_None && !Py_IS_TYPE(guard, &GuardType)) ||
        !PyType_IsSubtype(match_class, &PyTuple_Type) ||
        !PyType_IsSubtype(matches_class, &MatchesType))
        return PyErr_Format(PyExc_TypeError, "Scanner() takes what _kernel.pyi says");

    Scanner *self = (Scanner *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->type_names = Py_NewRef(type_names);
    self->read_entity = Py_NewRef(read_entity);
    self->explain = Py_NewRef(explain);
    self->match_class = (PyTypeObject *)Py_NewRef(match_class);
    self->matches_class = (PyTypeObject *)Py_NewRef(matches_class);
    self->guard = Py_NewRef(guard);
    self->cache_size = terms == Py_None ? CACHED_ENTITIES : CACHED_ENTITIES_WITH_TERMS;
    self->cache = PyMem_Calloc(self->cache_size, sizeof *self->cache);
    if (!self->cache) PyErr_NoMemory();
    if (!self->cache || open_layers(self, files) < 0 || read_terms(self, terms) < 0 ||
        read_guide(self, guide) < 0)
        Py_CLEAR(self);
    if (self && !self->terms) self->huge_pages = copy_to_huge_pages(self->dictionary.layers);
    return (PyObject *)self;
}

static PyMethodDef scanner_methods[] = {
    {"scan", (PyCFunction)scanner_scan, METH_VARARGS, NULL},
    {"study", (PyCFunction)scanner_study, METH_VARARGS, NULL},
    {"lookup", (PyCFunction)scanner_lookup, METH_O, NULL},
    {"nearby", (PyCFunction)scanner_nearby, METH_VARARGS, NULL},
    {"is_ordinary", (PyCFunction)scanner_is_ordinary, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

PyTypeObject ScannerType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "mamba.tagger._kernel.Scanner",
    .tp_basicsize = sizeof(Scanner),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = scanner_new,
    .tp_dealloc = (destructor)scanner_dealloc,
    .tp_methods = scanner_methods,
};
