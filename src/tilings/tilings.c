/* The tilings themselves: listed in order, drawn at random, or any one. */
#include "tilings/tilings.h"

#include "engine/sampler/sampler.h"
#include "problem/problem.h"
#include "reduce/reductions.h"

/* A walk that finds nothing for this long is lost among dead ends, and counting is quicker. */
enum { STEPS_PER_TICK = 1 << 18, PATIENCE_TICKS = 64, MAX_WALKED_START = 1000 };

tc_status tc_view(tc_viewer view, tc_status (*action)(tc_viewer *view), const tc_problem *problem,
                  const tc_options *options, tc_error *error)
{
    atomic_bool cancelled;
    tc_error scratch;
    TC_TRY(tc_keys_check(problem->keys, view.command, error));
    view.problem = problem;
    view.work = tc_work_start(options, tc_reductions, &cancelled, error ? error : &scratch);
    tc_work_begin(&view.work);
    view.run = tc_work_run(&view.work);
    tc_status status =
        tc_make_task(&view.task, problem, (tc_task_choice){.form = TC_ONLY_TASK}, &view.run);
    status = tc_work_verdict(&view.work, status == TC_OK ? action(&view) : status, &view.task);
    tc_canvas_free(view.canvas);
    tc_task_clear(&view.task);
    return status;
}

/* A split has the same tilings as a count. No method applies to the counts on the way to them. */
static tc_status ask_for_tilings(tc_viewer *view)
{
    if (view->task.tally != TC_TALLY_COUNT && view->task.tally != TC_TALLY_SPLIT)
        return tc_fail(view->run.error, TC_UNSUPPORTED,
                       "tilings are drawn without a statistic; leave it out");
    view->task.tally = TC_TALLY_COUNT;
    view->task.statistics = 0;
    view->work.method = NULL;
    view->work.alternate = false;
    return TC_OK;
}

/* The canvas paints nothing that is not a tiling, so a slip in any way of drawing is caught. */
static tc_status hand_over(tc_viewer *view, const tc_tiling *tiling)
{
    if (tiling)
        return view->receive(view->context, tiling);
    TC_TRY(tc_run_tick(&view->run, 1));
    return tc_fail(view->run.error, TC_MISMATCH, "the pieces found do not tile %s",
                   tc_task_name(&view->task).text);
}

static tc_status show(void *context, const tc_placement *pieces, size_t count)
{
    tc_viewer *view = context;
    if (!view->canvas)
        TC_TRY(tc_canvas_new(&view->canvas, &view->task, view->run.error));
    return hand_over(view, tc_canvas_paint(view->canvas, pieces, count, &view->run));
}

/* Whether it is plain that there is no tiling, or just the one that has no pieces. */
static bool needs_no_pieces(unsigned *tilings, const tc_task *task)
{
    return tc_is_obvious(task, tilings) &&
           (!*tilings || !tc_task_is_domino_rectangle(task) || !tc_board_volume(&task->board));
}

/* ---- Lists ---- */

typedef struct list_request {
    mpz_srcptr skipped;
    uint64_t limit;
} list_request;

/* Walks to the next tiling, which has this rank. */
static tc_status advance(bool *found, tc_search *search, mpz_srcptr rank, bool can_seek,
                         tc_work *work)
{
    for (unsigned ticks = 1;; ticks++) {
        uint64_t steps = STEPS_PER_TICK;
        const tc_outcome outcome = tc_search_next(search, &steps);
        *found = outcome == TC_SEARCH_FOUND;
        if (outcome != TC_SEARCH_PAUSED)
            return TC_OK;
        TC_TRY(tc_work_tick(work, 0));
        if (ticks == PATIENCE_TICKS && can_seek)
            TC_TRY(tc_seek(search, rank, work));
    }
}

/* `moves` has 1 more than the move that each of the pieces was last made from. */
static tc_status show_path(tc_viewer *view, const tc_search *search, tc_placement *pieces,
                           uint32_t *moves)
{
    size_t count = 0;
    for (size_t depth = 0; depth < search->depth; depth++) {
        if (moves[count] != search->path[depth] + 1)
            pieces[count] = tc_search_piece(search, depth);
        moves[count] = search->path[depth] + 1;
        count += pieces[count].tile != TC_NO_PIECE;
    }
    return show(view, pieces, count);
}

static tc_status list(tc_viewer *view)
{
    const list_request *request = view->request;
    const tc_task *task = &view->task;
    TC_TRY(ask_for_tilings(view));
    TC_TRY(tc_require_features(task, tc_backtrack_engine.draws, "list", view->run.error));
    if (!request->limit || tc_task_is_impossible(task))
        return TC_OK;
    TC_SCOPED(tc_search_clear) tc_search search = {0};
    TC_TRY(tc_search_init(&search, task, &view->run));
    TC_SCOPED(tc_free_at) uint32_t *moves = tc_alloc_zero(search.moves.volume, sizeof *moves);
    TC_SCOPED(tc_free_at) tc_placement *pieces = tc_alloc(search.moves.volume, sizeof *pieces);
    if (!moves || !pieces)
        return tc_out_of_memory(view->run.error);
    const bool can_seek = tc_task_is_within(task, TC_RECOUNTABLE & ~(TC_WEIGHTS | TC_BY_PLACE)) &&
                          search.moves.count > 0;
    TC_INTEGER(rank);
    if (can_seek && mpz_cmp_ui(request->skipped, MAX_WALKED_START) > 0) {
        mpz_set(rank, request->skipped);
        TC_TRY(tc_seek(&search, rank, &view->work));
    }
    for (uint64_t shown = 0; shown < request->limit; mpz_add_ui(rank, rank, 1)) {
        bool found;
        TC_TRY(advance(&found, &search, rank, can_seek, &view->work));
        if (!found)
            break;
        if (mpz_cmp(rank, request->skipped) >= 0) {
            TC_TRY(show_path(view, &search, pieces, moves));
            shown++;
        }
    }
    return TC_OK;
}

tc_status tc_list(const tc_problem *problem, mpz_srcptr start, uint64_t limit,
                  const tc_options *options, tc_tiling_fn receive, void *context, tc_error *error)
{
    if (start && mpz_sgn(start) <= 0)
        return tc_fail(error, TC_INVALID, "tilings are numbered from 1, so none is the 0th");
    TC_INTEGER(skipped);
    if (start)
        mpz_sub_ui(skipped, start, 1);
    list_request request = {skipped, limit};
    return tc_view((tc_viewer){"list", &request, receive, context}, list, problem, options, error);
}

static tc_status count_listed(tc_viewer *view)
{
    TC_TRY(ask_for_tilings(view));
    view->work.method = view->work.options->method;
    TC_TRY(tc_task_level_weights(&view->task, &view->run));
    return tc_evaluate(view->request, &view->task, NULL, &view->work);
}

tc_status tc_count_listed(mpz_t count, const tc_problem *problem, const tc_options *options,
                          tc_error *error)
{
    return tc_view((tc_viewer){"list", count}, count_listed, problem, options, error);
}

/* ---- Samples ---- */

/* Without a receiver they are not drawn, but only named and priced. */
typedef struct sample_request {
    uint64_t count;
    tc_random random;
    tc_result forecast;
} sample_request;

/* A cost that is rough is not told. */
static void note_method(sample_request *request, const char *method, const char *engine,
                        const tc_cost *cost, uint64_t times)
{
    request->forecast.method = method;
    request->forecast.engine = engine;
    request->forecast.seconds = cost->rough ? -1 : cost->seconds * (double)times;
    request->forecast.bytes = cost->rough ? -1 : cost->bytes;
}

static tc_status draw_whole_boards(tc_viewer *view, sample_request *request, const tc_sampler *way)
{
    const tc_task *task = &view->task;
    const tc_run *run = &view->run;
    const tc_plan plan = {.method = way->name, .cost = way->cost};
    note_method(request, way->name, "sampler", &way->cost, request->count);
    TC_TRY(tc_plan_check_limits(&plan, &(tc_query){.task = task}, &view->work));
    TC_TRY(tc_board_check_drawable(&task->board, run->error));
    if (!view->receive)
        return TC_OK;
    TC_TRY(tc_canvas_new(&view->canvas, task, run->error));
    const size_t volume = tc_board_volume(&task->board);
    TC_TRY_SCRATCH(uint8_t, links, volume, run->error);
    tc_meter meter = {.expected = (double)request->count};
    for (uint64_t i = 0; i < request->count; i++) {
        TC_TRY(way->draw(memset(links, 0, volume), &task->board, &request->random, run));
        TC_TRY(tc_meter_spend(&meter, run, 8 * volume + 64, 1));
        TC_TRY(hand_over(view, tc_canvas_paint_pairs(view->canvas, links)));
    }
    return TC_OK;
}

/* Without counting where an engine can, and otherwise by a uniform rank. A forecast asks each
 * engine for no tilings, and so learns which would draw them. */
static tc_status draw_pieces(tc_viewer *view, sample_request *request)
{
    const tc_task *task = &view->task;
    const uint64_t count = request->count;
    for (const tc_engine *const *row = tc_engines; *row; row++)
        if ((*row)->sample && tc_task_is_within(task, (*row)->draws)) {
            note_method(request, "coupling from the past", (*row)->name, &(tc_cost){.rough = true},
                        0);
            const tc_status status = (*row)->sample(
                task, &request->random, view->receive ? count : 0, &view->run, show, view);
            if (status != TC_UNSUPPORTED)
                return status;
        }
    tc_ranking_plan plan;
    TC_TRY(tc_plan_ranking(&plan, task, !view->receive, &view->work));
    tc_plan *counts = &plan.count;
    const bool cuts = plan.recounts && tc_task_is_within(task, TC_FLAT_REGIONS);
    /* Cuts cost a count for each cell of a line or two, not for an eighth of the board. */
    if (cuts)
        counts->cost.seconds *=
            8 / fmin((double)task->board.size[TC_ROW], (double)task->board.size[TC_COL]);
    note_method(request, plan.recounts ? "rank, by recounting" : "rank",
                counts->engine ? counts->engine->name : "", &counts->cost,
                plan.recounts ? count : 1);
    if (counts->engine)
        TC_TRY(tc_plan_check_limits(counts, &(tc_query){.task = task}, &view->work));
    if (!view->receive)
        return TC_OK;
    const tc_ranks ranks = {count, false, tc_draw_rank, &request->random};
    if (!cuts)
        return tc_unrank(&plan, task, &ranks, &view->work, show, view);
    for (uint64_t i = 0; i < count; i++)
        TC_TRY(tc_draw_by_cuts(task, &request->random, &view->work, show, view));
    return TC_OK;
}

static tc_status draw_by_any_method(tc_viewer *view, sample_request *request)
{
    unsigned tilings;
    if (needs_no_pieces(&tilings, &view->task)) {
        for (uint64_t i = 0; tilings && view->receive && i < request->count; i++)
            TC_TRY(show(view, NULL, 0));
        return tilings ? TC_OK : TC_INVALID;
    }
    const tc_sampler way = tc_choose_sampler(&view->task);
    return way.draw ? draw_whole_boards(view, request, &way) : draw_pieces(view, request);
}

static tc_status sample(tc_viewer *view)
{
    const tc_task *task = &view->task;
    tc_error *error = view->run.error;
    TC_TRY(ask_for_tilings(view));
    if (task->up_to_symmetry)
        return tc_fail(error, TC_UNSUPPORTED,
                       "samples are uniform over tilings, not classes; leave out --up-to-symmetry");
    if (tc_tiles_have_negative_weights(&task->tiles))
        return tc_fail(error, TC_UNSUPPORTED,
                       "in a sample a weight is a number of colours, so none may be negative");
    const tc_status status = draw_by_any_method(view, view->request);
    if (status == TC_INVALID && !view->canvas)
        return tc_fail(error, status, "%s has no tilings", tc_task_name(task).text);
    return status;
}

tc_status tc_sample(const tc_problem *problem, uint64_t seed, uint64_t count,
                    const tc_options *options, tc_tiling_fn receive, void *context, tc_error *error)
{
    sample_request request = {count, tc_random_seeded(seed)};
    return tc_view((tc_viewer){"sample", &request, receive, context}, sample, problem, options,
                   error);
}

tc_status tc_explain_sample(const tc_problem *problem, uint64_t count, const tc_options *options,
                            tc_result_fn receive, void *context, tc_error *error)
{
    tc_error cause = {""};
    sample_request request = {count, .forecast = {.label = tc_problem_label(problem),
                                                  .method = "inspection",
                                                  .kernel = tc_simd_name(TC_SIMD_NONE),
                                                  .agreed = "",
                                                  .digits = -1,
                                                  .engine = ""}};
    tc_result *result = &request.forecast;
    result->status = tc_view((tc_viewer){"sample", &request}, sample, problem, options, &cause);
    if (result->status != TC_OK && (result->status != TC_LIMIT || !*result->engine))
        return tc_fail(error, result->status, "%s", cause.message);
    result->message = result->status == TC_OK ? "" : cause.message;
    return receive(context, result);
}

/* ---- Any one ---- */

static tc_status solve(tc_viewer *view)
{
    tc_task *task = &view->task;
    TC_TRY(ask_for_tilings(view));
    task->up_to_symmetry = task->rotations_only = false;
    unsigned tilings;
    if (needs_no_pieces(&tilings, task))
        return tilings ? show(view, NULL, 0) : TC_OK;
    tc_status status = TC_UNSUPPORTED;
    for (int briefly = 1; briefly >= 0; briefly--)
        for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
            if ((*row)->find &&
                tc_require_features(task, (*row)->draws, "solve", view->run.error) == TC_OK)
                status = (*row)->find(task, briefly, &view->run, show, view);
    return status == TC_INVALID && !view->canvas ? TC_OK : status;
}

tc_status tc_find_tiling(const tc_problem *problem, const tc_options *options, tc_tiling_fn receive,
                         void *context, tc_error *error)
{
    return tc_view((tc_viewer){"solve", NULL, receive, context}, solve, problem, options, error);
}
