/* The probability of each position of a domino, from the first engine that can find them. */
#include "problem/problem.h"
#include "tilings/tilings.h"

typedef struct collector {
    tc_probabilities *result;
    size_t capacity;
} collector;

static tc_status collect(void *context, const tc_placement *piece, mpz_ptr tilings)
{
    const tc_viewer *view = context;
    collector *found = view->request;
    tc_probabilities *result = found->result;
    if (!TC_RESERVE(result->positions, found->capacity, result->length + 1))
        return tc_out_of_memory(view->run.error);
    const tc_point *cells = view->task.tiles.tiles[piece->tile].shapes[piece->shape].cells;
    const bool is_turned = cells[1].at[TC_ROW] < cells[0].at[TC_ROW];
    const uint64_t *from = cells[is_turned].at, *to = cells[!is_turned].at, *at = piece->offset.at;
    tc_position *own = &result->positions[result->length++];
    *own = (tc_position){.row = at[TC_ROW] + from[TC_ROW],
                         .col = at[TC_COL] + from[TC_COL],
                         .horizontal = from[TC_ROW] == to[TC_ROW],
                         .end_row = at[TC_ROW] + to[TC_ROW],
                         .end_col = at[TC_COL] + to[TC_COL]};
    mpz_init(own->tilings);
    mpz_swap(own->tilings, tilings);
    return TC_OK;
}

static int compare_uses(const void *left, const void *right)
{
    const tc_position *a = left, *b = right;
    const size_t first[] = {a->row, a->col, a->end_row, a->end_col},
                 second[] = {b->row, b->col, b->end_row, b->end_col};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

static bool has_only_dominoes(const tc_task *task)
{
    const tc_tile *tile = task->tiles.tiles;
    if (task->tiles.count != 1 || tile->area != 2 || tc_tiles_are_limited(&task->tiles))
        return false;
    const uint64_t widest = task->board.lattice == TC_LATTICE_HEXAGONAL ? 4 : 2;
    bool touch = true;
    for (size_t i = 0; i < tile->shape_count; i++)
        touch &=
            tile->shapes[i].extent[TC_ROW] <= 2 && tc_box_volume(tile->shapes[i].extent) <= widest;
    return touch || task->board.lattice == TC_LATTICE_NONE;
}

static tc_status ask_engines(mpz_t total, tc_viewer *view)
{
    const tc_task *task = &view->task;
    const tc_run *run = &view->run;
    const char *method = view->work.method;
    if (task->board.solid)
        return tc_fail(run->error, TC_INVALID, "probabilities are only for a flat board");
    if (!has_only_dominoes(task) || tc_tiles_have_negative_weights(&task->tiles))
        return tc_fail(run->error, TC_INVALID,
                       "probabilities are only for dominoes in any number, with no rule and no "
                       "negative weight; leave out --tiles and the like");
    if (tc_task_features(task) & (TC_GRID_RULES | TC_TALLIES))
        return tc_fail(run->error, TC_INVALID,
                       "probabilities are over all tilings; leave out --by, --fault-free and "
                       "--up-to-symmetry");
    const bool is_plain = !tc_board_volume(&task->board) || tc_task_is_impossible(task);
    tc_status status =
        tc_fail(run->error, TC_UNSUPPORTED, "--method %s gives no probabilities; leave it out",
                method ? method : "auto");
    for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
        if ((*row)->uses && tc_engine_serves(*row, method) &&
            tc_require_features(task, (*row)->draws, "probabilities", run->error) == TC_OK)
            status = is_plain ? TC_OK : (*row)->uses(total, task, run, collect, view);
    if (!tc_board_volume(&task->board))
        mpz_set_ui(total, 1);
    if (status == TC_OK && mpz_sgn(total) == 0)
        return tc_fail(run->error, TC_INVALID, "%s has no tilings", tc_task_name(task).text);
    return status;
}

static tc_status name_cells(tc_probabilities *result, const tc_graph *graph, tc_error *error)
{
    tc_buffer names = {0};
    for (size_t i = 0; i < 2 * result->length; i++) {
        const tc_position *at = &result->positions[i / 2];
        const size_t row = i % 2 ? at->end_row : at->row, col = i % 2 ? at->end_col : at->col;
        /* Past the last layer of a cycle lies the first. */
        tc_graph_add_cell_name(&names, graph, row, col == result->cols ? 0 : col, result->cols);
        tc_buffer_add_text(&names, "\n");
    }
    return tc_buffer_take(&names, &result->names, error);
}

static tc_status find_probabilities(tc_viewer *view)
{
    tc_probabilities *result = ((collector *)view->request)->result;
    const tc_board *board = &view->task.board;
    TC_TRY(ask_engines(result->tilings, view));
    result->rows = tc_board_volume(board) ? board->size[TC_ROW] : 0;
    result->cols = tc_board_volume(board) ? board->size[TC_COL] : 0;
    result->lattice = board->lattice;
    if (result->length)
        qsort(result->positions, result->length, sizeof *result->positions, compare_uses);
    if (board->lattice != TC_LATTICE_NONE)
        return TC_OK;
    return name_cells(result, &view->problem->graph, view->run.error);
}

tc_status tc_probabilities_find(tc_probabilities **probabilities, const tc_problem *problem,
                                const tc_options *options, tc_error *error)
{
    *probabilities = NULL;
    if (!problem->has_board || tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID, "probabilities need one board of fixed size, as in 8x8");
    collector found = {tc_alloc_zero(1, sizeof *found.result)};
    if (!found.result)
        return tc_out_of_memory(error);
    mpz_init(found.result->tilings);
    const tc_status status =
        tc_view((tc_viewer){"probabilities", &found}, find_probabilities, problem, options, error);
    if (status == TC_OK)
        *probabilities = found.result;
    else
        tc_probabilities_free(found.result);
    return status;
}

void tc_probabilities_free(tc_probabilities *probabilities)
{
    if (!probabilities)
        return;
    for (size_t i = 0; i < probabilities->length; i++)
        mpz_clear(probabilities->positions[i].tilings);
    mpz_clear(probabilities->tilings);
    tc_free(probabilities->positions);
    tc_free(probabilities->names);
    tc_free(probabilities);
}
