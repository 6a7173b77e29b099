/* The same count, said more plainly, so that the best engine can see what it is. Tiles that cannot
 * be placed go, and so do limits that cannot bind, names that part nothing, and a side of 1. */
#include "reduce/reductions.h"

static bool can_be_placed(const tc_shape *shape, const tc_board *board)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (board->join[axis] == TC_JOIN_NONE && shape->extent[axis] > board->size[axis])
            return false;
    return true;
}

static bool is_useless(const tc_tile *tile, const tc_board *board)
{
    bool placed = false;
    for (size_t s = 0; s < tile->shape_count; s++)
        placed |= can_be_placed(&tile->shapes[s], board);
    return !tile->min_copies && (!placed || !tile->max_copies);
}

/* A limit cannot bind if the area would allow no more; and a tile that is alone fills it exactly.
 */
static bool has_idle_limits(const tc_tile *tile, const tc_task *task, size_t useful)
{
    if (tile->max_copies == TC_UNLIMITED || task->length)
        return false;
    TC_INTEGER(most);
    tc_board_area(most, &task->board);
    mpz_fdiv_q_ui(most, most, tile->area);
    return mpz_cmp_ui(most, tile->max_copies) <= 0 &&
           (!tile->min_copies || (useful == 1 && mpz_cmp_ui(most, tile->min_copies) >= 0));
}

static size_t count_useful(const tc_task *task)
{
    size_t useful = 0;
    for (size_t t = 0; t < task->tiles.count; t++)
        useful += !is_useless(&task->tiles.tiles[t], &task->board);
    return useful;
}

/* The axis of a whole box that has size 1, or TC_AXES. */
static unsigned thin_axis(const tc_task *task)
{
    if (!task->board.solid || !tc_board_is_full(&task->board) || task->fault_free ||
        tc_task_features(task) & TC_BY_PLACE)
        return TC_AXES;
    for (unsigned axis = TC_AXES; axis-- > 0;)
        if (task->board.size[axis] == 1)
            return axis;
    return TC_AXES;
}

/* Tiles of different areas need no names to tell them apart. */
static bool has_idle_names(const tc_tiles *tiles)
{
    return (tiles->count == 1 && tiles->tiles[0].named) ||
           (tiles->count == 2 && tiles->tiles[0].area != tiles->tiles[1].area &&
            (tiles->tiles[0].named || tiles->tiles[1].named));
}

static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    const size_t useful = count_useful(task);
    bool idle =
        useful < task->tiles.count || thin_axis(task) < TC_AXES || has_idle_names(&task->tiles);
    for (size_t t = 0; t < task->tiles.count && !idle; t++)
        idle = has_idle_limits(&task->tiles.tiles[t], task, useful);
    return idle;
}

static void flatten(tc_task *task, unsigned thin)
{
    tc_symmetry turn = {.from = {TC_ROW, TC_COL, TC_LAYER}};
    turn.from[thin] = TC_LAYER;
    turn.from[TC_LAYER] = (uint8_t)thin;
    task->board.size[thin] = task->board.size[TC_LAYER];
    task->board.size[TC_LAYER] = 1;
    task->board.solid = false;
    for (tc_tile *tile = task->tiles.tiles; tile != TC_END(task->tiles.tiles, task->tiles.count);
         tile++) {
        size_t kept = 0;
        for (size_t s = 0; s < tile->shape_count; s++) {
            tc_shape shape = tile->shapes[s];
            tc_shape_move(&shape, tile->area, TC_LATTICE_SQUARE, &turn);
            if (shape.extent[TC_LAYER] == 1)
                tile->shapes[kept++] = shape;
        }
        tile->shape_count = kept;
    }
}

static tc_status simplify(tc_task *plain, const tc_task *task, tc_error *error)
{
    TC_TRY(tc_task_copy(plain, task, error));
    const size_t useful = count_useful(task);
    tc_tiles *tiles = &plain->tiles;
    tiles->count = 0;
    for (size_t t = 0; t < task->tiles.count; t++) {
        tc_tile tile = tiles->tiles[t];
        if (is_useless(&tile, &task->board))
            continue;
        if (has_idle_limits(&tile, task, useful)) {
            tile.min_copies = 0;
            tile.max_copies = TC_UNLIMITED;
        }
        tile.named &= !has_idle_names(&task->tiles);
        tiles->tiles[tiles->count++] = tile;
    }
    if (thin_axis(task) < TC_AXES)
        flatten(plain, thin_axis(task));
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    TC_SCOPED(tc_task_clear) tc_task plain = {0};
    TC_TRY(simplify(&plain, query->task, work->error));
    return tc_price_part(cost, &plain, query->modulus, work);
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    TC_SCOPED(tc_task_clear) tc_task plain = {0};
    TC_TRY(simplify(&plain, query->task, work->error));
    return tc_evaluate(values, &plain, query->modulus, work);
}

const tc_reduction tc_simplify_reduction = {
    .name = "the simpler problem",
    .supports = TC_GRID_TILINGS | TC_LOCAL_RULES | TC_WEIGHTS | TC_BY_PLACE | TC_NAMES | TC_TOTAL |
                TC_EXTREME | TC_STAGGERED | TC_GRAPH | TC_ENDLESS,
    .is_step = true,
    .applies = applies,
    .estimate = estimate,
    .count = count};
