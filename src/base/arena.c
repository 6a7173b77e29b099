/* Many small blocks that are freed together. */
#include "base/base.h"

#include <stddef.h>

/* Beyond the block that opens it, a chunk has room for half of the last one, within these bytes. */
enum { LEAST_SPARE = 64, MOST_SPARE = 1 << 16 };

typedef struct tc_arena_chunk {
    struct tc_arena_chunk *earlier;
    size_t size, used;
    _Alignas(max_align_t) char bytes[];
} chunk;

void *tc_arena_alloc(tc_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    bytes += -bytes % _Alignof(max_align_t);
    /* A large block opens a chunk, which the system zeroes only where it is touched. */
    const bool is_large = bytes > MOST_SPARE;
    chunk *latest = arena->latest;
    if (!latest || bytes > latest->size - latest->used) {
        const size_t spare = LEAST_SPARE + (latest ? latest->size / 2 : 0);
        const size_t room = bytes + (spare < MOST_SPARE ? spare : MOST_SPARE);
        latest =
            is_large ? tc_alloc_zero(1, sizeof *latest + room) : tc_alloc(1, sizeof *latest + room);
        if (!latest)
            return NULL;
        *latest = (chunk){arena->latest, room};
        arena->latest = latest;
    }
    char *block = latest->bytes + latest->used;
    latest->used += bytes;
    return is_large ? block : memset(block, 0, bytes);
}

void *tc_arena_copy(tc_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = tc_arena_alloc(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

/* The room is always the next power of two. */
void *tc_arena_extend(tc_arena *arena, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *grown = tc_arena_alloc(arena, count ? 2 * count : 1, size);
    return grown && count ? memcpy(grown, items, count * size) : grown;
}

mpz_srcptr tc_arena_integer(tc_arena *arena, mpz_srcptr value)
{
    /* GMP may read one limb of 0. */
    const size_t size = mpz_size(value);
    mpz_ptr copy = tc_arena_alloc(arena, 1, sizeof *copy + (size + 1) * sizeof(mp_limb_t));
    if (!copy)
        return NULL;
    const mp_limb_t *limbs = memcpy(copy + 1, mpz_limbs_read(value), size * sizeof *limbs);
    return mpz_roinit_n(copy, limbs, mpz_sgn(value) * (mp_size_t)size);
}

void tc_arena_clear(tc_arena *arena)
{
    for (chunk *latest; (latest = arena->latest); tc_free(latest))
        arena->latest = latest->earlier;
}
