/* The calls that count: each makes an agenda, opens what stores its work, and runs it. */
#include "request/request.h"
#include "reduce/reductions.h"

/* If so, the agenda's rows are the indices. */
static bool asks_for_split_entry(tc_agenda *agenda)
{
    const tc_entry *entry = agenda->problem ? agenda->problem->entry : NULL;
    uint64_t n;
    if (!entry || entry->order != TC_ORDER_SPLIT)
        return false;
    if (agenda->request != TC_COUNT || !tc_problem_given_index(agenda->problem, &n))
        return agenda->request == TC_SEQUENCE;
    agenda->rows = (tc_range){n, n, 1};
    return true;
}

/* As a table, the id of a table is its family in m and n, which is put in `view`. */
static const tc_problem *as_table(tc_problem *view, const tc_problem *problem)
{
    tc_problem_without_entry(view, problem);
    return tc_problem_is_table(view) ? view : problem;
}

static tc_status run(tc_agenda *agenda, const tc_options *options, tc_result_fn receive,
                     void *context, tc_error *error)
{
    tc_error scratch;
    error = error ? error : &scratch;
    atomic_bool cancelled;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, error);
    agenda->limits = (tc_run){.machine = work.machine, .time_limit = work.time_limit};
    TC_TRY(tc_agenda_prepare(agenda, error));
    if (asks_for_split_entry(agenda))
        return tc_split_entry_terms(agenda->problem, agenda->rows, options, receive, context,
                                    error);
    tc_shard *shard = work.options->explain ? NULL : work.options->shard;
    tc_cache_entry *cache = NULL;
    work.cache = &cache;
    tc_checkpoint checkpoint;
    tc_status status = tc_open_stores(&checkpoint, agenda, &work, shard);
    if (status == TC_OK)
        status = tc_schedule(agenda, &work, shard, receive, context);
    if (shard)
        shard->jobs += agenda->count;
    tc_cache_clear(&work);
    const tc_status closed = tc_checkpoint_close(work.checkpoint, status == TC_OK ? error : NULL);
    return status == TC_OK ? closed : status;
}

tc_status tc_solve(const tc_problem *problem, const tc_options *options, tc_result_fn receive,
                   void *context, tc_error *error)
{
    tc_agenda agenda = {.request = TC_COUNT, .count = 1, .problem = problem};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_sequence(const tc_problem *family, tc_range range, const tc_options *options,
                      tc_result_fn receive, void *context, tc_error *error)
{
    tc_agenda agenda = {.request = TC_SEQUENCE, .problem = family, .rows = range};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_table(const tc_problem *problem, tc_range rows, tc_range cols,
                   const tc_options *options, tc_result_fn receive, void *context, tc_error *error)
{
    /* Stored work numbers every entry of a table. */
    const bool antidiagonals =
        options && options->antidiagonals && !options->shard && !options->checkpoint;
    tc_problem view;
    tc_agenda agenda = {.request = TC_TABLE,
                        .problem = as_table(&view, problem),
                        .rows = rows,
                        .cols = cols,
                        .antidiagonals = antidiagonals};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_triangle(const tc_problem *problem, tc_range rows, tc_range cols,
                      const tc_options *options, tc_result_fn receive, void *context,
                      tc_error *error)
{
    tc_problem view;
    tc_agenda agenda = {
        .request = TC_TRIANGLE, .problem = as_table(&view, problem), .rows = rows, .cols = cols};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_solve_all(const tc_job *jobs, size_t count, const tc_options *options,
                       tc_result_fn receive, void *context, tc_error *error)
{
    tc_agenda agenda = {.request = TC_BATCH, .count = count, .jobs = jobs};
    return run(&agenda, options, receive, context, error);
}

typedef struct answer {
    mpz_ptr count;
    tc_status status;
    tc_error cause;
} answer;

static tc_status take_answer(void *context, const tc_result *result)
{
    answer *taken = context;
    taken->status = result->status;
    if (result->status != TC_OK)
        tc_set_message(&taken->cause, "%s", result->message);
    if (result->length)
        mpz_set(taken->count, result->values);
    else if (result->status == TC_OK)
        taken->status = tc_fail(&taken->cause, TC_INVALID,
                                "there is no tiling, and so no least or greatest value");
    return TC_OK;
}

tc_status tc_count(mpz_t count, const tc_problem *problem, const tc_options *options,
                   tc_error *error)
{
    if (tc_problem_is_split(problem) || (options && (options->explain || options->shard)))
        return tc_fail(error, TC_INVALID,
                       "a split, explained or sharded count is not one number; use tc_solve");
    answer taken = {.count = count};
    TC_TRY(tc_solve(problem, options, take_answer, &taken, error));
    return taken.status == TC_OK ? TC_OK : tc_fail(error, taken.status, "%s", taken.cause.message);
}

/* The shortest way to a count: its task is written out, so nothing is parsed. */
tc_status tc_count_dominoes(mpz_t count, uint64_t rows, uint64_t cols)
{
    /* A small board is counted long before the system could be asked for its cores and memory. */
    enum { SMALL_SIDE = 64 };
    static const tc_options for_small_boards = {.threads = 1, .memory = 32 << 20};
    const tc_task task = {.board.size = {rows, cols, 1}, .tiles = tc_plain_dominoes()};
    atomic_bool cancelled;
    tc_error error;
    const tc_options *options = rows < SMALL_SIDE && cols < SMALL_SIDE ? &for_small_boards : NULL;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, &error);
    TC_INTEGER(found);
    TC_TRY(tc_evaluate(found, &task, NULL, &work));
    mpz_swap(count, found);
    return TC_OK;
}
