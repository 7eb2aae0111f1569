/* The module, and folding, hashing and merging by themselves. */
#include "binding.h"

/* A tuple, two numbers and a string, whose characters come on top. */
enum { BYTES_PER_TOKEN = 256 };

/* Held only while no Python code can run, so that two threads never share it. */
static Scan *spare_workspace;

static PyObject *with_tokens(PyObject *string, PyObject *(*build)(const Scan *, const Tokens *)) {
    Text text;
    Tokens tokens;
    if (read_text(string, &text) < 0) return NULL;
    Scan *scan = spare_workspace ? spare_workspace : scan_new();
    spare_workspace = NULL;
    if (!scan) return PyErr_NoMemory();
    Meter meter;
    meter_start(&meter, scan, text.length >= 16 * SHORTEST_TEXT_WITHOUT_GIL);
    Status status = scan_tokens(scan, &text, &tokens);
    meter_take_gil(&meter);
    PyObject *result = status == STATUS_OK ? build(scan, &tokens) : raise_status(NULL, status);
    end_charge(meter.charge);
    if (spare_workspace || scan_size(scan) > FREE_WORKSPACE) scan_free(scan);
    else spare_workspace = scan;
    return result;
}

static PyObject *build_key(const Scan *Py_UNUSED(scan), const Tokens *tokens) {
    if (!hold("the folded text", tokens->key_starts[tokens->count])) return NULL;
    return PyBytes_FromStringAndSize((const char *)tokens->key, tokens->key_starts[tokens->count]);
}

static PyObject *build_token_list(const Scan *scan, const Tokens *tokens) {
    static const char *const GAPS[] = {"", "-", " ", "\n"};
    uint64_t characters = tokens->key_starts[tokens->count];
    if (!hold("the tokens", (uint64_t)tokens->count * BYTES_PER_TOKEN + 4 * characters))
        return NULL;
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < tokens->count; i++) {
        take_turns(i);
        const uint32_t *at = tokens->key_starts + i;
        PyObject *folded =
            PyUnicode_DecodeUTF8((const char *)tokens->key + at[0], at[1] - at[0], "surrogatepass");
        PyObject *token = Py_BuildValue("IINs", tokens->starts[i], tokens->ends[i], folded,
                                        i ? GAPS[gap_before(scan, i)] : "");
        if (!token || PyList_Append(list, token)) Py_CLEAR(list);
        Py_XDECREF(token);
    }
    return list;
}

static PyObject *key_of(PyObject *Py_UNUSED(module), PyObject *string) {
    return with_tokens(string, build_key);
}

static PyObject *tokens_of(PyObject *Py_UNUSED(module), PyObject *string) {
    return with_tokens(string, build_token_list);
}

static PyObject *hash_of(PyObject *Py_UNUSED(module), PyObject *key) {
    char *data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(key, &data, &size) < 0) return NULL;
    return PyLong_FromUnsignedLongLong(hash_key((Bytes){(const uint8_t *)data, (size_t)size}));
}

static PyObject *build_groups(const Result *result) {
    PyObject *groups = PyList_New(0);
    for (size_t i = 0; groups && i < result->match_count; take_turns(i++)) {
        Match match = result->matches[i];
        PyObject *group = PyTuple_New(match.entity_count);
        for (uint32_t k = 0; group && k < match.entity_count; k++) {
            PyObject *number = PyLong_FromUnsignedLong(result->entities[match.first_entity + k]);
            if (number) PyTuple_SET_ITEM(group, k, number);
            else Py_CLEAR(group);
        }
        if (!group || PyList_Append(groups, group)) Py_CLEAR(groups);
        Py_XDECREF(group);
    }
    return groups;
}

static PyObject *merge_places(PyObject *Py_UNUSED(module), PyObject *args) {
    const uint8_t *places;
    Py_ssize_t size;
    int overlaps;
    if (!PyArg_ParseTuple(args, "y#p", &places, &size, &overlaps)) return NULL;
    Scan *scan = scan_new();
    if (!scan) return PyErr_NoMemory();
    Meter meter;
    Result result;
    meter_start(&meter, scan, size >= 16 * SHORTEST_TEXT_WITHOUT_GIL);
    Status status = scan_merge(scan, (Bytes){places, (size_t)size}, overlaps, &result);
    meter_take_gil(&meter);
    PyObject *groups = status == STATUS_OK ? build_groups(&result) : raise_status(NULL, status);
    scan_free(scan);
    end_charge(meter.charge);
    return groups;
}

static PyMethodDef functions[] = {
    {"merge_places", merge_places, METH_VARARGS, NULL},
    {"key_of", key_of, METH_O, NULL},
    {"tokens_of", tokens_of, METH_O, NULL},
    {"hash_of", hash_of, METH_O, NULL},
    {"word_hash", word_hash, METH_O, NULL},
    {"read_fields_as_slots", read_fields_as_slots, METH_O, NULL},
    {"is_stop_text", is_stop_string, METH_O, NULL},
    {"prune_xml", prune_xml, METH_VARARGS, NULL},
    {"token_lines", token_lines, METH_VARARGS, NULL},
    {"sort_rows", sort_rows, METH_VARARGS, NULL},
    {"values_of", values_of, METH_VARARGS, NULL},
    {"records_of", records_of, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "mamba.tagger._kernel", .m_size = -1, .m_methods = functions,
};

PyMODINIT_FUNC PyInit__kernel(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &ScannerType) < 0 ||
                   PyModule_AddType(module, &MatchesType) < 0 ||
                   PyModule_AddType(module, &DraftsType) < 0 ||
                   PyModule_AddType(module, &GuardType) < 0 ||
                   PyModule_AddStringMacro(module, TERMS_OVERLAP) < 0 ||
                   PyType_Ready(&MatchIteratorType) < 0 ||
                   PyModule_AddIntMacro(module, FORMAT_VERSION) < 0 ||
                   PyModule_AddIntMacro(module, MODEL_VERSION) < 0 ||
                   PyModule_AddIntMacro(module, WORD_FEATURES) < 0 ||
                   PyModule_AddIntMacro(module, OFFER_PLAIN_FLAGS) < 0 ||
                   PyModule_AddIntMacro(module, OFFER_FEATURES) < 0 ||
                   PyModule_AddIntMacro(module, FOLD_VERSION) < 0))
        Py_CLEAR(module);
    return module;
}
