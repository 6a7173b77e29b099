/* A hash map from three numbers to one, for remembering what a recursion has worked out. */
#ifndef TC_INDEXED_MEMO_H
#define TC_INDEXED_MEMO_H

#include "base/budget.h"

/* The first number of a key is never 0. */
typedef struct tc_memo_entry {
    uint32_t a, b, c, value;
} tc_memo_entry;

/* Starts zeroed. */
typedef struct tc_memo {
    tc_memo_entry *entries;
    size_t slots, count;
} tc_memo;

/* The key's entry, or else the empty one where it belongs. The map must have slots. */
static inline tc_memo_entry *tc_memo_probe(const tc_memo *memo, uint32_t a, uint32_t b, uint32_t c)
{
    const uint64_t hash = (((uint64_t)a << 32 | b) * 0x9e3779b97f4a7c15U + c) * 0xd6e8feb86659fd93U;
    for (size_t slot = (size_t)(hash >> 32);; slot++) {
        tc_memo_entry *entry = &memo->entries[slot & (memo->slots - 1)];
        if (!entry->a || (entry->a == a && entry->b == b && entry->c == c))
            return entry;
    }
}

static inline bool tc_memo_get(const tc_memo *memo, uint32_t a, uint32_t b, uint32_t c,
                               uint32_t *value)
{
    const tc_memo_entry *entry = memo->slots ? tc_memo_probe(memo, a, b, c) : NULL;
    if (!entry || !entry->a)
        return false;
    *value = entry->value;
    return true;
}

tc_status tc_memo_put(tc_memo *memo, tc_memo_entry entry, tc_budget *budget);
void tc_memo_clear(tc_memo *memo, tc_budget *budget);

#endif
