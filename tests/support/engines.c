/* Makes tasks and sets engines against each other. */
#include <stdarg.h>
#include <stdlib.h>

#include "base/base.h"
#include "plan/plan.h"
#include "problem/problem.h"
#include "store/store.h"
#include "support/support.h"

/* A task borrows from its problem, so those are kept to the end of the suite. */
static tc_problem **kept_problems;
static size_t kept_count, kept_capacity;

static void free_problems(void)
{
    while (kept_count)
        tc_problem_free(kept_problems[--kept_count]);
    tc_free((void *)kept_problems);
}

static void keep_problem(tc_problem *problem)
{
    if (!kept_problems)
        ck_assert_int_eq(atexit(free_problems), 0);
    ck_assert(
        tc_reserve((void *)&kept_problems, &kept_capacity, kept_count + 1, sizeof(tc_problem *)));
    kept_problems[kept_count++] = problem;
}

tc_status test_make_task(tc_task *task, const tc_problem *problem, uint64_t n, tc_error *error)
{
    const tc_run run = tc_run_without_limits(error);
    return tc_make_task(task, problem, (tc_task_choice){n}, &run);
}

void test_task(tc_task *task, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tc_problem *problem;
    tc_error error;
    ck_assert_msg(tc_problem_parse(&problem, line, &error) == TC_OK, "%s: %s", line, error.message);
    ck_assert_msg(test_make_task(task, problem, 0, &error) == TC_OK, "%s: %s", line, error.message);
    keep_problem(problem);
}

void test_damage_board(tc_task *task, tc_random *random, unsigned holes, unsigned walls)
{
    tc_board *board = &task->board;
    uint8_t *flags;
    ck_assert_int_eq(tc_board_draw(&flags, board, NULL), TC_OK);
    const size_t volume = tc_board_volume(board), rows = board->size[TC_ROW];
    for (size_t cell = 0; cell < volume; cell++)
        if (tc_random_below(random, 100) < holes)
            flags[cell] = 0;
    for (size_t cell = 0; cell < volume; cell++) {
        const tc_point point = tc_board_point(board, cell);
        if (flags[cell] && point.at[TC_ROW] + 1 < rows && flags[cell + 1] &&
            tc_random_below(random, 100) < walls) {
            flags[cell] |= TC_WALL_DOWN;
            flags[cell + 1] |= TC_WALL_UP;
        }
        if (flags[cell] && point.at[TC_COL] + 1 < board->size[TC_COL] && flags[cell + rows] &&
            tc_random_below(random, 100) < walls) {
            flags[cell] |= TC_WALL_RIGHT;
            flags[cell + rows] |= TC_WALL_LEFT;
        }
    }
    tc_free(board->picture);
    tc_free(board->holes);
    board->outline = TC_OUTLINE_PICTURE;
    board->picture = flags;
    board->holes = NULL;
    board->hole_count = 0;
}

static tc_point transposed(tc_point point)
{
    return (tc_point){{point.at[TC_COL], point.at[TC_ROW], point.at[TC_LAYER]}};
}

void test_transpose(tc_task *task)
{
    const tc_symmetry transpose = {.from = {TC_COL, TC_ROW, TC_LAYER}};
    tc_board *board = &task->board, old;
    ck_assert_int_eq(tc_board_copy(&old, board, NULL), TC_OK);
    for (unsigned axis = TC_ROW; axis <= TC_COL; axis++) {
        board->size[axis] = old.size[1 - axis];
        board->join[axis] = old.join[1 - axis];
    }
    for (size_t i = 0; i < board->hole_count; i++)
        board->holes[i] = transposed(old.holes[i]);
    if (board->hole_count)
        qsort(board->holes, board->hole_count, sizeof(tc_point), tc_point_compare);
    for (size_t i = 0; old.picture && i < tc_board_volume(board); i++)
        board->picture[tc_board_index(board, transposed(tc_board_point(&old, i)))] =
            (uint8_t)((old.picture[i] & TC_CELL_PRESENT) | (old.picture[i] & 3) << 2 |
                      (old.picture[i] >> 2 & 3));
    tc_board_clear(&old);
    tc_tiles shared = task->tiles;
    ck_assert_int_eq(tc_tiles_copy(&task->tiles, &shared, NULL), TC_OK);
    tc_tiles_clear(&shared);
    for (const tc_tile *tile = task->tiles.tiles; tile < task->tiles.tiles + task->tiles.count;
         tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            tc_shape_move(&tile->shapes[s], tile->area, TC_LATTICE_SQUARE, &transpose);
}

typedef struct collector {
    tc_integers *terms;
    size_t count;
} collector;

static tc_status collect(void *context, mpz_srcptr term)
{
    collector *state = context;
    if (state->count == state->terms->length)
        return TC_MISMATCH;
    mpz_set(state->terms->values + state->count++, term);
    return TC_OK;
}

static tc_status run_engine(tc_integers *values, const tc_engine *engine, const tc_query *query,
                            tc_machine machine, tc_error *error)
{
    atomic_bool cancelled = false;
    tc_work work = {.options = tc_options_or_default(NULL),
                    .alternate = query->alternate,
                    .machine = machine,
                    .cancelled = &cancelled,
                    .error = error};
    tc_plan plan = {.method = engine->method, .engine = engine, .shards = query->shards};
    TC_TRY(tc_require_features(query->task, engine->supports, engine->name, error));
    TC_TRY(engine->estimate(&plan.cost, query, &machine, error));
    if (plan.cost.rough && engine->survey_cover)
        plan.contenders = tc_engine_row(engine);
    /* So that even a small test runs its windows on several threads. */
    plan.cost.seconds = 1;
    TC_TRY(tc_integers_init(
        values, query->series ? query->series->terms : tc_task_width(query->task), error));
    collector terms = {values, 0};
    const tc_status status = query->series ? tc_plan_series(&plan, query, &work, collect, &terms)
                                           : tc_plan_count(values->values, &plan, query, &work);
    if (status != TC_OK)
        tc_integers_clear(values);
    else if (query->series)
        ck_assert_uint_eq(terms.count, values->length);
    return status;
}

tc_status test_run_engine(tc_integers *values, const tc_engine *engine, const tc_query *query,
                          tc_machine machine)
{
    tc_error error;
    return run_engine(values, engine, query, machine, &error);
}

static void expect_values(mpz_srcptr found, const tc_engine *engine, const tc_engine *reference,
                          const tc_task *task, mpz_srcptr modulus)
{
    tc_error error = {""};
    tc_integers expected = {0};
    const tc_query query = {.task = task};
    const tc_engine *oracle = tc_board_volume(&task->board) ? reference : &tc_backtrack_engine;
    ck_assert_msg(run_engine(&expected, oracle, &query, test_machine(TC_SIMD_NONE, 1), &error) ==
                      TC_OK,
                  "%s on %s: %s", oracle->name, tc_task_name(task).text, error.message);
    for (size_t k = 0; k < expected.length; k++) {
        if (modulus)
            mpz_mod(expected.values + k, expected.values + k, modulus);
        if (mpz_cmp(found + k, expected.values + k) == 0)
            continue;
        tc_buffer text = {0};
        tc_task_describe(&text, task);
        gmp_snprintf(error.message, sizeof error.message, "%s gives %Zd and %s %Zd at %zu on %s",
                     engine->name, found + k, oracle->name, expected.values + k, k, text.text);
        ck_abort_msg("%s", error.message);
    }
    tc_integers_clear(&expected);
}

void test_engines_agree(const tc_engine *engine, const tc_engine *reference, const tc_query *query,
                        tc_machine machine)
{
    tc_error error = {""};
    tc_integers found = {0};
    ck_assert_msg(run_engine(&found, engine, query, machine, &error) == TC_OK, "%s on %s: %s",
                  engine->name, tc_task_name(query->task).text, error.message);
    const tc_series *series = query->series;
    tc_task task = *query->task;
    for (uint64_t i = 0; i < (series ? series->terms : 1); i++) {
        if (series)
            task.board.size[series->axis] = series->first + i * series->step;
        expect_values(found.values + i, engine, reference, &task, query->modulus);
    }
    tc_integers_clear(&found);
}
