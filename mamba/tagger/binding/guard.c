/* Guard: lets a process outlive the overwriting of a file that it has mapped, and notice it.

   Reading a page that a file has lost raises SIGBUS. The handler then puts zeros in place of the
   whole mapping, which are safe to read as no offset is trusted, and marks it as torn. A write
   changes the file's size or time before it changes any byte. So what was read is whole if
   `guard_check` passes after the reading. */
#include "binding.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { REMEMBERED_BYTES = 1024 }; /* The header, which has every section's checksum. */

/* The handler may walk these at any time, so they are used again and never freed. */
typedef struct Region {
    _Atomic uintptr_t start; /* 0 if it is free */
    _Atomic size_t size;
    atomic_bool is_torn;
    struct Region *next;
} Region;

typedef struct {
    PyObject_HEAD
    Py_buffer mapping;
    Region *region;
    PyObject *make_error;
    int file;
    struct stat status;
    uint8_t header[REMEMBERED_BYTES];
} Guard;

static Region *_Atomic regions;
static struct sigaction earlier_action;

static void on_bus_error(int number, siginfo_t *info, void *Py_UNUSED(context)) {
    for (Region *region = regions; region; region = region->next) {
        uintptr_t start = region->start;
        if (!start || (uintptr_t)info->si_addr - start >= region->size) continue;
        region->is_torn = true;
        int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANON;
        if (mmap((void *)start, region->size, PROT_READ, flags, -1, 0) != MAP_FAILED) return;
    }
    /* Not ours. The earlier handler gets it only once, since that may hand it back. */
    sigaction(number, &earlier_action, NULL);
    earlier_action = (struct sigaction){.sa_handler = SIG_DFL};
    raise(number);
}

/* For each mapping, since another library may have taken the signal meanwhile. */
static int handle_bus_errors(void) {
    struct sigaction old, ours = {.sa_sigaction = on_bus_error};
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigemptyset(&ours.sa_mask);
    if (sigaction(SIGBUS, &ours, &old)) return -1;
    if (old.sa_sigaction != on_bus_error) earlier_action = old;
    return 0;
}

static Region *watch(const Py_buffer *mapping) {
    Region *region = regions;
    while (region && region->start) region = region->next;
    if (!region) {
        if (!(region = calloc(1, sizeof *region))) return NULL;
        region->next = regions;
        regions = region;
    }
    region->is_torn = false;
    region->size = (size_t)mapping->len;
    region->start = (uintptr_t)mapping->buf;
    return region;
}

static size_t header_size(const Guard *self) {
    return (size_t)Py_MIN(self->mapping.len, REMEMBERED_BYTES);
}

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool is_unchanged(Guard *self) {
    struct stat now;
    if (fstat(self->file, &now) || now.st_size != self->mapping.len ||
        !same_time(now.st_mtim, self->status.st_mtim))
        return false;
    if (same_time(now.st_ctim, self->status.st_ctim)) return true;
    /* Renaming, deleting and chmod do no harm. But a copy may have put the old time back. */
    self->status = now;
    return !memcmp(self->header, self->mapping.buf, header_size(self));
}

int guard_check(PyObject *guard) {
    if (guard == Py_None) return 0;
    Guard *self = (Guard *)guard;
    if (is_unchanged(self) && !self->region->is_torn) return 0;
    self->region->is_torn = true;
    PyErr_Clear(); /* Whatever else went wrong came of this. */
    PyObject *error = PyObject_CallNoArgs(self->make_error);
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return -1;
}

static PyObject *check(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return guard_check(self) < 0 ? NULL : Py_NewRef(Py_None);
}

static void guard_dealloc(Guard *self) {
    if (self->region) self->region->start = 0;
    if (self->file >= 0) close(self->file);
    PyBuffer_Release(&self->mapping);
    Py_XDECREF(self->make_error);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *guard_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    Py_buffer mapping;
    int file;
    PyObject *make_error;
    if (!PyArg_ParseTuple(args, "y*iO", &mapping, &file, &make_error)) return NULL;
    Guard *self = (Guard *)type->tp_alloc(type, 0);
    if (!self) return PyBuffer_Release(&mapping), NULL;
    self->mapping = mapping;
    self->make_error = Py_NewRef(make_error);
    if ((self->file = fcntl(file, F_DUPFD_CLOEXEC, 0)) < 0 || fstat(file, &self->status) ||
        handle_bus_errors() || !(self->region = watch(&mapping))) {
        PyErr_SetFromErrno(PyExc_OSError);
        Py_DECREF(self);
        return NULL;
    }
    memcpy(self->header, mapping.buf, header_size(self));
    return (PyObject *)self;
}

static PyMethodDef guard_methods[] = {
    {"check", check, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

PyTypeObject GuardType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "mamba.tagger._kernel.Guard",
    .tp_basicsize = sizeof(Guard),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = guard_new,
    .tp_dealloc = (destructor)guard_dealloc,
    .tp_methods = guard_methods,
};
