/* Sorting and searching a table in place. As Python's objects, its rows would take five times the
   memory. */
#include "binding.h"

#include "../kernel/format.h"

static int by_number(const void *one, const void *other) {
    uint64_t a = load64(one), b = load64(other);
    return (a > b) - (a < b);
}

static int by_pair(const void *one, const void *other) {
    int order = by_number(one, other);
    return order ? order : by_number((const uint8_t *)one + 8, (const uint8_t *)other + 8);
}

PyObject *sort_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer rows;
    int in_pairs;
    if (!PyArg_ParseTuple(args, "w*p", &rows, &in_pairs)) return NULL;
    size_t size = in_pairs ? 16 : 8, count = (size_t)rows.len / size, kept = 0;
    uint8_t *data = rows.buf;
    Py_BEGIN_ALLOW_THREADS
    if (count) qsort(data, count, size, in_pairs ? by_pair : by_number);
    for (size_t i = 0; i < count; i++)
        if (!kept || memcmp(data + (kept - 1) * size, data + i * size, size))
            memmove(data + kept++ * size, data + i * size, size);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&rows);
    return PyLong_FromSize_t(kept * size / 8);
}

PyObject *values_of(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer pairs;
    unsigned long long key;
    if (!PyArg_ParseTuple(args, "y*K", &pairs, &key)) return NULL;
    const uint8_t *data = pairs.buf;
    size_t count = (size_t)pairs.len / 16, row = 0;
    for (size_t end = count; row < end;) {
        size_t middle = row + (end - row) / 2;
        if (load64(data + 16 * middle) < key) row = middle + 1;
        else end = middle;
    }
    PyObject *values = PyList_New(0);
    for (; values && row < count && load64(data + 16 * row) == key; row++) {
        PyObject *value = PyLong_FromUnsignedLongLong(load64(data + 16 * row + 8));
        if (!value || PyList_Append(values, value) < 0) Py_CLEAR(values);
        Py_XDECREF(value);
    }
    PyBuffer_Release(&pairs);
    return values;
}
