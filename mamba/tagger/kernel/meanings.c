/* Merges the meanings that a span's spellings bring. */
#include "entries.h"

/* Nearly all names have fewer. `rpoB` has thousands, under each spelling. */
enum { MOST_FOR_INSERTION_SORT = 24 };

static uint64_t rank_of(Meaning meaning) { return (uint64_t)meaning.type << 32 | meaning.entity; }

static int compare_meanings(const void *left, const void *right) {
    uint64_t a = rank_of(*(const Meaning *)left), b = rank_of(*(const Meaning *)right);
    return (a > b) - (a < b);
}

/* The less restricted spelling counts, and the likelier. */
static void merge_spelling(Meaning *kept, Meaning other) {
    kept->rules = (kept->rules & other.rules) | ((kept->rules | other.rules) & RULE_OWN);
    kept->same_case |= other.same_case;
    if (other.prior > kept->prior) kept->prior = other.prior;
}

void merge_meanings(Scan *scan, uint32_t first) {
    Meaning *meanings = scan->meanings.items + first;
    size_t count = scan->meanings.count - first, kept = 1;
    if (count > MOST_FOR_INSERTION_SORT) {
        limit_meanings(scan, scan->meanings.count);
        sort(scan, meanings, count, sizeof *meanings, compare_meanings);
    }
    for (size_t next = 1; next < count; next++) {
        Meaning meaning = meanings[next];
        size_t at = kept;
        while (at && rank_of(meanings[at - 1]) > rank_of(meaning)) at--;
        if (at && meanings[at - 1].entity == meaning.entity) {
            merge_spelling(&meanings[at - 1], meaning);
            continue;
        }
        for (size_t later = kept++; later > at; later--) meanings[later] = meanings[later - 1];
        meanings[at] = meaning;
    }
    scan->meanings.count = first + kept;
}
