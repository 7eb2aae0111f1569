/* For training: what the kernel's own feature extractor sees in a text, under a given model. */
#include "binding.h"

static PyObject *bytes_of(Bytes bytes) {
    return PyBytes_FromStringAndSize((const char *)bytes.data, (Py_ssize_t)bytes.size);
}

PyObject *scanner_study(Scanner *self, PyObject *args) {
    PyObject *item, *studied = NULL;
    const char *model;
    Py_ssize_t size;
    Study study;
    if (!PyArg_ParseTuple(args, "Oy#II", &item, &model, &size, &study.hidden, &study.seed))
        return NULL;
    Options options = {.abbreviations = true, .context = true, .unlinked = true,
                       .model = {(const uint8_t *)model, (size_t)size}, .study = &study};
    if (!size || !is_model(options.model)) return PyErr_Format(PyExc_ValueError, "not a model");
    for (Py_ssize_t type = 0; type < Py_MIN(MAX_TYPES, PyTuple_GET_SIZE(self->type_names)); type++)
        options.wanted[type] = true;

    Job job = {0};
    Scan *scan = read_job(item, &job) < 0 ? NULL : scan_new();
    if (scan) {
        Result result;
        Meter meter;
        meter_start(&meter, scan, false);
        job.found.is_scored = true;
        Status status = scan_text(scan, &self->dictionary, &job.text, &options, &result);
        if (status == STATUS_OK) status = keep_result(scan, &meter, &result, &job.found);
        end_charge(meter.charge);
        studied = status ? raise_status(self, status)
                         : Py_BuildValue("NNN", bytes_of(studied_words(scan)),
                                         bytes_of(studied_offers(scan)),
                                         matches_new(self, job.string, &job.found));
    } else if (!PyErr_Occurred()) {
        PyErr_NoMemory();
    }
    scan_free(scan);
    PyMem_RawFree(job.found.matches);
    PyMem_RawFree((void *)job.text.breaks);
    return studied;
}

PyObject *word_hash(PyObject *Py_UNUSED(module), PyObject *key) {
    char *data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(key, &data, &size) < 0) return NULL;
    uint8_t padded[8] = {0};
    memcpy(padded, data, (size_t)Py_MIN(size, 8));
    return PyLong_FromUnsignedLong(
        hash_of_word((Bytes){size < 8 ? padded : (const uint8_t *)data, (size_t)size}));
}
