/* Finds where a text says whose genes it is about, and where its sentences start. */
#include "rules.h"

static const uint32_t TAXA[CLUE_ORGANISM + 1] = {
    [OF_HUMAN] = HUMAN, [OF_MOUSE] = MOUSE, [OF_RAT] = RAT, [OF_FLY] = FLY, [OF_YEAST] = YEAST,
    [OF_OTHER] = UNKNOWN_TAXON, [OF_MICROBE] = UNKNOWN_TAXON,
};

static void find_sentences(Scan *scan) {
    scan->sentences.count = 0;
    const Numbers *sections = &scan->section_tokens;
    size_t section = 0;
    for (size_t i = 0; i < scan->marked.count; i++) {
        const uint32_t next = scan->marked.items[i] + 1;
        if (!(scan->clues.items[next - 1] & CLUE_STOP) || next == token_count(scan)) continue;
        const uint32_t start = scan->starts.items[next];
        if (start == scan->ends.items[next - 1] ||
            (is_lower(scan->ascii.items[start]) && !(scan->clues.items[next] & CLUE_DIGIT)) ||
            token_is(scan, next - 2, "fig"))
            continue;
        for (; section < sections->count && sections->items[section] < next; section++)
            PUSH(scan, scan->sentences, sections->items[section]);
        PUSH(scan, scan->sentences, next);
    }
    for (; section < sections->count; section++)
        PUSH(scan, scan->sentences, sections->items[section]);
}

/* The clues of up to `count` words from a token on, in steps of 1 or -1, within a phrase. */
static uint32_t clues_near(const Scan *scan, uint32_t token, int step, unsigned count) {
    uint32_t clues = 0;
    for (; count--; token += (uint32_t)step) {
        const uint8_t byte = byte_at(scan, token);
        if (!byte || byte == '.' || byte == ',' || byte == ';') break;
        clues |= clues_at(scan, token);
    }
    return clues;
}

/* `mouse monoclonal antibody`, `anti-rabbit`, `bovine serum`, `yeast two-hybrid`. */
static bool is_reagent(const Scan *scan, Span span, uint32_t taxon) {
    if (clues_at(scan, span.first) & CLUE_PERSON) return false;
    const uint32_t next = span.last + 1;
    if (clues_at(scan, next) & CLUE_REAGENT)
        return !token_is(scan, next, "serum") || (taxon != HUMAN && taxon != MOUSE && taxon != RAT);
    if (taxon == HUMAN) return false;
    return token_is(scan, span.first - 1, "anti") ||
           (clues_at(scan, next + 1) & CLUE_REAGENT && is_word_at(scan, next) &&
            !(flags_at(scan, next) & WORD_FUNCTION) && !token_is(scan, next + 1, "serum")) ||
           (token_is(scan, span.first - 1, "in") && token_is(scan, span.first - 2, "raised"));
}

/* `Kirsten rat sarcoma (KRAS)`. Definitions are in the order of the text, bar the implied. */
static bool is_inside_long_form(const Scan *scan, uint32_t token) {
    const Definition *definitions = scan->definitions.items;
    size_t low = 0, high = scan->definitions.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (!definitions[middle].implied && definitions[middle].long_form.last < token)
            low = middle + 1;
        else high = middle;
    }
    return low < scan->definitions.count && !definitions[low].implied &&
           definitions[low].long_form.first < token &&
           types_in(scan, definitions[low].meanings) & gene_types(scan);
}

static void add_cue(Scan *scan, Span span, uint32_t taxon, bool only_beside) {
    if (!taxon || is_reagent(scan, span, taxon) || is_inside_long_form(scan, span.first)) return;
    if (taxon == MOUSE || taxon == RAT) /* They only carry the graft. */
        only_beside |= (scan->all_clues & CLUE_GRAFT) &&
                       (clues_near(scan, span.first - 1, -1, 8) |
                        clues_near(scan, span.last + 1, 1, 5)) & CLUE_GRAFT;
    else if (taxon != HUMAN && taxon != FLY) /* `expressed in E. coli` */
        only_beside |= token_is(scan, span.first - 1, "in") &&
                       clues_near(scan, span.first - 2, -1, 2) & CLUE_EXPRESSED;
    PUSH(scan, scan->organism_cues, (OrganismCue){span, taxon, only_beside});
}

static bool has_part(Bytes text, const char *part) {
    const size_t size = strlen(part);
    for (size_t at = 0; at + size <= text.size; at++)
        if (!memcmp(text.data + at, part, size)) return true;
    return false;
}

/* An organism that the clues do not list may be a pathogen or a drug's source, and then the genes
   are its host's. Those named with a virus nearly always are. */
static void add_named_organism(Scan *scan, const Hit *hit, Meaning meaning) {
    const Entity entity = entity_of(scan, meaning.entity);
    const Span span = hit->span;
    const uint32_t taxon = species_of(entity.organism);
    unsigned clue = clues_at(scan, span.first) & CLUE_ORGANISM;
    if (meaning.type != ORGANISM) {
        if (taxon == HUMAN || taxon == MOUSE || taxon == RAT || taxon == FLY)
            add_cue(scan, span, taxon, false);
        return;
    }
    if (clue == OF_MANY || clue == OF_MAMMAL || has_part(entity.name, "virus") ||
        has_part(entity.name, "viridae") || has_part(entity.name, "phage"))
        return;
    if (span.first == span.last && clue && clue < OF_OTHER) {
        add_cue(scan, span, TAXA[clue], false);
        return;
    }
    if (!clue || clue > OF_MANY) clue = clues_at(scan, span.last) & CLUE_ORGANISM;
    const bool is_subject = (clue && clue <= OF_OTHER) || taxon == HUMAN || !meaning.prior;
    if (!is_subject && gap_at(scan, span.last + 1) == GAP_HYPHEN) return; /* `H. pylori-induced` */
    const bool has_host = scan->all_clues & (CLUE_INFECTION | CLUE_PERSON) ||
                          clues_near(scan, span.last + 1, 1, 2) & CLUE_ACTS;
    add_cue(scan, span, taxon, !is_subject && has_host);
}

/* The likeliest organism or cell line that a hit names, if that is what it likeliest is. */
static const Meaning *organism_in(const Scan *scan, const Hit *hit) {
    const Meaning *meanings = scan->meanings.items + hit->meanings.first, *best = NULL;
    const unsigned cell_line = scan->dictionary->guide.cell_line;
    uint8_t rival = 0;
    for (uint32_t k = 0; k < hit->meanings.count; k++) {
        if (!is_active(meanings[k])) continue;
        if (meanings[k].type != ORGANISM && (!cell_line || meanings[k].type != cell_line))
            rival = meanings[k].prior > rival ? meanings[k].prior : rival;
        else if (!best || meanings[k].prior > best->prior) best = &meanings[k];
    }
    return best && best->prior >= rival ? best : NULL;
}

static void add_word(Scan *scan, uint32_t token) {
    const unsigned clue = scan->clues.items[token] & CLUE_ORGANISM;
    const Bytes word = written_at(scan, token);
    if (word.size <= 3 && is_upper(word.data[word.size - 1])) return; /* `MEN`, `CAT` */
    add_cue(scan, (Span){token, token}, TAXA[clue], clue == OF_MICROBE);
}

/* Organisms count whether or not they were asked for, but not inside a longer name: `human
   immunodeficiency virus` names no human. At the start of a gene's or a tissue's, they do. */
void find_organism_cues(Scan *scan) {
    find_sentences(scan);
    scan->organism_cues.count = 0;
    const uint32_t *marked = scan->marked.items, *end = marked + scan->marked.count;
    uint32_t free_from = 0;
    for (size_t i = 0; i <= scan->hits.count; i++) {
        const Hit *hit = i < scan->hits.count ? &scan->hits.items[i] : NULL;
        const uint32_t first = hit ? hit->span.first : token_count(scan);
        const Types types = hit && first >= free_from ? types_in(scan, hit->meanings) : 0;
        if (hit && !types) continue;
        const Meaning *organism = hit ? organism_in(scan, hit) : NULL;
        const bool may_lead = hit && !organism && !(types & type_bit(DISEASE));
        for (; marked < end && *marked < first + may_lead; marked++)
            if (scan->clues.items[*marked] & CLUE_ORGANISM && *marked >= free_from &&
                !is_closed(scan, (Span){*marked, *marked}))
                add_word(scan, *marked);
        if (organism) add_named_organism(scan, hit, *organism);
        if (hit) free_from = hit->span.last + 1;
    }
}
