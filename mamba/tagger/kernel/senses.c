/* Merges the senses that a span's spellings bring. */
#include <stdlib.h>

#include "entries.h"

/* Nearly all names have fewer. `rpoB` has thousands, under each spelling. */
enum { MOST_FOR_INSERTION_SORT = 24 };

static uint64_t rank_of(Sense sense) { return (uint64_t)sense.type << 32 | sense.entity; }

static int compare_senses(const void *left, const void *right) {
    uint64_t a = rank_of(*(const Sense *)left), b = rank_of(*(const Sense *)right);
    return (a > b) - (a < b);
}

void merge_senses(Scan *scan, uint32_t first) {
    Sense *senses = scan->senses.items + first;
    size_t count = scan->senses.count - first, kept = 1;
    if (count > MOST_FOR_INSERTION_SORT) {
        limit_senses(scan, scan->senses.count);
        qsort(senses, count, sizeof *senses, compare_senses);
    }
    for (size_t next = 1; next < count; next++) {
        Sense sense = senses[next];
        size_t at = kept;
        while (at && rank_of(senses[at - 1]) > rank_of(sense)) at--;
        if (at && senses[at - 1].entity == sense.entity) {
            senses[at - 1].rules &= sense.rules; /* The less restricted spelling counts. */
            continue;
        }
        for (size_t later = kept++; later > at; later--) senses[later] = senses[later - 1];
        senses[at] = sense;
    }
    scan->senses.count = first + kept;
}
