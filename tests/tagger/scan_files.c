/* Runs the kernel without Python, for sanitizers and other processors.

   scan_files INDEX TEXTS          prints the matches of each text
   scan_files INDEX TEXTS ROUNDS   scans that many damaged and truncated copies of the index

   TEXTS is UTF-32, with 0x110000 after each text. If there is a file INDEX.guide, it has the table
   of clues and then a byte for each type of a Guide. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

enum { END_OF_TEXT = 0x110000, HEADER_SIZE = HEADER_SECTIONS + 9 * SECTION_ROW };

static uint32_t random_below(size_t limit) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (uint32_t)((state >> 33) % limit);
}

/* In a block of its own, where a sanitizer sees any read past the end. */
static uint8_t *copy_of(const void *data, size_t size) {
    return memcpy(malloc(size ? size : 1), data, size);
}

static Bytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) exit(2);
    size_t size = (size_t)ftell(file);
    uint8_t *data = malloc(size);
    rewind(file);
    if (fread(data, 1, size, file) != size || fclose(file)) exit(2);
    return (Bytes){data, size};
}

/* As Python holds a string: in the narrowest units that fit. */
static Text narrowed(const uint32_t *characters, uint32_t length) {
    unsigned width = 1;
    for (uint32_t at = 0; at < length; at++)
        while (width < 4 && characters[at] >> width * 8) width *= 2;
    uint8_t *data = malloc(length ? length * width : 1);
    for (uint32_t at = 0; at < length; at++) memcpy(data + at * width, characters + at, width);
    return (Text){.data = data, .width = width, .length = length};
}

static Guide read_guide(const char *index) {
    char path[4096];
    snprintf(path, sizeof path, "%s.guide", index);
    FILE *file = fopen(path, "rb");
    if (!file || fclose(file)) return (Guide){{NULL, 0}, 0, 0, 0};
    Bytes all = read_file(path);
    const uint8_t *types = all.data + all.size - 3;
    return (Guide){{all.data, all.size - 3}, types[0], types[1], types[2]};
}

static Status report(const Dictionary *dictionary, const Text *text, const Result *result,
                     FILE *out) {
    for (size_t i = 0; i < result->match_count; i++) {
        Match match = result->matches[i];
        for (uint32_t k = 0; k < match.entity_count; k++) {
            Entity entity;
            VariantId room;
            uint32_t handle = result->entities[match.first_entity + k];
            if (match_entity(dictionary, text, match, handle, &room, &entity))
                return STATUS_DAMAGED;
            fprintf(out, "%u %u ", match.start, match.end);
            fwrite(entity.id.data, 1, entity.id.size, out);
            fputc('\t', out);
        }
    }
    fputc('\n', out);
    return STATUS_OK;
}

static Status scan_texts(const Dictionary *dictionary, Bytes texts, bool vary, FILE *out) {
    Options options = {.abbreviations = true, .context = true};
    memset(options.wanted, true, sizeof options.wanted);
    Scan *scan = scan_new();
    Status status = STATUS_OK;
    const uint32_t *characters = (const uint32_t *)(const void *)texts.data;
    for (size_t start = 0, end = 0; end < texts.size / 4 && !status; end++) {
        if (characters[end] != END_OF_TEXT) continue;
        Text text = narrowed(characters + start, (uint32_t)(end - start));
        uint32_t section = random_below(text.length + 1);
        Result result;
        if (vary) {
            options.overlaps = random_below(2);
            static const uint32_t TAXA[] = {9606};
            options.jensenlab = (JensenLabOptions){
                .taxa = {random_below(2) ? (const uint8_t *)TAXA : NULL, sizeof TAXA},
                .trigger = ORGANISM, .max_tokens = random_below(20),
                .by_character = !random_below(4), .without_lists = !random_below(4)};
            options.organisms = (Bytes){(const uint8_t *)TAXA, random_below(4) ? 0 : sizeof TAXA};
            options.context = random_below(8);
            text.breaks = &section;
            text.break_count = 1;
            text.document = random_below(2) ? hash_key((Bytes){(const uint8_t *)"7", 1}) : 0;
            status = scan_lookup(scan, dictionary, &text, &result);
        }
        if (!status) status = scan_text(scan, dictionary, &text, &options, &result);
        if (!status) status = report(dictionary, &text, &result, out);
        free((void *)text.data);
        start = end + 1;
    }
    scan_free(scan);
    return status;
}

static Status scan_damaged(Bytes file, Guide guide, Bytes texts, FILE *out) {
    Bytes cut = {NULL, random_below(20) ? file.size : random_below(file.size)};
    uint8_t *copy = copy_of(file.data, cut.size);
    cut.data = copy;
    if (cut.size > HEADER_SIZE && !random_below(4))
        copy[random_below(HEADER_SIZE)] = (uint8_t)random_below(256);

    Dictionary dictionary = {.layer_count = 1, .guide = guide};
    Status status = index_open(&dictionary.layers[0], cut);
    if (!status) {
        Bytes *sections = dictionary.layers[0].sections;
        unsigned victim = random_below(WORDS + 1);
        for (unsigned section = 0; section < SECTION_COUNT; section++) {
            size_t size = sections[section].size;
            uint8_t *data = copy_of(sections[section].data,
                                    size + (section == RECORDS ? RECORDS_PADDING : 0));
            if (section == victim && !random_below(10)) memset(data, 0xff, size);
            for (unsigned n = random_below(40); section == victim && size && n; n--)
                data[random_below(size)] = (uint8_t)random_below(256);
            sections[section].data = data;
        }
        if (!random_below(4)) dictionary.layers[dictionary.layer_count++] = dictionary.layers[0];
        status = scan_texts(&dictionary, texts, true, out);
        for (unsigned section = 0; section < SECTION_COUNT; section++)
            free((void *)sections[section].data);
    }
    free(copy);
    return status;
}

int main(int count, char **arguments) {
    Bytes file = read_file(arguments[1]), texts = read_file(arguments[2]);
    Dictionary dictionary = {.layer_count = 1, .guide = read_guide(arguments[1])};
    Status status = index_open(&dictionary.layers[0], file);
    if (count == 3 && !status) {
        status = scan_texts(&dictionary, texts, false, stdout);
    } else if (!status) {
        FILE *nowhere = fopen("/dev/null", "w");
        unsigned outcomes[4] = {0};
        for (int rounds = atoi(arguments[3]); rounds; rounds--)
            outcomes[scan_damaged(file, dictionary.guide, texts, nowhere)]++;
        printf("%u %u\n", outcomes[STATUS_OK], outcomes[STATUS_DAMAGED]);
        fclose(nowhere);
    }
    free((void *)dictionary.guide.clues.data);
    free((void *)file.data);
    free((void *)texts.data);
    return (int)status;
}
