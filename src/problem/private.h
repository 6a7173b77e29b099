/* What the files of problem/ share. A problem becomes a task in three steps, each with a folder:
 *
 *   board/    the cells at one m and n
 *   tiles/    the tiles that the items of --tiles give, and what a piece is worth at its place
 *   family/   joins those, and hands each shape the weights and statistics that are about it
 *
 * task/ then answers questions about the result. */
#ifndef TC_PROBLEM_PRIVATE_H
#define TC_PROBLEM_PRIVATE_H

#include "problem/definition.h"

/* Gives a staggered board the figure with these sides. */
tc_status tc_board_set_figure(tc_board *board, const uint64_t sides[TC_AXES], tc_error *error);

/* The columns of the cells in one row of a figure. */
typedef struct tc_row_span {
    uint64_t first, last, step;
} tc_row_span;
tc_row_span tc_figure_row(const tc_board *board, uint64_t number);
uint64_t tc_figure_area(const tc_board *board);

tc_status tc_too_many_cells(const tc_tile_item *item, tc_error *error);

/* An item of a list at one m and n: one tile as it was written, or a set of every shape of a kind.
 * It answers for any shape, so nothing depends on which of them a board has room for. */
typedef struct tc_model {
    const tc_tile_item *item;
    tc_tile_kind kind; /* any rectangle is a block, and any other single tile is drawn */
    tc_freedom freedom;
    size_t area;    /* of a tile, 0 if it is absent; or the K of polyforms */
    tc_shape shape; /* as written. A block has only its extent */
    tc_tile tile;   /* if drawn: in each orientation */
} tc_model;

/* It needs clearing even on failure. */
tc_status tc_model_init(tc_model *model, const tc_tile_item *item, tc_freedom freedom,
                        const tc_bindings *at, tc_error *error);
void tc_model_clear(tc_model *model);

/* A shape that is a block needs no cells. */
bool tc_model_has(const tc_model *model, const tc_shape *shape, size_t area);

/* Gives each shape that fits `room` once, in each orientation apart. Any status but TC_OK from
 * `receive` stops it. */
enum { TC_MAX_POLYFORM = 1024 };
typedef tc_status (*tc_polyform_fn)(void *context, const tc_spot *spots);
tc_status tc_each_polyform(size_t area, tc_lattice lattice, bool solid,
                           const uint64_t room[TC_AXES], tc_polyform_fn receive, void *context,
                           tc_error *error);

/* Gives each real placement of one shape, whatever its weight. On a whole box it may stop after one
 * `period` along each axis where that is not 0. */
typedef tc_status (*tc_placement_fn)(void *context, const tc_shape *shape, tc_point offset);
tc_status tc_each_placement(const tc_task *task, const tc_tile *tile, const tc_shape *shape,
                            const uint64_t period[TC_AXES], tc_budget *budget,
                            tc_placement_fn receive, void *context);

/* Sets what is known in advance of a shape whose worth goes by its place. TC_INVALID if some real
 * placement has no worth, or under a symmetry a negative weight. */
tc_status tc_shape_survey(tc_shape *shape, const tc_tile *tile, const tc_task *task,
                          tc_budget *budget);

/* The board of a problem with its holes, but before any --where. It needs clearing in any case. */
tc_status tc_problem_outline(tc_board *board, const tc_problem *problem, const tc_bindings *at,
                             tc_error *error);

/* The board of tc_make_task(), without the tiles. `origin` is where its top left corner was
 * before any cropping. */
tc_status tc_problem_board(tc_board *board, tc_point *origin, const tc_problem *problem,
                           const tc_bindings *at, tc_budget *budget);

/* Its sizes as they were written. */
tc_status tc_problem_sizes(uint64_t size[TC_AXES], const tc_problem *problem, const tc_bindings *at,
                           tc_error *error);

/* The tiles for a board, without weights or scores. They need clearing only on success. */
tc_status tc_problem_tiles(tc_tiles *tiles, const tc_problem *problem, const tc_tile_room *room,
                           tc_error *error);

/* Gives a task's tiles their weights and scores. `literally`, none is worked out in advance. */
tc_status tc_problem_measure(tc_task *task, bool literally, tc_budget *budget);

/* TC_INVALID if the count depends on whether a solid tile may be mirrored, and nothing says. */
tc_status tc_problem_check_mirrors(const tc_task *task, tc_error *error);

/* The variables that a problem's weights and statistics use. */
unsigned tc_problem_measures_use(const tc_problem *problem);

/* Those, and the ones of its tiles and conditions. */
unsigned tc_problem_rules_use(const tc_problem *problem);

/* Gives the board of tc_straightened_side() to a task that has its tiles. */
tc_status tc_straighten(tc_task *task, unsigned side, const uint64_t size[TC_AXES],
                        tc_error *error);

/* Makes such a board the parallelogram that it stands for. */
tc_status tc_unstraighten(tc_board *board, const tc_problem *problem, tc_error *error);

#endif
