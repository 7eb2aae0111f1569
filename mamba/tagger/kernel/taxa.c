/* JensenLab's types for proteins are taxa: only genes of the wanted organisms may match. */
#include <stdlib.h>

#include "jensenlab.h"

static int compare_taxa(const void *a, const void *b) {
    uint32_t left = load32(a), right = load32(b);
    return (left > right) - (left < right);
}

/* The organisms that the leftmost longest names of the trigger type stand for. */
static void detect_taxa(Scan *scan) {
    uint32_t free_from = 0;
    for (size_t i = 0; i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit_start(scan, hit) < free_from) continue;
        for (uint32_t k = 0; k < hit->meanings.count; k++) {
            Meaning meaning = scan->meanings.items[hit->meanings.first + k];
            if (meaning.type != scan->options->jensenlab.trigger || !is_active(meaning)) continue;
            uint32_t taxon = organism_of(scan, meaning);
            if (taxon) PUSH(scan, scan->taxa, taxon);
            if (!scan->options->overlaps) free_from = hit_end(scan, hit);
        }
    }
}

void keep_wanted_taxa(Scan *scan) {
    const JensenLabOptions *options = &scan->options->jensenlab;
    scan->taxa.count = 0;
    for (size_t at = 0; at + 4 <= options->taxa.size; at += 4)
        PUSH(scan, scan->taxa, load32(options->taxa.data + at));
    if (options->trigger >= 0) detect_taxa(scan);
    size_t count = scan->taxa.count;
    sort(scan, scan->taxa.items, count, sizeof(uint32_t), compare_taxa);

    for (size_t i = 0; i < scan->meanings.count; i++) {
        Meaning *meaning = &scan->meanings.items[i];
        if (meaning->type != GENE) continue;
        /* A gene of no stated organism may belong to any that is wanted. */
        uint32_t taxon = count ? organism_of(scan, *meaning) : 0;
        if (!count || (taxon && !bsearch(&taxon, scan->taxa.items, count, 4, compare_taxa)))
            meaning->rules |= RULE_DEFINED_ONLY; /* which leaves it inactive from here on */
    }
}
