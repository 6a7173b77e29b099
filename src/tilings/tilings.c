/* The tilings themselves: listed in order, or drawn at random. */
#include <string.h>

#include "base/memory.h"
#include "engine/sampler/sampler.h"
#include "problem/definition.h"
#include "problem/family.h"
#include "problem/tiling.h"
#include "reduce/reductions.h"
#include "tilings/ranks.h"

/* A walk that finds nothing for this long is lost among dead ends, and counting is quicker. */
enum { STEPS_PER_TICK = 1 << 18, PATIENCE_TICKS = 64, MAX_WALKED_START = 1000 };

typedef struct viewer {
    tc_task task;
    tc_canvas *canvas;
    uint8_t *links; /* of a sampler's tiling */
    tc_tiling_fn receive;
    void *context;
    atomic_bool cancelled;
    tc_error scratch;
    tc_work work;
    tc_result *forecast; /* if not NULL, samples are not drawn, but named and priced here */
} viewer;

/* Needs close_viewer() even on failure. */
static tc_status open_viewer(viewer *view, const char *command, const tc_problem *problem,
                             const tc_options *options, tc_error *error)
{
    view->work =
        tc_work_start(options, tc_reductions, &view->cancelled, error ? error : &view->scratch);
    view->work.method = NULL;
    view->work.alternate = false;
    tc_work_begin(&view->work);
    TC_TRY(tc_keys_check(problem->keys, command, error));
    const tc_run run = tc_work_run(&view->work);
    TC_TRY(tc_make_task(&view->task, problem, (tc_task_choice){.form = TC_ONLY_TASK}, &run));
    if (view->task.tally != TC_TALLY_COUNT && view->task.tally != TC_TALLY_SPLIT)
        return tc_fail(error, TC_UNSUPPORTED,
                       "tilings are drawn without a statistic; leave it out");
    view->task.tally = TC_TALLY_COUNT;
    view->task.statistics = 0;
    return TC_OK;
}

static tc_status close_viewer(viewer *view, tc_status status)
{
    status = tc_work_verdict(&view->work, status, &view->task);
    tc_canvas_free(view->canvas);
    tc_free(view->links);
    tc_task_clear(&view->task);
    return status;
}

/* The canvas paints nothing that is not a tiling, so a slip in any way of drawing is caught. */
static tc_status hand_over(viewer *view, const tc_tiling *tiling)
{
    if (tiling)
        return view->receive(view->context, tiling);
    TC_TRY(tc_work_tick(&view->work, 1));
    return tc_fail(view->work.error, TC_MISMATCH, "the pieces found do not tile %s",
                   tc_task_name(&view->task).text);
}

static tc_status show(void *context, const tc_placement *pieces, size_t count)
{
    viewer *view = context;
    if (!view->canvas)
        TC_TRY(tc_canvas_new(&view->canvas, &view->task, view->work.error));
    const tc_run run = tc_work_run(&view->work);
    return hand_over(view, tc_canvas_paint(view->canvas, pieces, count, &run));
}

typedef struct lister {
    viewer view;
    tc_search search;
    tc_placement *pieces;
    uint32_t *shown; /* the moves that `pieces` stand for */
    mpz_t rank;      /* of the tiling that the walk comes to next */
    bool can_seek;
} lister;

static tc_status seek(lister *list, mpz_srcptr rank)
{
    mpz_set(list->rank, rank);
    return tc_seek(&list->search, list->rank, &list->view.work);
}

static tc_status advance(lister *list, bool *found)
{
    tc_outcome step;
    uint64_t budget = STEPS_PER_TICK;
    for (unsigned ticks = 1; (step = tc_search_next(&list->search, &budget)) == TC_SEARCH_PAUSED;
         ticks++) {
        budget = STEPS_PER_TICK;
        TC_TRY(tc_work_tick(&list->view.work, 0));
        if (ticks == PATIENCE_TICKS && list->can_seek)
            TC_TRY(seek(list, list->rank));
    }
    *found = step == TC_SEARCH_FOUND;
    mpz_add_ui(list->rank, list->rank, 1);
    return TC_OK;
}

static tc_status show_path(lister *list)
{
    const tc_search *search = &list->search;
    if (search->task->maximal || search->task->board.secondary) {
        size_t count = 0;
        for (size_t depth = 0; depth < search->depth; depth++) {
            list->pieces[count] = tc_search_piece(search, depth);
            count += list->pieces[count].tile != TC_NO_PIECE;
        }
        return show(&list->view, list->pieces, count);
    }
    for (size_t depth = 0; depth < search->depth; depth++)
        if (list->shown[depth] != search->path[depth] + 1) {
            list->shown[depth] = search->path[depth] + 1;
            list->pieces[depth] = tc_search_piece(search, depth);
        }
    return show(&list->view, list->pieces, search->depth);
}

static tc_status walk(lister *list, mpz_srcptr skipped, uint64_t limit)
{
    const tc_task *task = &list->view.task;
    const tc_run run = tc_work_run(&list->view.work);
    TC_TRY(tc_search_init(&list->search, task, &run));
    const size_t volume = list->search.moves.volume;
    list->pieces = tc_alloc(volume, sizeof *list->pieces);
    list->shown = tc_alloc_zero(volume, sizeof *list->shown);
    if (!list->pieces || !list->shown)
        return tc_out_of_memory(run.error);
    list->can_seek = tc_task_is_within(task, TC_RECOUNTABLE & ~(TC_WEIGHTS | TC_BY_PLACE)) &&
                     list->search.moves.count > 0;
    if (list->can_seek && mpz_cmp_ui(skipped, MAX_WALKED_START) > 0)
        TC_TRY(seek(list, skipped));
    for (bool found = true; limit > 0;) {
        TC_TRY(advance(list, &found));
        if (!found)
            break;
        if (mpz_cmp(list->rank, skipped) > 0) {
            TC_TRY(show_path(list));
            limit--;
        }
    }
    return TC_OK;
}

tc_status tc_list(const tc_problem *problem, mpz_srcptr start, uint64_t limit,
                  const tc_options *options, tc_tiling_fn receive, void *context, tc_error *error)
{
    if (start && mpz_sgn(start) <= 0)
        return tc_fail(error, TC_INVALID, "tilings are numbered from 1, so none is the 0th");
    lister list = {.view = {.receive = receive, .context = context}};
    mpz_t skipped;
    mpz_inits(skipped, list.rank, NULL);
    if (start)
        mpz_sub_ui(skipped, start, 1);
    tc_status status = open_viewer(&list.view, "list", problem, options, error);
    if (status == TC_OK)
        status = tc_require_features(&list.view.task, tc_backtrack_engine.draws, "list", error);
    if (status == TC_OK && limit > 0 && !tc_task_is_impossible(&list.view.task))
        status = walk(&list, skipped, limit);
    tc_search_clear(&list.search);
    tc_free(list.pieces);
    tc_free(list.shown);
    mpz_clears(skipped, list.rank, NULL);
    return close_viewer(&list.view, status);
}

static tc_status draw_rank(void *random, mpz_t rank, mpz_srcptr tilings)
{
    if (mpz_sgn(tilings) == 0)
        return TC_INVALID;
    tc_random_integer_below(random, rank, tilings);
    return TC_OK;
}

static void note_method(const viewer *view, const char *method, const char *engine,
                        const tc_cost *cost, uint64_t count)
{
    if (!view->forecast)
        return;
    view->forecast->method = method;
    view->forecast->engine = engine;
    view->forecast->seconds = cost ? cost->seconds * (double)count : -1;
    view->forecast->bytes = cost ? cost->bytes : -1;
}

static tc_status draw_whole_boards(viewer *view, const tc_sampler *way, tc_random *random,
                                   uint64_t count)
{
    const tc_task *task = &view->task;
    const tc_run run = tc_work_run(&view->work);
    const tc_plan plan = {.method = way->name, .cost = way->cost};
    note_method(view, way->name, "sampler", &way->cost, count);
    TC_TRY(tc_plan_check_limits(&plan, &(tc_query){.task = task}, &view->work));
    TC_TRY(tc_board_check_drawable(&task->board, run.error));
    if (view->forecast)
        return TC_OK;
    TC_TRY(tc_canvas_new(&view->canvas, task, run.error));
    const size_t volume = tc_board_volume(&task->board);
    if (!(view->links = tc_alloc(volume, 1)))
        return tc_out_of_memory(run.error);
    tc_meter meter = {0};
    for (uint64_t i = 0; i < count; i++) {
        memset(view->links, 0, volume);
        TC_TRY(way->draw(view->links, &task->board, random, &run));
        TC_TRY(tc_meter_add(&meter, &run, 8 * volume + 64, (double)(i + 1) / (double)count));
        TC_TRY(hand_over(view, tc_canvas_paint_pairs(view->canvas, view->links)));
    }
    return TC_OK;
}

static tc_status draw_by_rank(viewer *view, tc_random *random, uint64_t count)
{
    tc_ranking_plan plan;
    TC_TRY(tc_plan_ranking(&plan, &view->task, view->forecast, &view->work));
    const tc_plan *counts = &plan.count;
    note_method(view, plan.recounts ? "rank, by recounting" : "rank",
                counts->engine ? counts->engine->name : "",
                counts->cost.rough ? NULL : &counts->cost, plan.recounts ? count : 1);
    if (counts->engine)
        TC_TRY(tc_plan_check_limits(counts, &(tc_query){.task = &view->task}, &view->work));
    const tc_ranks ranks = {count, false, draw_rank, random};
    return view->forecast ? TC_OK : tc_unrank(&plan, &view->task, &ranks, &view->work, show, view);
}

/* Without counting where that can be done, and otherwise by a uniform rank. A forecast asks each
 * engine for no tilings, and so learns which would draw them. */
static tc_status draw_by_any_method(viewer *view, tc_random *random, uint64_t count)
{
    const tc_task *task = &view->task;
    const tc_run run = tc_work_run(&view->work);
    const tc_sampler way = tc_choose_sampler(task);
    if (way.draw)
        return draw_whole_boards(view, &way, random, count);
    tc_status status = TC_UNSUPPORTED;
    for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
        if ((*row)->sample && tc_task_is_within(task, (*row)->draws)) {
            note_method(view, "coupling from the past", (*row)->name, NULL, count);
            status = (*row)->sample(task, random, view->forecast ? 0 : count, &run, show, view);
        }
    return status == TC_UNSUPPORTED ? draw_by_rank(view, random, count) : status;
}

static tc_status draw_samples(viewer *view, uint64_t seed, uint64_t count)
{
    const tc_task *task = &view->task;
    tc_error *error = view->work.error;
    if (task->up_to_symmetry)
        return tc_fail(error, TC_UNSUPPORTED,
                       "samples are uniform over tilings, not classes; leave out --up-to-symmetry");
    if (tc_tiles_have_negative_weights(&task->tiles))
        return tc_fail(error, TC_UNSUPPORTED,
                       "in a sample a weight is a number of colours, so none may be negative");
    unsigned tilings;
    tc_status status = TC_UNSUPPORTED;
    if (tc_is_obvious(task, &tilings) && (tilings == 0 || !tc_task_is_domino_rectangle(task) ||
                                          tc_board_volume(&task->board) == 0)) {
        status = tilings ? TC_OK : TC_INVALID;
        for (uint64_t i = 0; status == TC_OK && i < count && !view->forecast; i++)
            status = show(view, NULL, 0);
    }
    tc_random random = tc_random_seeded(seed);
    if (status == TC_UNSUPPORTED)
        status = draw_by_any_method(view, &random, count);
    if (status == TC_INVALID && !view->canvas)
        return tc_fail(error, status, "%s has no tilings", tc_task_name(task).text);
    return status;
}

tc_status tc_sample(const tc_problem *problem, uint64_t seed, uint64_t count,
                    const tc_options *options, tc_tiling_fn receive, void *context, tc_error *error)
{
    viewer view = {.receive = receive, .context = context};
    tc_status status = open_viewer(&view, "sample", problem, options, error);
    if (status == TC_OK)
        status = draw_samples(&view, seed, count);
    return close_viewer(&view, status);
}

tc_status tc_explain_sample(const tc_problem *problem, uint64_t count, const tc_options *options,
                            tc_result_fn receive, void *context, tc_error *error)
{
    tc_result result = {.label = tc_problem_label(problem),
                        .message = "",
                        .method = "inspection",
                        .kernel = tc_simd_name(TC_SIMD_NONE),
                        .agreed = "",
                        .digits = -1,
                        .engine = ""};
    viewer view = {.forecast = &result};
    tc_status status = open_viewer(&view, "sample", problem, options, error);
    if (status == TC_OK)
        status = draw_samples(&view, 0, count);
    status = close_viewer(&view, status);
    if (status != TC_OK && (status != TC_LIMIT || !*result.engine))
        return status;
    const tc_error limit = status == TC_OK ? (tc_error){""} : *view.work.error;
    result.status = status;
    result.message = limit.message;
    return receive(context, &result);
}

static tc_status find_tiling(viewer *view)
{
    tc_task *task = &view->task;
    const tc_run run = tc_work_run(&view->work);
    unsigned tilings;
    task->up_to_symmetry = task->rotations_only = false;
    if (tc_is_obvious(task, &tilings) &&
        (!tilings || !tc_task_is_domino_rectangle(task) || !tc_board_volume(&task->board)))
        return tilings ? show(view, NULL, 0) : TC_OK;
    tc_status status = TC_UNSUPPORTED;
    for (int briefly = 1; briefly >= 0; briefly--)
        for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
            if ((*row)->find &&
                tc_require_features(task, (*row)->draws, "solve", run.error) == TC_OK)
                status = (*row)->find(task, briefly, &run, show, view);
    return status == TC_INVALID && !view->canvas ? TC_OK : status;
}

tc_status tc_find_tiling(const tc_problem *problem, const tc_options *options, tc_tiling_fn receive,
                         void *context, tc_error *error)
{
    viewer view = {.receive = receive, .context = context};
    const tc_status status = open_viewer(&view, "solve", problem, options, error);
    return close_viewer(&view, status == TC_OK ? find_tiling(&view) : status);
}

tc_status tc_count_listed(mpz_t count, const tc_problem *problem, const tc_options *options,
                          tc_error *error)
{
    viewer view = {0};
    tc_status status = open_viewer(&view, "list", problem, options, error);
    view.work.method = view.work.options->method;
    const tc_run run = tc_work_run(&view.work);
    if (status == TC_OK)
        status = tc_task_level_weights(&view.task, &run);
    if (status == TC_OK)
        status = tc_evaluate(count, &view.task, NULL, &view.work);
    return close_viewer(&view, status);
}
