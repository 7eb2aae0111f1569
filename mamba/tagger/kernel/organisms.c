/* Chooses the organism of each gene mention. */
#include "rules.h"

enum { MOST_TAXA = 24, CUES_IN_REACH = 6 };
/* What speaks for an organism, in points. A cue beside the name outweighs all the rest. */
enum {
    BESIDE = 1000, SENTENCE = 90, NEAREST = 20, TITLE = 30, REST = 22, CAPITALS = 12, CASE = 10,
    RODENT_SYMBOL = 10, HINT = 8, BY_DEFAULT = 3,
};
enum { MOST_HINTS = 4, SENTENCES_OF_AN_ABSTRACT = 4 };

typedef struct {
    uint32_t taxon, count;
    uint32_t partner; /* named in one breath with it: `mice and rats` */
    int in_document; /* the points that every mention gives it */
    int points;
    uint8_t in_title, basis;
    bool is_cued, is_listed; /* The text speaks of it; the name has a gene of it. */
} Rival;

typedef struct {
    Rival items[MOST_TAXA];
    unsigned count;
    uint32_t of_mammals; /* how often the text speaks of them in general */
} Rivals;

static bool is_in_starter(uint32_t taxon) {
    return is_mammal(taxon) || taxon == FLY || taxon == YEAST || taxon == WORM ||
           taxon == ZEBRAFISH;
}

static bool is_asked(const Scan *scan, uint32_t taxon) {
    const Bytes asked = scan->options->organisms;
    for (size_t at = 0; at + 4 <= asked.size; at += 4)
        if (species_of(load32(asked.data + at)) == taxon) return true;
    return !asked.size;
}

/* NULL if there are too many. */
static Rival *rival_of(Rivals *rivals, uint32_t taxon) {
    for (unsigned i = 0; i < rivals->count; i++)
        if (rivals->items[i].taxon == taxon) return &rivals->items[i];
    if (rivals->count == MOST_TAXA) return NULL;
    rivals->items[rivals->count] = (Rival){.taxon = taxon};
    return &rivals->items[rivals->count++];
}

/* `Pten`, where the human gene is never so written. */
static bool is_rodent_symbol(Scan *scan, const Hit *match) {
    if (match->span.first != match->span.last ||
        !is_lower(written_at(scan, match->span.first).data[1]) ||
        match->evidence & EVIDENCE_DEFINED)
        return false;
    const Meaning *meanings = meanings_of(scan, match);
    bool is_rodents = false;
    for (uint32_t k = 0; k < match->meanings.count && meanings[k].type == GENE; k++) {
        if (!meanings[k].same_case || meanings[k].prior < PLAIN_PRIOR) continue;
        const uint32_t taxon = organism_of(scan, meanings[k]);
        if (taxon == HUMAN) return false;
        is_rodents |= taxon == MOUSE && meanings[k].prior >= OWN_NAME_PRIOR;
    }
    return is_rodents;
}

static int at_most(size_t count, size_t most) { return (int)(count < most ? count : most); }

/* Words such as `knockout` and `cohort` name no organism, but tip the scale between two. */
static void weigh_hints(Scan *scan, Rivals *rivals) {
    size_t hints[CLUE_ORGANISM + 1] = {0}, symbols = 0;
    for (size_t i = 0; i < scan->marked.count; i++)
        hints[scan->clues.items[scan->marked.items[i]] & CLUE_ORGANISM]++;
    for (size_t i = 0; i < scan->chosen.count && symbols < MOST_HINTS; i++)
        symbols += is_rodent_symbol(scan, &scan->chosen.items[i]);
    Rival *human = rival_of(rivals, HUMAN);
    rivals->of_mammals = (uint32_t)hints[OF_MAMMAL];
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++)
        if (rival->count && !is_mammal(rival->taxon)) return;
    const Rival *rat = rival_of(rivals, RAT), *mouse = rival_of(rivals, MOUSE);
    const bool has_rodents = rat->count + mouse->count + hints[HINTS_AT_MOUSE];
    rival_of(rivals, rat->count > mouse->count ? RAT : MOUSE)->in_document +=
        HINT * at_most(hints[HINTS_AT_MOUSE], MOST_HINTS) +
        RODENT_SYMBOL * at_most(symbols, has_rodents ? MOST_HINTS : 1);
    const bool only_rodents = !human->count && rat->count + mouse->count;
    human->in_document += HINT * at_most(hints[HINTS_AT_HUMAN], only_rodents ? 1 : MOST_HINTS);
}

static void weigh_document(Scan *scan, Rivals *rivals) {
    rivals->count = rivals->of_mammals = 0;
    rival_of(rivals, HUMAN)->in_document = BY_DEFAULT;
    const Bytes asked = scan->options->organisms;
    for (size_t at = 0; at + 4 <= asked.size && rivals->count < MOST_TAXA / 2; at += 4)
        rival_of(rivals, species_of(load32(asked.data + at)))->in_document = BY_DEFAULT + 1 + !at;
    const uint32_t title_end = scan->section_tokens.count ? scan->section_tokens.items[0] : 0;
    uint32_t most = 1;
    for (size_t i = 0; i < scan->organism_cues.count; i++) {
        const OrganismCue cue = scan->organism_cues.items[i];
        if (cue.only_beside || !is_asked(scan, cue.taxon)) continue;
        Rival *rival = rival_of(rivals, cue.taxon);
        if (!rival) continue;
        /* Room is kept for a name's own organisms. */
        if (rivals->count > MOST_TAXA - 8 && !rival->count && !is_mammal(cue.taxon)) {
            rivals->count -= rival == &rivals->items[rivals->count - 1];
            continue;
        }
        rival->in_title |= cue.span.first < title_end;
        if (++rival->count > most) most = rival->count;
    }
    /* One word of another organism, well into an abstract, is in passing. */
    for (size_t i = 0; i < scan->organism_cues.count && may_guess(scan); i++) {
        OrganismCue *cue = &scan->organism_cues.items[i];
        for (Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++)
            if (rival->taxon == cue->taxon && rival->count == 1 && !is_mammal(cue->taxon) &&
                scan->sentences.count >= SENTENCES_OF_AN_ABSTRACT && !cue->only_beside &&
                cue->span.first > scan->sentences.items[2] &&
                !token_is(scan, cue->span.first - 1, "in")) {
                cue->only_beside = true;
                rival->count = 0;
            }
    }
    if (may_guess(scan)) weigh_hints(scan, rivals);
    for (Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++) {
        rival->is_cued = rival->count;
        rival->in_document += rival->in_title * TITLE + (int)((uint64_t)REST * rival->count / most);
        rival->points = rival->in_document;
        rival->basis = rival->in_title ? BASIS_TITLE : rival->count ? BASIS_REST : BASIS_DEFAULT;
    }
}

static size_t count_up_to(const Numbers *ascending, uint32_t number) {
    size_t low = 0, high = ascending->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (ascending->items[middle] <= number) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* `mouse Trp53`, `human wild-type p53`, `the rat gene Fos`. */
static bool stands_before(const Scan *scan, OrganismCue cue, Span name) {
    if (cue.span.first == name.first) return cue.span.last < name.last;
    if (name.first - cue.span.last > 3 || clues_at(scan, cue.span.first) & CLUE_PERSON)
        return false;
    for (uint32_t token = cue.span.last + 1; token < name.first; token++)
        if (!(clues_at(scan, token) & (CLUE_MOLECULAR | CLUE_GENERIC)) &&
            !token_is(scan, token, "type"))
            return false;
    return true;
}

static bool are_paired(const Scan *scan, const OrganismCue *cues) {
    return cues[1].span.first == cues[0].span.last + 2 &&
           clues_at(scan, cues[0].span.last + 1) & CLUE_CONJUNCTION;
}

static void credit(const Scan *scan, Rivals *rivals, size_t number, int points, Basis basis) {
    const OrganismCue *cue = &scan->organism_cues.items[number];
    Rival *rival = rival_of(rivals, cue->taxon);
    if (!rival || (rival->basis && rival->basis <= basis)) return;
    if (number && are_paired(scan, cue - 1)) rival->partner = cue[-1].taxon;
    else if (number + 1 < scan->organism_cues.count && are_paired(scan, cue))
        rival->partner = cue[1].taxon;
    rival->points += points;
    rival->basis = (uint8_t)basis;
    rival->is_cued = true;
}

/* `next` is the first cue that starts after the name does. */
static void weigh_sentence(const Scan *scan, Rivals *rivals, Span name, size_t next) {
    const OrganismCue *cues = scan->organism_cues.items;
    const size_t sentence = count_up_to(&scan->sentences, name.first);
    const uint32_t from = sentence ? scan->sentences.items[sentence - 1] : 0;
    const uint32_t to =
        sentence < scan->sentences.count ? scan->sentences.items[sentence] : UINT32_MAX;
    int bonus = NEAREST;
    for (size_t i = next; i && next - i < CUES_IN_REACH && cues[i - 1].span.first >= from; i--) {
        const OrganismCue cue = cues[i - 1];
        if (!is_asked(scan, cue.taxon)) continue;
        if (i == next && stands_before(scan, cue, name))
            credit(scan, rivals, i - 1, BESIDE, BASIS_BESIDE);
        else if (cue.only_beside) continue;
        else credit(scan, rivals, i - 1, SENTENCE + bonus, BASIS_SENTENCE);
        bonus = 0;
    }
    for (size_t i = next; i < scan->organism_cues.count && i - next < CUES_IN_REACH; i++) {
        const OrganismCue cue = cues[i];
        if (cue.span.first >= to) break;
        if (cue.only_beside || !is_asked(scan, cue.taxon)) continue;
        /* `Pten in mice`, `Pten knockout mice` */
        const bool is_close = i == next && cue.span.first - name.last <= 2;
        credit(scan, rivals, i, SENTENCE + 2 * NEAREST * is_close, BASIS_SENTENCE);
    }
}

/* `Pten` is how a rodent's symbol is written, and `PTEN` how the human one is. */
static void weigh_name(Scan *scan, Rivals *rivals, const Hit *match, uint32_t genes) {
    const Meaning *meanings = meanings_of(scan, match);
    const Bytes word = written_at(scan, match->span.first);
    const bool is_symbol = match->span.first == match->span.last &&
                           !(match->evidence & EVIDENCE_DEFINED && !is_short(scan, match->span));
    const bool has_small = is_symbol && count_of(word, is_lower);
    if (word.size > 3 && word.data[0] == 'h' && is_upper(word.data[1]))
        rivals->items[0].points += BESIDE; /* `hTERT` */
    uint32_t in_case = 0;
    for (uint32_t k = 0; k < genes; k++) {
        const uint32_t taxon = species_of(organism_of(scan, meanings[k]));
        Rival *rival = taxon && is_asked(scan, taxon) ? rival_of(rivals, taxon) : NULL;
        if (!rival) continue;
        if (!rival->is_listed && meanings[k].prior)
            rival->points += (taxon == MOUSE) * 2 + (taxon == RAT);
        rival->is_listed = true;
        const bool is_own = meanings[k].prior >= OWN_NAME_PRIOR || !meanings[k].prior;
        if (is_symbol && meanings[k].same_case && (is_own || taxon == HUMAN))
            in_case |= UINT32_C(1) << (rival - rivals->items);
    }
    if (has_small && in_case & 1) return; /* The first rival is the human. */
    const int points = has_small ? CASE : CAPITALS;
    for (unsigned i = 0; i < rivals->count; i++) {
        Rival *rival = &rivals->items[i];
        if (!(in_case >> i & 1)) continue;
        const bool is_likely = rival->is_cued || is_mammal(rival->taxon);
        rival->points += is_likely ? points : 0;
        if (has_small && !rival->is_cued) rival->basis = BASIS_CASE;
    }
}

static const Rival *best_rival(const Scan *scan, const Rivals *rivals, bool must_be_listed) {
    const Rival *best = NULL;
    for (const Rival *rival = rivals->items; rival < rivals->items + rivals->count; rival++)
        if ((rival->is_listed || !must_be_listed) && is_asked(scan, rival->taxon) &&
            (!best || rival->points > best->points))
            best = rival;
    return best;
}

/* A name that is listed for one organism's gene reaches another's through their shared symbol. */
static bool take_orthologue(Scan *scan, Meaning *gene, uint32_t taxon) {
    const Entity entity = entity_of(scan, gene->entity);
    if (!is_guess(*gene) || !is_mammal(entity.organism)) return false;
    Phrase symbol;
    symbol.length = 0;
    for (size_t at = 0; at < entity.name.size && at <= LONGEST_PHRASE; at++) {
        const uint8_t byte = entity.name.data[at];
        const bool is_capital = taxon == HUMAN || !at;
        append_character(&symbol, !is_lower(byte | 0x20) ? byte
                                  : is_capital           ? byte & ~0x20u
                                                         : byte | 0x20u);
    }
    const size_t kept = scan->meanings.count;
    const Range found = look_up_phrase(scan, &symbol);
    scan->meanings.count = kept;
    for (uint32_t k = found.first; k < found.first + found.count; k++) {
        const Meaning other = scan->meanings.items[k];
        if (other.type != GENE || other.prior < OWN_NAME_PRIOR || organism_of(scan, other) != taxon)
            continue;
        gene->entity = other.entity;
        return true;
    }
    return false;
}

static bool add_orthologue(Scan *scan, Hit *match, uint32_t genes, uint32_t taxon) {
    Meaning *meanings = meanings_of(scan, match), *best = NULL;
    for (uint32_t k = 0; k < genes; k++)
        if (is_mammal(organism_of(scan, meanings[k])) && (!best || meanings[k].prior > best->prior))
            best = &meanings[k];
    return best && take_orthologue(scan, best, taxon);
}

/* Keeps the genes of one organism, or of none. A gene whose organism the dictionary does not give
   cannot be ruled out, and the user's own name yields only to another of the user's. */
static void keep_genes(Scan *scan, Hit *match, uint32_t genes, uint32_t taxon, uint32_t partner) {
    Meaning *meanings = meanings_of(scan, match);
    bool has_own = false;
    for (uint32_t k = 0; k < genes; k++)
        has_own |= !is_guess(meanings[k]) && species_of(organism_of(scan, meanings[k])) == taxon;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < match->meanings.count; k++) {
        const uint32_t own = k < genes ? species_of(organism_of(scan, meanings[k])) : 0;
        const bool is_users = !has_own && is_asked(scan, own) &&
                              (taxon ? meanings[k].rules & RULE_OWN
                                     : !is_guess(meanings[k]));
        if (!own || own == taxon || own == partner || is_users) meanings[kept++] = meanings[k];
    }
    match->meanings.count = kept;
}

/* Whether a gene of `listed` may be meant where the text is about `subject`. */
static bool may_stand_in(const Scan *scan, const Hit *match, const Rival *subject,
                         const Rival *listed, uint32_t of_mammals) {
    if (scan->options->organisms.size || listed == subject) return true;
    if (is_mammal(subject->taxon) && is_mammal(listed->taxon)) return true;
    if (subject->basis == BASIS_BESIDE) return false;
    const uint32_t count = listed->count + (is_mammal(listed->taxon) ? of_mammals : 0);
    if (listed->basis == BASIS_SENTENCE || (count && is_mammal(subject->taxon))) return true;
    if (count && (subject->basis == BASIS_SENTENCE ? 1 : 3) * count > subject->count) return true;
    /* With no word of any organism, a symbol such as `URA3` speaks for itself, and so does any of
       an organism that the user has added. */
    const Meaning *meanings = meanings_of(scan, match);
    const Span span = match->span;
    const bool is_symbol = clues_at(scan, span.last) & CLUE_DIGIT &&
                           scan->all_clues & CLUE_MOLECULAR &&
                           (span.first == span.last || gap_at(scan, span.last) != GAP_SPACE);
    if (subject->is_cued || (!is_symbol && is_in_starter(listed->taxon))) return false;
    for (uint32_t k = 0; k < match->meanings.count; k++)
        if (meanings[k].type == GENE && meanings[k].prior >= OWN_NAME_PRIOR &&
            (meanings[k].same_case || starts_with_capital(scan, span.first)))
            return true;
    return false;
}

static void choose_for(Scan *scan, Hit *match, uint32_t genes, const Rivals *in_document,
                       size_t next_cue) {
    Rivals rivals;
    rivals.count = in_document->count;
    memcpy(rivals.items, in_document->items, rivals.count * sizeof(Rival));
    weigh_sentence(scan, &rivals, match->span, next_cue);
    weigh_name(scan, &rivals, match, genes);
    const Rival *subject = best_rival(scan, &rivals, false),
                *listed = best_rival(scan, &rivals, true);
    if (!subject) subject = listed;
    const bool has_priors = best_prior(meanings_of(scan, match), genes);
    uint32_t taxon = 0;
    if (!has_priors) {
        if (listed && listed->points) taxon = listed->taxon;
    } else if (subject && listed != subject && is_mammal(subject->taxon) &&
               add_orthologue(scan, match, genes, subject->taxon)) {
        taxon = subject->taxon;
    } else if (listed && may_stand_in(scan, match, subject, listed, in_document->of_mammals)) {
        taxon = listed->taxon;
    }
    const bool has_partner = taxon && taxon == subject->taxon && is_asked(scan, subject->partner);
    keep_genes(scan, match, genes, taxon, has_partner ? subject->partner : 0);
    if (!subject) return;
    match->organism_basis = subject->basis ? subject->basis : BASIS_DEFAULT;
    for (const Rival *rival = rivals.items; rival < rivals.items + rivals.count; rival++)
        if (rival != subject && rival->is_cued && rival->points + REST > subject->points)
            match->organism_basis = BASIS_CONTESTED;
}

/* Genes come first among a hit's meanings. */
static uint32_t count_genes(const Scan *scan, const Hit *match) {
    uint32_t genes = 0;
    while (genes < match->meanings.count && meanings_of(scan, match)[genes].type == GENE) genes++;
    return genes;
}

static bool has_choice(Scan *scan, const Hit *match, uint32_t genes) {
    const Meaning *meanings = meanings_of(scan, match);
    if (!genes) return false;
    if (meanings[0].prior || scan->options->organisms.size) return true;
    for (uint32_t k = 1; k < genes; k++)
        if (meanings[k].prior || organism_of(scan, meanings[k]) != organism_of(scan, meanings[0]))
            return true;
    return false;
}

void choose_organisms(Scan *scan) {
    Rivals in_document;
    in_document.count = 0;
    size_t next_cue = 0;
    for (size_t i = 0; i < scan->chosen.count; i++) {
        Hit *match = &scan->chosen.items[i];
        const uint32_t genes = count_genes(scan, match);
        if (!has_choice(scan, match, genes)) continue;
        if (!in_document.count) {
            find_organism_cues(scan);
            weigh_document(scan, &in_document);
        }
        while (next_cue < scan->organism_cues.count &&
               scan->organism_cues.items[next_cue].span.first <= match->span.first)
            next_cue++;
        choose_for(scan, match, genes, &in_document, next_cue);
    }
}

void keep_asked_organisms(Scan *scan) {
    for (size_t i = 0; i < scan->chosen.count; i++) {
        Hit *match = &scan->chosen.items[i];
        Meaning *meanings = meanings_of(scan, match);
        uint32_t kept = 0;
        for (uint32_t k = 0; k < match->meanings.count; k++) {
            const uint32_t taxon = meanings[k].type == GENE ? organism_of(scan, meanings[k]) : 0;
            if (!taxon || is_asked(scan, species_of(taxon))) meanings[kept++] = meanings[k];
        }
        match->meanings.count = kept;
    }
}
