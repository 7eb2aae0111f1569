/* What the rules have settled, as the model reads it. */
#ifndef MAMBA_EVIDENCE_H
#define MAMBA_EVIDENCE_H

#include "../rules.h"
#include "model.h"

static inline bool find_long_form(const Scan *scan, const Hit *hit, Span *long_form) {
    if (!hit->definition) return false;
    *long_form = scan->definitions.items[hit->definition - 1].long_form;
    return true;
}

static inline bool is_own(Meaning meaning) { return meaning.rules & RULE_OWN; }

/* A variant's id is computed from its mention, so that must not move either. */
static inline bool is_settled(const Hit *hit, Meaning first) {
    return hit->listing == ALLOWED || hit->evidence & EVIDENCE_SETTLED || is_own(first) ||
           first.entity == PATTERN_ENTITY;
}

/* A curator has said what this text is not, or is. */
static inline bool is_restricted(const Scan *scan, Span tokens) {
    const Restriction *all = scan->restrictions.items;
    size_t low = 0, high = scan->restrictions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (precedes(all[middle].span, tokens)) low = middle + 1;
        else high = middle;
    }
    return low < scan->restrictions.count && same_span(all[low].span, tokens);
}

#endif
