/* Aligns a short form with the words beside it, as in Schwartz and Hearst (2003), and finds what
   that long form means. */
#include "rules.h"

enum { LONGEST_SUFFIX = 7 };

/* Shrinks `long_form` to its shortest ending that has the short form's letters in order, the
   first at the start of a word. */
static bool align(const Scan *scan, const ShortForm *form, Span *long_form) {
    const uint8_t *key = scan->key.items;
    const uint32_t *key_starts = scan->key_starts.items;
    uint32_t at = key_starts[long_form->last + 1], floor = key_starts[long_form->first];
    for (uint32_t letter = form->size - 1; letter > 0; letter--) {
        uint8_t byte = form->key[letter];
        if (byte < 0x80 && !is_lower(byte) && !is_digit(byte)) continue;
        do
            if (at-- == floor) return false;
        while (key[at] != byte);
    }
    for (uint32_t token = long_form->last + 1; token-- > long_form->first;) {
        if (key_starts[token] >= at || key[key_starts[token]] != form->key[0]) continue;
        long_form->first = token;
        return true;
    }
    return false;
}

/* `the TP53 gene (TP53)` repeats a name, and defines nothing. */
static bool repeats(const Scan *scan, const ShortForm *form, Span long_form) {
    if (span_key(scan, long_form).size <= form->size) return true;
    for (uint32_t token = long_form.first; token <= long_form.last; token++) {
        Bytes word = token_key(scan, token);
        if (word.size == form->size && !memcmp(word.data, form->key, word.size)) return true;
    }
    return false;
}

static size_t first_hit_from(const Scan *scan, uint32_t token) {
    return hits_before(scan, scan->hits.count, token);
}

static bool has_active_meaning(const Scan *scan, const Hit *hit) {
    for (uint32_t i = 0; i < hit->meanings.count; i++)
        if (is_active(scan->meanings.items[hit->meanings.first + i])) return true;
    return false;
}

/* The name that the long form is. Alignment finds the shortest wording, so a longer name that
   ends alike counts too: first the longest with the right initial, else the shortest. */
static const Hit *name_of(const Scan *scan, const ShortForm *form, Span window, Span long_form) {
    const Hit *shortest = NULL;
    for (size_t i = first_hit_from(scan, window.first); i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first > long_form.first) break;
        if (hit->span.last != long_form.last || !has_active_meaning(scan, hit)) continue;
        if (first_byte(scan, hit->span.first) == form->key[0]) return hit;
        shortest = hit;
    }
    return shortest;
}

/* The types that a word points to, by itself (`receptor`) or by its ending (`-itis`). */
static unsigned cues_of_word(const Scan *scan, Bytes word) {
    unsigned flags = word_flags(scan, word);
    /* An ordinary word may end so by chance: `increase`. */
    for (size_t size = 2; !flags && size <= LONGEST_SUFFIX && size + 2 < word.size; size++) {
        uint8_t suffix[LONGEST_SUFFIX + 1] = "-";
        memcpy(suffix + 1, word.data + word.size - size, size);
        flags = word_flags(scan, (Bytes){suffix, size + 1});
    }
    return flags >> WORD_CUE_SHIFT;
}

/* The types that a long form's head points to: `kinase` in `kinase 2` and `kinase of yeast`. */
static unsigned cues_of(const Scan *scan, Span long_form) {
    unsigned cues = 0;
    for (uint32_t token = long_form.first; token < long_form.last; token++)
        if (word_flags(scan, token_key(scan, token + 1)) & WORD_FUNCTION)
            cues |= cues_of_word(scan, token_key(scan, token));
    for (uint32_t token = long_form.last + 1; token-- > long_form.first;) {
        Bytes word = token_key(scan, token);
        if (word.size <= 3 && is_digit(word.data[word.size - 1])) cues |= 1 << GENE; /* `box P3` */
        if (word.size > 3) return cues | cues_of_word(scan, word);
    }
    return cues;
}

/* Does the long form name the same entity in part, or end in a name of the same type? */
static bool words_meaning(const Scan *scan, Span long_form, Meaning meaning) {
    for (size_t i = first_hit_from(scan, long_form.first); i < scan->hits.count; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.first > long_form.last) break;
        for (uint32_t k = 0; k < hit->meanings.count && hit->span.last <= long_form.last; k++) {
            Meaning inner = scan->meanings.items[hit->meanings.first + k];
            if (inner.entity == meaning.entity) return true;
            if (hit->span.last == long_form.last && inner.type == meaning.type && is_active(inner))
                return true;
        }
    }
    return false;
}

/* The types that the word after a bracket points to: `von Hippel-Lindau (VHL) disease`. */
static unsigned cues_after(const Scan *scan, Span short_form) {
    uint32_t word = short_form.last + 2;
    if (word >= token_count(scan) || !is_closing(first_byte(scan, word - 1)) ||
        gap_before(scan, word) != GAP_SPACE)
        return 0;
    return word_flags(scan, token_key(scan, word)) >> WORD_CUE_SHIFT;
}

/* Those of the short form's own meanings that an unknown long form is plainly a wording of. */
static Range confirmed_meanings(Scan *scan, const Hit *own, Span long_form) {
    Range defined = {(uint32_t)scan->meanings.count, 0};
    if (!own) return defined;
    unsigned cues = cues_of(scan, long_form);
    if (!cues) cues = cues_after(scan, own->span);
    for (uint32_t i = 0; i < own->meanings.count; i++) {
        Meaning meaning = scan->meanings.items[own->meanings.first + i];
        bool cued = meaning.type < BUILT_IN_TYPES && cues >> meaning.type & 1;
        bool fits = cued || words_meaning(scan, long_form, meaning);
        if (meaning.prior && !(meaning.rules & RULE_OWN))
            fits = fits_long_form(scan, meaning, own->span, long_form, fits);
        if (!fits) continue;
        meaning.rules &= RULE_FALLBACK | RULE_OWN;
        PUSH(scan, scan->meanings, meaning);
        defined.count++;
    }
    return defined;
}

/* Are the short form's capitals the initials of these words, in any order? */
static bool has_initials(const Scan *scan, const ShortForm *form, Span words) {
    if (words.last - words.first + 1 != form->size) return false;
    uint32_t unused = form->capitals;
    for (uint32_t token = words.first; token <= words.last; token++) {
        uint32_t at = 0;
        while (at < form->size && !(unused >> at & 1 && form->key[at] == first_byte(scan, token)))
            at++;
        if (at == form->size) return false;
        unused &= ~(UINT32_C(1) << at);
    }
    return true;
}

/* `trastuzumab deruxtecan (T-DXd)`: capitals for the words' initials, and other letters of theirs
   in any order. */
static bool abridges(const Scan *scan, const ShortForm *form, Span words) {
    if (words.first == words.last || first_byte(scan, words.first) != form->key[0]) return false;
    const Bytes key = span_key(scan, words);
    uint32_t token = words.first;
    for (uint32_t at = 0; at < form->size; at++) {
        if (!memchr(key.data, form->key[at], key.size)) return false;
        token += token <= words.last && form->capitals >> at & 1 &&
                 form->key[at] == first_byte(scan, token);
    }
    return token > words.last;
}

static bool share_entity(const Scan *scan, const Hit *name, const Hit *short_form) {
    const Meaning *meant = scan->meanings.items + name->meanings.first;
    const Meaning *listed = scan->meanings.items + short_form->meanings.first;
    for (uint32_t i = 0; i < name->meanings.count; i++)
        for (uint32_t k = 0; k < short_form->meanings.count; k++)
            if (meant[i].entity == listed[k].entity) return true;
    return false;
}

/* The name before the bracket, where the letters do not align with it but the dictionary lists
   the short form for that entity, `glutathione (GSH)`, or they are its initials in another
   language's order, `myotonic dystrophy (DM)`. */
static const Hit *unaligned_name(const Scan *scan, const ShortForm *form, const Hit *own,
                                 Span window) {
    for (size_t i = first_hit_from(scan, window.first); i < scan->hits.count; i++) {
        const Hit *name = &scan->hits.items[i];
        if (name->span.first > window.last) break;
        if (name->span.last != window.last || !has_active_meaning(scan, name) ||
            repeats(scan, form, name->span))
            continue;
        if (has_initials(scan, form, name->span) || (own && share_entity(scan, name, own)) ||
            (!own && is_guided(scan) && abridges(scan, form, name->span)))
            return name;
    }
    return NULL;
}

bool define(Scan *scan, const ShortForm *form, Span short_form, Span window) {
    /* In `glycine-594-valine (Gly594Val)` it stays a variant. */
    const Hit *own = hit_at(scan, scan->hits.count, short_form);
    if (own && own->meanings.count &&
        scan->meanings.items[own->meanings.first].entity == PATTERN_ENTITY)
        return false;
    Span long_form = window;
    bool aligned = align(scan, form, &long_form);
    if (aligned && repeats(scan, form, long_form)) return false;
    const Hit *name = aligned ? name_of(scan, form, window, long_form) : NULL;
    if (!name) name = unaligned_name(scan, form, own, window);
    if (!name && !aligned) return false;
    Range defined = name ? name->meanings : confirmed_meanings(scan, own, long_form);
    if (name) long_form = name->span;
    if (name && is_guided(scan)) defined = shared_meanings(scan, defined, short_form);
    if (!defined.count && is_guided(scan)) defined = modified_name(scan, form, long_form);
    /* A variant's id is read from its own text, so no short form can stand for it. */
    if (defined.count && scan->meanings.items[defined.first].entity == PATTERN_ENTITY) return false;
    PUSH(scan, scan->definitions, (Definition){*form, defined, false, long_form});
    return true;
}
