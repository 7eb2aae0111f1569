/* Gives each use of a defined short form its meaning, in place of the dictionary's. */
#include "rules.h"

/* `MSCs` for `MSC`, and the reverse. */
static bool change_number(ShortForm *form) {
    uint32_t last = form->size - 1;
    if (form->capitals >> last & 1) {
        form->key[form->size++] = 's';
        return true;
    }
    if (form->size < 3 || form->key[last] != 's' || !(form->capitals >> (last - 1) & 1))
        return false;
    form->size--;
    return true;
}

/* The slot that has this short form in this letter case, or the empty one where it belongs. */
static uint32_t *slot_of(Scan *scan, const ShortForm *form) {
    size_t mask = scan->definition_slots.count - 1;
    size_t at = (size_t)hash_key((Bytes){form->key, form->size}) + form->capitals;
    for (;; at++) {
        uint32_t *slot = &scan->definition_slots.items[at & mask];
        if (!*slot) return slot;
        const ShortForm *known = &scan->definitions.items[*slot - 1].form;
        if (known->size == form->size && known->capitals == form->capitals &&
            !memcmp(known->key, form->key, form->size))
            return slot;
    }
}

/* The first definition that means something holds. */
static void index_definitions(Scan *scan) {
    for (size_t i = 0, written = scan->definitions.count; i < written; i++) {
        Definition other = scan->definitions.items[i];
        other.implied = true;
        if (change_number(&other.form)) PUSH(scan, scan->definitions, other);
    }
    clear_table(scan, &scan->definition_slots, scan->definitions.count);
    const Definition *definitions = scan->definitions.items;
    for (uint32_t i = 0; i < scan->definitions.count; i++) {
        uint32_t *slot = slot_of(scan, &definitions[i].form);
        if (!*slot || (!definitions[*slot - 1].meanings.count && !definitions[i].implied))
            *slot = i + 1;
    }
}

/* `IL-6` is also used as `IL6` and `IL 6`, but `MM` not as `M M`, nor `CD45` as `CD4-5`. */
static bool is_spaced_alike(const ShortForm *defined, const ShortForm *used) {
    for (uint32_t at = 1; at < used->size; at++) {
        if (!((defined->gaps ^ used->gaps) >> at & 1)) continue;
        unsigned digits = (unsigned)is_digit(used->key[at - 1]) + is_digit(used->key[at]);
        if (digits == 2 || (digits == 0 && used->spaces >> at & 1)) return false;
    }
    return true;
}

static void add_use(Scan *scan, Span span, uint32_t slot) {
    PUSH(scan, scan->uses,
         (Hit){.span = span,
               .meanings = scan->definitions.items[slot - 1].meanings,
               .evidence = EVIDENCE_DEFINED,
               .definition = slot <= UINT16_MAX ? (uint16_t)slot : 0});
}

/* Lists the uses in the order of hits. */
static void find_uses(Scan *scan) {
    /* For each initial, with 128 added to a capital, a bit for each size of key. */
    uint64_t sizes[256] = {0};
    bool may_start[256] = {[NOT_ASCII] = true};
    for (size_t i = 0; i < scan->definitions.count; i++) {
        const ShortForm *form = &scan->definitions.items[i].form;
        sizes[(form->key[0] | form->capitals << 7) & 255] |= UINT64_C(1) << form->size;
        bool is_capital = form->capitals & 1 && is_lower(form->key[0]);
        may_start[is_capital ? form->key[0] - 'a' + 'A' : form->key[0]] = true;
    }

    scan->uses.count = 0;
    const uint32_t *key_starts = scan->key_starts.items, *starts = scan->starts.items;
    const uint8_t *ascii = scan->ascii.items;
    for (uint32_t first = 0, tokens = token_count(scan); first < tokens; first++) {
        uint8_t initial = ascii[starts[first]];
        if (!may_start[initial]) continue;
        bool capital = initial == NOT_ASCII ? starts_with_capital(scan, first) : is_upper(initial);
        uint64_t wanted = sizes[first_byte(scan, first) | capital << 7];
        if (!wanted) continue;

        uint32_t end = first, longest = 63 - (uint32_t)__builtin_clzll(wanted);
        while (end < tokens && key_starts[end + 1] - key_starts[first] <= longest) end++;
        for (; end > first; end--) {
            Span span = {first, end - 1};
            ShortForm used;
            if (!(wanted >> span_key(scan, span).size & 1) || !read_short_form(scan, span, &used))
                continue;
            uint32_t slot = *slot_of(scan, &used);
            if (slot && is_spaced_alike(&scan->definitions.items[slot - 1].form, &used) &&
                !spans_break(scan, span))
                add_use(scan, span, slot);
        }
    }
}

/* Merges the uses into the hits, from the back. Where both have a span, the hit is emptied,
   unless a list has the last word. */
static void merge_uses(Scan *scan) {
    size_t hits = scan->hits.count, uses = scan->uses.count;
    RESERVE(scan, scan->hits, uses);
    Hit *merged = scan->hits.items;
    scan->hits.count += uses;
    while (uses) {
        Hit use = scan->uses.items[--uses];
        for (; hits && precedes(use.span, merged[hits - 1].span); hits--)
            merged[hits + uses] = merged[hits - 1];
        if (hits && same_span(use.span, merged[hits - 1].span)) {
            Hit *own = &merged[hits - 1];
            if (own->listing == BLOCKED) use.meanings.count = 0;
            if (reads_context(scan) && outlasts_definition(scan, own, &use)) use.meanings.count = 0;
            else if (own->listing == UNLISTED || use.meanings.count) own->meanings.count = 0;
        }
        if (reads_context(scan) && is_closed(scan, use.span)) use.meanings.count = 0;
        merged[hits + uses] = use;
    }
}

void apply_abbreviations(Scan *scan) {
    find_definitions(scan);
    if (!scan->definitions.count) return;
    index_definitions(scan);
    find_uses(scan);
    merge_uses(scan);
}
