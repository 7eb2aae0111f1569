/* Narrows the senses of ambiguous matches by what else the document names. */
#include "scan.h"

enum { HUMAN = 9606 };

/* Sets of numbers, stored plus one so that zero is an empty slot. */
static uint32_t *set_slot(const Numbers *set, uint32_t number) {
    for (size_t at = number * UINT32_C(0x9e3779b1) >> 7;; at++) {
        uint32_t *slot = &set->items[at & (set->count - 1)];
        if ((!*slot) | (*slot == number + 1)) return slot;
    }
}

static void set_add(Numbers *set, uint32_t number) { *set_slot(set, number) = number + 1; }
static bool set_has(const Numbers *set, uint32_t number) { return *set_slot(set, number); }

static Sense *senses_of(const Scan *scan, const Hit *match) {
    return scan->chosen_senses.items + match->senses.first;
}

/* Lists the matches that have several senses, and collects the entities of the others. */
static void sort_by_ambiguity(Scan *scan) {
    const Hit *matches = scan->chosen.items;
    const size_t count = scan->chosen.count;
    scan->ambiguous.count = 0;
    RESERVE(scan, scan->ambiguous, count);
    /* Filled from both ends, without a branch. */
    uint32_t *places = scan->ambiguous.items, ambiguous = 0;
    for (uint32_t i = 0; i < count; i++) {
        places[ambiguous] = places[count - 1 - (i - ambiguous)] = i;
        ambiguous += matches[i].senses.count > 1;
    }
    scan->ambiguous.count = ambiguous;
    clear_table(scan, &scan->named, count * 2);
    for (size_t i = ambiguous; i < count; i++)
        set_add(&scan->named, senses_of(scan, &matches[places[i]])->entity);
}

static Hit *ambiguous_match(const Scan *scan, size_t number) {
    return &scan->chosen.items[scan->ambiguous.items[number]];
}

static void keep_named_entities(Scan *scan) {
    sort_by_ambiguity(scan);
    for (size_t i = 0; i < scan->ambiguous.count; i++) {
        Hit *match = ambiguous_match(scan, i);
        Sense *senses = senses_of(scan, match);
        uint32_t kept = 0;
        for (uint32_t k = 0; k < match->senses.count; k++)
            if (set_has(&scan->named, senses[k].entity)) senses[kept++] = senses[k];
        if (kept) match->senses.count = kept;
    }
}

/* Organisms count whether or not they were asked for, but not inside a longer name:
   `human immunodeficiency virus` names no human. */
static void collect_organisms(Scan *scan) {
    clear_table(scan, &scan->organisms, scan->senses.count);
    uint32_t free_from = 0;
    for (size_t i = 0; i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first < free_from) continue;
        for (uint32_t k = 0; k < hit->senses.count; k++) {
            Sense sense = scan->senses.items[hit->senses.first + k];
            if (!is_active(sense)) continue;
            free_from = hit->span.last + 1;
            if (sense.type == ORGANISM) set_add(&scan->organisms, organism_of(scan, sense));
        }
    }
}

/* How many senses are genes, if those are of several organisms; else 0. Genes come first. */
static uint32_t genes_to_choose_from(Scan *scan, const Hit *match) {
    const Sense *senses = senses_of(scan, match);
    uint32_t genes = 0;
    while (genes < match->senses.count && senses[genes].type == GENE) genes++;
    for (uint32_t k = 1; k < genes; k++)
        if (organism_of(scan, senses[k]) != organism_of(scan, senses[0])) return genes;
    return 0;
}

/* A gene whose organism the dictionary does not give cannot be ruled out. */
static void keep_genes_of_organisms(Scan *scan, Hit *match, uint32_t genes) {
    Sense *senses = senses_of(scan, match);
    bool any_named = false, any_human = false;
    for (uint32_t k = 0; k < genes; k++) {
        uint32_t organism = organism_of(scan, senses[k]);
        any_named |= organism && set_has(&scan->organisms, organism);
        any_human |= organism == HUMAN;
    }
    if (!any_named && !any_human) return;

    uint32_t kept = 0;
    for (uint32_t k = 0; k < match->senses.count; k++) {
        uint32_t organism = k < genes ? organism_of(scan, senses[k]) : 0;
        if (!organism || (any_named ? set_has(&scan->organisms, organism) : organism == HUMAN))
            senses[kept++] = senses[k];
    }
    match->senses.count = kept;
}

void narrow_by_context(Scan *scan) {
    if (scan->chosen_senses.count == scan->chosen.count) return;
    keep_named_entities(scan);
    if (scan->options->jensenlab.taxa.data) return; /* The caller has chosen the organisms. */

    bool narrowed = false;
    for (size_t i = 0; i < scan->ambiguous.count; i++) {
        Hit *match = ambiguous_match(scan, i);
        uint32_t genes = genes_to_choose_from(scan, match);
        if (!genes) continue;
        if (!narrowed) collect_organisms(scan);
        narrowed = true;
        keep_genes_of_organisms(scan, match, genes);
    }
    /* A symbol that organisms share is now unambiguous, and can settle its aliases. */
    if (narrowed) keep_named_entities(scan);
}

void drop_fallbacks(Scan *scan) {
    for (size_t i = 0; i < scan->chosen.count; i++) {
        Hit *match = &scan->chosen.items[i];
        if (match->senses.count == 1) continue;
        Sense *senses = senses_of(scan, match);
        uint32_t kept = 0;
        for (uint32_t from = 0, to; from < match->senses.count; from = to) {
            uint8_t all_fallbacks = RULE_FALLBACK;
            for (to = from; to < match->senses.count && senses[to].type == senses[from].type; to++)
                all_fallbacks &= senses[to].rules;
            for (uint32_t k = from; k < to; k++)
                if ((senses[k].rules & RULE_FALLBACK) == all_fallbacks) senses[kept++] = senses[k];
        }
        match->senses.count = kept;
    }
}
