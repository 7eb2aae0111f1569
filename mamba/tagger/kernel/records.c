/* Sorts drafts, and packs those of each key into one record. */
#include <stdlib.h>

#include "compile.h"

static Bytes key_of(const Draft *draft) {
    return (Bytes){(const uint8_t *)(draft + 1), draft->key_size};
}

static int compare_keys(const Draft *a, const Draft *b) {
    if (a->key_size != b->key_size) return ORDER(a->key_size, b->key_size);
    return memcmp(a + 1, b + 1, a->key_size);
}

static int compare_entries(const Draft *a, const Draft *b) {
    int order = compare_keys(a, b);
    if (!order) order = ORDER(a->kind, b->kind);
    if (!order) order = ORDER(a->text_size, b->text_size);
    return order ? order : memcmp(a + 1, b + 1, (size_t)a->key_size + a->text_size);
}

static int compare_drafts(const void *left, const void *right) {
    const Draft *a = *(const Draft *const *)left, *b = *(const Draft *const *)right;
    int order = compare_entries(a, b);
    return order ? order : ORDER(a->item, b->item);
}

static uint8_t *write_item(uint8_t *out, const Draft *draft) {
    if (draft->kind >= BLOCK_IN) {
        memcpy(out, &draft->item, DOCUMENT_SIZE);
        return out + DOCUMENT_SIZE;
    }
    uint32_t handle = (uint32_t)(draft->item >> 8);
    memcpy(out, &handle, 4);
    out[4] = (uint8_t)(draft->item >> 40);
    out[5] = (uint8_t)draft->item;
    return out + MEANING_SIZE;
}

/* Writes one entry from the drafts at `*next`, and moves that on. */
static uint8_t *write_entry(uint8_t *out, const Draft ***next, const Draft **end, Table *table) {
    const Draft **draft = *next, *first = *draft;
    uint8_t *head = out;
    memcpy(out + ENTRY_HEAD, key_of(first).data + first->key_size, first->text_size);
    out += ENTRY_HEAD + first->text_size;

    uint16_t count = 0;
    for (; draft < end && count < UINT16_MAX && !compare_entries(first, *draft); draft++) {
        bool repeated = draft > *next && draft[-1]->item == draft[0]->item;
        if (repeated || first->kind == BLOCK || first->kind == ALLOW) continue;
        out = write_item(out, *draft);
        table->name_counts[(uint8_t)((*draft)->item >> 40)] += first->kind < BLOCK;
        count++;
    }
    bool more = draft < end && !compare_keys(first, *draft);
    memcpy(head, &first->text_size, 2);
    memcpy(head + 2, &count, 2);
    head[4] = (uint8_t)(first->kind | (more ? ENTRY_NOT_LAST : 0));
    *next = draft;
    return out;
}

Status pack_records(Bytes drafts, uint64_t offset, Table *table, uint8_t *out, size_t *size) {
    const Draft **sorted = malloc((drafts.size / sizeof(Draft) + 1) * sizeof *sorted);
    const Draft **end = sorted;
    if (!sorted) return STATUS_NO_MEMORY;
    size_t at = 0;
    while (at + sizeof(Draft) <= drafts.size) {
        const Draft *draft = *end++ = (const Draft *)(const void *)(drafts.data + at);
        at += draft_size(draft->key_size, draft->text_size);
    }

    bool sound = at == drafts.size;
    uint8_t *written = out;
    if (sound) qsort(sorted, (size_t)(end - sorted), sizeof *sorted, compare_drafts);
    for (const Draft **next = sorted; sound && next < end;) {
        if (next == sorted || compare_keys(next[-1], next[0]))
            sound = table_insert(table, key_of(*next), offset + (size_t)(written - out));
        written = write_entry(written, &next, end, table);
    }
    free(sorted);
    *size = (size_t)(written - out);
    return sound ? STATUS_OK : STATUS_DAMAGED;
}
