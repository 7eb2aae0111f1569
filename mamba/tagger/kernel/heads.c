/* A head word settles the type of the name before it: `the DMD gene`, `KB cells`. */
#include "rules.h"

enum { MOST_CONFIRMED = 16, HEADS = CLUE_GENE_HEAD | CLUE_DISEASE_HEAD | CLUE_CELL_HEAD };

/* The types that the words around a span point to. */
static Types head_types(const Scan *scan, Span span) {
    uint32_t head = span.last + 1;
    head += is_closing(byte_at(scan, head)) && is_opening(byte_at(scan, span.first - 1));
    const uint32_t clues = clues_at(scan, head);
    if (clues & HEADS && gap_at(scan, head) != GAP_BREAK) {
        if (clues & CLUE_GENE_HEAD) return gene_types(scan);
        if (clues & CLUE_DISEASE_HEAD) return type_bit(DISEASE);
        return optional_type(scan->dictionary->guide.cell_line);
    }
    if (token_is(scan, span.first - 1, "gene")) return gene_types(scan);
    /* `patients with ALS` */
    const bool is_illness = clues_at(scan, span.first - 2) & CLUE_PERSON &&
                            token_is(scan, span.first - 1, "with");
    return is_illness ? type_bit(DISEASE) : 0;
}

static Types listed_types(const Scan *scan, const Hit *hit) {
    Types types = 0;
    for (uint32_t k = 0; k < hit->meanings.count; k++)
        types |= type_bit(scan->meanings.items[hit->meanings.first + k].type);
    return types;
}

/* `Duchenne muscular dystrophy (DMD)` leaves `the DMD gene` a gene. */
bool outlasts_definition(const Scan *scan, const Hit *listed, const Hit *use) {
    const Types defined = types_in(scan, use->meanings);
    const Types either = type_bit(GENE) | type_bit(DISEASE);
    const Types pointed = defined & either ? head_types(scan, use->span) : 0;
    if (!(pointed & either) || pointed & defined) return false;
    /* `the CF gene` is the gene of a disease, and `HCC gene expression` that of a tumour. */
    for (uint32_t k = 0; k < listed->meanings.count; k++) {
        const Meaning meaning = scan->meanings.items[listed->meanings.first + k];
        const uint8_t least = meaning.type == GENE ? USUAL_PRIOR : PLAIN_PRIOR;
        if (type_bit(meaning.type) & pointed & either && is_active(meaning) &&
            (!is_guess(meaning) || meaning.prior >= least))
            return true;
    }
    return false;
}

typedef struct {
    Bytes text;
    Types types;
} Confirmed;

static Bytes written(const Scan *scan, Span span) {
    const uint32_t start = scan->starts.items[span.first];
    return (Bytes){scan->ascii.items + start, scan->ends.items[span.last] - start};
}

/* A hit that is no use of a short form shares its meanings with none that is not written alike. */
static void activate(Scan *scan, Hit *hit, Types types) {
    for (uint32_t k = 0; k < hit->meanings.count; k++) {
        Meaning *meaning = &scan->meanings.items[hit->meanings.first + k];
        if (types & type_bit(meaning->type) && meaning->same_case && meaning->prior)
            meaning->rules &= (uint8_t)~RULE_DEFINED_ONLY;
    }
}

/* `the PDF gene` shows what PDF is, throughout the text. An ordinary word stands before a head
   by chance: `a large gene`. */
static bool confirms(const Scan *scan, const Hit *hit) {
    const Bytes text = written(scan, hit->span);
    const uint32_t head = hit->span.last + 1;
    if (clues_at(scan, hit->span.first) & (CLUE_DESIGNATOR | CLUE_MOLECULAR | CLUE_ORGANISM))
        return false; /* `class II gene`, `KD cells` */
    if (text.size < 2 || !(clues_at(scan, head) & (CLUE_GENERIC | CLUE_CELL_HEAD))) return false;
    return count_of(text, is_lower) + 1 < text.size ||
           !(word_flags(scan, span_key(scan, hit->span)) & WORD_ORDINARY);
}

void follow_head_words(Scan *scan) {
    Confirmed confirmed[MOST_CONFIRMED];
    unsigned count = 0;
    for (size_t i = 0; i < scan->hits.count; i++) {
        Hit *hit = &scan->hits.items[i];
        const uint32_t after =
            clues_at(scan, hit->span.last + 1) | clues_at(scan, hit->span.last + 2);
        if (!((after & HEADS) | (clues_at(scan, hit->span.first - 1) & CLUE_GENERIC) |
              (clues_at(scan, hit->span.first - 2) & CLUE_PERSON)))
            continue;
        const Types pointed = head_types(scan, hit->span);
        if (!(pointed & listed_types(scan, hit))) continue;
        if (!(pointed & types_in(scan, hit->meanings))) {
            if (hit->evidence & EVIDENCE_DEFINED || !confirms(scan, hit)) continue;
            activate(scan, hit, pointed);
            if (!(pointed & types_in(scan, hit->meanings))) continue;
            if (count < MOST_CONFIRMED)
                confirmed[count++] = (Confirmed){written(scan, hit->span), pointed};
        }
        if (!(types_in(scan, hit->meanings) & ~pointed)) continue;
        /* `breast cancer genes`, `liver protein`: words keep their meaning. */
        if (!is_short(scan, hit->span) &&
            types_in(scan, hit->meanings) & ~pointed & ~type_bit(CHEMICAL))
            continue;
        if (hit->listing != ALLOWED && !has_own_word(scan, hit))
            hit->meanings = only_types(scan, hit->meanings, pointed);
        hit->evidence |= EVIDENCE_SETTLED;
    }
    for (size_t i = 0; count && i < scan->hits.count; i++) {
        Hit *hit = &scan->hits.items[i];
        const Bytes text = written(scan, hit->span);
        for (unsigned k = 0; k < count && !(hit->evidence & EVIDENCE_DEFINED); k++)
            if (confirmed[k].text.size == text.size &&
                !memcmp(confirmed[k].text.data, text.data, text.size) &&
                !(head_types(scan, hit->span) & type_bit(DISEASE)))
                activate(scan, hit, confirmed[k].types);
    }
}
