/* One scan from start to end, and the overlap and ambiguity rules. */
#include "scan.h"

#include "jensenlab.h"
#include "rules.h"

/* Keeps the leftmost longest hits, or all, with their meanings of the wanted types and the rivals
   that have priors. Returns the rules that any of those has. */
static unsigned choose_hits(Scan *scan, bool overlaps) {
    const bool *wanted = scan->options->wanted;
    scan->chosen.count = scan->chosen_meanings.count = 0;
    RESERVE(scan, scan->chosen, scan->hits.count);
    uint32_t free_from = 0, chosen = 0, rules = 0, priors = 0;
    for (size_t i = 0, hits = scan->hits.count; i < hits; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit_start(scan, hit) < free_from) continue;

        const uint32_t first = (uint32_t)scan->chosen_meanings.count, count = hit->meanings.count;
        limit_meanings(scan, first);
        RESERVE(scan, scan->chosen_meanings, count);
        const Meaning *meanings = scan->meanings.items;
        Meaning *kept = scan->chosen_meanings.items;
        uint32_t end = first;
        bool is_wanted = false;
        for (uint32_t k = hit->meanings.first, last = k + count; k < last; k++) {
            kept[end] = meanings[k];
            rules |= meanings[k].rules;
            priors |= meanings[k].prior;
            is_wanted |= wanted[meanings[k].type] & is_active(meanings[k]);
            end += (wanted[meanings[k].type] | (meanings[k].prior > 0)) & is_active(meanings[k]);
        }
        if (!is_wanted) continue;
        scan->chosen_meanings.count = end;
        scan->chosen.items[chosen] = *hit;
        scan->chosen.items[chosen++].meanings = (Range){first, end - first};
        if (!overlaps) free_from = hit_end(scan, hit);
    }
    scan->chosen.count = chosen;
    scan->has_priors = priors;
    return rules;
}

static void choose_meanings(Scan *scan, bool overlaps) {
    unsigned rules = choose_hits(scan, overlaps);
    if (reads_context(scan)) {
        if (!scan->options->jensenlab.taxa.data) choose_organisms(scan);
        if (scan->chosen_meanings.count > scan->chosen.count) keep_named_entities(scan);
    } else {
        if (scan->options->organisms.size) keep_asked_organisms(scan);
        if (scan->options->context) narrow_by_context(scan);
    }
    if (rules & RULE_FALLBACK) drop_fallbacks(scan);
    if (scan->has_priors || rules & RULE_OWN) rank_chosen(scan);
}

static void claim_chosen(Scan *scan, Source source) {
    RESERVE(scan, scan->claims, scan->chosen.count);
    for (size_t i = 0; i < scan->chosen.count; i++) {
        const Hit *hit = &scan->chosen.items[i];
        const Meaning *meanings = scan->chosen_meanings.items + hit->meanings.first;
        for (uint32_t k = 0; k < hit->meanings.count; k++)
            claim(scan, hit_start(scan, hit), hit_end(scan, hit), meanings[k].type,
                  meanings[k].entity, source);
    }
}

/* A term that displaces one of the dictionary's matches may uncover another. */
static void claim_for_dictionary(Scan *scan) {
    claim_chosen(scan, SHOWN);
    if (scan->options->overlaps) return;
    choose_meanings(scan, true);
    claim_chosen(scan, HIDDEN);
}

/* One match for each type of each chosen hit. */
static void write_matches(Scan *scan) {
    RESERVE(scan, scan->matches, scan->chosen_meanings.count);
    RESERVE(scan, scan->entities, scan->chosen_meanings.count);
    scan->origins.count = 0;
    Match *matches = scan->matches.items;
    uint32_t match_count = 0, entity_count = 0;
    for (size_t i = 0; i < scan->chosen.count; i++) {
        Hit hit = scan->chosen.items[i];
        const Meaning *meanings = scan->chosen_meanings.items + hit.meanings.first;
        uint32_t start = hit_start(scan, &hit), end = hit_end(scan, &hit);
        for (uint32_t k = 0; k < hit.meanings.count; k++) {
            if (!k || meanings[k].type != meanings[k - 1].type) {
                matches[match_count++] = (Match){start, end, meanings[k].type, 0, entity_count, 0};
                if (scan->options->model.size)
                    PUSH(scan, scan->origins, (Origin){(uint32_t)i, hit.meanings.first + k});
            }
            matches[match_count - 1].entity_count++;
            scan->entities.items[entity_count++] = meanings[k].entity;
        }
    }
    scan->matches.count = match_count;
    scan->entities.count = entity_count;
}

/* Each step of a long text's scan gives back what the later ones do not read. */
static void trim_hits(Scan *scan) {
    DISCARD(scan, scan->uses);
    DISCARD(scan, scan->added);
    TRIM(scan, scan->hits, scan->hits.count);
    TRIM(scan, scan->meanings, scan->meanings.count);
}

static void discard_keys(Scan *scan) {
    DISCARD(scan, scan->ascii);
    DISCARD(scan, scan->key);
    DISCARD(scan, scan->key_starts);
    DISCARD(scan, scan->clues);
    DISCARD(scan, scan->marked);
    trim_hits(scan);
}

static void discard_hits(Scan *scan) {
    DISCARD(scan, scan->hits);
    DISCARD(scan, scan->meanings);
    DISCARD(scan, scan->ambiguous);
}

static void discard_all_but_matches(Scan *scan) {
    DISCARD(scan, scan->starts);
    DISCARD(scan, scan->ends);
    DISCARD(scan, scan->chosen);
    DISCARD(scan, scan->chosen_meanings);
    DISCARD(scan, scan->claims);
    DISCARD(scan, scan->origins);
    DISCARD(scan, scan->settled);
    DISCARD(scan, scan->settled_entities);
    TRIM(scan, scan->matches, scan->matches.count);
}

/* Their organisms are read several steps later. */
static void prefetch_genes(const Scan *scan) {
    const Bytes entities = scan->dictionary->layers[0].sections[ENTITIES];
    const size_t count = scan->meanings.count < CHUNK ? scan->meanings.count : CHUNK;
    for (size_t i = 0; i < count; i++) {
        const Meaning meaning = scan->meanings.items[i];
        const uint64_t offset = (uint64_t)meaning.entity * ENTITY_UNIT;
        __builtin_prefetch(entities.data +
                           ((meaning.type == GENE) & (offset < entities.size) ? offset : 0));
    }
}

static void find_hits_in_context(Scan *scan) {
    read_clues(scan);
    cut_glued_tokens(scan);
    find_hits(scan);
    prefetch_genes(scan);
    mend_typography(scan);
    find_variants(scan);
    close_places(scan);
    drop_chance_hits(scan);
    if (scan->options->abbreviations) apply_abbreviations(scan);
    join_interrupted_names(scan);
    follow_head_words(scan);
    expand_coordination(scan);
    if (!may_guess(scan)) return;
    follow_full_binomials(scan);
    drop_fragments(scan);
}

/* The model reads nearly all that the rules have made, so only spare room can go before it. */
static void trim_for_model(Scan *scan) {
    trim_hits(scan);
    TRIM(scan, scan->chosen, scan->chosen.count);
    TRIM(scan, scan->chosen_meanings, scan->chosen_meanings.count);
}

static void choose_with_model(Scan *scan, bool overlaps) {
    const bool is_long = scan->text.length >= LONG_TEXT;
    if (is_long) trim_for_model(scan);
    choose_meanings(scan, overlaps);
    if (is_long) trim_for_model(scan);
    write_matches(scan);
    if (is_long) TRIM(scan, scan->matches, scan->matches.count);
    apply_model(scan, overlaps);
}

static void finish_with_model(Scan *scan) {
    const bool overlaps = scan->options->overlaps, has_terms = scan->claims.count;
    choose_with_model(scan, overlaps);
    if (has_terms) claim_scored(scan);
    if (has_terms && !overlaps) {
        scan->matches.count = scan->entities.count = 0;
        choose_with_model(scan, true);
        claim_covered(scan);
    }
    if (scan->text.length >= LONG_TEXT) {
        discard_keys(scan);
        discard_hits(scan);
    }
    if (!has_terms) return;
    scan->matches.count = scan->entities.count = 0;
    merge_claims(scan, overlaps);
}

static void finish_by_rules(Scan *scan) {
    const bool is_long = scan->text.length >= LONG_TEXT;
    if (is_long && !reads_context(scan)) discard_keys(scan);
    choose_meanings(scan, scan->options->overlaps);
    if (scan->claims.count) claim_for_dictionary(scan);
    if (is_long && reads_context(scan)) discard_keys(scan);
    if (is_long) discard_hits(scan);
    if (scan->claims.count) merge_claims(scan, scan->options->overlaps);
    else write_matches(scan);
}

static void find_matches(Scan *scan) {
    scan->closed.count = scan->definitions.count = scan->added.count = 0;
    if (scan->options->find_keys) find_terms(scan);
    if (follows_jensenlab(scan->dictionary)) {
        find_jensenlab_hits(scan);
    } else if (reads_context(scan)) {
        find_hits_in_context(scan);
    } else {
        find_hits(scan);
        if (is_guided(scan) && scan->dictionary->guide.variant) {
            read_clues(scan);
            find_variants(scan);
        }
        if (scan->options->abbreviations) apply_abbreviations(scan);
    }
    restrict_hits(scan);
    if (scan->options->jensenlab.taxa.data) keep_wanted_taxa(scan);
    if (scan->options->model.size) finish_with_model(scan);
    else finish_by_rules(scan);
    if (scan->text.length >= LONG_TEXT) discard_all_but_matches(scan);
}

static void find_entities(Scan *scan) {
    scan->meanings.count = 0;
    if (follows_jensenlab(scan->dictionary)) look_up_jensenlab_name(scan);
    else rank_for_lookup(scan, look_up_whole_text(scan, false));
    for (size_t i = 0; i < scan->meanings.count; i++)
        PUSH(scan, scan->entities, scan->meanings.items[i].entity);
}

static Result result_of(const Scan *scan) {
    return (Result){scan->matches.items, scan->matches.count, scan->entities.items,
                    scan->entities.count};
}

static Status run(Scan *scan, const Text *text, void (*after_tokenizing)(Scan *), Result *result) {
    switch (setjmp(scan->failure)) {
    case STATUS_OK: break;
    case STATUS_DAMAGED: return STATUS_DAMAGED;
    case STATUS_TOO_AMBIGUOUS: return STATUS_TOO_AMBIGUOUS;
    case STATUS_TERMS_OVERLAP: return STATUS_TERMS_OVERLAP;
    case STATUS_TOO_MANY_TERMS: return STATUS_TOO_MANY_TERMS;
    default: return STATUS_NO_MEMORY;
    }
    scan->text = *text;
    scan->matches.count = scan->entities.count = scan->claims.count = 0;
    scan->restrictions.count = 0;
    tokenize(scan);
    if (after_tokenizing) after_tokenizing(scan);
    *result = result_of(scan);
    return STATUS_OK;
}

Status scan_text(Scan *scan, const Dictionary *dictionary, const Text *text,
                 const Options *options, Result *result) {
    scan->dictionary = dictionary;
    scan->options = options;
    return run(scan, text, find_matches, result);
}

Status scan_lookup(Scan *scan, const Dictionary *dictionary, const Text *text, Result *result) {
    scan->dictionary = dictionary;
    scan->options = NULL;
    Text name = follows_jensenlab(dictionary) ? without_edge_marks(text) : *text;
    return run(scan, &name, find_entities, result);
}

Status scan_merge(Scan *scan, Bytes places, bool overlaps, Result *result) {
    if (setjmp(scan->failure)) return STATUS_NO_MEMORY;
    scan->matches.count = scan->entities.count = scan->claims.count = 0;
    for (uint32_t i = 0; i < places.size / 12; i++) {
        const uint8_t *at = places.data + (size_t)i * 12;
        PUSH(scan, scan->claims,
             (Claim){i, load32(at), load32(at + 4), load32(at + 8), i, i, SHOWN, 0});
    }
    merge_claims(scan, overlaps);
    *result = result_of(scan);
    return STATUS_OK;
}

Status scan_tokens(Scan *scan, const Text *text, Tokens *tokens) {
    Result nothing;
    Status status = run(scan, text, NULL, &nothing);
    *tokens = (Tokens){token_count(scan), scan->starts.items, scan->ends.items,
                       scan->key_starts.items, scan->key.items};
    return status;
}
