/* Every allocation of the library's own. Each returns NULL on failure or overflow, never for a
 * count of 0, and tc_free() releases all but pages. */
#ifndef TC_BASE_MEMORY_H
#define TC_BASE_MEMORY_H

#include "tilecount.h"

void *tc_alloc(size_t count, size_t size) __attribute__((malloc));
void *tc_alloc_zero(size_t count, size_t size) __attribute__((malloc));

/* On a 64-byte boundary, not zeroed. */
void *tc_alloc_aligned(size_t count, size_t size) __attribute__((malloc));

void *tc_duplicate(const void *items, size_t count, size_t size) __attribute__((malloc));
char *tc_duplicate_text(const char *text) __attribute__((malloc));

/* Returns `items` with room for `needed`, growing geometrically. On NULL, `items` still stands. */
void *tc_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* The same on a variable that points to its items, and one that holds their capacity. False if
 * memory ran out. */
#define TC_RESERVE(items, capacity, needed)                                                        \
    tc_reserve(&(items), &(capacity), (needed), sizeof *(items))
bool tc_reserve(void *variable, size_t *capacity, size_t needed, size_t size);

/* Zeroed memory straight from the system, on huge pages where it has them: for large arrays. */
void *tc_pages_alloc(size_t bytes);
void tc_pages_free(void *pages, size_t bytes);

/* `length` integers, each 0. Clearing is safe on a zeroed or already cleared struct. */
tc_status tc_integers_init(tc_integers *integers, size_t length, tc_error *error);
void tc_integers_clear(tc_integers *integers);

/* Before a variable: clear(&variable) is called on every way out of its scope, so that a failure
 * can simply return. The variable must be initialised where it is declared. */
#define TC_SCOPED(clear) __attribute__((cleanup(clear)))

/* The clearing for a pointer to any of the blocks above: TC_SCOPED(tc_free_at) char *text = ... */
void tc_free_at(void *variable);

/* Declares an integer, which is 0, and is cleared at the end of its scope. */
#define TC_INTEGER(name)                                                                           \
    TC_SCOPED(tc_integer_clear) mpz_t name;                                                        \
    mpz_init(name)

static inline void tc_integer_clear(mpz_t *integer)
{
    mpz_clear(*integer);
}

/* Just past the items. An empty array may be NULL, to which C lets nothing be added, not even 0. */
#define TC_END(items, count) ((count) ? (items) + (count) : (items))

#endif
