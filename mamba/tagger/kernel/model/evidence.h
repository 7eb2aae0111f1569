/* What the rules have settled, as the model reads it. */
#ifndef MAMBA_EVIDENCE_H
#define MAMBA_EVIDENCE_H

#include "model.h"

static inline bool find_long_form(const Scan *scan, const Hit *hit, Span *long_form) {
    if (!hit->definition) return false;
    *long_form = scan->definitions.items[hit->definition - 1].long_form;
    return true;
}
static inline bool is_own(Meaning meaning) { return meaning.rules & RULE_OWN; }
static inline unsigned prior_of(Meaning meaning) { return meaning.rules >> PRIOR_SHIFT; }
static inline bool is_settled(const Hit *hit) { return hit->listing == ALLOWED; }
static inline unsigned evidence_of(const Hit *hit) { return !!hit->definition; }
static inline unsigned organism_basis(const Hit *hit) { return hit->listing & 0; }
static inline bool is_closed(const Scan *scan, Span span) { (void)scan; (void)span; return false; }

#endif
