/* What the files of problem/ share. A problem becomes a task in three steps, each with a folder:
 *
 *   board/    the cells at one m and n
 *   tiles/    the tiles that the items of --tiles give, and what a piece is worth at its place
 *   family/   joins those, and hands each shape the weights and statistics that are about it
 *
 * task/ then answers questions about the result. */
#ifndef TC_PROBLEM_PRIVATE_H
#define TC_PROBLEM_PRIVATE_H

#include <stdio.h>

#include "problem/problem.h"

/* ---- board/ ---- */

/* Gives a staggered board the figure with these sides. */
tc_status tc_board_set_figure(tc_board *board, const uint64_t sides[TC_AXES], tc_error *error);

/* The columns of the cells in one row of a figure. */
typedef struct tc_row_span {
    uint64_t first, last, step;
} tc_row_span;
tc_row_span tc_figure_row(const tc_board *board, uint64_t number);
uint64_t tc_figure_area(const tc_board *board);

/* ---- tiles/ ---- */

/* One of a shape's cells as a spot of its lattice. */
tc_spot tc_shape_spot(const tc_shape *shape, size_t cell);

/* The TC_LINK_* sides of one of its cells across which a shape goes on. */
uint8_t tc_shape_links(const tc_shape *shape, size_t area, tc_point cell);

/* A block of this extent in one of tc_axis_orders. It has no cells. */
tc_shape tc_turned_block(const uint64_t extent[TC_AXES], size_t turn);

/* An item of a list at one m and n: one tile as it was written, or a set of every shape of a kind.
 * It answers for any shape, so nothing depends on which of them a board has room for. */
typedef struct tc_tile_model {
    const tc_tile_list *list;
    const tc_tile_item *item;
    tc_orient orient;
    tc_tile_kind kind; /* any rectangle is a block, and any other single tile is drawn */
    size_t turns;      /* that a block may take */
    size_t area;       /* of a tile, 0 if it is absent; or the K of polyforms */
    tc_shape shape;    /* as written. A block has only its extent */
    tc_tile tile;      /* if drawn: in each orientation */
} tc_tile_model;

/* Fills in a model that has its first three fields. */
tc_status tc_model_make(tc_tile_model *model, const tc_bindings *at, tc_arena *arena,
                        tc_error *error);

/* The same for each item of a list, with its own orientation. */
tc_status tc_list_models(tc_tile_model **models, const tc_tile_list *list, const tc_bindings *at,
                         tc_arena *arena, tc_error *error);

/* A shape that is a block needs no cells. */
bool tc_model_has(const tc_tile_model *model, const tc_shape *shape, size_t area);

/* Gives a tile that has its area each orientation of a shape that the model allows, in listing
 * order. A shape without cells stands for the whole block. */
tc_status tc_model_orient(tc_tile *tile, const tc_tile_model *model, const tc_shape *shape,
                          tc_arena *arena, tc_error *error);

tc_status tc_too_many_cells(const tc_tile_model *model, tc_error *error);

/* Gives each shape of a model of polyforms that fits `room` once, in each orientation apart. Any
 * status but TC_OK from `receive` stops it. */
enum { TC_MAX_POLYFORM = 1024 };
typedef tc_status (*tc_polyform_fn)(void *context, const tc_spot *spots);
tc_status tc_each_polyform(const tc_tile_model *model, const uint64_t room[TC_AXES],
                           tc_polyform_fn receive, void *context, tc_error *error);

/* Makes the listed dominoes a graph's edges, or gives an exact cover its options. */
tc_status tc_graph_lay(tc_tiles *tiles, const tc_graph *graph, tc_error *error);

static inline size_t tc_by_place_size(size_t factors)
{
    return sizeof(tc_by_place) + factors * sizeof(const tc_expression *);
}

/* Multiplies its weight at every place. */
tc_status tc_shape_scale(tc_shape *shape, mpz_srcptr factor, tc_arena *arena, tc_error *error);

/* Sets what is known in advance of a shape whose worth goes by its place. TC_INVALID if some real
 * placement has no worth, or under a symmetry a negative weight. */
tc_status tc_shape_survey(const tc_shape *shape, size_t area, const tc_task *task,
                          tc_budget *budget);

/* Gives each real placement of one shape, whatever its weight. On a whole box it may stop after one
 * `period` along each axis where that is not 0. */
typedef tc_status (*tc_offset_fn)(void *context, tc_point offset);
tc_status tc_each_offset(const tc_board *board, const tc_shape *shape, size_t area,
                         const uint64_t period[TC_AXES], tc_budget *budget, tc_offset_fn receive,
                         void *context);

/* ---- family/ ---- */

/* Its sizes as they were written. */
tc_status tc_problem_sizes(uint64_t size[TC_AXES], const tc_problem *problem, const tc_bindings *at,
                           tc_error *error);

/* The board with its holes, but before any --where. It needs clearing even on failure. */
tc_status tc_problem_outline(tc_board *board, const tc_problem *problem, const tc_bindings *at,
                             tc_error *error);

/* The same for the board of a task. It moves the place in `at` to the board's top left corner. */
tc_status tc_problem_board(tc_board *board, const tc_problem *problem, tc_bindings *at,
                           tc_budget *budget);

/* The tiles for a board, without weights or scores. They need clearing even on failure. */
tc_status tc_problem_tiles(tc_tiles *tiles, const tc_problem *problem, tc_tile_room room,
                           tc_error *error);

/* Gives a task's tiles their weights and scores. `literally`, none is worked out in advance. */
tc_status tc_problem_measure(tc_task *task, bool literally, tc_budget *budget);

/* TC_INVALID if the count depends on whether a solid tile may be mirrored, and nothing says. */
tc_status tc_problem_check_mirrors(const tc_task *task, tc_error *error);

/* Gives the board of tc_straightened_side() to a task that has its own tiles. */
tc_status tc_straighten(tc_task *task, const uint64_t size[TC_AXES], tc_error *error);

/* Makes such a board the parallelogram that it stands for. */
tc_status tc_unstraighten(tc_board *board, const tc_problem *problem, tc_error *error);

/* ---- task/ ---- */

/* The area left once every required copy is down; negative if they do not fit. */
void tc_task_spare_area(mpz_t spare, const tc_task *task);

#endif
