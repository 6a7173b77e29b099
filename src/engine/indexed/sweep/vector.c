/* The memory of vectors: a pool of pages, and who holds which. */
#include "engine/indexed/sweep/sweep.h"

/* A page is long beside a leaf, so that few leaves lie astride two. */
enum { MOST_PAGE_BITS = 16, PAGES_IN_A_PLANE = 4096, SLAB_BYTES = 1 << 22 };

void tc_pool_init(tc_page_pool *pool, tc_budget *budget, tc_word_kind kind, uint64_t capacity,
                  bool paged)
{
    unsigned bits = paged ? (unsigned)tc_threshold(TC_PAGE_BITS) : 63;
    while (bits < MOST_PAGE_BITS && capacity >> (bits + 1) >= PAGES_IN_A_PLANE)
        bits++;
    const uint64_t states = paged ? (uint64_t)1 << bits : capacity;
    *pool = (tc_page_pool){
        budget, bits, (states * tc_word_bytes(kind) + 63) / 64 * 64 + TC_PAGE_MARGIN,
        1 + tc_least(capacity >> bits, PAGES_IN_A_PLANE) / 32, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* Pages come from the system many at a time. */
static tc_status add_slab(tc_page_pool *pool)
{
    const size_t count = tc_greatest(pool->least_slab,
                                     tc_least(pool->page_count / 8, SLAB_BYTES / pool->page_bytes));
    TC_TRY_ARRAY(pool->budget, char, slab, count * pool->page_bytes);
    TC_TRY_RESERVE(pool->budget, pool->free, pool->page_count + count);
    pool->page_count += count;
    for (size_t page = count; page-- > 0;)
        pool->free[pool->free_count++] = slab + page * pool->page_bytes;
    return TC_OK;
}

static void give_back(const tc_vector *vector, size_t entry)
{
    if (vector->pages[entry])
        vector->pool->free[vector->pool->free_count++] = vector->pages[entry];
    vector->pages[entry] = NULL;
}

void tc_vector_drop_planes(tc_vector *vector, size_t first)
{
    for (size_t entry = first * vector->page_count; entry < vector->plane_room * vector->page_count;
         entry++)
        give_back(vector, entry);
}

tc_status tc_vector_allow_planes(tc_vector *vector, size_t planes)
{
    TC_TRY_RESERVE(vector->pool->budget, vector->pages, planes * vector->page_count);
    vector->plane_room = tc_greatest(vector->plane_room, planes);
    return TC_OK;
}

tc_status tc_vector_reset(tc_vector *vector, const tc_number_format *format, uint64_t size)
{
    tc_vector_drop_planes(vector, 0);
    vector->format = *format;
    vector->size = size;
    vector->plane_room = 0;
    vector->page_count = 1 + (size >> vector->pool->page_bits);
    TC_TRY_RESERVE(vector->pool->budget, vector->unread, vector->page_count);
    memset(vector->unread, 0, vector->page_count * sizeof *vector->unread);
    return tc_vector_allow_planes(vector, tc_format_planes(format));
}

static tc_status claim_page(const tc_vector *vector, size_t page, size_t planes)
{
    tc_page_pool *pool = vector->pool;
    for (size_t plane = 0; plane < planes; plane++) {
        char **entry = &vector->pages[plane * vector->page_count + page];
        if (*entry)
            continue;
        if (!pool->free_count)
            TC_TRY(add_slab(pool));
        *entry = pool->free[--pool->free_count];
        if (plane >= tc_format_planes(&vector->format))
            memset(*entry, 0, pool->page_bytes);
    }
    return TC_OK;
}

tc_status tc_vector_claim(tc_vector *vector, uint64_t rank, uint64_t count, size_t planes)
{
    tc_page_pool *pool = vector->pool;
    tc_status status = TC_OK;
    pthread_mutex_lock(&pool->lock);
    for (uint64_t part; count && status == TC_OK; rank += part, count -= part) {
        part = tc_within_page(vector, rank, count);
        status = claim_page(vector, rank >> pool->page_bits, planes);
    }
    pthread_mutex_unlock(&pool->lock);
    return status;
}

void tc_vector_will_read(tc_vector *vector, uint64_t rank, uint64_t count)
{
    for (uint64_t part; count; rank += part, count -= part) {
        part = tc_within_page(vector, rank, count);
        vector->unread[rank >> vector->pool->page_bits] += part;
    }
}

void tc_vector_has_read(tc_vector *vector, uint64_t rank, uint64_t count)
{
    pthread_mutex_lock(&vector->pool->lock);
    for (uint64_t part; count; rank += part, count -= part) {
        const size_t page = rank >> vector->pool->page_bits;
        part = tc_within_page(vector, rank, count);
        vector->unread[page] -= part;
        for (size_t plane = 0; !vector->unread[page] && plane < vector->plane_room; plane++)
            give_back(vector, plane * vector->page_count + page);
    }
    pthread_mutex_unlock(&vector->pool->lock);
}

void tc_vector_read(char *words, const tc_vector *vector, size_t plane, uint64_t rank,
                    uint64_t count)
{
    const size_t word = tc_word_bytes(vector->format.kind);
    for (uint64_t done = 0, part; done < count; done += part) {
        part = tc_within_page(vector, rank + done, count - done);
        memcpy(words + done * word, tc_vector_at(vector, plane, rank + done), part * word);
    }
}

void tc_vector_write(const tc_vector *vector, size_t plane, uint64_t rank, const char *words,
                     uint64_t count)
{
    const size_t word = tc_word_bytes(vector->format.kind);
    for (uint64_t done = 0, part; done < count; done += part) {
        part = tc_within_page(vector, rank + done, count - done);
        memcpy(tc_vector_at(vector, plane, rank + done), words + done * word, part * word);
    }
}
