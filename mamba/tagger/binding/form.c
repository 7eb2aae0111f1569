/* Decodes a URL-encoded form. For one abstract, urllib takes longer over that than the scan. */
#include "binding.h"

static int hex_value(uint8_t byte) {
    if ((unsigned)byte - '0' < 10) return byte - '0';
    return (unsigned)(byte | 0x20) - 'a' < 6 ? (byte | 0x20) - 'a' + 10 : -1;
}

static const uint8_t *next_or_end(const uint8_t *at, const uint8_t *end, char wanted) {
    const uint8_t *found = memchr(at, wanted, (size_t)(end - at));
    return found ? found : end;
}

/* `scratch` has room for the encoded bytes. A `%` that starts no escape stays as it is. */
static PyObject *decoded(const uint8_t *at, const uint8_t *end, char *restrict scratch,
                         const char *charset) {
    Py_ssize_t size = 0;
    while (at < end) {
        size_t plain = (size_t)(next_or_end(at, end, '%') - at);
        for (size_t i = 0; i < plain; i++) scratch[size++] = (char)(at[i] == '+' ? ' ' : at[i]);
        if ((at += plain) == end) break;
        bool is_escape = end - at > 2 && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
        scratch[size++] = is_escape ? (char)(hex_value(at[1]) * 16 + hex_value(at[2])) : '%';
        at += is_escape ? 3 : 1;
    }
    return PyUnicode_Decode(scratch, size, charset, "replace");
}

PyObject *form_fields(PyObject *Py_UNUSED(module), PyObject *args) {
    const uint8_t *at;
    const char *charset;
    Py_ssize_t size, most;
    if (!PyArg_ParseTuple(args, "y#sn", &at, &size, &charset, &most)) return NULL;
    char *scratch = PyMem_Malloc((size_t)size);
    PyObject *fields = scratch ? PyDict_New() : PyErr_NoMemory();

    for (const uint8_t *end = at + size; fields && at < end;) {
        if (!most--) {
            Py_SETREF(fields, Py_NewRef(Py_None));
            break;
        }
        const uint8_t *stop = next_or_end(at, end, '&'), *equals = next_or_end(at, stop, '=');
        PyObject *name = decoded(at, equals, scratch, "latin-1");
        PyObject *value = name ? decoded(equals + (equals < stop), stop, scratch, charset) : NULL;
        if (!value || PyDict_SetItem(fields, name, value) < 0) Py_CLEAR(fields);
        Py_XDECREF(name);
        Py_XDECREF(value);
        at = stop + (stop < end);
    }
    PyMem_Free(scratch);
    return fields;
}
