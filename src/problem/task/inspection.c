/* What area and colouring say about a task without counting, at any size. */
#include "arith/arith.h"
#include "problem/private.h"

/* Sums of areas are tracked exactly below this, and past it modulo a number no larger. */
enum { MAX_SUMS = 4096 };

void tc_task_spare_area(mpz_t spare, const tc_task *task)
{
    TC_INTEGER(copies);
    tc_board_area(spare, &task->board);
    for (size_t i = 0; i < task->tiles.count; i++)
        if (task->tiles.tiles[i].min_copies) {
            mpz_set_ui(copies, task->tiles.tiles[i].min_copies);
            mpz_submul_ui(spare, copies, task->tiles.tiles[i].area);
        }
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

/* Whether optional copies can sum to `target`, modulo `modulus` if that is not 0. The sums that
 * have been reached are the bits of an integer. */
static bool can_sum_to(const tc_task *task, size_t target, size_t modulus)
{
    const size_t length = modulus ? modulus : target + 1;
    TC_INTEGER(sums);
    TC_INTEGER(moved);
    mpz_set_ui(sums, 1);
    for (size_t i = 0; i < task->tiles.count && !mpz_tstbit(sums, target); i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        uint64_t left = tc_least(optional_copies(tile, &task->board), length);
        /* Batches of 1, 2, 4, ... and the rest make up every number of copies. */
        for (uint64_t batch = 1; left; left -= batch, batch *= 2) {
            batch = tc_least(batch, left);
            if (!modulus && batch * tile->area > target)
                continue;
            mpz_mul_2exp(moved, sums, batch * tile->area % length);
            mpz_ior(sums, sums, moved);
            mpz_tdiv_q_2exp(moved, moved, length);
            if (modulus)
                mpz_ior(sums, sums, moved);
            mpz_tdiv_r_2exp(sums, sums, length);
        }
    }
    return mpz_tstbit(sums, target);
}

static bool can_fill(const tc_task *task, mpz_srcptr spare)
{
    uint64_t divisor = 0, unlimited_divisor = 0;
    for (size_t i = 0; i < task->tiles.count; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        const uint64_t optional = optional_copies(tile, &task->board);
        if (optional == TC_UNLIMITED && mpz_divisible_ui_p(spare, tile->area))
            return true;
        divisor = optional ? tc_gcd(divisor, tile->area) : divisor;
        if (optional == TC_UNLIMITED)
            unlimited_divisor = tc_gcd(unlimited_divisor, tile->area);
    }
    if (!mpz_divisible_ui_p(spare, divisor))
        return false;
    if (mpz_cmp_ui(spare, MAX_SUMS) < 0)
        return can_sum_to(task, mpz_get_ui(spare), 0);
    return !unlimited_divisor || unlimited_divisor > MAX_SUMS ||
           can_sum_to(task, mpz_fdiv_ui(spare, unlimited_divisor), unlimited_divisor);
}

/* Sets the most cells that the pieces can cover; false if a tile that fits has no limit. */
static bool find_supply(mpz_t supply, const tc_task *task)
{
    TC_INTEGER(copies);
    for (size_t i = 0; i < task->tiles.count; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        const uint64_t optional = optional_copies(tile, &task->board);
        if (optional == TC_UNLIMITED)
            return false;
        mpz_set_ui(copies, tile->min_copies + optional);
        mpz_addmul_ui(supply, copies, tile->area);
    }
    return true;
}

static bool defies_area(tc_error *words, const tc_task *task, mpz_srcptr area)
{
    TC_INTEGER(spare);
    TC_INTEGER(supply);
    tc_task_spare_area(spare, task);
    const bool too_few = find_supply(supply, task) && mpz_cmp(supply, area) < 0;
    if (!too_few && mpz_sgn(spare) >= 0 && can_fill(task, spare))
        return false;
    if (!words)
        return true;
    TC_INTEGER(required);
    mpz_sub(required, area, spare);
    char *text = words->message;
    const size_t room = sizeof words->message;
    if (mpz_sgn(spare) < 0)
        gmp_snprintf(text, room, "the pieces cover %Zd cells, and the board has %Zd", required,
                     area);
    else if (!too_few)
        gmp_snprintf(text, room, "no choice of pieces adds up to the %Zd cells", area);
    else if (mpz_sgn(supply))
        gmp_snprintf(text, room, "the pieces cover %s%Zd of the %Zd cells",
                     mpz_cmp(supply, required) ? "at most " : "", supply, area);
    else
        tc_set_message(words, "no tile fits the board");
    return true;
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

/* A box is balanced unless every side is odd, and a diamond always is. Of the figures of triangles
 * only the triangle is not: each of its rows has one more of the kind at its apex. */
static int64_t board_imbalance(const tc_board *board)
{
    int64_t imbalance = 0;
    if (board->outline == TC_OUTLINE_BOX)
        imbalance = (int64_t)(board->size[0] & board->size[1] & board->size[2] & 1);
    if (board->outline == TC_OUTLINE_FIGURE && board->figure == TC_FIGURE_TRIANGLE)
        imbalance = board->odd ? -board->sides[0] : board->sides[0];
    for (size_t i = board->picture ? tc_board_volume(board) : 0; i-- > 0;)
        imbalance += board->picture[i] ? colour(tc_board_point(board, i)) : 0;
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

/* Colour a box so that every bar of length k has each of k colours once. The colours are then
 * equally common only if k divides a side (de Bruijn and Klarner). A block is made of such bars
 * for each of its own sides. Returns such a k that divides no side, or 0. */
static uint64_t misfit_bar(const tc_task *task)
{
    const tc_tile *tile = task->tiles.tiles;
    if (task->tiles.count != 1 || !tile->shape_count || !tc_board_is_full(&task->board) ||
        tc_board_is_wrapped(&task->board) || task->board.lattice != TC_LATTICE_SQUARE ||
        tile->area != tc_box_volume(tile->shapes->extent))
        return 0;
    const uint64_t *size = task->board.size;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t bar = tile->shapes->extent[axis];
        if (size[TC_ROW] % bar && size[TC_COL] % bar && size[TC_LAYER] % bar)
            return bar;
    }
    return 0;
}

bool tc_task_explain_zero(tc_error *words, const tc_task *task)
{
    const tc_board *board = &task->board;
    /* Each of these leaves every cell to be covered once, by the tiles as they are listed. */
    const tc_features exact = TC_GRID_TILINGS | TC_GRID_RULES | TC_TALLIES | TC_WEIGHTS |
                              TC_BY_PLACE | TC_CROSSINGS | TC_TATAMI | TC_ONE_WAY_FAULTS |
                              TC_NAMES | TC_STAGGERED | TC_GRAPH;
    if (!tc_task_is_within(task, exact))
        return false;
    if (!words && tc_task_has_plain_dominoes(task) && tc_board_is_full(board))
        return board->size[TC_ROW] & board->size[TC_COL] & 1;
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++)
        if (tile->min_copies && !may_fit(tile, board)) {
            tc_set_message(words, "the tile %s is required, and does not fit", tile->name);
            return true;
        }
    TC_INTEGER(area);
    tc_board_area(area, board);
    if (defies_area(words, task, area))
        return true;
    for (unsigned axis = 0; axis < TC_AXES && mpz_sgn(area); axis++)
        if ((task->fault_free >> axis & 1) && board->size[axis] > 1 &&
            tc_tiles_reach(&task->tiles, axis) == 1) {
            tc_set_message(words, "no tile can cut a fault line in one of the directions");
            return true;
        }
    const uint64_t bar = misfit_bar(task);
    if (bar) {
        tc_set_message(
            words, "the tile has a side of %" PRIu64 ", which divides no side of the board", bar);
        return true;
    }
    if (board->lattice == TC_LATTICE_NONE || !has_checkerboard(board) || !tiles_are_balanced(task))
        return false;
    const intmax_t imbalance = imaxabs(board_imbalance(board));
    if (imbalance)
        tc_set_message(words,
                       "each piece covers the two colours of a checkerboard equally, and the board "
                       "has %jd more of one",
                       imbalance);
    return imbalance != 0;
}

bool tc_task_is_impossible(const tc_task *task)
{
    return tc_task_explain_zero(NULL, task);
}
