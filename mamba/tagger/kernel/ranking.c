/* Puts a name's likeliest meaning first, and keeps only those that fit as well. */
#include "rules.h"

enum { USERS_WEIGHT = 128 };

/* A name in the text's own letter case breaks a tie between priors. */
static unsigned weight_of(Meaning meaning) {
    if (meaning.rules & RULE_OWN) return USERS_WEIGHT + !(meaning.rules & RULE_FALLBACK);
    return meaning.prior ? 2u * meaning.prior + meaning.same_case : 0;
}

static int compare_weights(const void *left, const void *right) {
    const Meaning *a = left, *b = right;
    if (weight_of(*a) != weight_of(*b)) return ORDER(weight_of(*b), weight_of(*a));
    return a->type != b->type ? ORDER(a->type, b->type) : ORDER(a->entity, b->entity);
}

/* The meanings of one type. */
typedef struct {
    uint32_t first, count;
    unsigned weight; /* of the best guess */
} Group;

static Group group_at(const Meaning *meanings, uint32_t first, uint32_t count) {
    Group group = {first, 0, 0};
    for (uint32_t k = first; k < count && meanings[k].type == meanings[first].type; k++) {
        group.count++;
        if (is_guess(meanings[k]) && weight_of(meanings[k]) > group.weight)
            group.weight = weight_of(meanings[k]);
    }
    return group;
}

/* A fallback yields to another type's plain name, and a short form to the type that it usually
   has. Otherwise a name keeps all its types: insulin is a gene's product and a drug. */
static bool is_outweighed(unsigned prior, unsigned best, bool is_short_form) {
    if (prior < PLAIN_PRIOR) return best >= PLAIN_PRIOR;
    return is_short_form && prior < USUAL_PRIOR && best >= USUAL_PRIOR;
}

static void rank(Scan *scan, Hit *match) {
    Meaning *meanings = meanings_of(scan, match);
    const uint32_t count = match->meanings.count;
    const bool chooses = reads_context(scan);
    const bool keeps_organisms = !chooses || scan->options->jensenlab.taxa.data;
    const unsigned best = best_prior(meanings, count), family = scan->dictionary->guide.family;
    const bool is_short_form = chooses && is_short(scan, match->span);
    unsigned of_gene = 0, of_family = 0;
    for (uint32_t k = 0; chooses && k < count; k++) {
        unsigned *of_type = meanings[k].type == GENE ? &of_gene
                            : meanings[k].type == family ? &of_family : NULL;
        if (of_type && meanings[k].prior > *of_type) *of_type = meanings[k].prior;
    }

    uint32_t kept = 0;
    for (uint32_t first = 0; first < count;) {
        const Group group = group_at(meanings, first, count);
        const uint8_t type = meanings[first].type;
        first += group.count;
        if (!scan->options->wanted[type]) continue;
        /* A name is a gene's or its family's. It is both if it is usual for both: `Akt`. */
        const bool yields = chooses && (is_outweighed(group.weight / 2, best, is_short_form) ||
                                        (type == GENE && of_family > of_gene &&
                                         of_gene < USUAL_PRIOR) ||
                                        (family && type == family && of_gene >= of_family));
        for (uint32_t k = group.first; k < first; k++) {
            const bool fits = weight_of(meanings[k]) == group.weight || !chooses ||
                              (type == GENE && keeps_organisms);
            if (!is_guess(meanings[k]) || (fits && !yields)) meanings[kept++] = meanings[k];
        }
    }
    match->meanings.count = kept;
    if (kept < 2) return;

    /* Best first, then each type is gathered behind its best. */
    sort(scan, meanings, kept, sizeof *meanings, compare_weights);
    uint32_t starts[MAX_TYPES], sizes[MAX_TYPES];
    for (uint32_t k = 0; k < kept; k++)
        sizes[meanings[k].type] = 0, starts[meanings[k].type] = kept;
    for (uint32_t k = 0; k < kept; k++) sizes[meanings[k].type]++;
    RESERVE(scan, scan->meanings, kept);
    Meaning *sorted = memcpy(scan->meanings.items + scan->meanings.count, meanings,
                             kept * sizeof *meanings);
    for (uint32_t k = 0, next = 0; k < kept; k++) {
        const uint8_t type = sorted[k].type;
        if (starts[type] == kept) starts[type] = next, next += sizes[type];
        meanings[starts[type]++] = sorted[k];
    }
}

void rank_chosen(Scan *scan) {
    for (size_t i = 0; i < scan->chosen.count; i++) {
        Hit *match = &scan->chosen.items[i];
        if (match->meanings.count > 1) rank(scan, match);
        else if (match->meanings.count && !scan->options->wanted[meanings_of(scan, match)->type])
            match->meanings.count = 0;
    }
}

/* As a text that is only the name would have it: a human gene comes first, unless the letter case
   is a rodent's, and other organisms' genes come after all else. */
void rank_for_lookup(Scan *scan, Range range) {
    if (range.count < 2) return;
    Meaning *meanings = scan->meanings.items + range.first;
    bool human_in_case = false, has_human = false;
    for (uint32_t k = 0; k < range.count; k++) {
        if (meanings[k].type != GENE || !meanings[k].prior) continue;
        const bool is_human = organism_of(scan, meanings[k]) == HUMAN;
        has_human |= is_human;
        human_in_case |= is_human && meanings[k].same_case;
    }
    for (uint32_t k = 0; k < range.count; k++) {
        Meaning *meaning = &meanings[k];
        if (!is_guess(*meaning)) continue;
        const uint32_t taxon = meaning->type == GENE ? organism_of(scan, *meaning) : HUMAN;
        const bool in_rodent_case = (taxon == MOUSE || taxon == RAT) && meaning->same_case &&
                                    meaning->prior >= OWN_NAME_PRIOR && !human_in_case;
        if (taxon == HUMAN || !taxon || in_rodent_case) meaning->prior += 16;
        if (taxon == RAT && meaning->prior > 1 && !in_rodent_case) meaning->prior--;
        if (taxon == MOUSE && in_rodent_case && has_human) meaning->prior = 32;
    }
    sort(scan, meanings, range.count, sizeof *meanings, compare_weights);
}
