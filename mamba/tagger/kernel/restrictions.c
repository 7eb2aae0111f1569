/* A curator's links, and blocks that are limited to a type or an entity or that ignore case. */
#include "entries.h"
#include "spelling.h"

void read_restrictions(Scan *scan, Candidate candidate, Entry entry, Verdict *verdict) {
    const Likeness likeness = compare_spelling(scan, candidate.span, entry.text);
    for (const uint8_t *item = entry.items; entry.count--; item += DOCUMENT_SIZE) {
        if (likeness < (item[6] ? FOLDS_ALIKE : SAME_CASE)) continue;
        if (item[5] == NOTHING) {
            weigh_listing(scan, (Entry){entry.text, BLOCK, NULL, 0}, candidate.layer, verdict);
        } else {
            limit_meanings(scan, scan->restrictions.count);
            PUSH(scan, scan->restrictions,
                 (Restriction){candidate.span, load32(item), item[4], item[5],
                               (uint8_t)candidate.layer});
        }
    }
}

static bool denies(Restriction restriction, Meaning meaning) {
    return restriction.restraint == NOT_ENTITY ? meaning.entity == restriction.entity
           : restriction.restraint == NOT_TYPE ? meaning.type == restriction.type
                                               : false;
}

static size_t end_of_span(const Scan *scan, size_t first) {
    const Restriction *all = scan->restrictions.items;
    size_t end = first;
    while (end < scan->restrictions.count && same_span(all[end].span, all[first].span)) end++;
    return end;
}

/* A live edit's link overrules what the index was built with. */
static Range within(Scan *scan, Range meanings, size_t first, size_t end) {
    const Restriction *all = scan->restrictions.items;
    int linking_layer = -1;
    for (size_t i = first; i < end; i++)
        if (all[i].restraint == ONLY_ENTITY && all[i].layer > linking_layer)
            linking_layer = all[i].layer;

    const uint32_t start = (uint32_t)scan->meanings.count;
    limit_meanings(scan, start);
    for (size_t i = first; i < end; i++)
        if (all[i].restraint == ONLY_ENTITY && all[i].layer == linking_layer)
            PUSH(scan, scan->meanings,
                 (Meaning){.entity = all[i].entity, .type = all[i].type, .rules = RULE_OWN});
    for (uint32_t k = 0; linking_layer < 0 && k < meanings.count; k++)
        PUSH(scan, scan->meanings, scan->meanings.items[meanings.first + k]);

    uint32_t kept = start;
    for (uint32_t k = start; k < scan->meanings.count; k++) {
        bool is_denied = false;
        for (size_t i = first; i < end; i++)
            is_denied |= all[i].layer >= linking_layer && denies(all[i], scan->meanings.items[k]);
        if (!is_denied) scan->meanings.items[kept++] = scan->meanings.items[k];
    }
    scan->meanings.count = kept;
    return meanings_since(scan, start);
}

Range restricted(Scan *scan, Range meanings, size_t first) {
    /* A link holds only where the text spells its name: `CAT` says nothing of a cat. */
    size_t kept = first;
    for (size_t i = first; i < scan->restrictions.count; i++) {
        const Restriction restriction = scan->restrictions.items[i];
        bool holds = restriction.restraint != ONLY_ENTITY;
        for (uint32_t k = 0; k < meanings.count; k++) {
            const Meaning meaning = scan->meanings.items[meanings.first + k];
            holds |= meaning.entity == restriction.entity && meaning.rules & RULE_OWN;
        }
        if (holds) scan->restrictions.items[kept++] = restriction;
    }
    scan->restrictions.count = kept;
    return within(scan, meanings, first, kept);
}

void restrict_hits(Scan *scan) {
    for (size_t first = 0, end; first < scan->restrictions.count; first = end) {
        end = end_of_span(scan, first);
        const Span span = scan->restrictions.items[first].span;
        for (size_t i = hits_before(scan, scan->hits.count, span.first);
             i < scan->hits.count && scan->hits.items[i].span.first == span.first; i++) {
            Hit *hit = &scan->hits.items[i];
            if (hit->span.last != span.last || !hit->meanings.count) continue;
            hit->meanings = within(scan, hit->meanings, first, end);
            if (!hit->meanings.count) hit->listing = BLOCKED;
        }
    }
}
