/* Every way to put a tile on a board. The enumerator works these out for itself, so that a slip
 * in the geometry that the other methods share cannot hide from it. */
#ifndef TC_ENGINE_BACKTRACK_MOVES_H
#define TC_ENGINE_BACKTRACK_MOVES_H

#include "engine/engine.h"

/* Some cells within one 64-cell word of the board. */
typedef struct tc_patch {
    uint64_t cells;
    size_t word;
} tc_patch;

typedef struct tc_move {
    uint64_t cells;            /* those in the word of its first cell */
    uint32_t patch, patch_end; /* the rest, in `patches` */
    uint32_t tile, shape;      /* the tile is TC_NO_PIECE for a cell that stays empty */
    uint32_t offset;           /* a cell index */
    uint32_t first, lead; /* its first cell on the board, and which cell of the shape that is */
    uint32_t worth;       /* in `worths`, where the task has weights or statistics */
} tc_move;

typedef struct tc_moves {
    tc_budget budget; /* owns the lists */
    size_t volume;
    uint8_t *flags;
    tc_move *moves;  /* in listing order */
    uint32_t *start; /* the moves whose first cell is c are start[c] .. start[c + 1] - 1 */
    tc_patch *patches;
    tc_worth *worths; /* the first is that of a plain piece, or of an empty cell */
    size_t count, patch_count, worth_count;
} tc_moves;

/* Brings a point back over joined edges, one board length at a time, and notes which flat axis
 * has come out reversed. */
bool tc_fold(const tc_board *board, tc_point *point, bool reversed[2]);

/* An upper bound on the memory of the moves. */
double tc_moves_bytes(const tc_task *task);

/* Needs tc_moves_clear() even on failure. */
tc_status tc_moves_find(tc_moves *moves, const tc_task *task, const tc_run *run);
void tc_moves_clear(tc_moves *moves);

/* Writes the move's cells in ascending order, and returns how many. */
size_t tc_move_cells(size_t *cells, const tc_moves *moves, const tc_move *move);

#endif
