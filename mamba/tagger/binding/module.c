/* The module, and folding and hashing by themselves. */
#include "binding.h"

enum { LONGEST_NAME_TO_KEEP = 1 << 16 };

/* Held only while no Python code can run, so that two threads never share it. */
static Scan *spare_workspace;

static PyObject *with_tokens(PyObject *string, PyObject *(*build)(const Scan *, const Tokens *)) {
    Text text;
    Tokens tokens;
    if (read_text(string, &text) < 0) return NULL;
    Scan *scan = spare_workspace ? spare_workspace : scan_new();
    spare_workspace = NULL;
    PyObject *result = scan && scan_tokens(scan, &text, &tokens) == STATUS_OK ? build(scan, &tokens)
                                                                              : PyErr_NoMemory();
    if (spare_workspace || text.length > LONGEST_NAME_TO_KEEP) scan_free(scan);
    else spare_workspace = scan;
    return result;
}

static PyObject *build_key(const Scan *Py_UNUSED(scan), const Tokens *tokens) {
    return PyBytes_FromStringAndSize((const char *)tokens->key, tokens->key_starts[tokens->count]);
}

static PyObject *build_token_list(const Scan *scan, const Tokens *tokens) {
    static const char *const GAPS[] = {"", "-", " ", "\n"};
    PyObject *list = PyList_New(tokens->count);
    for (uint32_t i = 0; list && i < tokens->count; i++) {
        const uint32_t *at = tokens->key_starts + i;
        PyObject *folded =
            PyUnicode_DecodeUTF8((const char *)tokens->key + at[0], at[1] - at[0], "surrogatepass");
        PyObject *token = Py_BuildValue("IINs", tokens->starts[i], tokens->ends[i], folded,
                                        i ? GAPS[gap_before(scan, i)] : "");
        if (token) PyList_SET_ITEM(list, i, token);
        else Py_CLEAR(list);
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

static PyMethodDef functions[] = {
    {"key_of", key_of, METH_O, NULL},
    {"tokens_of", tokens_of, METH_O, NULL},
    {"hash_of", hash_of, METH_O, NULL},
    {"read_fields_as_slots", read_fields_as_slots, METH_O, NULL},
    {"is_stop_text", is_stop_string, METH_O, NULL},
    {"form_fields", form_fields, METH_VARARGS, NULL},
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
                   PyType_Ready(&MatchIteratorType) < 0 ||
                   PyModule_AddIntMacro(module, FORMAT_VERSION) < 0 ||
                   PyModule_AddIntMacro(module, FOLD_VERSION) < 0))
        Py_CLEAR(module);
    return module;
}
