/* What is known of each token of a piece before any is scored, and which are worth scoring. */
#include "evidence.h"

/* An entry of the lexicon: 14 bits of the word's hash, its gate, its profile (which names have it,
   and where), its cluster (in what company it is used). A bucket has two. */
enum { PRINT_SHIFT = 18, GATE_SHIFT = 16, PROFILE_SHIFT = 8 };
/* An unknown word takes the entry of its ending, which is listed under its hash plus one. */
enum { ENDING = 4, SHORTEST_WITH_ENDING = 6 };
/* How many WEAK words a name may have beyond a SEED. */
enum { REACH = 2 };
_Static_assert((int)REACH <= MARGIN, "list_cells reads that far past a piece");
/* Word.listed: the codes of the leftmost longest hit that has it, and these. */
enum { PLACE_SHIFT = CODES, IN_HIT = 1 << 18, INACTIVE = 1 << 19, SHORT_FORM = 1 << 20 };

static const uint8_t *bucket_of(const Part *part, uint32_t hash) {
    return part->lexicon + (size_t)(hash >> (32 - part->lexicon_bits)) * BUCKET_SIZE;
}

static uint32_t entry_of(const Part *part, uint32_t hash) {
    const uint8_t *bucket = bucket_of(part, hash);
    uint32_t first = load32(bucket), second = load32(bucket + 4), print = hash << PRINT_SHIFT;
    return (first & -(uint32_t)!((first ^ print) >> PRINT_SHIFT)) |
           (second & -(uint32_t)!((second ^ print) >> PRINT_SHIFT));
}

static uint32_t guessed_entry(const Part *part, Bytes key) {
    size_t digits = 0;
    while (digits < key.size && is_digit(key.data[digits])) digits++;
    if (digits == key.size) return WEAK << GATE_SHIFT;
    Bytes ending = {key.data + key.size - (key.size < ENDING ? 0 : ENDING), ENDING};
    uint32_t entry = key.size < SHORTEST_WITH_ENDING ? 0 : entry_of(part, hash_word(ending) + 1);
    return entry ? entry : SEED << GATE_SHIFT;
}

static void look_up_words(const Scan *scan, Piece *piece) {
    const Part part = piece->part;
    Word *words = piece->words;
    const uint32_t count = piece->to - piece->from, *at = scan->key_starts.items + piece->from;
    const uint8_t *key = scan->key.items;
    for (uint32_t i = 0; i < count; i++) {
        words[i].hash = hash_word((Bytes){key + at[i], at[i + 1] - at[i]});
        __builtin_prefetch(bucket_of(&part, words[i].hash));
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entry = entry_of(&part, words[i].hash);
        if (!entry) entry = guessed_entry(&part, (Bytes){key + at[i], at[i + 1] - at[i]});
        words[i].cluster = (uint8_t)entry;
        words[i].profile = (uint8_t)(entry >> PROFILE_SHIFT);
        words[i].gate = entry >> GATE_SHIFT & 3;
    }
}

/* Training hides some names, all through a text, to learn what unlisted ones are like. Patterns
   find most variants, which would leave too few to learn the others from. */
static bool is_hidden(const Scan *scan, const Hit *hit, uint32_t name) {
    const Study *study = scan->options->study;
    if (!study || !hit->meanings.count) return false;
    bool is_pattern = scan->meanings.items[hit->meanings.first].entity == PATTERN_ENTITY;
    return slot_for(0, pair(name, study->seed), 8) < study->hidden * (is_pattern ? 6 : 1);
}

static void mark_hit(Piece *piece, Span span, uint32_t listed, uint32_t name) {
    Word *first = piece->words + (span.first - piece->from), *last = first + span.last - span.first;
    for (Word *word = first; word <= last; word++) {
        uint32_t place = (uint32_t)(word == first) << 1 | (word == last);
        word->listed = listed | IN_HIT | place << PLACE_SHIFT;
        word->name = name;
        word->gate = SEED;
        if (!(listed & INACTIVE))
            piece->listed_words[word->hash % LISTED_WORDS] |= (uint16_t)listed;
    }
}

/* These are of all types, so that asking for some does not change what the model sees. */
static void mark_hits(const Scan *scan, Piece *piece) {
    uint32_t free_from = piece->from;
    memset(piece->listed_words, 0, sizeof piece->listed_words);
    memset(piece->hit_counts, 0, sizeof piece->hit_counts);
    for (size_t i = piece->first_hit; i < piece->hit_end; i++) {
        const Hit *hit = &scan->hits.items[i];
        if (hit->span.last >= piece->to) continue;
        uint32_t active = 0, all = 0, name = hash_word(span_key(scan, hit->span));
        for (uint32_t k = 0; k < hit->meanings.count; k++) {
            Meaning meaning = scan->meanings.items[hit->meanings.first + k];
            uint32_t bit = UINT32_C(1) << code_of(&piece->part, meaning.type);
            all |= bit;
            active |= is_active(meaning) ? bit : 0;
        }
        if (is_hidden(scan, hit, name)) active = all = 0;
        Span long_form;
        bool is_short = find_long_form(scan, hit, &long_form);
        if (is_short) name = hash_word(token_key(scan, long_form.last));

        Word *first = piece->words + (hit->span.first - piece->from);
        if (is_short && long_form.last >= piece->from && long_form.last < piece->to)
            for (uint32_t k = 0; k <= hit->span.last - hit->span.first; k++)
                first[k].long_form = (uint16_t)(1 + long_form.last - piece->from);
        uint32_t flags = is_short ? SHORT_FORM : 0;
        if (active && hit->span.first >= free_from) {
            mark_hit(piece, hit->span, active | flags, name);
            free_from = hit->span.last + 1;
            piece->hit_counts[__builtin_ctz(active)]++;
        } else if (active) {
            for (uint32_t k = 0; k <= hit->span.last - hit->span.first; k++) {
                first[k].nested |= (uint16_t)active;
                first[k].gate = SEED;
            }
        } else if ((all || is_short) && !first->listed) {
            mark_hit(piece, hit->span, all | INACTIVE | flags, name);
        }
    }
}

/* A rule may have made a match where no hit is. */
static void open_offers(const Scan *scan, Piece *piece) {
    for (size_t k = 0; k < scan->offers.count; k++)
        for (uint32_t i = scan->offers.items[k].first; i <= scan->offers.items[k].last; i++)
            piece->words[i].gate = SEED;
}

static void find_topic(Piece *piece) {
    const uint16_t *counts = piece->hit_counts;
    unsigned first = CODES - 1;
    for (unsigned code = 0; code < CODES; code++)
        if (counts[code] > counts[first]) first = code;
    piece->topic = counts[first] < 3 ? CODES : first;
}

static void read_shape(const Scan *scan, uint32_t token, Word *word) {
    static const uint8_t LENGTHS[13] = {0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 6, 7};
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint32_t start = scan->starts.items[token], length = scan->ends.items[token] - start;
    /* Of its first eight characters. One beyond ASCII counts as a letter in lower case. */
    uint64_t bytes = load64(scan->ascii.items + start);
    uint64_t inside = FIRST_BYTES[length < 8 ? length : 8];
    uint64_t letters = bytes >> 6 & each & inside, capitals = letters & ~(bytes >> 5);
    uint64_t digits = each & inside & ~letters & bytes >> 4;
    unsigned kind = (letters != capitals) * HAS_LOWER | (digits != 0) * HAS_DIGIT |
                    (capitals & 1) * CAPITAL_FIRST | (capitals > 1) * CAPITAL_LATER |
                    (digits & 1) * DIGIT_FIRST;
    word->shape = (uint8_t)(kind | (unsigned)LENGTHS[length < 12 ? length : 12] << LENGTH_SHIFT);
    const uint64_t gather = UINT64_C(0x0102040810204080); /* each byte's bit, into the top byte */
    word->pattern = (uint16_t)(capitals * gather >> 56 << 8 | digits * gather >> 56);
}

static uint8_t gap_of(const Scan *scan, uint32_t token) {
    if (!token) return GAP_BREAK;
    uint32_t from = scan->ends.items[token - 1], size = scan->starts.items[token] - from;
    uint8_t byte = scan->ascii.items[from];
    if (size > 1 || (size & (byte == NOT_ASCII))) return (uint8_t)gap_before(scan, token);
    return (uint8_t)(size << (byte != '-'));
}

/* Those that a SEED reaches, through WEAK ones. */
static void list_cells(Scan *scan, Piece *piece) {
    Word *words = piece->words;
    const uint32_t count = piece->to - piece->from;
    scan->scored.count = 0;
    RESERVE(scan, scan->scored, count + 1);
    uint32_t *scored = scan->scored.items, cells = 0;
    /* A bit for each word from two after this one, downwards, to two before it. */
    unsigned seeds = 0, open = 0;
    for (uint32_t i = 0; i < count + REACH; i++) {
        seeds = seeds << 1 | words[i].gate >> 1;
        open = open << 1 | (words[i].gate != QUIET);
        unsigned near = seeds >> 1 | seeds >> 2 | seeds >> 3;
        unsigned further = (open >> 1 & seeds) | (open >> 3 & seeds >> 4);
        uint32_t is_scored = open >> 2 & (near | further) & 1;
        scored[cells] = i - REACH;
        cells += is_scored;
        (words + i - REACH)->cell = (uint16_t)(cells & -is_scored);
    }

    /* Cell 0 stands for none. */
    scan->cells.count = 0;
    RESERVE(scan, scan->cells, cells + 1);
    scan->cells.count = cells + 1;
    for (uint32_t k = 0; k < cells; k++) {
        uint32_t i = scored[k], token = piece->from + i;
        scan->cells.items[k + 1].word = i;
        read_shape(scan, token, &words[i]);
        words[i].gap = gap_of(scan, token);
        words[i + 1].gap = i + 1 < count ? gap_of(scan, token + 1) : GAP_BREAK;
    }
}

static void mark_sections(const Scan *scan, Piece *piece) {
    const uint32_t *starts = scan->section_tokens.items;
    size_t low = 0, high = scan->section_tokens.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (starts[middle] < piece->from) low = middle + 1;
        else high = middle;
    }
    for (; low < scan->section_tokens.count && starts[low] < piece->to; low++)
        piece->words[starts[low] - piece->from].gap = GAP_BREAK;
}

void read_words(Scan *scan, Piece *piece) {
    size_t count = piece->to - piece->from + 2 * MARGIN;
    scan->words.count = 0;
    RESERVE(scan, scan->words, count);
    memset(scan->words.items, 0, count * sizeof(Word));
    piece->words = scan->words.items + MARGIN;

    look_up_words(scan, piece);
    mark_hits(scan, piece);
    find_topic(piece);
    open_offers(scan, piece);
    list_cells(scan, piece);
    mark_sections(scan, piece);
}
