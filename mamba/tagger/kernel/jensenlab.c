/* Reads the candidates' records by the rules of JensenLab's tagger. */
#include "jensenlab.h"

#include "entries.h"
#include "fold.h"

enum { DEFAULT_MAX_TOKENS = 5 };

/* The key stays as it is. */
static void split_into_characters(Scan *scan) {
    const Text *text = &scan->text;
    scan->starts.count = scan->ends.count = scan->key_starts.count = 0;
    scan->section_tokens.count = 0;
    uint32_t key_size = 0;
    for (uint32_t at = 0; at < text->length; at++) {
        while (scan->section_tokens.count < text->break_count &&
               text->breaks[scan->section_tokens.count] <= at)
            PUSH(scan, scan->section_tokens, token_count(scan));
        Folded folded;
        fold(character_at(text, at), &folded);
        if (!folded.size) continue;
        PUSH(scan, scan->starts, at);
        PUSH(scan, scan->ends, at + 1);
        PUSH(scan, scan->key_starts, key_size);
        key_size += folded.size;
    }
    PUSH(scan, scan->key_starts, key_size);
}

static bool starts_word(const Scan *scan, uint32_t token) {
    const uint8_t *at = scan->ascii.items + scan->starts.items[token];
    return !is_separator(at[0]) &&
           (at == scan->ascii.items || is_separator(at[-1]) ||
            gap_before(scan, token) == GAP_BREAK);
}

static bool ends_word(const Scan *scan, uint32_t token) {
    const uint8_t *after = scan->ascii.items + scan->ends.items[token];
    return !is_separator(after[-1]) &&
           (is_separator(after[0]) ||
            (token + 1 < token_count(scan) && gap_before(scan, token + 1) == GAP_BREAK));
}

/* Does the hit start and end where the original's tokens do? */
static bool is_delimited(const Scan *scan, const Hit *hit) {
    const uint8_t *ascii = scan->ascii.items;
    uint32_t start = scan->starts.items[hit->span.first], end = scan->ends.items[hit->span.last];
    bool anywhere = scan->options->jensenlab.by_character;
    return (hit->hyphen_before ? start && ascii[start - 1] == '-'
                               : anywhere || starts_word(scan, hit->span.first)) &&
           (hit->hyphen_after ? ascii[end] == '-' : anywhere || ends_word(scan, hit->span.last));
}

static Text text_of(const Scan *scan, const Hit *hit) {
    return slice(&scan->text, hit_start(scan, hit), hit_end(scan, hit));
}

static bool is_within_window(const Scan *scan, const Hit *hit, const Text *text) {
    uint32_t most = scan->options->jensenlab.max_tokens;
    if (!most) most = DEFAULT_MAX_TOKENS;
    return (text->length <= most || jensenlab_token_count(text) <= most) &&
           !spans_break(scan, hit->span);
}

static bool is_stopped(const Scan *scan, const Hit *hit) {
    if (hit->listing) return hit->listing == BLOCKED;
    Text text = text_of(scan, hit);
    return !scan->options->jensenlab.without_stop_pattern && is_stop_text(&text);
}

/* What a span's records hold under the text's key. */
typedef struct {
    bool is_name, is_listed;
    Listing listing; /* of the very text */
} Standing;

static Standing read_standing(Scan *scan, Candidates span, const Text *text) {
    Verdict verdict = {UNLISTED, 0};
    bool is_name = false, is_listed = false;
    for (const Candidate *candidate = span.at; candidate < span.end; candidate++)
        for (Record record = record_of(scan, *candidate); record.more;) {
            Entry entry = take_entry(scan, &record);
            if (entry.kind < BLOCK) {
                is_name = is_name || has_jensenlab_key(text, entry.text);
                continue;
            }
            is_listed = is_listed || has_jensenlab_key(text, entry.text);
            if (is_written_as(text, entry.text))
                weigh_listing(scan, entry, candidate->layer, &verdict);
        }
    return (Standing){is_name, is_listed, verdict.listing};
}

static Range read_meanings(Scan *scan, Candidates span, const Text *text) {
    uint32_t first = (uint32_t)scan->meanings.count;
    for (const Candidate *candidate = span.at; candidate < span.end; candidate++)
        for (Record record = record_of(scan, *candidate); record.more;) {
            Entry entry = take_entry(scan, &record);
            if (entry.kind >= BLOCK || !has_jensenlab_key(text, entry.text)) continue;
            for (const uint8_t *item = entry.items; entry.count--; item += MEANING_SIZE)
                if (!(item[5] & RULE_EXACT_CASE) || is_written_as(text, entry.text))
                    PUSH(scan, scan->meanings, unweighed(meaning_at(item)));
        }
    return meanings_since(scan, first);
}

/* The original has its lists in one table with its names, and stops at the longest text that
   it finds there, unless that is a blocked name. So a listed text that is no name hides these. */
static void add_hits(Scan *scan, Candidates candidates, bool hyphen_before) {
    while (candidates.at < candidates.end) {
        Candidates span = take_span(&candidates);
        for (int hyphen_after = 1; hyphen_after >= 0; hyphen_after--) {
            Hit hit = {.span = span.at->span, .hyphen_before = hyphen_before,
                       .hyphen_after = hyphen_after};
            if (!is_delimited(scan, &hit)) continue;
            Text text = text_of(scan, &hit);
            if (!is_within_window(scan, &hit, &text)) continue;

            Standing standing = read_standing(scan, span, &text);
            bool follows_lists = !scan->options->jensenlab.without_lists;
            if (follows_lists) hit.listing = (uint8_t)standing.listing;
            if (standing.is_name && !is_stopped(scan, &hit))
                hit.meanings = read_meanings(scan, span, &text);
            if (hit.meanings.count || hit.listing) PUSH(scan, scan->hits, hit);
            if (follows_lists && standing.is_listed && !standing.is_name) return;
        }
    }
}

bool may_match(const Scan *scan, const Hit *hit) {
    return is_delimited(scan, hit) && !spans_break(scan, hit->span) && !is_stopped(scan, hit);
}

void find_jensenlab_hits(Scan *scan) {
    const Options *options = scan->options;
    if (options->jensenlab.by_character) split_into_characters(scan);
    scan->hits.count = scan->meanings.count = 0;
    for (uint32_t from = 0, tokens = token_count(scan); from < tokens; from += CHUNK) {
        Candidates rest = find_candidates(scan, from, CHUNK);
        while (rest.at < rest.end) {
            Candidates from_token = {rest.at, rest.at};
            while (rest.at < rest.end && rest.at->span.first == from_token.at->span.first)
                from_token.end = ++rest.at;
            add_hits(scan, from_token, true);
            add_hits(scan, from_token, false);
        }
    }
    if (options->abbreviations && !options->jensenlab.by_character) apply_acronyms(scan);
}

void look_up_jensenlab_name(Scan *scan) {
    scan->meanings.count = 0;
    if (!token_count(scan)) return;
    Candidates all = find_candidates(scan, 0, 1);
    if (all.at < all.end) read_meanings(scan, take_span(&all), &scan->text);
}
