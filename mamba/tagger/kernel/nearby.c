/* A depth-first search over the order, the pieces and the typos of a name's words. */
#include "nearby.h"

#include "fold.h"

enum { MOST_STEPS = 200000 }; /* a few milliseconds */
enum { SLIGHT_COST = 1 };     /* of other punctuation */

/* A key so far. Its bytes are in Search.key, where a deeper path only appends. */
typedef struct {
    uint64_t hash, block; /* of the finished blocks, and the bytes of the last */
    uint32_t used;
    uint16_t size, cost;
    uint16_t typos[MOST_TYPOS];
    uint8_t typo_count, next_word;
    bool has_other_typo, is_reworded;
} Path;

typedef struct {
    const Dictionary *dictionary;
    const Wording *wording;
    Finds *finds;
    uint32_t ordered;
    int steps;
    uint8_t key[NEARBY_KEY];
} Search;

static inline bool is_marked(const Search *search, uint64_t hash, unsigned size) {
    for (unsigned layer = 0; layer < search->dictionary->layer_count; layer++) {
        const Bytes *sections = search->dictionary->layers[layer].sections;
        const Bytes filter = sections[size > BLOCK_SIZE ? FAR_FILTER : NEAR_FILTER];
        if (filter_holds(load64(filter.data + filter_offset(hash, filter.size / 8)), hash))
            return true;
    }
    return false;
}

/* False if no key starts so. */
static inline bool append(Search *search, Path *path, const uint8_t *text, size_t size) {
    if (size > (size_t)(NEARBY_KEY - path->size)) return false;
    unsigned at = path->size;
    uint64_t block = path->block;
    for (const uint8_t *end = text + size; text < end; text++, at++) {
        if (at && at % BLOCK_SIZE == 0) {
            path->hash = hash_block(path->hash, block, CONTINUES);
            if (!is_marked(search, path->hash, at)) return false;
            block = 0;
        }
        block |= (uint64_t)(search->key[at] = *text) << at % BLOCK_SIZE * 8;
    }
    path->size = (uint16_t)at;
    path->block = block;
    return true;
}

static bool has_key(Bytes records, uint64_t record, Bytes key) {
    if (record + ENTRY_HEAD > records.size) return true; /* Its reader reports the damage. */
    Bytes text = {records.data + record + ENTRY_HEAD, load16(records.data + record)};
    if (record + ENTRY_HEAD + text.size > records.size) return true;
    size_t at = 0;
    while (text.size && at < key.size) {
        Folded folded;
        fold(take_utf8(&text), &folded);
        if (folded.size <= key.size - at && !memcmp(key.data + at, folded.bytes, folded.size))
            at += folded.size;
        else if (folded.class != PUNCTUATION) /* JensenLab's keys lack the marks at the edges. */
            return false;
    }
    return at == key.size;
}

static uint64_t record_in(const Index *index, uint64_t hash, Bytes key) {
    const Bytes slots = index->sections[SLOTS];
    size_t count = slots.size / 8, at = home_slot(hash, count);
    for (size_t step = 0; step < count; step++) {
        const uint64_t slot = load64(slots.data + at * 8), record = slot & SLOT_RECORD;
        if (!slot) break;
        if ((slot & SLOT_PRINT) == slot_print(hash) && record &&
            has_key(index->sections[RECORDS], record - 1, key))
            return record;
        if (++at == count) at = 0;
    }
    return 0;
}

/* The same key's earlier find, or a free place, or the dearest find. */
static Find *place_for(Finds *finds, const uint64_t *records) {
    Find *dearest = finds->all;
    for (Find *find = finds->all; find < finds->all + finds->count; find++) {
        if (!memcmp(find->records, records, sizeof find->records)) return find;
        if (find->cost > dearest->cost) dearest = find;
    }
    if (finds->count == NEARBY_FINDS) return dearest;
    finds->all[finds->count].cost = UINT16_MAX;
    return &finds->all[finds->count++];
}

static void look_up(Search *search, const Path *path, unsigned cost) {
    const uint64_t hash = hash_block(path->hash, path->block, (path->size - 1u) % BLOCK_SIZE + 1);
    if (!is_marked(search, hash, path->size)) return;
    uint64_t records[2] = {0, 0};
    for (unsigned layer = 0; layer < search->dictionary->layer_count; layer++)
        records[layer] =
            record_in(&search->dictionary->layers[layer], hash, (Bytes){search->key, path->size});
    if (!records[0] && !records[1]) return;
    Find *find = place_for(search->finds, records);
    if (find->cost <= cost) return;
    memcpy(find->key, search->key, find->size = path->size);
    memcpy(find->records, records, sizeof records);
    memcpy(find->typos, path->typos, sizeof path->typos);
    find->cost = cost, find->used = path->used, find->typo_count = path->typo_count;
}

static inline bool affords(Search *search, unsigned cost) {
    return cost <= search->wording->most_cost && --search->steps > 0;
}

static inline bool may_reword(const Search *search, const Path *path) {
    return path->typo_count <= search->wording->most_if_reworded;
}

static inline bool fits(const Piece *filler, const Path *path, unsigned place) {
    return filler->places & place && (!path->typo_count || filler->places & AFTER_TYPO);
}

static void finish(Search *search, const Path *path) {
    const Wording *wording = search->wording;
    unsigned cost = path->cost;
    for (unsigned word = 0; word < wording->word_count; word++)
        if (!(path->used >> word & 1)) cost += wording->words[word].omission;
    if (!path->size || !affords(search, cost)) return;
    look_up(search, path, cost);
    if (!may_reword(search, path)) return;
    for (const Piece *filler = wording->fillers.pieces; filler < wording->fillers.end; filler++) {
        if (!fits(filler, path, AT_END) || !affords(search, cost + filler->cost)) continue;
        Path longer = *path;
        if (append(search, &longer, filler->text.data, filler->text.size))
            look_up(search, &longer, cost + filler->cost);
    }
}

static void go_on(Search *search, const Path *path);
static void spell(Search *search, Path path, const Piece *piece, size_t from, unsigned typos);

static bool is_letter(uint8_t byte) { return byte >= 'a' && byte <= 'z'; }

#define BIT(letter) (UINT32_C(1) << ((letter) - 'a'))
static bool sound_alike(uint8_t one, uint8_t other) {
    static const uint32_t GROUPS[] = {
        BIT('a') | BIT('e') | BIT('i') | BIT('o') | BIT('u'), BIT('i') | BIT('y'),
        BIT('c') | BIT('k'), BIT('c') | BIT('s'), BIT('s') | BIT('z'), BIT('m') | BIT('n'),
    };
    const uint32_t both = BIT(one) | BIT(other);
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; i++)
        if ((GROUPS[i] & both) == both) return true;
    return false;
}

/* Where a typo may be. */
typedef struct {
    const Path *path;
    const Piece *piece;
    size_t at;
    unsigned typos; /* that the piece may still hold */
} Spot;

/* Writes `meant` in place of `typed` letters. */
static inline void mend(Search *search, Spot spot, size_t typed, const void *meant, size_t size,
                        bool is_likely) {
    const Wording *wording = search->wording;
    const unsigned cost = spot.path->cost + spot.piece->typo_cost +
                          (is_likely ? wording->likely_typo : wording->other_typo) +
                          (spot.at ? 0 : wording->first_letter);
    if (!affords(search, cost)) return;
    Path path = *spot.path;
    path.cost = (uint16_t)cost;
    path.has_other_typo |= !is_likely;
    path.typos[path.typo_count++] = (uint16_t)(path.size - (!size && spot.at && path.size));
    if (append(search, &path, meant, size))
        spell(search, path, spot.piece, spot.at + typed, spot.typos - 1);
}

static void try_typos(Search *search, Spot spot) {
    static const char *const SOUNDS[][2] = {{"f", "ph"}, {"ph", "f"}, {"k", "ch"}, {"x", "cs"}};
    const uint8_t *here = spot.piece->text.data + spot.at;
    const size_t left = spot.piece->text.size - spot.at;
    const uint8_t letter = left && is_letter(*here) ? *here : 0;
    const uint8_t before = spot.at && is_letter(here[-1]) ? here[-1] : 0;
    if (!letter && !before) return;
    /* No filter prunes inside a block, where two arbitrary typos would take 100,000 steps. */
    const Path *path = spot.path;
    const bool tries_all =
        !path->has_other_typo || path->typos[0] / BLOCK_SIZE != path->size / BLOCK_SIZE;

    if (letter && left > 1 && is_letter(here[1]) && here[1] != letter)
        mend(search, spot, 2, (uint8_t[]){here[1], letter}, 2, true);
    /* A letter two places from its own: `athsma`, `Chron`. */
    if (tries_all && letter && spot.at && left > 2 && is_letter(here[1]) && is_letter(here[2])) {
        mend(search, spot, 3, (uint8_t[]){here[1], here[2], letter}, 3, false);
        mend(search, spot, 3, (uint8_t[]){here[2], letter, here[1]}, 3, false);
    }
    if (letter) mend(search, spot, 1, "", 0, letter == before);
    for (size_t i = 0; letter && i < sizeof SOUNDS / sizeof *SOUNDS; i++) {
        const size_t typed = strlen(SOUNDS[i][0]);
        if (typed <= left && !memcmp(here, SOUNDS[i][0], typed))
            mend(search, spot, typed, SOUNDS[i][1], strlen(SOUNDS[i][1]), true);
    }
    for (uint8_t meant = 'a'; meant <= 'z'; meant++) {
        if (meant == letter) continue; /* The next spot doubles it. */
        if (tries_all || meant == before) mend(search, spot, 0, &meant, 1, meant == before);
        const bool is_likely = letter && sound_alike(letter, meant);
        if (letter && (tries_all || is_likely)) mend(search, spot, 1, &meant, 1, is_likely);
    }
}

static void spell(Search *search, Path path, const Piece *piece, size_t from, unsigned typos) {
    const Wording *wording = search->wording;
    const Bytes text = piece->text;
    const unsigned most = path.is_reworded ? wording->most_if_reworded : wording->most_typos;
    if (typos && path.typo_count < most &&
        path.cost + piece->typo_cost + wording->likely_typo <= wording->most_cost) {
        /* Without a typo first, in case the steps run out. */
        spell(search, path, piece, from, 0);
        for (size_t at = from; at <= text.size && search->steps > 0; at++) {
            if (at > from && !append(search, &path, text.data + at - 1, 1)) return;
            try_typos(search, (Spot){&path, piece, at, typos});
        }
    } else if (append(search, &path, text.data + from, text.size - from)) {
        go_on(search, &path);
    }
}

static void take_a_word(Search *search, const Path *path) {
    const Wording *wording = search->wording;
    for (unsigned word = 0; word < wording->word_count; word++) {
        const NameWord *next = &wording->words[word];
        if (word != path->next_word && !may_reword(search, path)) continue;
        if (path->used >> word & 1 || (next->is_ordered && (path->used & search->ordered) >> word))
            continue;
        const unsigned cost = path->cost + (word < path->next_word ? wording->step_back : 0);
        for (const Piece *piece = next->pieces; piece < next->end; piece++) {
            const uint32_t words = (uint32_t)(((UINT64_C(1) << piece->words) - 1) << word);
            const bool rewords = word != path->next_word || piece->cost > SLIGHT_COST;
            if (path->used & words || (rewords && !may_reword(search, path)) ||
                !affords(search, cost + piece->cost))
                continue;
            Path longer = *path;
            longer.is_reworded |= rewords;
            longer.used |= words;
            longer.cost = (uint16_t)(cost + piece->cost);
            longer.next_word = (uint8_t)(word + piece->words);
            spell(search, longer, piece, 0, piece->typos);
        }
    }
}

static void go_on(Search *search, const Path *path) {
    const Wording *wording = search->wording;
    finish(search, path);
    if (path->used == (UINT64_C(1) << wording->word_count) - 1) return;
    take_a_word(search, path);
    if (!may_reword(search, path)) return;
    for (const Piece *filler = wording->fillers.pieces; filler < wording->fillers.end; filler++) {
        if (!fits(filler, path, path->used ? BETWEEN : AT_START) ||
            !affords(search, path->cost + filler->cost))
            continue;
        Path longer = *path;
        longer.cost = (uint16_t)(longer.cost + filler->cost);
        longer.is_reworded = true;
        if (append(search, &longer, filler->text.data, filler->text.size))
            take_a_word(search, &longer);
    }
}

void find_nearby(const Dictionary *dictionary, const Wording *wording, Finds *finds) {
    Search search = {dictionary, wording, finds, 0, MOST_STEPS, {0}};
    for (unsigned word = 0; word < wording->word_count; word++)
        search.ordered |= (uint32_t)wording->words[word].is_ordered << word;
    finds->count = 0;
    go_on(&search, &(Path){0});
}
