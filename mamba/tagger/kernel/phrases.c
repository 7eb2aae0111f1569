/* Looks up a phrase that a rule has put together, and changes the list of hits. */
#include "rules.h"

enum { NEAREST_HITS = 12 };

void append_character(Phrase *phrase, uint32_t character) {
    if (phrase->length < LONGEST_PHRASE) phrase->characters[phrase->length] = character;
    phrase->length += phrase->length <= LONGEST_PHRASE;
}

void append_text(const Scan *scan, Phrase *phrase, uint32_t start, uint32_t end) {
    for (uint32_t at = start; at < end && phrase->length <= LONGEST_PHRASE; at++)
        append_character(phrase, character_at(&scan->text, at));
}

static void swap_with_aside(Scan *scan) {
    const Aside other = scan->aside;
    scan->aside = (Aside){scan->text, scan->ascii,      scan->key,           scan->starts,
                          scan->ends, scan->key_starts, scan->section_tokens};
    scan->text = other.text;
    scan->ascii = other.ascii;
    scan->key = other.key;
    scan->starts = other.starts;
    scan->ends = other.ends;
    scan->key_starts = other.key_starts;
    scan->section_tokens = other.section_tokens;
}

Range look_up_phrase(Scan *scan, const Phrase *phrase) {
    if (phrase->length > LONGEST_PHRASE) return (Range){0, 0};
    limit_meanings(scan, scan->meanings.count / 4);
    scan->aside.text = (Text){.data = phrase->characters, .width = 4, .length = phrase->length,
                              .document = scan->text.document};
    swap_with_aside(scan);
    tokenize(scan);
    Range found = look_up_whole_text(scan, true);
    swap_with_aside(scan);

    Meaning *meanings = scan->meanings.items;
    uint32_t end = found.first;
    for (uint32_t k = found.first; k < found.first + found.count; k++)
        if (is_active(meanings[k])) meanings[end++] = meanings[k];
    scan->meanings.count = end;
    return (Range){found.first, end - found.first};
}

static Range copy_without(Scan *scan, Range range, Types types, bool only_guesses) {
    limit_meanings(scan, scan->meanings.count / 4);
    RESERVE(scan, scan->meanings, range.count);
    Range kept = {(uint32_t)scan->meanings.count, 0};
    for (uint32_t k = 0; k < range.count; k++) {
        Meaning meaning = scan->meanings.items[range.first + k];
        if (!(types & type_bit(meaning.type)) || (only_guesses && !is_guess(meaning)))
            scan->meanings.items[kept.first + kept.count++] = meaning;
    }
    if (kept.count == range.count) return range;
    scan->meanings.count += kept.count;
    return kept;
}

Range only_types(Scan *scan, Range range, Types types) {
    return copy_without(scan, range, ~types, false);
}

void drop_guesses(Scan *scan, Hit *hit, Types types) {
    if (hit->listing != ALLOWED) hit->meanings = copy_without(scan, hit->meanings, types, true);
}

bool is_inside_another(const Scan *scan, size_t number) {
    const Hit *hits = scan->hits.items;
    for (size_t i = number; i-- && number - i <= NEAREST_HITS;)
        if (hits[i].span.last >= hits[number].span.first && types_in(scan, hits[i].meanings))
            return true;
    return false;
}

void add_settled(Scan *scan, Span span, Range meanings) {
    const Hit *listed = hit_at(scan, scan->hits.count, span);
    if (listed && listed->listing == BLOCKED) return;
    PUSH(scan, scan->added,
         (Hit){.span = span, .meanings = meanings, .evidence = EVIDENCE_SETTLED});
}

static int compare_hits(const void *left, const void *right) {
    const Hit *a = left, *b = right;
    if (same_span(a->span, b->span)) return ORDER(a->meanings.first, b->meanings.first);
    return precedes(a->span, b->span) ? -1 : 1;
}

void merge_added(Scan *scan) {
    Hit *added = scan->added.items;
    sort(scan, added, scan->added.count, sizeof *added, compare_hits);
    size_t hits = scan->hits.count, count = 0;
    for (size_t i = 0; i < scan->added.count; i++)
        if (!count || !same_span(added[i].span, added[count - 1].span)) added[count++] = added[i];
    scan->added.count = 0;

    RESERVE(scan, scan->hits, count);
    Hit *merged = scan->hits.items;
    scan->hits.count += count;
    while (count--) {
        for (; hits && !precedes(merged[hits - 1].span, added[count].span); hits--) {
            Hit *moved = &merged[hits + count];
            *moved = merged[hits - 1];
            /* A span has one match for each type. */
            if (same_span(moved->span, added[count].span))
                moved->meanings =
                    only_types(scan, moved->meanings, ~types_in(scan, added[count].meanings));
        }
        merged[hits + count] = added[count];
    }
}
