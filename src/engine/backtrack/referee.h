/* Judges one whole tiling by a task's rules, straight from their definitions. */
#ifndef TC_ENGINE_BACKTRACK_REFEREE_H
#define TC_ENGINE_BACKTRACK_REFEREE_H

#include "engine/backtrack/moves.h"

typedef struct tc_referee {
    const tc_task *task;
    bool active; /* if not, every tiling counts once */
    bool weighted;

    /* Of the tiling that was last admitted. Up to symmetry, the weight is the number of its
     * colourings that differ. */
    mpz_t weight;
    int64_t statistics[TC_MAX_STATISTICS];

    const tc_moves *moves;
    const uint32_t *path;
    size_t depth;

    tc_mover group[TC_MAX_SYMMETRIES], fixed[TC_MAX_GENERATORS];
    size_t order;
    size_t *cells;            /* of one piece */
    size_t *owner;            /* each cell's piece, as a depth on the path */
    size_t *original, *image; /* for each cell, what tells its piece from any other */
    size_t *orbit;            /* for each piece, an earlier one that must have its colour */
    bool *cut;                /* for each line across one axis */
} tc_referee;

/* Its lists belong to the budget. It needs tc_referee_clear() even on failure. */
tc_status tc_referee_init(tc_referee *referee, const tc_task *task, tc_budget *budget);
void tc_referee_clear(tc_referee *referee);

/* Up to symmetry, it admits one tiling of each class. */
bool tc_referee_admits(tc_referee *referee, const tc_moves *moves, const uint32_t *path,
                       size_t depth);

#endif
