/* Scores each offer from its evidence: two logistic models, which share their features. The chains'
   margins are among these, as they came out on documents that the chains were not trained on. */
#include "evidence.h"

typedef struct {
    uint32_t slots[OFFER_FEATURES];
    int32_t values[OFFER_FEATURES - OFFER_FLAGS]; /* the flags all count as one UNIT */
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
    uint32_t prior, lead, meanings, evidence, basis, organism, other_types, names;
} Listed;

static Listed read_listed(Scan *scan, const Offer *offer) {
    const Hit *hit = hit_of_match(scan, offer->match);
    const Meaning *meanings = meanings_of_match(scan, offer->match);
    const uint32_t count = scan->matches.items[offer->match].entity_count;
    Listed listed = {
        .prior = meanings[0].prior,
        .lead = count > 1 ? (uint32_t)clamp(meanings[0].prior - meanings[1].prior, 0, 3) : 4,
        .meanings = bucket(count),
        .evidence = (uint32_t)hit->evidence << 2 | (uint32_t)meanings[0].same_case << 1 |
                    !!(meanings[0].rules & RULE_FALLBACK),
        .basis = hit->organism_basis,
        .other_types = hit->meanings.count > count,
        .names = bucket(scan->groups.items[offer->entity_group].count),
    };
    if (offer->type == GENE) listed.organism = organism_of(scan, meanings[0]);
    return listed;
}

/* How well the long form does as a name of this type, if the offer is its short form. */
static bool read_long_form(const Scan *scan, const Piece *piece, const Offer *offer, unsigned lane,
                           int *margin) {
    const uint32_t long_form = piece->words[offer->own_first].long_form;
    if (!long_form || lane >= LANES) return false;
    uint32_t cell = piece->words[long_form - 1].cell;
    *margin = cell ? scan->cells.items[cell].margin[lane] : -6 * UNIT;
    return true;
}

static void gather(Scan *scan, const Piece *piece, const Offer *offer, unsigned column,
                   Evidence *evidence) {
    const Word *first = piece->words + offer->own_first, *last = piece->words + offer->own_last;
    const Listed listed = offer->kind == LISTED ? read_listed(scan, offer) : (Listed){0};
    const Cohort *group = &scan->groups.items[offer->group];
    const uint32_t kind = first->shape & WORD_KIND, relation = offer->relation;
    const uint32_t size = bucket(span_key(scan, (Span){piece->from + offer->own_first,
                                                       piece->from + offer->own_last}).size);
    const uint32_t added_before = relation & STARTS_EARLIER ? 256 : 0;
    const uint32_t added_after = relation & ENDS_LATER ? 256 : 0;
    int long_form = 0;
    const bool is_defined = read_long_form(scan, piece, offer, column, &long_form);
    const int mean = group->margins / (int)group->count;
    const unsigned bits = piece->part.judge_bits;
    unsigned n = 0;

#define FLAG(value)                                                                           \
    (evidence->slots[n] = slot_for(n, (uint32_t)(value) * 2 + (offer->kind == FOUND), bits), n++)
#define NUMBER(value, limit)                                                                  \
    (evidence->values[n - OFFER_FLAGS] = clamp(value, -(limit) * UNIT, (limit) * UNIT), FLAG(0))
    /* The first OFFER_PLAIN_FLAGS mean the same for any type, so they score the unlearned too. */
    FLAG(0);
    FLAG(listed.prior);
    FLAG(listed.lead << 3 | listed.meanings);
    FLAG(listed.evidence);
    FLAG(listed.other_types);
    FLAG(size << 3 | bucket(offer->own_last - offer->own_first));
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
    FLAG(added_after ? 256u | last[1].shape : 0);
    FLAG(added_after ? 256u | last[1].profile : 0);

    NUMBER(offer->margin, 8);
    NUMBER(offer->margin, 2);
    NUMBER(offer->sum, 8);
    NUMBER(offer->gain, 4);
    NUMBER(offer->rival > -2 * UNIT ? offer->rival + 2 * UNIT : 0, 8);
    NUMBER(mean, 8);
    NUMBER(mean, 2);
    NUMBER(long_form, 4);
#undef FLAG
#undef NUMBER
}

static void note_for_study(Scan *scan, const Piece *piece, const Offer *offer,
                           const Evidence *evidence) {
    const Span tokens = tokens_of_offer(piece, offer);
    const uint32_t head[OFFER_HEAD] = {
        scan->starts.items[tokens.first], scan->ends.items[tokens.last], offer->type, offer->kind,
        offer->entity, offer->score,
    };
    for (unsigned n = 0; n < OFFER_HEAD; n++) PUSH(scan, scan->studied_offers, head[n]);
    for (unsigned n = 0; n < OFFER_FEATURES; n++)
        PUSH(scan, scan->studied_offers, evidence->slots[n]);
    for (unsigned n = 0; n < OFFER_FEATURES; n++)
        PUSH(scan, scan->studied_offers,
             (uint32_t)(n < OFFER_FLAGS ? UNIT : evidence->values[n - OFFER_FLAGS]));
}

static void judge(Scan *scan, const Piece *piece, Offer *offer) {
    const unsigned code = code_of(&piece->part, offer->type);
    const unsigned column = has_lane(&piece->part, code) ? code : LANES;
    const uint8_t *table =
        piece->part.judge + ((size_t)column * JUDGE_SLOT_SIZE << piece->part.judge_bits);
    Evidence evidence;
    gather(scan, piece, offer, column, &evidence);

    int32_t is_name = 0, is_right = 0;
#pragma GCC unroll 32
    for (unsigned n = 0; n < OFFER_FEATURES; n++) {
        const uint8_t *weights = table + evidence.slots[n] * JUDGE_SLOT_SIZE;
        int32_t value = n < OFFER_FLAGS ? UNIT : evidence.values[n - OFFER_FLAGS];
        is_name += (int16_t)load16(weights) * value;
        is_right += (int16_t)load16(weights + 2) * value;
    }
    offer->chance = chance_of(is_name / JUDGE_UNIT);
    offer->score = (uint16_t)((offer->chance * chance_of(is_right / JUDGE_UNIT) + 500) / 1000);
    if (scan->options->study) note_for_study(scan, piece, offer, &evidence);
}

/* What an offer needs to stay. For the best F1, that is a little under half of it. */
enum { LEAST_CHANCE = 350, LEAST_SCORE = 200, LEAST_UNLINKED = 400 };
/* A longer name is often another entity's: `plasminogen activator`. In percent of its chance. */
enum { LEAST_WHEN_EXTENDED = 60 };
/* The priors of a well-known entity's synonym, and of the plural of an own or usual name. */
enum { LEAST_WELL_KNOWN = USUAL_PRIOR - 2, RESPELLED_OWN_NAME = PLAIN_PRIOR - 1 };

/* Too long, and with too many digits, to be anything else by chance: `miR-155-5p`. */
static bool is_numbered(Bytes key) {
    unsigned digits = 0;
    for (size_t at = 0; at < key.size; at++) digits += is_digit(key.data[at]);
    return key.size >= 7 && digits >= 2;
}

/* Corpora leave `bone`, `zinc` or `yeast` unmarked for reasons of their own. That lowers the score,
   but a user would miss such a name. */
static bool is_plainly_named(const Scan *scan, const Piece *piece, const Offer *offer) {
    if (offer->kind != LISTED) return false;
    const Span tokens = tokens_of_offer(piece, offer);
    const int prior = meanings_of_match(scan, offer->match)->prior;
    const int least_prior = offer->type == GENE ? USUAL_PRIOR : LEAST_WELL_KNOWN;
    const Bytes key = span_key(scan, tokens);
    const bool is_plural = prior == RESPELLED_OWN_NAME && key.data[key.size - 1] == 's';
    return ((prior >= least_prior || is_plural) && !is_short(scan, tokens)) ||
           (offer->type == GENE && is_numbered(key));
}

static Fate fate_of(Scan *scan, const Piece *piece, const Offer *offer) {
    const Cohort *group = &scan->groups.items[offer->group];
    const int chance = group->chances / (int)group->count;
    const int score = group->scores / (int)group->count;
    if (offer->kind == FOUND) return score >= LEAST_UNLINKED ? UNLINKED : DROPPED;
    if (offer->is_fixed) return KEPT;
    if (offer->kind == LISTED && offer->relation & MENDED && offer->chance >= 500 &&
        ((offer->last > offer->own_last &&
          offer->score * 100 < offer->chance * LEAST_WHEN_EXTENDED) ||
         has_outgrown_its_id(scan, piece, offer)))
        return UNLINKED;
    if ((chance >= LEAST_CHANCE && score >= LEAST_SCORE) || is_plainly_named(scan, piece, offer))
        return KEPT;
    return chance >= 500 ? UNLINKED : DROPPED;
}

/* Offers of the same text and type share one fate. */
void judge_offers(Scan *scan, const Piece *piece) {
    Offer *offers = scan->offers.items, *end = offers + scan->offers.count;
    for (Offer *offer = offers; offer < end; offer++) {
        if (!offer->is_due) continue;
        judge(scan, piece, offer);
        scan->groups.items[offer->group].chances += offer->chance;
        scan->groups.items[offer->group].scores += offer->score;
    }
    for (Offer *offer = offers; offer < end; offer++) {
        if (!offer->is_due) continue;
        offer->fate = (uint8_t)fate_of(scan, piece, offer);
        if (offer->kind == LISTED && is_own(*meanings_of_match(scan, offer->match)))
            offer->chance = offer->score = FULL_SCORE;
        offer->is_judged = true;
    }
}
