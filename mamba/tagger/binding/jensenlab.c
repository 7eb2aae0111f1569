/* What the JensenLab plugin needs beyond a plain scan. */
#include "binding.h"

int read_jensenlab_options(PyObject *tuple, void *address) {
    JensenLabOptions *options = address;
    if (tuple == Py_None) return 1;
    const char *taxa;
    Py_ssize_t size;
    int by_character, without_lists, without_stop_pattern;
    if (!PyArg_Parse(tuple, "(z#iIppp)", &taxa, &size, &options->trigger, &options->max_tokens,
                     &by_character, &without_lists, &without_stop_pattern))
        return 0;
    options->taxa = (Bytes){(const uint8_t *)taxa, (size_t)size};
    options->by_character = by_character;
    options->without_lists = without_lists;
    options->without_stop_pattern = without_stop_pattern;
    return 1;
}

PyObject *is_stop_string(PyObject *Py_UNUSED(module), PyObject *string) {
    Text text;
    return read_text(string, &text) < 0 ? NULL : PyBool_FromLong(is_stop_text(&text));
}
