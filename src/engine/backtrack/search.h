/* The enumerator: its moves, its referee, and its walk through every tiling in listing order. */
#ifndef TC_ENGINE_BACKTRACK_SEARCH_H
#define TC_ENGINE_BACKTRACK_SEARCH_H

#include "engine/engine.h"

typedef struct tc_move {
    uint64_t masks[2]; /* its cells in the word of `filled` that has its first, and in the next */
    bool is_wide;      /* it has others too */
    uint32_t start, area; /* of all its cells, in `cells` */
    uint32_t first, lead; /* its first cell on the board, and which cell of the shape that is */
    uint32_t tile, shape; /* the tile is TC_NO_PIECE for a cell that stays empty */
    uint32_t offset;      /* a cell index */
    uint32_t worth;       /* in `worths`, where the task has weights or statistics */
} tc_move;

typedef struct tc_moves {
    size_t volume;
    uint8_t *flags;
    tc_move *moves;  /* in listing order */
    uint32_t *start; /* the moves whose first cell is c are start[c] .. start[c + 1] - 1 */
    uint32_t *cells;
    tc_worth *worths; /* the first is that of a plain piece, or of an empty cell */
    size_t count, cell_count, worth_count;
} tc_moves;

typedef struct tc_referee {
    bool active; /* if not, every tiling counts once */
    bool weighted;

    /* Of the tiling that was last admitted. Up to symmetry, the weight is the number of its
     * colourings that differ. */
    mpz_t weight;
    int64_t statistics[TC_MAX_STATISTICS];

    /* Where a motion takes each cell, or TC_NO_PIECE if off the board. The group of
     * --up-to-symmetry starts with the identity, and is followed by the motions that must fix the
     * tiling. */
    uint32_t *motions[TC_MAX_SYMMETRIES + TC_MAX_GENERATORS];
    size_t order;
    size_t *owner;            /* each cell's piece, as a depth on the path */
    size_t *original, *image; /* for each cell, what tells its piece from any other */
    bool *marks;              /* for each piece, or each line across one axis */
} tc_referee;

typedef struct tc_search {
    const tc_task *task;
    tc_budget budget; /* owns all the lists */
    tc_moves moves;
    tc_referee referee;
    uint64_t *filled; /* a bit a cell; missing cells are set, and the bit past the last is not */
    uint32_t *path;   /* the moves made */
    size_t depth;
    uint64_t *used; /* copies of each tile on the path */
    bool limited;
    bool fresh; /* the end of the path has not been looked at yet */
} tc_search;

/* Brings a point back over joined edges, one board length at a time, and notes which flat axis
 * has come out reversed. */
bool tc_fold(const tc_board *board, tc_point *point, bool reversed[2]);

/* An upper bound on the memory of the moves. */
double tc_moves_bytes(const tc_task *task);

tc_status tc_moves_find(tc_search *search);
tc_status tc_referee_init(tc_search *search);

/* Judges the path, which is a whole tiling. Up to symmetry, it admits one of each class. */
bool tc_referee_admits(tc_search *search);

typedef enum tc_outcome { TC_SEARCH_FOUND, TC_SEARCH_PAUSED, TC_SEARCH_DONE } tc_outcome;

/* Needs tc_search_clear() even on failure. */
tc_status tc_search_init(tc_search *search, const tc_task *task, const tc_run *run);
void tc_search_clear(tc_search *search);

/* Walks to the next tiling that the task admits, spending from `budget` for each piece taken back.
 */
tc_outcome tc_search_next(tc_search *search, uint64_t *budget);

/* The piece at `depth` on the path. */
tc_placement tc_search_piece(const tc_search *search, size_t depth);

static inline bool tc_search_is_filled(const tc_search *search, size_t cell)
{
    return search->filled[cell / 64] >> cell % 64 & 1;
}

/* Decides whether to keep the piece just placed. `last` says that no other would fit instead. */
typedef tc_status (*tc_guide_fn)(void *context, const tc_search *search, bool last, bool *keep);

/* Starts again and goes straight down as `guide` says, so that the walk goes on from there. */
tc_status tc_search_descend(tc_search *search, tc_guide_fn guide, void *context);

#endif
