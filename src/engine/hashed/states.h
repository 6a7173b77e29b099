/* A hash table of the states at one stop. An entry is a key and then its payload, which starts as
 * zeros. A slot is empty when the last word of its key is 0. */
#ifndef TC_HASHED_STATES_H
#define TC_HASHED_STATES_H

#include "base/budget.h"
#include "engine/engine.h"

/* Starts zeroed. The caller keeps the number of words in a key and in an entry (the stride). */
typedef struct tc_states {
    _Alignas(64) uint64_t *entries; /* neighbouring tables belong to different threads */
    size_t slots;                   /* 0 or a power of two */
    size_t count;
    unsigned shift; /* from a hash to a slot */
} tc_states;

/* How many look-ups ahead of itself a loop should prefetch. */
enum { TC_STATES_LOOKAHEAD = 24 };

/* Doubles the slots. */
tc_status tc_states_grow(tc_states *states, size_t words, size_t stride, tc_budget *budget);

/* Lengthens every payload with zeros. */
tc_status tc_states_widen(tc_states *states, size_t stride, size_t wider, tc_budget *budget);

void tc_states_clear(tc_states *states, tc_budget *budget);

static inline size_t tc_states_home(const tc_states *states, const uint64_t *key, size_t words)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        hash = (hash ^ key[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash * 0xbf58476d1ce4e5b9U >> states->shift;
}

static inline void tc_states_prefetch(const tc_states *states, const uint64_t *key, size_t words,
                                      size_t stride)
{
    if (states->entries) {
        const uint64_t *entry = states->entries + tc_states_home(states, key, words) * stride;
        __builtin_prefetch(entry);
        __builtin_prefetch(entry + 2 * stride - 1);
    }
}

/* The key's entry, or else the empty slot where it belongs. The table must have slots. */
static inline uint64_t *tc_states_probe(const tc_states *states, const uint64_t *key, size_t words,
                                        size_t stride)
{
    for (size_t slot = tc_states_home(states, key, words);;
         slot = (slot + 1) & (states->slots - 1)) {
        uint64_t *entry = states->entries + slot * stride;
        size_t same = 0;
        while (same < words && entry[same] == key[same])
            same++;
        if (same == words || !entry[words - 1])
            return entry;
    }
}

/* The key's payload, entered if it is new. NULL stands for TC_LIMIT. */
static inline __attribute__((always_inline)) uint64_t *tc_states_enter(tc_states *states,
                                                                       const uint64_t *key,
                                                                       size_t words, size_t stride,
                                                                       tc_budget *budget)
{
    if (8 * states->count >= 5 * states->slots &&
        tc_states_grow(states, words, stride, budget) != TC_OK)
        return NULL;
    uint64_t *entry = tc_states_probe(states, key, words, stride);
    states->count += !entry[words - 1];
    for (size_t i = 0; i < words; i++)
        entry[i] = key[i];
    return entry + words;
}

/* Moves the entries to the front, after which the table can only be read in order or cleared. */
void tc_states_pack(tc_states *states, size_t words, size_t stride);

#endif
