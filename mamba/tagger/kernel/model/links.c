/* Links a found or extended name where it is plainly another wording of a listed one. */
#include "evidence.h"

enum { LONGEST_LOOK_BACK = 256 }; /* in offers, which bounds the work for a text full of them */

static void append_tokens(const Scan *scan, Phrase *phrase, uint32_t first, uint32_t last) {
    if (phrase->length) append_character(phrase, ' ');
    append_text(scan, phrase, scan->starts.items[first], scan->ends.items[last]);
}

/* `lesions of the hippocampus` is `hippocampus lesions`. */
static bool turn_round(const Scan *scan, Span name, Phrase *phrase) {
    for (uint32_t of = name.first + 1; of < name.last; of++) {
        if (!token_is(scan, of, "of") && !token_is(scan, of, "in")) continue;
        append_tokens(scan, phrase, of + 1 + (of + 1 < name.last && token_is(scan, of + 1, "the")),
                      name.last);
        append_tokens(scan, phrase, name.first, of - 1);
        return true;
    }
    return false;
}

/* `factor IX (FIX) deficiency` */
static bool leave_out_bracket(const Scan *scan, Span name, Phrase *phrase) {
    for (uint32_t opening = name.first + 1; opening < name.last; opening++) {
        if (first_byte(scan, opening) != '(' || gap_before(scan, opening) != GAP_SPACE) continue;
        uint32_t closing = opening;
        while (closing < name.last && first_byte(scan, closing) != ')') closing++;
        if (closing == name.last || gap_before(scan, closing + 1) == GAP_NONE) return false;
        append_tokens(scan, phrase, name.first, opening - 1);
        append_tokens(scan, phrase, closing + 1, name.last);
        return true;
    }
    return false;
}

static bool make_singular(const Scan *scan, Span name, Phrase *phrase) {
    const Bytes last = written_at(scan, name.last);
    if (last.size < 5 || last.data[last.size - 1] != 's') return false;
    append_text(scan, phrase, scan->starts.items[name.first], scan->ends.items[name.last] - 1);
    return true;
}

/* `hTERT`, `rIL-2`, `pAkt` */
static bool leave_out_prefix(const Scan *scan, Span name, Phrase *phrase) {
    const Bytes first = written_at(scan, name.first);
    if (first.size < 3 || !memchr("hmrp", first.data[0], 4) || !is_upper(first.data[1]))
        return false;
    append_text(scan, phrase, scan->starts.items[name.first] + 1, scan->ends.items[name.last]);
    return true;
}

/* `B. fictus`, after a name that has the genus in full. */
static bool spell_out_genus(const Scan *scan, const Piece *piece, Span name, size_t listed_before,
                            Phrase *phrase) {
    if (name.last != name.first + 2 || token_key(scan, name.first).size > 2 ||
        first_byte(scan, name.first + 1) != '.')
        return false;
    for (size_t i = listed_before; i-- && listed_before - i < LONGEST_LOOK_BACK;) {
        const uint32_t genus = piece->from + scan->offers.items[i].own_first;
        if (scan->offers.items[i].type != ORGANISM || !is_capitalized(scan, genus) ||
            token_key(scan, genus).size < 4 ||
            first_byte(scan, genus) != first_byte(scan, name.first))
            continue;
        append_tokens(scan, phrase, genus, genus);
        append_tokens(scan, phrase, name.last, name.last);
        return true;
    }
    return false;
}

static bool is_named_near(const Scan *scan, size_t listed_before, size_t listed, uint32_t entity) {
    size_t i = listed_before > LONGEST_LOOK_BACK ? listed_before - LONGEST_LOOK_BACK : 0;
    for (; i < listed && i < listed_before + LONGEST_LOOK_BACK; i++)
        if (scan->offers.items[i].kind == LISTED && scan->offers.items[i].entity == entity)
            return true;
    return false;
}

/* The rules have chosen the organism only for genes that the text names, so it must be one. */
static void link_offer(Scan *scan, const Piece *piece, Offer *offer, size_t before, size_t listed) {
    const Span name = tokens_of_offer(piece, offer);
    Phrase phrase;
    phrase.length = 0;
    if (!(turn_round(scan, name, &phrase) || leave_out_bracket(scan, name, &phrase) ||
          (offer->type == GENE && leave_out_prefix(scan, name, &phrase)) ||
          (offer->type == ORGANISM && spell_out_genus(scan, piece, name, before, &phrase)) ||
          (offer->type != GENE && make_singular(scan, name, &phrase))) ||
        hit_at(scan, scan->hits.count, name))
        return;

    const size_t kept = scan->meanings.count;
    const Range found = look_up_phrase(scan, &phrase);
    int best = -1;
    for (uint32_t k = 0; k < found.count; k++) {
        const Meaning meaning = scan->meanings.items[found.first + k];
        const int rank = meaning.prior + 16 * is_own(meaning);
        if (meaning.type != offer->type || rank <= best ||
            (meaning.type == GENE && !is_named_near(scan, before, listed, meaning.entity)))
            continue;
        best = rank;
        offer->entity = meaning.entity;
    }
    if (best >= 0) offer->kind = LINKED;
    scan->meanings.count = kept;
}

void link_offers(Scan *scan, const Piece *piece, size_t listed) {
    Offer *offers = scan->offers.items;
    for (size_t i = 0, before = 0; i < scan->offers.count; i++) {
        if (!offers[i].is_due || offers[i].margin <= 0) continue;
        if (i < listed && !(offers[i].relation & MENDED)) continue;
        while (i >= listed && before < listed && offers[before].own_first < offers[i].first)
            before++;
        link_offer(scan, piece, &offers[i], i < listed ? i : before, listed);
    }
}

/* A word of prose or of a name, as against a number, a letter or a symbol. */
static bool is_spelled(const Scan *scan, uint32_t token) {
    const Bytes word = written_at(scan, token);
    return word.size >= 4 && count_of(word, is_lower) + 1 >= word.size &&
           !(clues_at(scan, token) & (CLUE_DESIGNATOR | CLUE_GENERIC | CLUE_DIGIT));
}

/* `non-cancer pain` is no cancer pain, `plasminogen activator` no plasminogen, `cotton rat` no rat
   and `Tris-HCl` no acid. Other modifiers leave a disease or a tissue what it is. */
bool has_outgrown_its_id(Scan *scan, const Piece *piece, const Offer *offer) {
    const Span name = tokens_of_offer(piece, offer);
    const Span own = {piece->from + offer->own_first, piece->from + offer->own_last};
    const Entity entity = entity_of(scan, offer->entity);
    for (uint32_t token = name.first; token <= name.last; token++) {
        const bool is_before = token < own.first;
        if (!is_before && token <= own.last) continue;
        if (is_before && token_is(scan, token, "non")) return true;
        if (!is_spelled(scan, token) || describes(&entity, token_key(scan, token))) continue;
        if ((offer->type == GENE && !is_before && !is_short(scan, own) &&
             !token_is(scan, token, "type")) ||
            (offer->type == CHEMICAL && !(flags_at(scan, token) & WORD_ORDINARY)) ||
            (offer->type == ORGANISM && own.first == own.last))
            return true;
    }
    return false;
}
