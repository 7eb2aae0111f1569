/* Every token reads the model and the filters at random places. In a mapped file, most such reads
   miss the processor's cache of addresses, so a scanner keeps a copy of these in huge pages. */
#include "binding.h"

#include <sys/mman.h>

/* The copy is private to the process, so what is large stays in the file. */
enum { HUGE_PAGE = 2 << 20, ROOM = 10 << 20, CACHE_LINE = 64 };

void *copy_to_huge_pages(Index *index) {
#ifdef MADV_HUGEPAGE
    Bytes *sections = index->sections;
    Bytes *tables[] = {&index->model, sections + NEAR_FILTER, sections + WORDS,
                       sections + FAR_FILTER};
    if (index->file.size < ROOM) return NULL;
    uint8_t *copy =
        mmap(NULL, HUGE_PAGE + ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (copy == MAP_FAILED) return NULL;
    uint8_t *at = copy + -(uintptr_t)copy % HUGE_PAGE, *end = at + ROOM;
    if (madvise(at, ROOM, MADV_HUGEPAGE)) return free_huge_pages(copy), NULL;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(tables); i++) {
        if (tables[i]->size > (size_t)(end - at)) continue;
        tables[i]->data = memcpy(at, tables[i]->data, tables[i]->size);
        at += tables[i]->size + -tables[i]->size % CACHE_LINE;
    }
    return copy;
#else
    return (void)index, NULL;
#endif
}

void free_huge_pages(void *copy) {
    if (copy) munmap(copy, HUGE_PAGE + ROOM);
}
