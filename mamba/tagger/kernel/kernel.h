/* The scanning kernel's interface. Plain C11: no Python, no global state, no I/O. */
#ifndef MAMBA_KERNEL_H
#define MAMBA_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "format.h"

#define MAX_TEXT_LENGTH (UINT32_C(1) << 30)

#define MAX_TERM_MATCHES 1000000

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum {
    STATUS_OK, STATUS_NO_MEMORY, STATUS_DAMAGED,
    STATUS_TOO_AMBIGUOUS, STATUS_TERMS_OVERLAP, STATUS_TOO_MANY_TERMS,
} Status;

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct {
    Bytes sections[SECTION_COUNT];
    Profile profile;
    Bytes file;
    uint32_t tagged_rows; /* 0 in format 1 */
} Index;

/* A caller's term. Those of one key are neighbours. */
typedef struct {
    uint32_t key_size, handle, type, is_last;
} TermRow;

/* Each term is an entity whose name is the term as written. `entities` is padded. */
typedef struct {
    Bytes entities, rows;
    uint32_t longest_key;
} Terms;

/* What the rules that read a name's surroundings need. Without `clues`, none of them applies. */
typedef struct {
    Bytes clues; /* clues.py writes the table */
    uint8_t family, cell_line, variant; /* the numbers of these types, or 0 */
} Guide;

/* An index, and perhaps a small second one with live edits, scanned as one. */
typedef struct {
    Index layers[2];
    unsigned layer_count;
    Terms terms;
    Guide guide;
} Dictionary;

typedef struct {
    const void *data;
    unsigned width; /* bytes to a code point: 1, 2 or 4 */
    uint32_t length;
    const uint32_t *breaks; /* where sections start: ascending, at most `length` */
    size_t break_count;
    uint64_t document; /* the hash of its id, or 0 */
} Text;

/* jensenlab.py describes these. All zero, they are the defaults. */
typedef struct {
    Bytes taxa;
    int trigger; /* read only with taxa */
    uint32_t max_tokens;
    bool by_character, without_lists, without_stop_pattern;
} JensenLabOptions;

typedef struct {
    bool wanted[MAX_TYPES];
    bool overlaps, abbreviations, context;
    Bytes organisms; /* u32 taxa that genes must be of, or empty */
    JensenLabOptions jensenlab;
    /* With terms: gives two u32 for each key in `window`, the place of its last byte and its first
       row. They stay valid until the next call. False ends the scan with STATUS_NO_MEMORY. */
    bool (*find_keys)(void *finder, Bytes window, Bytes *found);
    void *finder;
} Options;

typedef struct {
    uint32_t start, end, type;
    uint32_t first_entity, entity_count; /* a range of Result.entities */
} Match;

/* Points into the workspace, until that is used again. */
typedef struct {
    const Match *matches;
    size_t match_count;
    const uint32_t *entities;
    size_t entity_count;
} Result;

typedef struct {
    uint32_t organism;
    Bytes id, name;
    Bytes extras; /* its note, then its cross-references, each after a zero byte */
} Entity;

enum { LONGEST_VARIANT = 64 };
typedef struct {
    uint8_t bytes[2 * LONGEST_VARIANT];
} VariantId;

/* What stands between two tokens. */
typedef enum { GAP_NONE, GAP_HYPHEN, GAP_SPACE, GAP_BREAK } Gap;

/* Token i is text[starts[i]:ends[i]], and folds to key[key_starts[i]:key_starts[i + 1]]. */
typedef struct {
    uint32_t count;
    const uint32_t *starts, *ends, *key_starts;
    const uint8_t *key;
} Tokens;

/* A workspace. It keeps its buffers between texts, and serves one thread at a time. */
typedef struct Scan Scan;

Scan *scan_new(void);
void scan_free(Scan *scan);
/* Before it allocates, the workspace asks whether it may take `size` bytes in all. A refusal ends
   the scan with STATUS_NO_MEMORY. */
void scan_ask(Scan *scan, bool (*may_take)(void *asked, uint64_t size), void *asked);
uint64_t scan_size(const Scan *scan);

Status scan_text(Scan *scan, const Dictionary *, const Text *, const Options *, Result *result);
/* The entities that the whole text is a name of, whatever the blocking rules say. */
Status scan_lookup(Scan *scan, const Dictionary *, const Text *, Result *result);
Status scan_tokens(Scan *scan, const Text *text, Tokens *tokens);
/* Merges matches given as three u32 each: start, end, type. The result's entities are their
   numbers. */
Status scan_merge(Scan *scan, Bytes places, bool overlaps, Result *result);
Gap gap_before(const Scan *scan, uint32_t token);

Status index_open(Index *index, Bytes file);
/* Empty if the index has no section with that tag. */
Status index_section(const Index *index, const char *tag, Bytes *section);
Status dictionary_entity(const Dictionary *, uint32_t handle, Entity *entity);
/* Also for a variant, whose id and name it writes to `room`. */
Status match_entity(const Dictionary *, const Text *, Match, uint32_t handle, VariantId *room,
                    Entity *entity);

uint64_t hash_key(Bytes key);

/* Under JensenLab's rules: the part of a name that makes its key, and the built-in stop pattern. */
Text without_edge_marks(const Text *text);
bool is_stop_text(const Text *text);

#endif
