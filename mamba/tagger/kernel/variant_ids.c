/* Reads a sequence variant, and writes its id in one normal form. */
#include "rules.h"

enum { DELTA = 1 }; /* stands for Δ */

typedef struct {
    const uint8_t *at; /* The text ends in a zero. */
    uint8_t *out;      /* No id is a dozen bytes longer than its text. */
} Reader;

static const char ONE_LETTER[] = "ACDEFGHIKLMNPQRSTVWY";
static const char THREE_LETTERS[] = "alacysaspglupheglyhisilelysleumetasnproglnargserthrvaltrptyr";

static void put(Reader *reader, const char *text) {
    while (*text) *reader->out++ = (uint8_t)*text++;
}

/* `word` is in lower case. */
static bool take(Reader *reader, const char *word) {
    size_t size = 0;
    for (; word[size]; size++) {
        const uint8_t byte = reader->at[size];
        if ((is_upper(byte) ? byte | 0x20 : byte) != word[size]) return false;
    }
    reader->at += size;
    return true;
}

static bool copy(Reader *reader, const char *word) {
    return take(reader, word) && (put(reader, word), true);
}

static unsigned copy_digits(Reader *reader) {
    unsigned count = 0;
    for (; is_digit(*reader->at); count++) *reader->out++ = *reader->at++;
    return count;
}

static bool is_base(uint8_t byte) { return byte && strchr("ACGTU", byte); }

static unsigned copy_bases(Reader *reader) {
    unsigned count = 0;
    for (; is_base(*reader->at); count++) *reader->out++ = *reader->at++;
    return count;
}

/* Returns how many letters it is written with, or 0. */
static unsigned copy_residue(Reader *reader, unsigned letters) {
    for (unsigned i = 0; letters != 1 && i < sizeof ONE_LETTER - 1; i++) {
        const char *name = THREE_LETTERS + 3 * i;
        if ((*reader->at | 0x20) != name[0] ||
            !take(reader, (const char[]){name[0], name[1], name[2], 0}))
            continue;
        *reader->out++ = (uint8_t)ONE_LETTER[i];
        return 3;
    }
    if (letters == 3 || !*reader->at || !strchr(ONE_LETTER, *reader->at)) return 0;
    *reader->out++ = *reader->at++;
    return 1;
}

static bool take_arrow(Reader *reader) {
    Reader ahead = *reader;
    take(&ahead, " ");
    if (!take(&ahead, "-->") && !take(&ahead, "->") && !take(&ahead, ">")) return false;
    take(&ahead, " ");
    *reader = ahead;
    return true;
}

static bool take_stop(Reader *reader) {
    if (take(reader, "ter") || take(reader, "stop") || take(reader, "*")) return true;
    return *reader->at == 'X' && reader->at++;
}

/* The short form, `R97fs`, stands for all ways to write a frameshift. */
static bool copy_frameshift(Reader *reader, unsigned letters) {
    Reader ahead = *reader;
    if (!take(&ahead, "fs") && !(copy_residue(&ahead, letters) && take(&ahead, "fs"))) return false;
    if (take_stop(&ahead))
        while (is_digit(*ahead.at)) ahead.at++;
    reader->at = ahead.at;
    put(reader, "fs");
    return true;
}

/* `Cys 23 Ser`, `Cys23-->Ser`, but not the list `Ser 473 Thr 308`. */
static bool read_spaced_change(Reader *reader) {
    put(reader, "HGVS:p.");
    const uint8_t *from = reader->out;
    if (!is_upper(*reader->at) || !copy_residue(reader, 3)) return false;
    if (!take(reader, " ")) take(reader, "-");
    if (*reader->at == '0' || !copy_digits(reader)) return false;
    if (!take_arrow(reader) && !take(reader, " ")) take(reader, "-");
    if (!is_upper(*reader->at) || !copy_residue(reader, 3) || reader->out[-1] == *from)
        return false;
    return !((*reader->at == ' ' || *reader->at == '-') && is_digit(reader->at[1]));
}

static bool read_protein_change(Reader *reader, bool is_marked) {
    put(reader, "HGVS:p.");
    const bool is_deleted = take(reader, (const char[]){DELTA, 0}) || take(reader, "delta");
    const uint8_t *from = reader->out;
    const unsigned letters = copy_residue(reader, 0);
    if (!letters || *reader->at == '0') return false;
    const unsigned digits = copy_digits(reader);
    if (!digits || digits > 5 || (digits < 2 && letters == 1 && !is_marked)) return false;
    if (is_deleted) return put(reader, "del"), true;

    const bool is_range = copy(reader, "_");
    if (is_range && !(copy_residue(reader, letters) && copy_digits(reader))) return false;
    if (copy(reader, "delins") || copy(reader, "ins")) {
        while (copy_residue(reader, letters)) {}
        return true;
    }
    if (copy(reader, "del") || copy(reader, "dup")) return true;
    if (is_range) return false;
    if (copy_frameshift(reader, letters)) return true;
    if (take_stop(reader)) return put(reader, "*"), true;
    if (is_marked && copy(reader, "=")) return true;
    if (!copy_residue(reader, letters)) return false;
    if (reader->out[-1] != *from) return true;
    reader->out[-1] = '=';
    return is_marked || letters == 3;
}

/* `76`, `-31`, `*5`, `88+1`. Where it is sure to be a variant, also `88 + 1`. */
static bool copy_position(Reader *reader, bool is_marked) {
    if (!copy(reader, "-") && !copy(reader, "*")) take(reader, "+");
    if (!copy_digits(reader)) return false;
    Reader offset = *reader;
    if (is_marked) take(&offset, " ");
    if (!copy(&offset, "+") && !copy(&offset, "-")) return true;
    if (is_marked) take(&offset, " ");
    if (copy_digits(&offset)) *reader = offset;
    return true;
}

/* What is deleted or doubled follows from a single place or a range, so the normal form leaves it
   out. Where only the start is given, it has the length: `185delAG` is `185del2`. */
static void copy_extent(Reader *reader, bool is_range) {
    uint8_t *const end = reader->out;
    if (!copy_digits(reader)) {
        const unsigned bases = copy_bases(reader);
        reader->out = end;
        if (bases >= 10) *reader->out++ = (uint8_t)('0' + bases / 10);
        if (bases) *reader->out++ = (uint8_t)('0' + bases % 10);
    }
    if (is_range || (reader->out == end + 1 && *end == '1')) reader->out = end;
}

static void put_sequence(Reader *reader, uint8_t sequence) {
    put(reader, (const char[]){'H', 'G', 'V', 'S', ':', sequence ? (char)sequence : 'c', '.', 0});
}

static bool read_base_change(Reader *reader, uint8_t sequence) {
    put_sequence(reader, sequence);
    const uint8_t *start = reader->at;
    const bool is_intron = take(reader, "ivs"), is_marked = is_intron || sequence;
    if (is_intron) put(reader, "IVS");
    if (!copy_position(reader, is_marked) ||
        (copy(reader, "_") && !copy_position(reader, is_marked)))
        return false;
    const bool is_plain = !sequence && is_digit(*start), is_short = reader->at - start < 2;
    const bool is_long = reader->at - start > 2;
    const bool is_spaced = take(reader, " ");
    const bool is_bracketed = !is_plain && take(reader, "(");
    if (is_bracketed && !is_base(*reader->at)) return false;
    if (is_base(*reader->at)) {
        const uint8_t from = *reader->out++ = *reader->at++;
        if (!take_arrow(reader) &&
            ((is_plain && (is_short || (is_spaced && !is_long))) || !take(reader, "/")))
            return false;
        put(reader, ">");
        return *reader->at != from && copy_bases(reader) == 1 &&
               (!is_bracketed || take(reader, ")"));
    }
    if (is_plain && (is_spaced || is_short)) return false;
    const bool is_range = memchr(start, '_', (size_t)(reader->at - start));
    const bool is_deleted = copy(reader, "del");
    if (is_deleted || copy(reader, "dup")) {
        copy_extent(reader, is_range);
        if (!is_deleted || !copy(reader, "ins")) return true;
    } else if (!copy(reader, "ins")) {
        return false;
    }
    return copy_bases(reader) || copy_digits(reader);
}

/* `C677T`, `G-395A`, `c.G12A`. A bare one is more often a change of residue at a low position,
   `G12A`, or if that change is a common one, `A315T`. */
static bool read_old_base_change(Reader *reader, uint8_t sequence) {
    const uint8_t from = *reader->at;
    if (!is_base(from)) return false;
    reader->at++;
    put_sequence(reader, sequence);
    const bool is_upstream = copy(reader, "-");
    const unsigned digits = *reader->at == '0' ? 0 : copy_digits(reader);
    const char change[] = {(char)from, (char)*reader->at, 0};
    const bool is_residue = digits < 3 || (digits == 3 && strstr("AT TA CA GC", change));
    if (*reader->at == from || strchr(change, 'U') ||
        (sequence ? !digits : is_upstream ? digits < 2 : is_residue))
        return false;
    put(reader, (const char[]){(char)from, '>', 0});
    return copy_bases(reader) == 1 && !is_lower(*reader->at | 0x20);
}

/* `192Q/R`, but not the measures `20W/V` and `50G/L`. */
static bool read_residues_after(Reader *reader) {
    Reader residues = *reader;
    while (is_digit(*residues.at)) residues.at++;
    if (residues.at - reader->at < 2 || *reader->at == '0') return false;
    put(&residues, "HGVS:p.");
    const uint8_t *from = residues.out;
    const unsigned letters = copy_residue(&residues, 0);
    if (!letters || !take(&residues, "/")) return false;
    reader->out = residues.out;
    copy_digits(reader);
    reader->at = residues.at;
    if (!copy_residue(reader, letters) || reader->out[-1] == *from) return false;
    const char change[] = {(char)*from, (char)reader->out[-1], 0};
    return letters == 3 || !strstr("WV VW MS MH MF FM GL", change);
}

static bool read_any(Reader *reader) {
    const Reader start = *reader;
    if (take(reader, "rs")) {
        put(reader, "dbSNP:rs");
        return *reader->at != '0' && copy_digits(reader) >= (*start.at == 'r' ? 3u : 6u);
    }
    const uint8_t kind = *reader->at;
    if (kind && strchr("pcgmnr", kind) && reader->at[1] == '.') {
        reader->at += 2;
        take(reader, " ");
        if (kind != 'p')
            return is_base(*reader->at) ? read_old_base_change(reader, kind)
                                        : read_base_change(reader, kind);
        const bool is_predicted = take(reader, "(");
        return read_protein_change(reader, true) && (!is_predicted || take(reader, ")"));
    }
    if (read_old_base_change(reader, 0)) return true;
    *reader = start;
    if (read_protein_change(reader, false)) return true;
    *reader = start;
    if (read_spaced_change(reader)) return true;
    *reader = start;
    if (read_base_change(reader, 0)) return true;
    *reader = start;
    return read_residues_after(reader);
}

size_t read_variant(const uint8_t *text, VariantId *id, size_t *id_size) {
    Reader reader = {text, id->bytes};
    if (!read_any(&reader) || is_digit(*reader.at) || is_lower(*reader.at | 0x20)) return 0;
    *id_size = (size_t)(reader.out - id->bytes);
    return (size_t)(reader.at - text);
}

void copy_for_variant(const Text *text, uint32_t start, uint32_t end,
                      uint8_t copy[LONGEST_VARIANT + 1]) {
    size_t size = 0;
    for (uint32_t at = start; at < end && size < LONGEST_VARIANT; at++) {
        uint32_t character = character_at(text, at);
        if (character == 0x394 || character == 0x2206) character = DELTA;
        else if (character == 0x2192) character = '>';
        else if (character == 0x2212 || character - 0x2010 < 4) character = '-';
        else if (character == 0xa0 || character == 0x2009) character = ' ';
        else if (character < ' ' || character >= 0x80) character = NOT_ASCII;
        copy[size++] = (uint8_t)character;
    }
    copy[size] = 0;
}

Status match_entity(const Dictionary *dictionary, const Text *text, Match match, uint32_t handle,
                    VariantId *room, Entity *entity) {
    Status status = dictionary_entity(dictionary, handle, entity);
    if (status || handle != PATTERN_ENTITY) return status;
    uint8_t copy[LONGEST_VARIANT + 1];
    size_t size;
    copy_for_variant(text, match.start, match.end, copy);
    if (!read_variant(copy, room, &size)) return STATUS_DAMAGED;
    const size_t prefix = (size_t)((uint8_t *)memchr(room->bytes, ':', size) - room->bytes) + 1;
    entity->id = (Bytes){room->bytes, size};
    entity->name = (Bytes){room->bytes + prefix, size - prefix};
    return STATUS_OK;
}
