/* How JensenLab's tagger compares a text with a name, counts tokens, and stops a text. */
#include "fold.h"
#include "jensenlab.h"

static uint32_t lowered(uint32_t character) {
    return is_upper(character) ? character | 0x20 : character;
}

static bool is_one_of(uint32_t character, const char *set) {
    return character && character < 0x80 && strchr(set, (int)character);
}

static bool is_edge_mark(uint32_t character) {
    return is_separator(character) &&
           (is_blank(character) || is_one_of(character, "!\"'(),.:;?[]_{}"));
}

static bool is_gap(uint32_t character) { return character == '-' || is_blank(character); }

Text without_edge_marks(const Text *text) {
    uint32_t start = 0, end = text->length;
    while (start < end && is_edge_mark(character_at(text, start))) start++;
    while (start < end && is_edge_mark(character_at(text, end - 1))) end--;
    return slice(text, start, end);
}

/* Hyphens count at the ends of a name, and only there: `-OH` and `Cl-` are not `OH` and `Cl`. */
static bool has_same_end_hyphens(const Text *a, const Text *b) {
    for (unsigned back = 0; back < 2; back++)
        for (uint32_t at = 0; at < a->length && at < b->length; at++) {
            bool in_a = character_at(a, back ? a->length - 1 - at : at) == '-';
            bool in_b = character_at(b, back ? b->length - 1 - at : at) == '-';
            if (in_a != in_b) return false;
            if (!in_a) break;
        }
    return true;
}

/* Our key, which led here, also folds accents and Greek letters. */
bool has_jensenlab_key(const Text *text, Bytes name) {
    Text whole = {.data = name.data, .width = 1, .length = (uint32_t)name.size};
    Text core = without_edge_marks(&whole);
    if (!has_same_end_hyphens(text, &core)) return false;
    name = (Bytes){core.data, core.length};
    for (uint32_t at = 0;; at++) {
        while (at < text->length && is_gap(character_at(text, at))) at++;
        while (name.size && is_gap(name.data[0])) take_utf8(&name);
        if (at == text->length || !name.size) return at == text->length && !name.size;
        if (lowered(character_at(text, at)) != lowered(take_utf8(&name))) return false;
    }
}

bool is_written_as(const Text *text, Bytes name) {
    uint32_t at = 0;
    while (at < text->length && name.size)
        if (character_at(text, at++) != take_utf8(&name)) return false;
    return at == text->length && !name.size;
}

/* Words and hyphens. */
uint32_t jensenlab_token_count(const Text *text) {
    uint32_t count = 0;
    for (uint32_t at = 0, before = ' '; at < text->length; at++) {
        uint32_t character = character_at(text, at);
        count += character == '-' || (is_separator(before) && !is_separator(character));
        before = character;
    }
    return count;
}

/* Each word has a space on both sides. */
static const char FUNCTION_WORDS[] =
    " a an and are as at be but by for from had has have if in is it no nor not of on or so than"
    " that the these this to was we were with ";
static const char UNITS[] =
    " kg g mg ug ng pg l dl ml ul nl km m cm mm um nm M mM uM nM pM mol mmol umol nmol pmol"
    " s ms min h hr Da kD kDa bp kb Mb Hz kHz V mV ";

static bool is_listed(Text word, const char *list, bool any_initial) {
    char padded[8] = " ";
    if (!word.length || word.length > sizeof padded - 3) return false;
    for (uint32_t at = 0; at < word.length; at++) {
        uint32_t character = character_at(&word, at);
        if (!is_lower(lowered(character))) return false;
        padded[at + 1] = (char)(any_initial && !at ? lowered(character) : character);
    }
    padded[word.length + 1] = ' ';
    return strstr(list, padded);
}

/* The first offset from `at` on whose character is not in the set. */
static uint32_t skip(const Text *text, uint32_t at, const char *set) {
    while (at < text->length && is_one_of(character_at(text, at), set)) at++;
    return at;
}

static bool is_letter(uint32_t character) {
    return character >= 0x80 || is_lower(character | 0x20);
}

/* The original counts bytes, so one Chinese character is enough. */
static bool is_too_short(const Text *text) {
    uint8_t bytes[4];
    unsigned size = 0;
    for (uint32_t at = 0; at < text->length && size < 3; at++)
        size += encode_utf8(character_at(text, at), bytes);
    return size < 3;
}

static bool has_letter(const Text *text) {
    for (uint32_t at = 0; at < text->length; at++)
        if (is_letter(character_at(text, at))) return true;
    return false;
}

/* `2.5 mg` and `12-h`, but not `15.5k`. */
static bool is_quantity(const Text *text) {
    if (!is_digit(character_at(text, 0))) return false;
    uint32_t digits = skip(text, 0, "0123456789"), number = skip(text, digits, "0123456789.");
    Text rest = slice(text, skip(text, number, " -"), text->length);
    return (rest.length == 1 && digits == number) || is_listed(rest, UNITS, false);
}

/* `A123` and `L-5`. */
static bool is_residue(const Text *text) {
    return is_upper(character_at(text, 0)) &&
           is_one_of(character_at(text, 0), "ACDEFGHIKLMNPQRSTVWY") &&
           skip(text, 1, "0123456789 -") == text->length;
}

/* `g L` and `N-P`. */
static bool is_two_letters(const Text *text) {
    return text->length == 3 && is_gap(character_at(text, 1)) &&
           is_lower(lowered(character_at(text, 0))) && is_lower(lowered(character_at(text, 2)));
}

/* `At 1` and `3 at`, but not `arylsulfatase A`. */
static bool has_function_word_at_an_end(const Text *text) {
    uint32_t first_end = 0, last_start = text->length;
    while (first_end < text->length && !is_blank(character_at(text, first_end))) first_end++;
    if (first_end == text->length) return false;
    while (!is_blank(character_at(text, last_start - 1))) last_start--;
    return is_listed(slice(text, 0, first_end), FUNCTION_WORDS, true) ||
           is_listed(slice(text, last_start, text->length), FUNCTION_WORDS, false);
}

bool is_stop_text(const Text *text) {
    return is_too_short(text) || !has_letter(text) || is_quantity(text) || is_residue(text) ||
           is_two_letters(text) || has_function_word_at_an_end(text);
}
