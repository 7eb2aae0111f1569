/* Acronyms as JensenLab's tagcorpus reads them: `maple syrup urine disease (MSUD)`, with a word
   for each character. Throughout the document, the acronym means what those words do. */
#include <stdlib.h>

#include "jensenlab.h"

enum { LONGEST_ACRONYM = 5, MOST_ACRONYMS = 64 };

typedef struct {
    Span span;
    Bytes text;
    Range meanings; /* empty if the words are no name */
} Acronym;

static Bytes ascii_of(const Scan *scan, Span span) {
    uint32_t start = scan->starts.items[span.first];
    return (Bytes){scan->ascii.items + start, scan->ends.items[span.last] - start};
}

static bool read_bracket(const Scan *scan, uint32_t opening, Span *inside) {
    *inside = (Span){opening + 1, opening};
    while (inside->last + 1 < token_count(scan) && inside->last - opening < LONGEST_ACRONYM &&
           is_word(scan, inside->last + 1))
        inside->last++;
    uint32_t closing = inside->last + 1;
    if (inside->last == opening || closing == token_count(scan) || first_byte(scan, closing) != ')')
        return false;
    Bytes text = ascii_of(scan, *inside);
    size_t size = span_key(scan, *inside).size;
    return size >= 2 && size <= LONGEST_ACRONYM && !memchr(text.data, ' ', text.size) &&
           !memchr(text.data, NOT_ASCII, text.size);
}

static bool read_acronym(const Scan *scan, uint32_t opening, Acronym *acronym) {
    if (!read_bracket(scan, opening, &acronym->span)) return false;
    Bytes key = span_key(scan, acronym->span);
    if (opening < key.size) return false;
    Span words = {opening - (uint32_t)key.size, opening - 1};
    for (uint32_t at = 0; at < key.size; at++)
        if (first_byte(scan, words.first + at) != key.data[at]) return false;
    const Hit *name = hit_at(scan, scan->hits.count, words);
    acronym->text = ascii_of(scan, acronym->span);
    acronym->meanings = name ? name->meanings : (Range){0, 0};
    return true;
}

static bool is_used_at(const Scan *scan, const Acronym *acronym, uint32_t token, Span *use) {
    if (scan->ascii.items[scan->starts.items[token]] != acronym->text.data[0]) return false;
    *use = (Span){token, token + (acronym->span.last - acronym->span.first)};
    if (use->last >= token_count(scan)) return false;
    Bytes text = ascii_of(scan, *use);
    return text.size == acronym->text.size && !memcmp(text.data, acronym->text.data, text.size);
}

/* A block list has the last word. An allow list keeps the old meaning, for want of a new one. */
static void apply(Scan *scan, size_t names, const Acronym *acronym, Span use) {
    Hit *own = hit_at(scan, names, use), added = {.span = use, .meanings = acronym->meanings};
    if (!own) {
        if (added.meanings.count && may_match(scan, &added)) PUSH(scan, scan->hits, added);
    } else if (own->listing == UNLISTED || (own->listing == ALLOWED && added.meanings.count)) {
        own->meanings = added.meanings;
    }
}

static int compare_hits(const void *left, const void *right) {
    const Hit *a = left, *b = right;
    if (a->span.first != b->span.first) return a->span.first < b->span.first ? -1 : 1;
    if (a->hyphen_before != b->hyphen_before) return b->hyphen_before - a->hyphen_before;
    if (a->span.last != b->span.last) return a->span.last > b->span.last ? -1 : 1;
    return b->hyphen_after - a->hyphen_after;
}

/* The first definition of each holds. */
static size_t find_acronyms(const Scan *scan, Acronym *acronyms) {
    size_t count = 0;
    for (uint32_t token = 0; token < token_count(scan) && count < MOST_ACRONYMS; token++) {
        if (first_byte(scan, token) != '(' || !read_acronym(scan, token, &acronyms[count]))
            continue;
        Span use;
        size_t earlier = 0;
        while (earlier < count && !(is_used_at(scan, &acronyms[earlier], token + 1, &use) &&
                                    same_span(use, acronyms[count].span)))
            earlier++;
        count += earlier == count;
    }
    return count;
}

void apply_acronyms(Scan *scan) {
    Acronym acronyms[MOST_ACRONYMS];
    size_t count = find_acronyms(scan, acronyms), names = scan->hits.count;
    for (size_t i = 0; i < count; i++) {
        Span use;
        for (uint32_t token = 0; token < token_count(scan); token++)
            if (is_used_at(scan, &acronyms[i], token, &use)) apply(scan, names, &acronyms[i], use);
    }
    if (scan->hits.count > names)
        sort(scan, scan->hits.items, scan->hits.count, sizeof(Hit), compare_hits);
}
