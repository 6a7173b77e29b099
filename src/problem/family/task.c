/* The task that a problem has at one n, or at one entry of a table. */
#include "problem/private.h"

static bool has_kind(const tc_tile_list *list, tc_tile_kind least, tc_tile_kind most)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].kind >= least && list->items[i].kind <= most)
            return true;
    return false;
}

/* The longest block along each axis. On a twisted axis it may go round twice. */
static tc_tile_room room_on(const tc_task *task, const tc_problem *problem, const tc_bindings *at,
                            const tc_run *run)
{
    enum { NARROW = 64 };
    const tc_board *board = &task->board;
    tc_tile_room room = {
        .at = *at, .for_symmetry = task->up_to_symmetry, .memory = run->machine.memory};
    uint64_t *longest = room.room;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        longest[axis] = board->size[axis];
        room.joined[axis] = board->join[axis] != TC_JOIN_NONE;
        if (board->join[axis] == TC_JOIN_TWISTED && longest[axis] <= UINT64_MAX / 2)
            longest[axis] *= 2;
    }
    /* A narrow strip has the same squares at every n, so they are chosen for an endless one. */
    unsigned axis = 0;
    if (problem->has_board && has_kind(&problem->tiles, TC_TILES_SQUARES, TC_TILES_SQUARES) &&
        !has_kind(&problem->tiles, TC_TILES_CUBES, TC_TILES_RECTANGLES) &&
        tc_problem_is_strip(problem, at->value[TC_VAR_M], &axis, &(uint64_t){0}) &&
        longest[(axis + 1) % TC_AXES] <= NARROW && longest[(axis + 2) % TC_AXES] <= NARROW &&
        longest[axis] < NARROW)
        longest[axis] = NARROW;
    room.cells = tc_box_volume(longest);
    return room;
}

tc_status tc_problem_tiles(tc_tiles *tiles, const tc_problem *problem, tc_tile_room room,
                           tc_error *error)
{
    if (problem->is_settled)
        return tc_tiles_copy(tiles, &problem->settled, error);
    if (problem->rules.tally == TC_TALLY_SPLIT &&
        !tc_tile_list_is_elastic(&problem->statistics->tiles))
        room.apart = &problem->statistics->tiles;
    TC_TRY(tc_tile_list_expand(tiles, &problem->tiles, &room, error));
    return problem->board.lattice == TC_LATTICE_NONE ? tc_graph_lay(tiles, &problem->graph, error)
                                                     : TC_OK;
}

/* Notes where the tiles came from, and gives them their weights and scores. */
static tc_status measure_tiles(tc_task *task, const tc_problem *problem, const tc_bindings *at,
                               bool literally, tc_budget *budget)
{
    task->tiles.source = (tc_tile_source){problem, *at, task->tiles.tiles};
    if (problem->weight_count || task->statistics)
        TC_TRY(tc_problem_measure(task, literally, budget));
    task->tiles.source.count = task->tiles.count;
    return TC_OK;
}

static tc_status build_task(tc_task *task, const tc_problem *problem, tc_bindings at,
                            tc_budget *budget)
{
    tc_error *error = budget->run->error;
    TC_TRY(tc_problem_board(&task->board, problem, &at, budget));
    if (problem->is_settled && !problem->weight_count && !task->statistics) {
        /* Nothing will change them, so they are borrowed. */
        task->tiles = (tc_tiles){problem->settled.count, problem->settled.tiles};
    } else {
        tc_tile_room room = room_on(task, problem, &at, budget->run);
        room.may_leave_unlisted = true;
        TC_TRY(tc_problem_tiles(&task->tiles, problem, room, error));
    }
    TC_TRY(measure_tiles(task, problem, &at, false, budget));
    const bool needs_square = task->invariant && task->symmetry[0].from[TC_ROW] != TC_ROW;
    if (needs_square && task->board.size[TC_ROW] != task->board.size[TC_COL])
        return tc_fail(error, TC_INVALID,
                       "this --symmetric needs a square board, and %s is not one",
                       tc_task_name(task).text);
    return tc_problem_check_mirrors(task, error);
}

/* No measure looks at the board, and no piece is too long for it. */
static tc_status build_straightened(tc_task *task, const tc_problem *problem, const tc_bindings *at,
                                    tc_budget *budget)
{
    const tc_tile_room room = {{UINT64_MAX, UINT64_MAX, 1}, UINT64_MAX, *at};
    uint64_t size[TC_AXES];
    task->board.lattice = problem->board.lattice;
    TC_TRY(tc_problem_sizes(size, problem, at, budget->run->error));
    TC_TRY(tc_problem_tiles(&task->tiles, problem, room, budget->run->error));
    TC_TRY(measure_tiles(task, problem, at, false, budget));
    return tc_straighten(task, size, budget->run->error);
}

/* Making a task is given the time limit afresh, whatever the run's own deadline. */
typedef struct timer {
    const tc_run *run;
    double deadline;
    bool is_late;
} timer;

static bool is_in_time(void *context, double fraction)
{
    timer *clock = context;
    clock->is_late = clock->deadline > 0 && tc_clock() > clock->deadline;
    return !clock->is_late && tc_run_tick(clock->run, fraction) == TC_OK;
}

static tc_status task_at(tc_task *task, const tc_problem *problem, const tc_bindings *at,
                         tc_task_form form, const tc_run *run)
{
    timer clock = {run, run->time_limit > 0 ? tc_clock() + run->time_limit : 0};
    const tc_run timed = {.machine = run->machine,
                          .error = run->error,
                          .tick = is_in_time,
                          .context = &clock,
                          .deadline = clock.deadline};
    tc_budget budget = {.run = &timed};
    const bool straight =
        form == TC_AS_STRIP
            ? tc_straightened_side(problem) < TC_AXES
            : form == TC_AS_SUITS && tc_is_straightened_at(problem, at->value[TC_VAR_N]);
    *task = problem->rules;
    task->length = mpz_sgn(problem->length) ? problem->length : NULL;
    const tc_status status = straight ? build_straightened(task, problem, at, &budget)
                                      : build_task(task, problem, *at, &budget);
    if (status != TC_OK)
        tc_task_clear(task);
    if (clock.is_late)
        return tc_fail(run->error, TC_LIMIT,
                       "working out the expressions takes longer than the limit of %s",
                       tc_show_seconds(run->time_limit).text);
    return status;
}

/* Turns an index into the m and n that it stands for. */
static tc_status bind_index(tc_bindings *at, const tc_problem *problem, uint64_t n, tc_error *error)
{
    const tc_entry *entry = problem->entry;
    at->value[TC_VAR_N] = n;
    if (!problem->has_board)
        return tc_fail(error, TC_INVALID, "a board is needed, such as 8x8 or --region FILE");
    if (!entry && tc_problem_is_table(problem))
        return tc_fail(error, TC_INVALID, "%.100s depends on m, which only a table or a batch has",
                       problem->label);
    if (entry && entry->order == TC_ORDER_SPLIT)
        return tc_fail(error, TC_INVALID,
                       "a term of %s is a part of a count, which only count, seq and verify give; "
                       "write out its family",
                       entry->id);
    if (entry && n < entry->offset)
        return tc_fail(error, TC_INVALID,
                       "at n = %" PRIu64 ", %s has not begun; its first index is %" PRIu64, n,
                       problem->label, entry->offset);
    if (entry)
        tc_entry_place(entry, n, &at->value[TC_VAR_M], &at->value[TC_VAR_N]);
    return TC_OK;
}

tc_status tc_make_task(tc_task *task, const tc_problem *problem, tc_task_choice choice,
                       const tc_run *run)
{
    tc_error *error = run->error;
    *task = (tc_task){0};
    if (choice.in_table && problem->has_board && (problem->entry || !tc_problem_is_family(problem)))
        return tc_fail(error, TC_INVALID,
                       "a table supplies its own boards; leave out %s, or give a family in m and n",
                       problem->label);
    if (choice.in_table)
        return task_at(task, problem, &(tc_bindings){{choice.n, choice.m}}, choice.form, run);
    if (choice.form == TC_ONLY_TASK && tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID,
                       "%.100s depends on n; give fixed sizes, or use seq with a range of n",
                       problem->label);
    tc_bindings at = problem->at;
    const uint64_t n = problem->given >> TC_VAR_N & 1 ? at.value[TC_VAR_N] : choice.n;
    TC_TRY(bind_index(&at, problem, n, error));
    const tc_status status = task_at(task, problem, &at, choice.form, run);
    if (error && status == TC_INVALID && tc_problem_is_family(problem))
        tc_set_message(error, "at n = %" PRIu64 ", %s", n, error->message);
    return status;
}

tc_status tc_only_task(tc_task *task, const tc_problem *problem, tc_error *error)
{
    const tc_run run = tc_run_without_limits(error);
    return tc_make_task(task, problem, (tc_task_choice){.form = TC_ONLY_TASK}, &run);
}

tc_status tc_task_as_written(tc_task *written, const tc_task *task, tc_budget *budget)
{
    const tc_tile_source source = task->tiles.source;
    const tc_problem *problem = source.problem;
    tc_error *error = budget->run->error;
    *written = *task;
    written->tiles = (tc_tiles){0};
    TC_TRY(tc_board_copy(&written->board, &task->board, error));
    const bool is_straightened = problem && task->board.lattice != problem->board.lattice;
    if (!problem || source.tiles != task->tiles.tiles || source.count != task->tiles.count ||
        (is_straightened && !tc_board_is_full(&task->board)))
        return tc_tiles_copy(&written->tiles, &task->tiles, error);
    if (is_straightened)
        TC_TRY(tc_unstraighten(&written->board, problem, error));

    /* No piece has more cells than the board. Only where even that leaves too many to list are
     * the bounding box's own limits taken. */
    const uint64_t cells = tc_board_volume(&written->board);
    const tc_tile_room snug = room_on(written, problem, &source.at, budget->run);
    const tc_tile_room ample = {{cells, cells, task->board.solid ? cells : 1},
                                cells,
                                source.at,
                                .for_symmetry = snug.for_symmetry,
                                .memory = snug.memory};
    if (tc_problem_tiles(&written->tiles, problem, ample, error) != TC_OK) {
        tc_tiles_clear(&written->tiles);
        TC_TRY(tc_problem_tiles(&written->tiles, problem, snug, error));
    }
    return measure_tiles(written, problem, &source.at, true, budget);
}
