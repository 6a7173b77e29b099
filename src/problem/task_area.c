/* What area and colouring say about a task without counting, at any size. */
#include "problem/task.h"

#include "arith/modular.h"
#include "problem/features.h"

/* Sums of areas are tracked exactly below this, and past it modulo a number no larger. */
enum { MAX_SUMS = 4096 };

void tc_task_spare_area(mpz_t spare, const tc_task *task)
{
    mpz_t copies;
    mpz_init(copies);
    tc_board_area(spare, &task->board);
    for (size_t i = 0; i < task->tiles.count; i++) {
        if (!task->tiles.tiles[i].min_copies)
            continue;
        mpz_set_ui(copies, task->tiles.tiles[i].min_copies);
        mpz_submul_ui(spare, copies, task->tiles.tiles[i].area);
    }
    mpz_clear(copies);
}

/* False only if no placement exists. Along a joined axis a shape may be longer than the board. */
static bool may_fit(const tc_tile *tile, const tc_board *board)
{
    for (size_t s = 0; s < tile->shape_count; s++) {
        bool fits = tile->area <= tc_board_volume(board);
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            fits &= board->join[axis] != TC_JOIN_NONE ||
                    tile->shapes[s].extent[axis] <= board->size[axis];
        if (fits)
            return true;
    }
    return false;
}

/* How many copies may be added to the required ones; TC_UNLIMITED stays so. */
static uint64_t optional_copies(const tc_tile *tile, const tc_board *board)
{
    if (!may_fit(tile, board))
        return 0;
    return tile->max_copies - (tile->max_copies == TC_UNLIMITED ? 0 : tile->min_copies);
}

/* Adds `step` or nothing to each sum below `length`; if cyclic, modulo `length`. */
static void extend_sums(bool *sums, size_t length, uint64_t step, bool cyclic)
{
    bool old[MAX_SUMS];
    for (size_t i = 0; i < length; i++)
        old[i] = sums[i];
    step = cyclic ? step % length : step;
    for (size_t i = 0; i + step < length; i++)
        sums[i + step] |= old[i];
    for (size_t i = 0; cyclic && i < step; i++)
        sums[i] |= old[length - step + i];
}

/* Whether optional copies can sum to `target` < `length`; if cyclic, modulo `length`. */
static bool can_sum_to(const tc_task *task, size_t target, size_t length, bool cyclic)
{
    bool sums[MAX_SUMS] = {true};
    for (size_t i = 0; i < task->tiles.count && !sums[target]; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        if (i > 0 && tile->area == tile[-1].area &&
            optional_copies(tile - 1, &task->board) == TC_UNLIMITED)
            continue;
        uint64_t left = optional_copies(tile, &task->board);
        left = left < length ? left : length;
        /* Batches of 1, 2, 4, ... and the rest make up every number of copies. */
        for (uint64_t batch = 1; left; batch *= 2) {
            batch = batch < left ? batch : left;
            extend_sums(sums, length, batch * tile->area, cyclic);
            left -= batch;
        }
    }
    return sums[target];
}

static bool can_fill(const tc_task *task, const mpz_t spare)
{
    if (mpz_cmp_ui(spare, MAX_SUMS) < 0)
        return can_sum_to(task, mpz_get_ui(spare), mpz_get_ui(spare) + 1, false);
    uint64_t divisor = 0, unlimited_divisor = 0;
    mpz_t supply, copies;
    mpz_inits(supply, copies, NULL);
    for (size_t i = 0; i < task->tiles.count; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        const uint64_t optional = optional_copies(tile, &task->board);
        if (optional)
            divisor = tc_gcd(divisor, tile->area);
        if (optional == TC_UNLIMITED)
            unlimited_divisor = tc_gcd(unlimited_divisor, tile->area);
        mpz_set_ui(copies, optional);
        mpz_addmul_ui(supply, copies, tile->area);
    }
    const bool enough = unlimited_divisor || mpz_cmp(supply, spare) >= 0;
    mpz_clears(supply, copies, NULL);
    if (!enough || !mpz_divisible_ui_p(spare, divisor))
        return false;
    return !unlimited_divisor || unlimited_divisor > MAX_SUMS ||
           can_sum_to(task, mpz_fdiv_ui(spare, unlimited_divisor), unlimited_divisor, true);
}

static int colour(tc_point cell)
{
    return (cell.at[TC_ROW] ^ cell.at[TC_COL] ^ cell.at[TC_LAYER]) & 1 ? -1 : 1;
}

/* Whether the checkerboard goes on across each join. A twist takes (r, cols) to (rows - 1 - r, 0),
 * which has the same colour when rows + cols is odd. */
static bool has_checkerboard(const tc_board *board)
{
    for (unsigned axis = TC_ROW; axis <= TC_COL; axis++) {
        if (board->join[axis] == TC_JOIN_PLAIN && board->size[axis] % 2)
            return false;
        if (board->join[axis] == TC_JOIN_TWISTED && !((board->size[0] ^ board->size[1]) & 1))
            return false;
    }
    return true;
}

/* A box is balanced unless every side is odd; a diamond's sides are even and it is balanced. */
static int64_t board_imbalance(const tc_board *board)
{
    int64_t imbalance = 0;
    if (board->outline == TC_OUTLINE_PICTURE) {
        const uint64_t volume = tc_board_volume(board);
        for (size_t i = 0; i < volume; i++)
            imbalance += board->picture[i] ? colour(tc_board_point(board, i)) : 0;
        return imbalance;
    }
    imbalance = (int64_t)(board->size[0] & board->size[1] & board->size[2] & 1);
    for (size_t i = 0; i < board->hole_count; i++)
        imbalance -= colour(board->holes[i]);
    return imbalance;
}

static bool tiles_are_balanced(const tc_task *task)
{
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        if (!tile->max_copies || !may_fit(tile, &task->board))
            continue;
        /* Turning a tile keeps its imbalance but for the sign. */
        int64_t imbalance = 0;
        for (size_t i = 0; i < tile->area; i++)
            imbalance += colour(tile->shapes[0].cells[i]);
        if (imbalance)
            return false;
    }
    return true;
}

/* Whether the board has lines across some axis that no shape can cut. */
static bool has_certain_fault(const tc_task *task)
{
    for (unsigned axis = 0; tc_board_volume(&task->board) && axis < TC_AXES; axis++)
        if ((task->fault_free >> axis & 1) && task->board.size[axis] > 1 &&
            tc_tiles_reach(&task->tiles, axis) == 1)
            return true;
    return false;
}

/* Colour a box so that every bar of length k has each of k colours once. The colours are then
 * equally common only if k divides a side (de Bruijn and Klarner). A block is made of such bars
 * for each of its own sides. */
static bool defies_bars(const tc_task *task)
{
    const tc_tile *tile = task->tiles.tiles;
    if (task->tiles.count != 1 || !tile->shape_count || !tc_board_is_full(&task->board) ||
        tc_board_is_wrapped(&task->board) || task->board.lattice != TC_LATTICE_SQUARE ||
        tile->area != tc_box_volume(tile->shapes->extent))
        return false;
    const uint64_t *size = task->board.size;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t bar = tile->shapes->extent[axis];
        if (size[TC_ROW] % bar && size[TC_COL] % bar && size[TC_LAYER] % bar)
            return true;
    }
    return false;
}

bool tc_task_is_impossible(const tc_task *task)
{
    const tc_board *board = &task->board;
    /* Each of these leaves every cell to be covered once, by the tiles as they are listed. */
    const tc_features exact = TC_GRID_TILINGS | TC_GRID_RULES | TC_TALLIES | TC_WEIGHTS |
                              TC_BY_PLACE | TC_CROSSINGS | TC_TATAMI | TC_ONE_WAY_FAULTS |
                              TC_NAMES | TC_STAGGERED | TC_GRAPH;
    if (!tc_task_is_within(task, exact))
        return false;
    if (tc_task_has_plain_dominoes(task) && tc_board_is_full(board))
        return board->size[TC_ROW] & board->size[TC_COL] & 1;
    if ((task->fault_free && has_certain_fault(task)) || defies_bars(task))
        return true;
    for (size_t i = 0; i < task->tiles.count; i++)
        if (task->tiles.tiles[i].min_copies && !may_fit(&task->tiles.tiles[i], board))
            return true;
    mpz_t spare;
    mpz_init(spare);
    tc_task_spare_area(spare, task);
    const bool fillable = mpz_sgn(spare) >= 0 && can_fill(task, spare);
    mpz_clear(spare);
    return !fillable || (board->lattice != TC_LATTICE_NONE && has_checkerboard(board) &&
                         tiles_are_balanced(task) && board_imbalance(board));
}
