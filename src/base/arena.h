/* Many small blocks that are freed together, such as the parts of a problem or a set of tiles. */
#ifndef TC_BASE_ARENA_H
#define TC_BASE_ARENA_H

#include "tilecount.h"

/* Starts zeroed. It may be moved, and its blocks never are. */
typedef struct tc_arena {
    struct tc_arena_chunk *latest;
} tc_arena;

/* Zeroed. Like the rest, it returns NULL if memory ran out. */
void *tc_arena_alloc(tc_arena *arena, size_t count, size_t size);
void *tc_arena_copy(tc_arena *arena, const void *items, size_t count, size_t size);

/* Returns the items with room for one more. They must have had all their room from this call. */
void *tc_arena_extend(tc_arena *arena, void *items, size_t count, size_t size);

/* A copy that can only be read, and needs no mpz_clear(). */
mpz_srcptr tc_arena_integer(tc_arena *arena, mpz_srcptr value);

void tc_arena_clear(tc_arena *arena);

#endif
