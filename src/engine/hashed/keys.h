/* How a sweep's state is packed into a key of one or more words.
 *
 * A state belongs to the first stop that it leaves open, and bit i of its key's window tells
 * whether the i-th stop from there is covered. Above the window lie the cover's counters and, when
 * the count is split, the score. The top bit of the last word is always set, so that no key looks
 * like an empty slot. */
#ifndef TC_HASHED_KEYS_H
#define TC_HASHED_KEYS_H

#include "cover/cover.h"

/* It starts at 2^bits - 1 - most, so that one too many sets the guard bit above it. One that has
 * no `most` is a single bit, set by the first placement to cover it. */
typedef struct tc_counter {
    uint64_t least, most;
    size_t word;
    unsigned shift, bits;
} tc_counter;

typedef struct tc_keys {
    const tc_cover *cover;
    size_t stops;
    size_t window; /* in bits */
    size_t words;
    size_t most_moves;    /* placements anchored at one stop */
    tc_counter *counters; /* the cover's, and then the score if there is one */
    size_t counter_count;
    uint64_t *start, *guards; /* keys: the first state, and the guard bits */
} tc_keys;

/* Needs clearing even after a failure. */
tc_status tc_keys_init(tc_keys *keys, const tc_cover *cover, tc_budget *budget);
void tc_keys_clear(tc_keys *keys, tc_budget *budget);

/* A move is three keys: the bits that must be clear, those that it sets, and what it adds. */
enum { TC_MOVE_NEEDS, TC_MOVE_SETS, TC_MOVE_ADDS, TC_MOVE_KEYS };

/* Writes the move that lays a placement at its anchor. False if it alone passes a limit. */
bool tc_keys_move(uint64_t *move, const tc_keys *keys, const tc_cover_placement *placement);

/* Whether a state has an empty window, and every counter at its least or more. */
bool tc_keys_accept(const tc_keys *keys, const uint64_t *key);

size_t tc_keys_score(const tc_keys *keys, const uint64_t *key);

#endif
