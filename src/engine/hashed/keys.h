/* How a sweep's state is packed into a key of one or more words.
 *
 * The sweep passes a row of stops: the sites in their order, and among them the grid lines that a
 * fault-free tiling must have cut by then. A state belongs to the first stop that it leaves open,
 * and bit i of its key's window tells whether the i-th stop from there is covered. Above the
 * window lie counters of copies and marks, and flags for lines that can be cut until late. The top
 * bit of the last word is always set, so that no key looks like an empty slot. */
#ifndef TC_HASHED_KEYS_H
#define TC_HASHED_KEYS_H

#include "engine/hashed/cover.h"

/* It starts at 2^bits - 1 - most, so that one too many sets the guard bit above it. */
typedef struct tc_counter {
    bool active;
    uint64_t least, most;
    size_t word;
    unsigned shift, bits;
} tc_counter;

typedef struct tc_line {
    uint32_t first, last; /* the places of the pieces that cut it; first > last if none does */
    bool is_stop;
    size_t at; /* its stop, or else its bit in a key */
} tc_line;

#define TC_LINE_STOP UINT32_MAX

typedef struct tc_keys {
    const tc_cover *cover;
    size_t stops;
    uint32_t *stop_of;  /* each place's stop */
    uint32_t *place_of; /* each stop's place, or TC_LINE_STOP */
    size_t window;      /* in bits */
    size_t words;
    size_t most_moves;    /* pieces that start at one stop */
    tc_counter *counters; /* one for each tile, then one for marks */
    tc_line *lines;       /* when fault-free: those across rows, then columns, then layers */
    size_t line_count;
    uint64_t *start, *guards, *flags; /* keys: the first state; the guard bits; the lines' flags */
} tc_keys;

/* The areas that a sweep must count: `most` alone when `exact`, or else any up to it. */
typedef struct tc_areas {
    uint64_t most;
    bool exact;
} tc_areas;

/* Whether a tile's limits can bind within `area` cells. */
bool tc_tile_needs_counting(const tc_tile *tile, uint64_t area);

/* For an arranged cover. Needs clearing even after a failure. */
tc_status tc_keys_init(tc_keys *keys, const tc_cover *cover, tc_areas areas, tc_budget *budget);
void tc_keys_clear(tc_keys *keys, tc_budget *budget);

/* A move is three keys: the bits that must be clear, those that it sets, and what it adds. */
enum { TC_MOVE_NEEDS, TC_MOVE_SETS, TC_MOVE_ADDS, TC_MOVE_KEYS };

/* Writes the move that lays a piece at its first stop. False if it alone has too many copies. */
bool tc_keys_move(uint64_t *move, const tc_keys *keys, const tc_piece *piece, size_t stop);

/* Whether a state has an empty window, enough copies, and every line cut. */
bool tc_keys_accept(const tc_keys *keys, const uint64_t *key);

size_t tc_keys_marks(const tc_keys *keys, const uint64_t *key);

#endif
