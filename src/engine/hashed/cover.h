/* A task as an exact cover: pieces, each a set of sites, must cover every site once.
 *
 * A site is a cell and a piece is a placement. When only invariant tilings count, a site is an
 * orbit of cells, and a piece is an orbit of placements that do not overlap. */
#ifndef TC_HASHED_COVER_H
#define TC_HASHED_COVER_H

#include "base/budget.h"
#include "engine/engine.h"

typedef struct tc_piece {
    uint32_t tile, shape, offset; /* one of its placements; the offset is a cell's index */
    uint32_t start, size;         /* its sites, in `spots` */
} tc_piece;

typedef struct tc_cover {
    const tc_task *task;
    size_t area, sites, piece_count;
    uint32_t *cells; /* each site's first cell */
    tc_piece *pieces;
    uint32_t *spots;

    /* When invariant: the tile and shape that the symmetry makes of each shape, and where each
     * tile's shapes start in that list. */
    tc_placement *images;
    size_t *first_image;

    /* Set by tc_cover_arrange(). The pieces that a sweep first meets at place p are
     * pieces[listed[i]] for first[p] <= i < first[p + 1], in listing order. */
    uint32_t *place; /* of each site */
    uint32_t *first, *listed;
} tc_cover;

/* The most placements in an orbit: no symmetry of a box has a higher order. */
enum { TC_MAX_ORBIT = 6 };

/* Whether a piece can link the two ends of an axis: round its own join, or through the twist of
 * the other flat axis. */
static inline bool tc_hashed_ends_meet(const tc_board *board, unsigned axis)
{
    return board->join[axis] != TC_JOIN_NONE ||
           (axis != TC_LAYER && board->join[TC_ROW + TC_COL - axis] == TC_JOIN_TWISTED);
}

/* Sites are numbered in the board's order. Needs clearing even after a failure. */
tc_status tc_cover_init(tc_cover *cover, const tc_task *task, tc_budget *budget);
void tc_cover_clear(tc_cover *cover, tc_budget *budget);

/* Lists the pieces by the least `place` among their sites. */
void tc_cover_arrange(tc_cover *cover);

/* Writes the placements that make up a piece, and returns how many; 0 if a shape has no image. */
size_t tc_cover_placements(tc_placement placements[TC_MAX_ORBIT], const tc_cover *cover,
                           const tc_piece *piece);

/* Each of these places the sites and arranges the pieces. */

/* As on the board. */
void tc_cover_keep_order(tc_cover *cover);

/* Slice by slice along one axis of a full board. */
void tc_cover_order_along(tc_cover *cover, unsigned axis);

/* In the order that promises the fewest states, which depends on the task alone. An `alternate`
 * one runs backwards, and turns round at the end of each line of cells. */
tc_status tc_cover_choose_order(tc_cover *cover, bool alternate, tc_budget *budget);

#endif
