/* Places that hold no names: addresses, the authors of a citation, dates, figure labels and
   sequences. */
#include "rules.h"

enum { LONGEST_LIST = 24, LONGEST_REFERENCE = 60, SHORTEST_SEQUENCE = 3 };

static void close_span(Scan *scan, Span span) {
    while (scan->closed.count && scan->closed.items[scan->closed.count - 1].last >= span.first) {
        const Span before = scan->closed.items[--scan->closed.count];
        if (before.first < span.first) span.first = before.first;
        if (before.last > span.last) span.last = before.last;
    }
    PUSH(scan, scan->closed, span);
}

static bool is_joined(const Scan *scan, uint32_t token) {
    return gap_at(scan, token) <= GAP_HYPHEN;
}

static bool ends_address(uint8_t byte) { return byte && strchr("\"<>[]{}|,;", byte); }

/* `https://…`, `www.…`, `doi:10.…`, `name@host.org`, `host.org/…`. */
static void close_address(Scan *scan, uint32_t token) {
    const uint8_t next = byte_at(scan, token + 1);
    Span span = {token, token};
    const bool is_mail = first_byte(scan, token) == '@';
    const bool is_domain =
        byte_at(scan, token - 1) == '.' && is_joined(scan, token) && is_joined(scan, token - 1) &&
        is_lower(written_at(scan, token).data[0]) && key_at(scan, token).size == 3;
    if (token_is(scan, token, "doi")) {
        span.last += next == ':' || next == '.';
        if (!token_is(scan, ++span.last, "10") && !token_is(scan, span.last, "org")) return;
    } else if (!is_mail && !is_domain && !(next == ':' && byte_at(scan, token + 2) == '/') &&
               !(next == '.' && token_is(scan, token, "www"))) {
        return;
    }
    bool has_dot = false;
    while (is_joined(scan, span.last + 1) && !ends_address(byte_at(scan, span.last + 1)) &&
           !(is_mail && span.last - token > LONGEST_LIST)) {
        span.last++;
        has_dot |= byte_at(scan, span.last - 1) == '.' && is_lower(first_byte(scan, span.last));
    }
    if (is_mail && !has_dot) return; /* `DOX@ZIF-8` is a nanoparticle. */
    while ((is_mail || is_domain) && token - span.first < LONGEST_LIST &&
           is_joined(scan, span.first) &&
           (is_word(scan, span.first - 1) || strchr("._", first_byte(scan, span.first - 1))))
        span.first--;
    close_span(scan, span);
}

static bool is_year(const Scan *scan, uint32_t token) {
    const Bytes key = key_at(scan, token);
    return (key.size == 4 || (key.size == 5 && is_lower(key.data[4]))) &&
           is_all((Bytes){key.data, 4}, is_digit) &&
           (!memcmp(key.data, "19", 2) || (!memcmp(key.data, "20", 2) && key.data[2] < '5'));
}

static bool is_initials(const Scan *scan, uint32_t token) {
    const Bytes word = written_at(scan, token);
    return word.size <= 2 && is_all(word, is_upper);
}

/* The first token of the surname that ends at `last`. */
static uint32_t surname_start(const Scan *scan, uint32_t last) {
    return gap_at(scan, last) == GAP_HYPHEN && is_capitalized(scan, last - 1) ? last - 1 : last;
}

/* `Jun et al.`, `Ren J, Kit AB, et al.` */
static void close_authors_before(Scan *scan, uint32_t et) {
    if (!token_is(scan, et + 1, "al") && !token_is(scan, et + 1, "coll")) return;
    uint32_t first = et;
    for (bool more = true; more && et - first < LONGEST_LIST;) {
        uint32_t last = first - 1 - (byte_at(scan, first - 1) == ',');
        const uint32_t end = last;
        while (end - last < 4 && (is_initials(scan, last) || byte_at(scan, last) == '.')) last--;
        more = last != end;
        last -= more && byte_at(scan, last) == ',';
        if (!is_capitalized(scan, last) || (first != et && !more)) {
            if (first == et && is_word_at(scan, et - 1)) first = et - 1;
            break;
        }
        first = surname_start(scan, last);
    }
    close_span(scan, (Span){first, et + 1});
}

/* `(Jun, 2019)`, `Jun and Ren (2019)`, `(Jun & Ren 2019; …)`. */
static void close_authors_of(Scan *scan, uint32_t year) {
    const uint8_t before = byte_at(scan, year - 1), after = byte_at(scan, year + 1);
    const uint32_t last = year - 1 - (before == ',' || before == '(');
    if (!(is_closing(after) || after == ';' || after == ',') || !is_capitalized(scan, last)) return;
    uint32_t first = surname_start(scan, last);
    if ((token_is(scan, first - 1, "and") || byte_at(scan, first - 1) == '&') &&
        is_capitalized(scan, first - 2))
        first = surname_start(scan, first - 2);
    const uint8_t opening = byte_at(scan, first - 1);
    /* A species is named with its author and year, but starts further back. */
    if (before == '(' || is_opening(opening) || opening == ';' || (before == ',' && after != ','))
        close_span(scan, (Span){first, year});
}

static bool same_word(const Scan *scan, uint32_t one, uint32_t other) {
    const Bytes a = token_key(scan, one), b = token_key(scan, other);
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

/* `Jun S` and the mark after it: the token that follows them, or 0. */
static uint32_t after_author(const Scan *scan, uint32_t surname) {
    const uint8_t mark = byte_at(scan, surname + 2);
    return is_capitalized(scan, surname) && is_initials(scan, surname + 1) &&
           (mark == ',' || mark == '.') ? surname + 3 : 0;
}

/* `Jun S, Ren B. A title. Nature 2019`: the last run of authors before a year. `Cyclin A, Cyclin B`
   repeats its word. */
static void close_reference(Scan *scan, uint32_t year) {
    if (byte_at(scan, year + 1) != ';' && byte_at(scan, year - 1) != '.' &&
        byte_at(scan, year - 1) != '(')
        return;
    const uint32_t floor = scan->closed.count ? scan->closed.items[scan->closed.count - 1].last : 0;
    for (uint32_t last = year; last > floor + 3 && year - last < LONGEST_REFERENCE; last--) {
        if (byte_at(scan, last - 1) != ',' || !after_author(scan, last)) continue;
        uint32_t first = last;
        while (last - first < LONGEST_REFERENCE && byte_at(scan, first - 1) == ',' &&
               after_author(scan, first - 3) && !same_word(scan, first, first - 3))
            first -= 3;
        if (first == last) continue;
        close_span(scan, (Span){first, last + 1});
        return;
    }
}

static bool is_day(const Scan *scan, uint32_t token) {
    const Bytes key = key_at(scan, token);
    return key.size <= 2 && is_all(key, is_digit) && (key.size == 1 || key.data[0] <= '3');
}

/* `Oct 4` alone may be the gene, in a text on genes or cells. */
static void close_date(Scan *scan, uint32_t month) {
    if (!starts_with_capital(scan, month)) return;
    Span span = {month, month};
    uint32_t next = month + 1 + (byte_at(scan, month + 1) == '.');
    const bool day_follows = is_day(scan, next);
    const bool is_spaced = gap_at(scan, next) == GAP_SPACE;
    if (day_follows) span.last = next++;
    else if (is_day(scan, month - 1)) span.first--;
    next += byte_at(scan, next) == ',';
    if (is_year(scan, next)) span.last = next;
    else if (span.first == span.last || (day_follows && !is_spaced)) return;
    else if (clues_at(scan, span.first - 1) & CLUE_BEFORE_DATE &&
             !(clues_at(scan, span.last + 1) & CLUE_GENE_HEAD))
        span.first--;
    else if (day_follows && scan->all_clues & (CLUE_MOLECULAR | CLUE_CELL_HEAD)) return;
    close_span(scan, span);
}

/* `2`, `3B`, `S3A`, `EV1`; in a list also `C`. */
static bool is_label(const Scan *scan, uint32_t token, bool is_first) {
    const Bytes key = key_at(scan, token);
    if (key.size == 1 && is_word(scan, token)) return true;
    size_t at = 0;
    if (key.size > 2 && !memcmp(key.data, "ev", 2)) at = 2;
    else if (key.size && (key.data[0] == 's' || (is_first && is_lower(key.data[0])))) at = 1;
    const size_t digits = at;
    while (at < key.size && is_digit(key.data[at])) at++;
    return at > digits && at - digits <= 2 && key.size - at <= 1;
}

static void close_labels(Scan *scan, uint32_t word) {
    uint32_t last = word + 1 + (byte_at(scan, word + 1) == '.');
    if (gap_at(scan, last) == GAP_BREAK || !is_label(scan, last, true)) return;
    while (last - word < LONGEST_LIST) {
        uint32_t next = last + 1 + (byte_at(scan, last + 1) == ',');
        next += (clues_at(scan, next) & CLUE_CONJUNCTION) != 0;
        if ((next == last + 1 && gap_at(scan, next) != GAP_HYPHEN) ||
            !is_label(scan, next, false) ||
            (gap_at(scan, next + 1) == GAP_HYPHEN && !is_label(scan, next + 1, false)))
            break;
        last = next;
    }
    close_span(scan, (Span){word, last});
}

static bool is_base(unsigned byte) {
    return byte == 'A' || byte == 'C' || byte == 'G' || byte == 'T' || byte == 'U';
}

/* `GCA TGT GGT`, `Gly-Ala-Met`. */
static void close_sequence(Scan *scan, uint32_t first) {
    const bool of_bases = is_all(written_at(scan, first), is_base);
    if (!of_bases && !is_capitalized(scan, first)) return;
    Span span = {first, first};
    for (;; span.last++) {
        const uint32_t next = span.last + 1;
        const Gap gap = gap_at(scan, next);
        if (of_bases ? gap == GAP_BREAK || !is_all(written_at(scan, next), is_base)
                     : gap != GAP_HYPHEN || !(clues_at(scan, next) & CLUE_RESIDUE))
            break;
    }
    if (span.last - first + 1 < SHORTEST_SEQUENCE) return;
    /* The mark before it is closed too, or a name of just these letters would count as whole. */
    span.first -= of_bases && first && !is_word(scan, first - 1);
    close_span(scan, span);
}

/* A name that takes in a whole place is no part of it, unless that is a date. */
bool is_closed(const Scan *scan, Span span) {
    const Span *closed = scan->closed.items;
    size_t low = 0, high = scan->closed.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (closed[middle].last < span.first) low = middle + 1;
        else high = middle;
    }
    return low < scan->closed.count && closed[low].first <= span.last &&
           (closed[low].first < span.first || closed[low].last > span.last ||
            (same_span(closed[low], span) && clues_at(scan, span.first) & CLUE_MONTH));
}

void close_places(Scan *scan) {
    enum { OPENS = CLUE_ADDRESS | CLUE_ET | CLUE_MONTH | CLUE_LABEL | CLUE_RESIDUE };
    for (size_t i = 0; i < scan->marked.count; i++) {
        const uint32_t token = scan->marked.items[i], clues = scan->clues.items[token];
        const bool may_be_year = ((clues & CLUE_DIGIT) != 0) &
                                 (token_key(scan, token).size - 4 < 2) &
                                 (first_byte(scan, token) <= '2');
        if (!((clues & OPENS) | may_be_year) || !(clues & OPENS || is_year(scan, token))) continue;
        if (scan->closed.count && scan->closed.items[scan->closed.count - 1].last >= token)
            continue;
        if (clues & CLUE_ADDRESS) close_address(scan, token);
        else if (clues & CLUE_ET) close_authors_before(scan, token);
        else if (clues & CLUE_MONTH) close_date(scan, token);
        else if (clues & CLUE_LABEL) close_labels(scan, token);
        else if (clues & CLUE_RESIDUE) close_sequence(scan, token);
        else close_reference(scan, token), close_authors_of(scan, token);
    }
    for (size_t i = 0; scan->closed.count && i < scan->hits.count; i++) {
        Hit *hit = &scan->hits.items[i];
        if (hit->listing != ALLOWED && is_closed(scan, hit->span)) hit->meanings.count = 0;
    }
}
