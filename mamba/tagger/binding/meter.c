/* Charges memory through mamba.budget. */
#include "binding.h"

/* Asking takes the GIL, so it asks for a little more than is needed. */
enum { HEADROOM = 1 << 19 };

PyObject *new_charge(const char *what, uint64_t size) {
    static PyObject *charge_class;
    if (!charge_class) {
        PyObject *budget = PyImport_ImportModule("mamba.budget");
        charge_class = budget ? PyObject_GetAttrString(budget, "Charge") : NULL;
        Py_XDECREF(budget);
        if (!charge_class) return NULL;
    }
    return PyObject_CallFunction(charge_class, "sK", what, (unsigned long long)size);
}

static bool resize(PyObject *charge, uint64_t size) {
    PyObject *done = PyObject_CallMethod(charge, "resize", "K", (unsigned long long)size);
    Py_XDECREF(done);
    return done;
}

void end_charge(PyObject *charge) {
    if (!charge) return;
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    if (!resize(charge, 0)) PyErr_WriteUnraisable(charge);
    Py_DECREF(charge);
    PyErr_Restore(type, error, traceback);
}

bool hold(const char *what, uint64_t size) {
    if (size <= FREE_RESULT) return true;
    PyObject *charge = new_charge(what, size);
    Py_XDECREF(charge);
    return charge;
}

bool meter_cover(void *address, uint64_t size) {
    Meter *meter = address;
    size += meter->beside;
    if (size <= FREE_WORKSPACE || size <= meter->granted) return true;
    size += HEADROOM;
    if (meter->thread) PyEval_RestoreThread(meter->thread);
    bool granted = meter->charge ? resize(meter->charge, size)
                                 : (meter->charge = new_charge("tagging the text", size)) != NULL;
    if (meter->thread) meter->thread = PyEval_SaveThread();
    if (granted) meter->granted = size;
    return granted;
}

void meter_start(Meter *meter, Scan *scan, bool without_gil) {
    *meter = (Meter){.thread = without_gil ? PyEval_SaveThread() : NULL};
    scan_ask(scan, meter_cover, meter);
}

void meter_take_gil(Meter *meter) {
    if (meter->thread) PyEval_RestoreThread(meter->thread);
    meter->thread = NULL;
}
