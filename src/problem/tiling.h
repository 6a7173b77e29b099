/* Turns a list of placements into the cell-by-cell picture that callers receive. */
#ifndef TC_PROBLEM_TILING_H
#define TC_PROBLEM_TILING_H

#include "base/run.h"
#include "problem/task.h"

typedef struct tc_canvas tc_canvas;

/* The task must outlive the canvas. */
tc_status tc_canvas_new(tc_canvas **canvas, const tc_task *task, tc_error *error);
void tc_canvas_free(tc_canvas *canvas);

/* Valid until the next call. Pieces are numbered by their first cell, whatever the order of the
 * placements. NULL unless they cover each cell once or, in a packing, at most once; and NULL if the
 * run is cancelled. */
const tc_tiling *tc_canvas_paint(tc_canvas *canvas, const tc_placement *placements, size_t count,
                                 const tc_run *run);

/* The same for pieces of two cells that cross no join, all of the first tile, from the TC_LINK_*
 * side of each cell. The tiling borrows the links. */
const tc_tiling *tc_canvas_paint_pairs(tc_canvas *canvas, const uint8_t *links);

#endif
