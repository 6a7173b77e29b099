/* Cross-checks every engine and kernel on this machine, on problems that it makes up. */
#include <stdio.h>

#include "plan/plan.h"
#include "problem/problem.h"
#include "reduce/reductions.h"
#include "store/store.h"

/* An engine sits out a problem that would take it longer than this. */
#define PATIENCE_SECONDS 0.05
#define GUESS_ERROR 4

typedef struct topic {
    const char *title, *options;
    unsigned low, high; /* the sides */
    unsigned problems;
} topic;

static const topic topics[] = {
    {"small rectangles", "", 2, 6, 12},
    {"three rows", "", 3, 3, 6},
    {"wide rectangles", "", 10, 18, 4},
    {"large rectangles", "", 40, 160, 4},
    {"rectangles under a prime", "--mod 10^9+7", 3, 60, 8},
    {"rectangles under a composite", "--mod 6^30", 3, 14, 6},
    {"boards with holes", "--hole 2,2 --hole 3,4", 4, 12, 6},
    {"cylinders", "--wrap cylinder", 2, 7, 5},
    {"tori", "--wrap torus", 2, 6, 5},
    {"Moebius strips", "--wrap mobius", 2, 6, 5},
    {"Klein bottles", "--wrap klein", 2, 6, 5},
    {"monomers and dimers", "--tiles monomino,domino", 2, 10, 8},
    {"trominoes, by tile", "--tiles trominoes,monomino:0..2 --by L3", 2, 4, 5},
};

typedef struct trial {
    const char *line;
    tc_query query;
    tc_integers first, latest;
    const tc_engine *witness; /* that gave `first` */
    uint64_t comparisons;
    uint64_t engines_compared; /* a bit for each row of the table */
} trial;

/* With `shared`, by the route that shards would take, if that is another. False if the engine sits
 * out. A survey takes time, so it is spared where even the guess is far too slow. */
static bool plan_engine(tc_plan *plan, const trial *test, size_t row, bool shared,
                        const tc_work *work)
{
    tc_shard many = {.parts = UINT32_MAX};
    tc_work planning = *work;
    planning.method = tc_engines[row]->name;
    planning.barred = (tc_ways){~tc_engine_row(tc_engines[row]), UINT32_MAX};
    planning.shard = shared ? &many : NULL;
    if (tc_plan_by_method(plan, &test->query, &planning) != TC_OK ||
        plan->cost.seconds > GUESS_ERROR * PATIENCE_SECONDS)
        return false;
    planning.forecasting = true;
    return tc_plan_by_method(plan, &test->query, &planning) == TC_OK &&
           plan->cost.seconds <= PATIENCE_SECONDS && (!shared || plan->cost.residues) &&
           (work->machine.simd == TC_SIMD_NONE || plan->cost.vectorised);
}

static tc_status try_engine(trial *test, size_t row, bool shared, tc_work *work)
{
    const tc_engine *engine = tc_engines[row];
    tc_plan plan;
    if (!plan_engine(&plan, test, row, shared, work))
        return TC_OK;
    tc_integers *values = test->witness ? &test->latest : &test->first;
    tc_integers_clear(values);
    TC_TRY(tc_integers_init(values, tc_task_width(test->query.task), work->error));
    /* A guess may be far out, so it is held to its word. */
    work->time_limit = plan.cost.rough ? PATIENCE_SECONDS : 0;
    tc_work_begin(work);
    const tc_status status = tc_plan_count(values->values, &plan, &test->query, work);
    if (status == TC_CANCELLED && !atomic_load(work->cancelled))
        return TC_OK;
    TC_TRY(status);
    test->witness = test->witness ? test->witness : engine;
    for (size_t k = 0; k < values->length; k++)
        if (mpz_cmp(values->values + k, test->first.values + k) != 0)
            return tc_fail(work->error, TC_MISMATCH, "%s with kernel %s disagrees with %s on %s",
                           engine->name, tc_simd_name(work->machine.simd), test->witness->name,
                           test->line);
    test->comparisons += values != &test->first;
    test->engines_compared |= (uint64_t)1 << row;
    return TC_OK;
}

static tc_status try_everything(trial *test, const tc_work *work)
{
    for (size_t row = 0; tc_engines[row]; row++)
        for (tc_simd simd = TC_SIMD_NONE; simd <= work->machine.simd; simd++) {
            tc_work part = *work;
            part.machine.simd = simd;
            TC_TRY(tc_work_tick(&part, 0));
            TC_TRY(try_engine(test, row, false, &part));
            TC_TRY(try_engine(test, row, true, &part));
        }
    return TC_OK;
}

static tc_status try_problem(trial *test, const char *line, const tc_work *work)
{
    tc_problem *problem;
    TC_TRY(tc_problem_parse(&problem, line, work->error));
    tc_task task;
    tc_status status = tc_only_task(&task, problem, work->error);
    test->line = line;
    test->query = (tc_query){.task = &task, .modulus = tc_problem_modulus(problem)};
    test->witness = NULL;
    if (status == TC_OK)
        status = try_everything(test, work);
    test->query.task = NULL;
    tc_integers_clear(&test->first);
    tc_integers_clear(&test->latest);
    tc_task_clear(&task);
    tc_problem_free(problem);
    return status;
}

static tc_status try_topic(const topic *subject, tc_random *random, const tc_work *work)
{
    trial test = {0};
    char line[128];
    for (unsigned i = 0; i < subject->problems; i++) {
        const uint64_t choices = subject->high - subject->low + 1;
        const uint64_t rows = subject->low + tc_random_below(random, choices);
        const uint64_t cols = subject->low + tc_random_below(random, choices == 1 ? 30 : choices);
        snprintf(line, sizeof line, "%" PRIu64 "x%" PRIu64 " %s", rows, cols + rows * cols % 2,
                 subject->options);
        TC_TRY(try_problem(&test, line, work));
    }
    tc_error names = {""};
    for (size_t row = 0; tc_engines[row]; row++)
        if (test.engines_compared >> row & 1)
            tc_set_message(&names, "%s%s%s", names.message, *names.message ? ", " : "",
                           tc_engines[row]->name);
    if (test.comparisons == 0)
        return tc_fail(work->error, TC_UNCHECKED, "nothing could be compared on %s",
                       subject->title);
    tc_note(work->options, "%s: %" PRIu64 " comparisons agree (%s)", subject->title,
            test.comparisons, names.message);
    return TC_OK;
}

tc_status tc_selftest(const tc_options *options, tc_error *error)
{
    tc_error scratch;
    atomic_bool cancelled;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, error ? error : &scratch);
    work.alternate = false;
    tc_random random = tc_random_seeded(1);
    const size_t count = sizeof topics / sizeof *topics;
    for (size_t i = 0; i < count; i++) {
        const double reached = (double)i / (double)count;
        const tc_work part = tc_work_part(&work, reached, reached);
        TC_TRY(try_topic(&topics[i], &random, &part));
    }
    return TC_OK;
}
