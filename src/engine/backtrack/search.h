/* The depth-first walk through every tiling, in listing order. */
#ifndef TC_ENGINE_BACKTRACK_SEARCH_H
#define TC_ENGINE_BACKTRACK_SEARCH_H

#include "engine/backtrack/moves.h"
#include "engine/backtrack/referee.h"

typedef struct tc_search {
    const tc_task *task;
    tc_moves moves;
    tc_referee referee;
    uint64_t *filled; /* a bit a cell; missing cells are set, and the bit past the last is not */
    uint32_t *path;   /* the moves made */
    size_t depth;
    uint64_t *used; /* copies of each tile on the path */
    bool limited;
    bool fresh; /* the end of the path has not been looked at yet */
} tc_search;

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
