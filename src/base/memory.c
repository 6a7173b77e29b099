/* Every allocation of the library's own. */
#include "base/base.h"

#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* At least 1, or 0 when no object can be that large. */
static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - CACHE_LINE)
        return 0;
    return bytes ? bytes : 1;
}

void *tc_alloc(size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    return bytes ? malloc(bytes) : NULL;
}

void *tc_alloc_zero(size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    return bytes ? calloc(bytes, 1) : NULL;
}

void *tc_alloc_aligned(size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    const size_t lines = (bytes + CACHE_LINE - 1) / CACHE_LINE;
    return bytes ? aligned_alloc(CACHE_LINE, lines * CACHE_LINE) : NULL;
}

void *tc_duplicate(const void *items, size_t count, size_t size)
{
    void *copy = tc_alloc(count, size);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

char *tc_duplicate_text(const char *text)
{
    return tc_duplicate(text, strlen(text) + 1, 1);
}

bool tc_reserve(void *variable, size_t *capacity, size_t needed, size_t size)
{
    void *items;
    memcpy(&items, variable, sizeof items);
    if (items && needed <= *capacity)
        return true;
    const size_t roomy = *capacity + *capacity / 2 + 8;
    const size_t count = needed > roomy ? needed : roomy;
    const size_t bytes = bytes_for(count, size);
    items = bytes ? realloc(items, bytes) : NULL;
    if (!items)
        return false;
    memcpy(variable, &items, sizeof items);
    *capacity = count;
    return true;
}

void tc_free(void *memory)
{
    free(memory);
}

void *tc_pages_alloc(size_t bytes)
{
    /* Small arrays come from the heap, where the sanitizers guard them. */
    if (bytes < HUGE_PAGE) {
        void *small = tc_alloc_aligned(bytes, 1);
        return small ? memset(small, 0, bytes) : NULL;
    }
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    return pages;
}

void tc_pages_free(void *pages, size_t bytes)
{
    if (bytes < HUGE_PAGE)
        free(pages);
    else if (pages)
        munmap(pages, bytes);
}

void *tc_pages_grow(void *pages, size_t bytes, size_t more_bytes)
{
#ifdef MREMAP_MAYMOVE
    /* The system moves whole pages without touching them. */
    if (bytes >= HUGE_PAGE) {
        void *moved = mremap(pages, bytes, bytes + more_bytes, MREMAP_MAYMOVE);
        return moved == MAP_FAILED ? NULL : moved;
    }
#endif
    void *grown = tc_pages_alloc(bytes + more_bytes);
    if (grown && pages) {
        memcpy(grown, pages, bytes);
        tc_pages_free(pages, bytes);
    }
    return grown;
}

tc_status tc_integers_init(tc_integers *integers, size_t length, tc_error *error)
{
    *integers = (tc_integers){.values = tc_alloc(length, sizeof(mpz_t))};
    if (!integers->values)
        return tc_out_of_memory(error);
    for (; integers->length < length; integers->length++)
        mpz_init(integers->values + integers->length);
    return TC_OK;
}

void tc_integers_clear(tc_integers *integers)
{
    for (size_t i = 0; i < integers->length; i++)
        mpz_clear(integers->values + i);
    free(integers->values);
    *integers = (tc_integers){0};
}

void tc_free_at(void *variable)
{
    void *items;
    memcpy(&items, variable, sizeof items);
    tc_free(items);
}
