/* Applies a task's restrictions to one whole tiling, straight from their definitions. */
#ifndef TC_ENGINE_BACKTRACK_SIEVE_H
#define TC_ENGINE_BACKTRACK_SIEVE_H

#include "engine/backtrack/moves.h"

typedef struct tc_sieve {
    const tc_task *task;
    bool active;
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order;
    size_t *cells;            /* of one piece */
    size_t *original, *image; /* for each cell, the first cell of its piece */
    bool *cut;                /* for each line across one axis */
} tc_sieve;

/* Needs tc_sieve_clear() even on failure. */
tc_status tc_sieve_init(tc_sieve *sieve, const tc_task *task, tc_error *error);
void tc_sieve_clear(tc_sieve *sieve);

/* Up to symmetry, it admits one tiling of each class. */
bool tc_sieve_admits(tc_sieve *sieve, const tc_moves *moves, const uint32_t *path, size_t depth);

#endif
