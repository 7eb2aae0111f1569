/* The module, and the functions that the compiler shares with the scan. */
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

static int read_bytes(PyObject *object, Bytes *bytes) {
    char *data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(object, &data, &size) < 0) return -1;
    *bytes = (Bytes){(const uint8_t *)data, (size_t)size};
    return 0;
}

static PyObject *hash_of(PyObject *Py_UNUSED(module), PyObject *object) {
    Bytes key;
    return read_bytes(object, &key) < 0 ? NULL : PyLong_FromUnsignedLongLong(hash_key(key));
}

static PyObject *insert_keys(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *slots, *near, *far, *offsets, *key, *offset;
    if (!PyArg_ParseTuple(args, "YYYO!", &slots, &near, &far, &PyDict_Type, &offsets)) return NULL;
#define DATA(array) (uint8_t *)PyByteArray_AS_STRING(array)
#define WORDS_IN(array) (size_t)PyByteArray_GET_SIZE(array) / 8
    Table table = {DATA(slots), {DATA(near), DATA(far)}, WORDS_IN(slots),
                   {WORDS_IN(near), WORDS_IN(far)}};
    if (!table.filter_words[0] || !table.filter_words[1])
        return PyErr_Format(PyExc_ValueError, "a filter is empty");

    for (Py_ssize_t position = 0; PyDict_Next(offsets, &position, &key, &offset);) {
        Bytes bytes;
        uint64_t record = PyLong_AsUnsignedLongLong(offset);
        if (PyErr_Occurred() || read_bytes(key, &bytes) < 0) return NULL;
        if (record >= SLOT_RECORD || !table_insert(&table, bytes, record))
            return PyErr_Format(PyExc_ValueError, "the table is full");
    }
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"key_of", key_of, METH_O, NULL},
    {"tokens_of", tokens_of, METH_O, NULL},
    {"hash_of", hash_of, METH_O, NULL},
    {"insert_keys", insert_keys, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "mamba.tagger._kernel", .m_size = -1, .m_methods = functions,
};

PyMODINIT_FUNC PyInit__kernel(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &ScannerType) < 0 ||
                   PyModule_AddType(module, &MatchesType) < 0 ||
                   PyType_Ready(&MatchIteratorType) < 0 ||
                   PyModule_AddIntMacro(module, FORMAT_VERSION) < 0 ||
                   PyModule_AddIntMacro(module, FOLD_VERSION) < 0))
        Py_CLEAR(module);
    return module;
}
