/* Scores each guess from its evidence: two logistic models, which share their features. The chains'
   margins are among these, as they came out on documents that the chains were not trained on. */
#include "evidence.h"

typedef struct {
    uint32_t slots[GUESS_FEATURES];
    int32_t values[GUESS_FEATURES - GUESS_FLAGS]; /* the flags all count as one UNIT */
} Evidence;

/* In thousandths, from log odds in 32nds. */
static uint16_t chance_of(int odds) {
    /* At steps of a quarter, in ten-thousandths. */
    static const uint16_t CURVE[] = {
        5000, 5622, 6225, 6792, 7311, 7773, 8176, 8520, 8808, 9047, 9241, 9399, 9526, 9627, 9707,
        9770, 9820, 9859, 9890, 9914, 9933, 9948, 9959, 9968, 9975, 9981, 9985, 9988, 9991,
    };
    enum { STEP = UNIT / 4, MOST = (sizeof CURVE / sizeof *CURVE - 1) * STEP - 1 };
    int size = clamp(odds < 0 ? -odds : odds, 0, MOST), at = size / STEP, rest = size % STEP;
    int chance = (CURVE[at] * (STEP - rest) + CURVE[at + 1] * rest + 5 * STEP) / (10 * STEP);
    return (uint16_t)(odds < 0 ? 1000 - chance : chance);
}

/* What the dictionary and the rules say of a match. */
typedef struct {
    uint32_t prior, lead, meanings, evidence, basis, organism, is_preferred, other_types, names;
} Listed;

static Listed read_listed(Scan *scan, const Piece *piece, const Guess *guess) {
    const Hit *hit = hit_of_match(scan, guess->match);
    const Meaning *meanings = meanings_of_match(scan, guess->match);
    const uint32_t count = scan->matches.items[guess->match].entity_count;
    Listed listed = {
        .prior = prior_of(meanings[0]),
        .lead = count > 1 ? (uint32_t)clamp((int)prior_of(meanings[0]) - (int)prior_of(meanings[1]), 0, 3) : 4,
        .meanings = bucket(count),
        .evidence = evidence_of(hit) << 1 | !!(meanings[0].rules & RULE_FALLBACK),
        .basis = organism_basis(hit),
        .other_types = hit->meanings.count > count,
        .names = bucket(scan->groups.items[guess->entity_group].count),
    };
    Entity entity;
    if (dictionary_entity(scan->dictionary, meanings[0].entity, &entity)) return listed;
    if (guess->type == GENE) listed.organism = entity.organism;
    /* Near enough, and it takes no folding. */
    uint32_t start = scan->starts.items[piece->from + guess->own_first];
    uint32_t length = scan->ends.items[piece->from + guess->own_last] - start;
    const uint8_t *text = scan->ascii.items + start, *name = entity.name.data;
    if (entity.name.size == length && !((name[0] ^ text[0]) & ~32) &&
        !((name[length / 2] ^ text[length / 2]) & ~32))
        listed.is_preferred = 1u + (name[length / 2] == text[length / 2]);
    return listed;
}

/* How well the long form does as a name of this type, if the guess is its short form. */
static bool read_long_form(const Scan *scan, const Piece *piece, const Guess *guess, unsigned lane,
                           int *margin) {
    const uint32_t long_form = piece->words[guess->own_first].long_form;
    if (!long_form || lane >= LANES) return false;
    uint32_t cell = piece->words[long_form - 1].cell;
    *margin = cell ? scan->cells.items[cell].margin[lane] : -6 * UNIT;
    return true;
}

static void gather(Scan *scan, const Piece *piece, const Guess *guess, unsigned column,
                   Evidence *evidence) {
    const Word *first = piece->words + guess->own_first, *last = piece->words + guess->own_last;
    const Listed listed = guess->kind == FOUND ? (Listed){0} : read_listed(scan, piece, guess);
    const Group *group = &scan->groups.items[guess->group];
    const uint32_t kind = first->shape & WORD_KIND, relation = guess->relation;
    const uint32_t size = bucket(span_key(scan, (Span){piece->from + guess->own_first,
                                                       piece->from + guess->own_last}).size);
    const uint32_t added_before = relation & STARTS_EARLIER ? 256 : 0;
    const uint32_t added_after = relation & ENDS_LATER ? 256 : 0;
    int long_form = 0;
    const bool is_defined = read_long_form(scan, piece, guess, column, &long_form);
    const int mean = group->margins / (int)group->count;
    const unsigned bits = piece->part.judge_bits;
    unsigned n = 0;

#define FLAG(value) (evidence->slots[n] = slot_for(n, (uint32_t)(value) * 4 + guess->kind, bits), n++)
#define NUMBER(value, limit)                                                                  \
    (evidence->values[n - GUESS_FLAGS] = clamp(value, -(limit) * UNIT, (limit) * UNIT), FLAG(0))
    /* The first GUESS_PLAIN_FLAGS mean the same for any type, so they score the unlearned too. */
    FLAG(0);
    FLAG(listed.prior);
    FLAG(listed.lead << 3 | listed.meanings);
    FLAG(listed.evidence);
    FLAG(listed.is_preferred << 1 | listed.other_types);
    FLAG(size << 3 | bucket(guess->own_last - guess->own_first));
    FLAG(kind << 1 | (size > 4));
    FLAG(listed.names);
    FLAG(bucket(group->count));

    FLAG(listed.basis << 3 | listed.meanings);
    FLAG(pair(listed.organism, listed.basis));
    FLAG(pair(listed.organism, kind));
    FLAG(relation);
    FLAG(first->listed);
    FLAG(bucket(piece->hit_counts[column]) << 5 | piece->topic);
    FLAG((uint32_t)first->gap << 2 | last[1].gap);
    FLAG(is_defined ? 1 + (long_form > 0) : 0);
    FLAG(last->profile);
    FLAG(added_before | first[-1].cluster);
    FLAG(added_after | last[1].cluster);
    FLAG(added_before ? 256u | first[-1].profile : 0);
    FLAG(added_after ? (uint32_t)last[1].shape << 1 | 1 : 0);

    NUMBER(guess->margin, 8);
    NUMBER(guess->margin, 2);
    NUMBER(guess->sum, 8);
    NUMBER(guess->gain, 4);
    NUMBER(guess->rival > -2 * UNIT ? guess->rival + 2 * UNIT : 0, 8);
    NUMBER(mean, 8);
    NUMBER(mean, 2);
    NUMBER(long_form, 4);
#undef FLAG
#undef NUMBER
}

static void note_for_study(Scan *scan, const Piece *piece, const Guess *guess,
                           const Evidence *evidence) {
    const Span tokens = tokens_of_guess(piece, guess);
    const uint32_t head[GUESS_HEAD] = {
        scan->starts.items[tokens.first], scan->ends.items[tokens.last], guess->type, guess->kind,
        guess->kind == FOUND ? 0 : meanings_of_match(scan, guess->match)->entity, guess->score,
    };
    for (unsigned n = 0; n < GUESS_HEAD; n++) PUSH(scan, scan->studied_guesses, head[n]);
    for (unsigned n = 0; n < GUESS_FEATURES; n++) PUSH(scan, scan->studied_guesses, evidence->slots[n]);
    for (unsigned n = 0; n < GUESS_FEATURES; n++)
        PUSH(scan, scan->studied_guesses,
             (uint32_t)(n < GUESS_FLAGS ? UNIT : evidence->values[n - GUESS_FLAGS]));
}

static void judge(Scan *scan, const Piece *piece, Guess *guess) {
    const unsigned code = code_of(&piece->part, guess->type);
    const unsigned column = has_lane(&piece->part, code) ? code : LANES;
    const uint8_t *table =
        piece->part.judge + ((size_t)column * JUDGE_SLOT_SIZE << piece->part.judge_bits);
    Evidence evidence;
    gather(scan, piece, guess, column, &evidence);

    int32_t is_name = 0, is_right = 0;
    for (unsigned n = 0; n < GUESS_FEATURES; n++) {
        const uint8_t *weights = table + evidence.slots[n] * JUDGE_SLOT_SIZE;
        int32_t value = n < GUESS_FLAGS ? UNIT : evidence.values[n - GUESS_FLAGS];
        is_name += (int16_t)load16(weights) * value;
        is_right += (int16_t)load16(weights + 2) * value;
    }
    guess->chance = chance_of(is_name / JUDGE_UNIT);
    guess->score = (uint16_t)((guess->chance * chance_of(is_right / JUDGE_UNIT) + 500) / 1000);
    if (scan->options->study) note_for_study(scan, piece, guess, &evidence);
}

/* What a guess needs to stay: for F1, about half of the F1 that can be had. */
enum { LEAST_CHANCE = 350, LEAST_SCORE = 250, LEAST_UNLINKED = 400, LEAST_LINKED = 500 };

static Fate fate_of(const Guess *guess, int chance, int score) {
    if (guess->kind == FOUND) return score >= LEAST_UNLINKED ? UNLINKED : DROPPED;
    if (guess->is_fixed) return KEPT;
    if (chance >= LEAST_CHANCE && score >= (guess->kind == LINKED ? LEAST_LINKED : LEAST_SCORE))
        return KEPT;
    return chance >= 500 ? UNLINKED : DROPPED;
}

/* Guesses of the same text and type share one fate. */
void judge_guesses(Scan *scan, const Piece *piece) {
    Guess *guesses = scan->guesses.items, *end = guesses + scan->guesses.count;
    for (Guess *guess = guesses; guess < end; guess++) {
        if (!guess->is_due) continue;
        judge(scan, piece, guess);
        scan->groups.items[guess->group].chances += guess->chance;
        scan->groups.items[guess->group].scores += guess->score;
    }
    for (Guess *guess = guesses; guess < end; guess++) {
        if (!guess->is_due) continue;
        const Group *group = &scan->groups.items[guess->group];
        const int count = (int)group->count;
        guess->fate = (uint8_t)fate_of(guess, group->chances / count, group->scores / count);
        if (guess->kind == LISTED && is_own(*meanings_of_match(scan, guess->match)))
            guess->chance = guess->score = FULL_SCORE;
        guess->is_judged = true;
    }
}
