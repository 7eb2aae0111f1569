/* Narrows the meanings of ambiguous matches by what else the document names. */
#include "rules.h"

enum { FIRST_ROOM = 60000 };

/* Sets of numbers, stored plus one so that zero is an empty slot. */
static uint32_t *set_slot(const Numbers *set, uint32_t number) {
    for (size_t at = number * UINT32_C(0x9e3779b1) >> 7;; at++) {
        uint32_t *slot = &set->items[at & (set->count - 1)];
        if ((!*slot) | (*slot == number + 1)) return slot;
    }
}

/* Returns whether the number is new. */
static bool set_add(Numbers *set, uint32_t number) {
    uint32_t *slot = set_slot(set, number), old = *slot;
    *slot = number + 1;
    return !old;
}

static bool set_has(const Numbers *set, uint32_t number) { return *set_slot(set, number); }

/* A long text names few things many times. So a set starts small, and `fill` says whether its
   numbers fitted in `room`. */
static void fill_set(Scan *scan, Numbers *set, size_t most, bool (*fill)(Scan *, size_t room)) {
    for (size_t room = most < FIRST_ROOM ? most : FIRST_ROOM;; room *= 4) {
        clear_table(scan, set, room + 1);
        if (fill(scan, room)) return;
    }
}

bool is_named(const Scan *scan, uint32_t entity) { return set_has(&scan->named, entity); }

static bool collect_named(Scan *scan, size_t room) {
    size_t added = 0;
    for (size_t i = scan->ambiguous.count; i < scan->chosen.count && added <= room; i++) {
        const Hit *match = &scan->chosen.items[scan->ambiguous.items[i]];
        if (match->meanings.count) added += set_add(&scan->named, meanings_of(scan, match)->entity);
    }
    /* An entity's own name counts, whatever else it can mean, and so does one that is spelled out.
     */
    for (size_t i = 0; scan->has_priors && i < scan->ambiguous.count; i++) {
        const Hit *match = &scan->chosen.items[scan->ambiguous.items[i]];
        const Meaning *meanings = meanings_of(scan, match);
        uint8_t least = is_short(scan, match->span) ? OWN_NAME_PRIOR : PLAIN_PRIOR;
        for (uint32_t k = 0; k < match->meanings.count && added <= room; k++)
            if (meanings[k].prior >= least) added += set_add(&scan->named, meanings[k].entity);
    }
    return added <= room;
}

/* Lists the matches that have several meanings, and collects the entities of the others. */
static void sort_by_ambiguity(Scan *scan) {
    const Hit *matches = scan->chosen.items;
    const size_t count = scan->chosen.count;
    scan->ambiguous.count = 0;
    RESERVE(scan, scan->ambiguous, count);
    /* Filled from both ends, without a branch. */
    uint32_t *places = scan->ambiguous.items, ambiguous = 0;
    for (uint32_t i = 0; i < count; i++) {
        places[ambiguous] = places[count - 1 - (i - ambiguous)] = i;
        ambiguous += matches[i].meanings.count > 1;
    }
    scan->ambiguous.count = ambiguous;
    fill_set(scan, &scan->named, count * 2, collect_named);
}

static Hit *ambiguous_match(const Scan *scan, size_t number) {
    return &scan->chosen.items[scan->ambiguous.items[number]];
}

static bool has_own_name(const Meaning *meanings, uint32_t count, uint8_t type) {
    for (uint32_t k = 0; k < count; k++)
        if (meanings[k].type == type && meanings[k].prior >= OWN_NAME_PRIOR) return true;
    return false;
}

/* Context takes no name from the user, nor from the entity whose own name it is. Priors know
   better than context what a word means, but not what a short form does. */
static void keep_named_among_priors(Scan *scan, Hit *match) {
    Meaning *meanings = meanings_of(scan, match);
    const uint32_t count = match->meanings.count;
    if (!is_short(scan, match->span)) return;
    bool any_named = false;
    for (uint32_t k = 0; k < count && count <= MOST_RIVALS; k++)
        any_named |= is_named(scan, meanings[k].entity) &&
                     !has_own_name(meanings, count, meanings[k].type);
    if (!any_named) return;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++)
        if (is_named(scan, meanings[k].entity) || meanings[k].rules & RULE_OWN)
            meanings[kept++] = meanings[k];
    match->meanings.count = kept;
}

void keep_named_entities(Scan *scan) {
    sort_by_ambiguity(scan);
    for (size_t i = 0; i < scan->ambiguous.count; i++) {
        Hit *match = ambiguous_match(scan, i);
        Meaning *meanings = meanings_of(scan, match);
        if (scan->has_priors && best_prior(meanings, match->meanings.count)) {
            keep_named_among_priors(scan, match);
            continue;
        }
        uint32_t kept = 0;
        for (uint32_t k = 0; k < match->meanings.count; k++)
            if (set_has(&scan->named, meanings[k].entity)) meanings[kept++] = meanings[k];
        if (kept) match->meanings.count = kept;
    }
}

/* Organisms count whether or not they were asked for, but not inside a longer name:
   `human immunodeficiency virus` names no human. */
static bool collect_organisms(Scan *scan, size_t room) {
    size_t added = 0;
    uint32_t free_from = 0;
    for (size_t i = 0; i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first < free_from) continue;
        for (uint32_t k = 0; k < hit->meanings.count; k++) {
            Meaning meaning = scan->meanings.items[hit->meanings.first + k];
            if (!is_active(meaning)) continue;
            free_from = hit->span.last + 1;
            if (meaning.type != ORGANISM) continue;
            added += set_add(&scan->organisms, organism_of(scan, meaning));
            if (added > room) return false;
        }
    }
    return true;
}

/* How many meanings are genes, if those are of several organisms; else 0. Genes come first. */
static uint32_t genes_to_choose_from(Scan *scan, const Hit *match) {
    const Meaning *meanings = meanings_of(scan, match);
    uint32_t genes = 0;
    while (genes < match->meanings.count && meanings[genes].type == GENE) genes++;
    for (uint32_t k = 1; k < genes; k++)
        if (organism_of(scan, meanings[k]) != organism_of(scan, meanings[0])) return genes;
    return 0;
}

/* A gene whose organism the dictionary does not give cannot be ruled out. */
static void keep_genes_of_organisms(Scan *scan, Hit *match, uint32_t genes) {
    Meaning *meanings = meanings_of(scan, match);
    bool any_named = false, any_human = false;
    for (uint32_t k = 0; k < genes; k++) {
        uint32_t organism = organism_of(scan, meanings[k]);
        any_named |= organism && set_has(&scan->organisms, organism);
        any_human |= organism == HUMAN;
    }
    if (!any_named && !any_human) return;

    uint32_t kept = 0;
    for (uint32_t k = 0; k < match->meanings.count; k++) {
        uint32_t organism = k < genes ? organism_of(scan, meanings[k]) : 0;
        if (!organism || (any_named ? set_has(&scan->organisms, organism) : organism == HUMAN))
            meanings[kept++] = meanings[k];
    }
    match->meanings.count = kept;
}

void narrow_by_context(Scan *scan) {
    if (scan->chosen_meanings.count == scan->chosen.count) return;
    keep_named_entities(scan);
    if (scan->options->jensenlab.taxa.data) return; /* The caller has chosen the organisms. */

    bool narrowed = false;
    for (size_t i = 0; i < scan->ambiguous.count; i++) {
        Hit *match = ambiguous_match(scan, i);
        uint32_t genes = genes_to_choose_from(scan, match);
        if (!genes) continue;
        if (!narrowed) fill_set(scan, &scan->organisms, scan->meanings.count, collect_organisms);
        narrowed = true;
        keep_genes_of_organisms(scan, match, genes);
    }
    /* A symbol that organisms share is now unambiguous, and can settle its synonyms. */
    if (narrowed) keep_named_entities(scan);
}

void drop_fallbacks(Scan *scan) {
    for (size_t i = 0; i < scan->chosen.count; i++) {
        Hit *match = &scan->chosen.items[i];
        if (match->meanings.count == 1) continue;
        Meaning *meanings = meanings_of(scan, match);
        const bool has_priors = scan->has_priors && best_prior(meanings, match->meanings.count);
        uint32_t kept = 0;
        for (uint32_t from = 0, to; from < match->meanings.count; from = to) {
            uint8_t all_fallbacks = RULE_FALLBACK;
            for (to = from;
                 to < match->meanings.count && meanings[to].type == meanings[from].type; to++)
                all_fallbacks &= meanings[to].rules;
            for (uint32_t k = from; k < to; k++)
                if ((meanings[k].rules & RULE_FALLBACK) == all_fallbacks ||
                    (has_priors && meanings[k].rules & RULE_OWN))
                    meanings[kept++] = meanings[k];
        }
        match->meanings.count = kept;
    }
}
