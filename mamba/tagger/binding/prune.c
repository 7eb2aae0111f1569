/* Drops the unwanted elements of well-formed XML, which is ten times as fast as building them.
   It checks nothing. Given other bytes it makes nonsense, but stays within them. */
#include "binding.h"

typedef struct {
    const char *at, *end; /* a NUL follows the end */
    char *out;
} Pruning;

static const char *after(const Pruning *xml, const char *at, const char *mark) {
    const char *found = memmem(at, (size_t)(xml->end - at), mark, strlen(mark));
    return found ? found + strlen(mark) : xml->end;
}

static bool is_tag(const char *at) { return at[1] != '!' && at[1] != '?'; }

/* `at` is the "<" of a tag, a comment, CDATA or an instruction. */
static const char *after_markup(const Pruning *xml, const char *at) {
    if (!strncmp(at, "<!--", 4)) return after(xml, at + 4, "-->");
    if (!is_tag(at)) return after(xml, at + 2, at[1] == '?' ? "?>" : "]]>");
    while (at < xml->end && *at != '>')
        at = *at == '"' ? after(xml, at + 1, "\"") : *at == '\'' ? after(xml, at + 1, "'") : at + 1;
    return at + (at < xml->end);
}

static size_t name_size(const char *name) { return strcspn(name, " \t\r\n/>"); }

static const char *after_element(const Pruning *xml, const char *name, size_t size) {
    const char *at = name - 1;
    for (ptrdiff_t depth = 0; (at = memchr(at, '<', (size_t)(xml->end - at)));) {
        const bool closes = at[1] == '/';
        const char *other = at + 1 + closes;
        if (!is_tag(at)) {
            at = after_markup(xml, at);
        } else if (*other == *name && !strncmp(other, name, size) && !name_size(other + size)) {
            at = after_markup(xml, at);
            if (at == xml->end) break;
            depth += closes ? -1 : at[-2] != '/';
            if (!depth) return at;
        } else {
            at++;
        }
    }
    return xml->end;
}

static void keep_until(Pruning *xml, const char *end) {
    memcpy(xml->out, xml->at, (size_t)(end - xml->at));
    xml->out += end - xml->at;
    xml->at = end;
}

/* Up to and with the parent's end tag. False with an exception set. */
static bool prune_children(Pruning *xml, PyObject *steps, bool keeps_others) {
    for (const char *at; (at = memchr(xml->at, '<', (size_t)(xml->end - xml->at)));) {
        const char *name = at + 1, *content = after_markup(xml, at);
        xml->at = is_tag(at) ? at : content;
        if (!is_tag(at)) continue;
        if (*name == '/') return keep_until(xml, content), true;

        const size_t size = name_size(name);
        PyObject *tag = PyUnicode_DecodeLatin1(name, (Py_ssize_t)size, NULL);
        if (!tag) return false;
        PyObject *step = PyDict_GetItem(steps, tag);
        Py_DECREF(tag);
        if (step && PyDict_Check(step) && content[-2] != '/') {
            keep_until(xml, content);
            if (Py_EnterRecursiveCall("")) return false;
            const bool is_done = prune_children(xml, step, false);
            Py_LeaveRecursiveCall();
            if (!is_done) return false;
        } else if (step || keeps_others || memchr(name, ':', size)) {
            keep_until(xml, after_element(xml, name, size));
        } else {
            xml->at = after_element(xml, name, size);
        }
    }
    return true;
}

PyObject *prune_xml(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *content, *steps;
    if (!PyArg_ParseTuple(args, "SO!", &content, &PyDict_Type, &steps)) return NULL;
    const char *start = PyBytes_AS_STRING(content);
    const size_t size = (size_t)PyBytes_GET_SIZE(content);
    char *kept = PyMem_Malloc(size);
    if (!kept) return PyErr_NoMemory();
    Pruning xml = {start, start + size, kept};
    PyObject *pruned =
        prune_children(&xml, steps, true) ? PyBytes_FromStringAndSize(kept, xml.out - kept) : NULL;
    PyMem_Free(kept);
    return pruned;
}
