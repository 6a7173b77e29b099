/* A long, narrow parallelogram of triangles or hexagons, counted as layers of a graph.
 *
 * Its picture slants, so no slice of that is like the next. But cut the parallelogram itself into
 * slices, make each a column, and it is a strip like any other. */
#include "base/memory.h"
#include "base/thresholds.h"
#include "problem/private.h"

/* A wider board is better swept as a picture, in whichever direction suits it. */
enum { WIDEST = 16 };

/* Rules and measures that look at where a piece lies need the picture. */
static bool needs_picture(const tc_problem *problem)
{
    const tc_task *rules = &problem->rules;
    return (tc_problem_measures_use(problem) & TC_OF_PLACE) || problem->hole_count ||
           problem->condition_count || rules->fault_free || rules->tatami ||
           rules->up_to_symmetry || rules->invariant || tc_task_counts_crossings(rules) ||
           tc_board_is_wrapped(&problem->board);
}

unsigned tc_straightened_side(const tc_problem *problem)
{
    if (!tc_lattice_is_staggered(problem->board.lattice) || !problem->has_board ||
        problem->board.outline != TC_OUTLINE_BOX || problem->board.figure != TC_FIGURE_BOX ||
        problem->uses >> TC_VAR_M & 1 || needs_picture(problem))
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

/* Each row of the picture starts one column left of the row above, so half of row + column numbers
 * the rhombi along a row. What is left over tells the two triangles apart. */
static tc_spot straighten_spot(tc_spot spot, tc_lattice lattice, unsigned side)
{
    const int64_t sum = spot.at[TC_ROW] + spot.at[TC_COL], rhombus[2] = {spot.at[TC_ROW], sum / 2};
    return (tc_spot){
        {rhombus[1 - side] * (int64_t)cells_a_rhombus(lattice) + sum % 2, rhombus[side], 0}};
}

/* Adds a copy of a shape for each place across the strip. `spots` has room for its cells. */
static tc_status add_copies(tc_tile *tile, const tc_shape *shape, tc_spot *spots,
                            const tc_board *board, tc_lattice lattice, unsigned side,
                            tc_error *error)
{
    int64_t top = INT64_MAX;
    for (size_t i = 0; i < tile->area; i++) {
        spots[i] = straighten_spot(tc_shape_spot(shape, i), lattice, side);
        top = spots[i].at[TC_ROW] < top ? spots[i].at[TC_ROW] : top;
    }
    const uint64_t step = cells_a_rhombus(lattice);
    for (uint64_t row = (uint64_t)top % step; row < board->size[TC_ROW]; row += step) {
        tc_shape *copy = &tile->shapes[tile->shape_count++];
        TC_TRY(tc_shape_copy(copy, shape, tile->area, error));
        tc_shape_settle(copy, spots, tile->area, TC_LATTICE_NONE);
        copy->footing = TC_FOOTING_ROW;
        copy->row = (uint32_t)row;
        if (row + copy->extent[TC_ROW] > board->size[TC_ROW]) {
            tc_shape_clear(copy);
            tile->shapes[--tile->shape_count] = (tc_shape){0};
            break;
        }
    }
    return TC_OK;
}

tc_status tc_straighten(tc_task *task, unsigned side, const uint64_t size[TC_AXES], tc_error *error)
{
    const tc_lattice lattice = task->board.lattice;
    const uint64_t width = size[1 - side];
    task->board = (tc_board){.size = {width * cells_a_rhombus(lattice), size[side], 1},
                             .lattice = TC_LATTICE_NONE};
    tc_spot *spots = tc_alloc(tc_tiles_largest_area(&task->tiles), sizeof *spots);
    tc_status status = spots ? TC_OK : tc_out_of_memory(error);
    for (size_t t = 0; t < task->tiles.count && status == TC_OK; t++) {
        tc_tile *tile = &task->tiles.tiles[t], old = *tile;
        tile->shape_count = 0;
        tile->shapes = tc_alloc_zero(old.shape_count * width, sizeof *tile->shapes);
        status = tile->shapes ? TC_OK : tc_out_of_memory(error);
        for (size_t s = 0; s < old.shape_count && status == TC_OK; s++)
            status = add_copies(tile, &old.shapes[s], spots, &task->board, lattice, side, error);
        tc_tile_clear(&old);
    }
    tc_free(spots);
    return status;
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
