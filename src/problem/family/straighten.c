/* A long, narrow parallelogram of triangles or hexagons, counted as layers of a graph.
 *
 * Its picture slants, so no slice of that is like the next. But cut the parallelogram itself into
 * slices, make each a column, and it is a strip like any other. */
#include "problem/private.h"

/* A wider board is better swept as a picture, in whichever direction suits it. */
enum { WIDEST = 16 };

unsigned tc_straightened_side(const tc_problem *problem)
{
    /* Holes, and rules and measures that look at where a piece lies, need the picture. */
    if (!tc_lattice_is_staggered(problem->board.lattice) || !problem->has_board ||
        problem->board.outline != TC_OUTLINE_BOX || problem->board.figure != TC_FIGURE_BOX ||
        problem->uses >> TC_VAR_M & 1 || problem->rules_use & TC_OF_PLACE || problem->hole_count ||
        problem->condition_count || problem->rules.up_to_symmetry || problem->rules.invariant)
        return TC_AXES;
    for (unsigned side = TC_ROW; side <= TC_COL; side++) {
        tc_linear along, across;
        if (!tc_quantity_is_linear(&along, &problem->size[side], 0) ||
            !tc_quantity_is_linear(&across, &problem->size[1 - side], 0) || across.slope ||
            across.constant > WIDEST)
            continue;
        if (along.slope > 0 || (!along.slope && along.constant >= tc_threshold(TC_STRAIGHT_LENGTH)))
            return side;
    }
    return TC_AXES;
}

bool tc_is_straightened_at(const tc_problem *problem, uint64_t n)
{
    const unsigned side = tc_straightened_side(problem);
    uint64_t size[TC_AXES];
    return side < TC_AXES && tc_problem_sizes(size, problem, &(tc_bindings){{n}}, NULL) == TC_OK &&
           size[side] >= size[1 - side] * tc_threshold(TC_STRAIGHT_RATIO);
}

/* How many cells a rhombus of the parallelogram has. */
static uint64_t cells_a_rhombus(tc_lattice lattice)
{
    return lattice == TC_LATTICE_TRIANGULAR ? 2 : 1;
}

/* Adds a copy of a shape, which it shares all but its row with, for each place across the strip.
 *
 * Each row of the picture starts one column left of the row above, so half of row + column numbers
 * the rhombi along a row. What is left over tells the two triangles apart. */
static tc_status add_copies(tc_task *task, tc_tile *tile, tc_shape shape, unsigned side,
                            uint64_t step, tc_error *error)
{
    TC_SCOPED(tc_free_at) tc_spot *spots = tc_alloc(tile->area, sizeof *spots);
    int64_t top = INT64_MAX;
    for (size_t i = 0; spots && i < tile->area; i++) {
        const tc_spot spot = tc_shape_spot(&shape, i);
        const int64_t sum = spot.at[TC_ROW] + spot.at[TC_COL];
        const int64_t rhombus[2] = {spot.at[TC_ROW], sum / 2};
        spots[i] = (tc_spot){{rhombus[1 - side] * (int64_t)step + sum % 2, rhombus[side], 0}};
        top = spots[i].at[TC_ROW] < top ? spots[i].at[TC_ROW] : top;
    }
    if (!spots || !tile->shapes ||
        !tc_shape_make(&shape, spots, tile->area, TC_LATTICE_NONE, &task->tiles.arena))
        return tc_out_of_memory(error);
    shape.footing = TC_FOOTING_ROW;
    for (shape.row = (uint32_t)((uint64_t)top % step);
         shape.row + shape.extent[TC_ROW] <= task->board.size[TC_ROW]; shape.row += (uint32_t)step)
        tile->shapes[tile->shape_count++] = shape;
    return TC_OK;
}

tc_status tc_straighten(tc_task *task, const uint64_t size[TC_AXES], tc_error *error)
{
    const unsigned side =
        tc_straightened_side(task->tiles.source.problem) == TC_ROW ? TC_ROW : TC_COL;
    const uint64_t width = size[1 - side], step = cells_a_rhombus(task->board.lattice);
    task->board = (tc_board){.size = {width * step, size[side], 1}, .lattice = TC_LATTICE_NONE};
    for (size_t t = 0; t < task->tiles.count; t++) {
        tc_tile *tile = &task->tiles.tiles[t], old = *tile;
        tile->shape_count = 0;
        tile->shapes =
            tc_arena_alloc(&task->tiles.arena, old.shape_count * width, sizeof(tc_shape));
        for (size_t s = 0; s < old.shape_count; s++)
            TC_TRY(add_copies(task, tile, old.shapes[s], side, step, error));
    }
    return TC_OK;
}

tc_status tc_unstraighten(tc_board *board, const tc_problem *problem, tc_error *error)
{
    const unsigned side = tc_straightened_side(problem);
    uint64_t size[TC_AXES] = {0, 0, 1};
    size[side] = board->size[TC_COL];
    size[1 - side] = board->size[TC_ROW] / cells_a_rhombus(problem->board.lattice);
    *board = (tc_board){.lattice = problem->board.lattice, .figure = TC_FIGURE_BOX};
    return tc_board_set_figure(board, size, error);
}
