/* Judges the places where a caller's finder saw the key of a term. */
#include "compile.h"
#include "spelling.h"

/* The finder gets the key in windows, so that neither its time nor its answer grows with a text. */
enum { WINDOW = 1 << 15 };
/* Terms such as a, aa, aaa, ... would otherwise cost their number times the text's length. */
enum { SPARE_STEPS = 1000000, STEPS_PER_CHARACTER = 4, BYTES_PER_STEP = 16 };

/* Whether a token starts at this place in the key. The end of the key counts as one. */
static bool find_token(const Scan *scan, uint32_t place, uint32_t *token) {
    const uint32_t *starts = scan->key_starts.items;
    size_t row = 0;
    for (size_t size = scan->key_starts.count; size > 1; size -= size / 2)
        row += starts[row + size / 2] <= place ? size / 2 : 0;
    *token = (uint32_t)row;
    return starts[row] == place;
}

static TermRow row_at(Scan *scan, size_t number) {
    TermRow row;
    Bytes rows = scan->dictionary->terms.rows;
    if (number >= rows.size / sizeof row) fail(scan, STATUS_DAMAGED);
    memcpy(&row, rows.data + number * sizeof row, sizeof row);
    return row;
}

/* Claims the span that ends at `end` in the key, for each term that it spells from the row
   `number` on. Returns the steps that this took. */
static uint64_t judge(Scan *scan, uint32_t end, size_t number) {
    TermRow row = row_at(scan, number);
    uint32_t first, after;
    if (!row.key_size || row.key_size > end) fail(scan, STATUS_DAMAGED);
    if (!find_token(scan, end, &after) || !find_token(scan, end - row.key_size, &first)) return 1;

    Span span = {first, after - 1};
    const uint64_t steps = after - first + row.key_size / BYTES_PER_STEP;
    if (spans_break(scan, span) || !has_balanced_brackets(span_key(scan, span))) return steps;
    for (uint64_t taken = steps;; taken += steps, row = row_at(scan, ++number)) {
        const Entity term = entity_of(scan, row.handle);
        if (compare_spelling(scan, span, term.name) != UNLIKE)
            claim(scan, scan->starts.items[first], scan->ends.items[span.last], row.type,
                  row.handle, OF_TERM);
        if (scan->claims.count > MAX_TERM_MATCHES) fail(scan, STATUS_TOO_MANY_TERMS);
        if (row.is_last) return taken;
    }
}

void find_terms(Scan *scan) {
    const Options *options = scan->options;
    const size_t size = scan->key.count, overlap = scan->dictionary->terms.longest_key;
    uint64_t steps = 0, most = SPARE_STEPS + (uint64_t)STEPS_PER_CHARACTER * scan->text.length;
    for (size_t from = 0; from < size; from += WINDOW) {
        size_t start = from > overlap ? from - overlap : 0;
        size_t end = size - from > WINDOW ? from + WINDOW : size;
        Bytes window = {scan->key.items + start, end - start}, found;
        if (!options->find_keys(options->finder, window, &found)) fail(scan, STATUS_NO_MEMORY);
        for (size_t at = 0; at + 8 <= found.size; at += 8) {
            size_t last = load32(found.data + at);
            if (last >= window.size) fail(scan, STATUS_DAMAGED);
            if (start + last < from) continue; /* The window before had it. */
            steps += judge(scan, (uint32_t)(start + last + 1), load32(found.data + at + 4));
            if (steps > most) fail(scan, STATUS_TERMS_OVERLAP);
        }
    }
}
