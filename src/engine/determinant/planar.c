/* The determinant engine for any cover whose placements are pairs: dominoes and lozenges under
 * weights, statistics and symmetries, and planar graphs.
 *
 * The items are the vertices of a graph, the placements its edges, and the solutions its perfect
 * matchings. Each of those is one term of the Pfaffian of the graph's skew matrix. Kasteleyn showed
 * that the edges of a planar graph can be directed so that all the terms have one sign. On a square
 * with corners 1, 2, 3, 4, direct 1-2, 2-3, 3-4 and 1-4: a12 a34 - a13 a24 + a14 a23 = 1 - 0 + 1.
 *
 * An edge's entry is its weight. To split the count it is also multiplied by z to the power of its
 * score, and the polynomial is interpolated. A total is a derivative, and an extreme keeps only the
 * edges that serve it. Under a symmetry the cover is that of the quotient, which is planar too. */
#include <math.h>

#include "base/memory.h"
#include "cover/guess.h"
#include "engine/determinant/pfaffian.h"

enum {
    WIDEST_LEFT_TO_A_SWEEP = 8,
    DRAWN = TC_FLAT_REGIONS | TC_SOLID | TC_OTHER_TILES | TC_WEIGHTS | TC_BY_PLACE | TC_NAMES |
            TC_STAGGERED | TC_GRAPH
};

/* A task's graph, from a cover of its own. */
typedef struct job {
    tc_budget budget;
    tc_cover cover;
    tc_pfaffian pfaffian;

    /* To give tilings. */
    tc_placements_fn receive;
    void *context;
    uint32_t *placements;
    tc_placement *pieces;
} job;

static tc_status lower(job *own)
{
    const tc_task *task = own->pfaffian.query.task;
    const tc_lowering how = {.order = TC_SWEEP_LISTING, .whole_pieces = true};
    TC_TRY(tc_cover_lower(&own->cover, task, how, &own->budget));
    return tc_pair_graph_of_cover(&own->pfaffian.graph, &own->cover, task, &own->budget);
}

static void release(void *prepared)
{
    job *own = prepared;
    tc_cover_clear(&own->cover, &own->budget);
    tc_budget_clear(&own->budget);
}

static tc_status finish(job *own, tc_status status)
{
    release(own);
    return status;
}

/* Single cells must all lie on one face, which on a board takes weights that ban the others. */
static tc_status accept_tiles(const tc_task *task, bool or_single_cells, tc_error *error)
{
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++)
        if (tile->area != 2 && (tile->area != 1 || !or_single_cells))
            return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes");
    return TC_OK;
}

static tc_status accept_board(const tc_task *task, tc_error *error)
{
    const tc_board *board = &task->board;
    if (board->solid && board->size[0] > 1 && board->size[1] > 1 && board->size[2] > 1)
        return tc_fail(error, TC_UNSUPPORTED, "it counts only flat boards and planar graphs");
#ifndef HAVE_PLANARITY
    if (!tc_can_draw_edges(task))
        return tc_fail(error, TC_UNSUPPORTED, "this build has no planarity library");
#endif
    return TC_OK;
}

static tc_pfaffian_size guess_size(const tc_task *task)
{
    const tc_sweep_guess sweep = tc_guess_sweep(task, tc_sweep_axis(task));
    const double cells = sweep.cells, width = (double)tc_task_width(task);
    return (tc_pfaffian_size){
        .work = tc_guess_fronts(cells, fmin(sweep.across, sqrt(cells)), true),
        .terms = tc_pfaffians_needed(task->board.join[TC_ROW], task->board.join[TC_COL]),
        .points = task->tally == TC_TALLY_SPLIT ? ceil(width / 4) : 1,
        .width = width,
        .bits = 0.4 * cells,
        .per_window = TC_MAX_LANES,
        .vertices = cells,
        .shared_bytes = 400 * cells};
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    TC_TRY(accept_tiles(task, tc_task_features(task) & (TC_GRAPH | TC_BY_PLACE), error));
    TC_TRY(accept_board(task, error));
    TC_TRY(tc_accept_pfaffian_query(query, error));
    /* Stored residues of such a task are known by the shortcut's name and bound. */
    if (tc_task_is_within(task, tc_determinant_engine.supports) &&
        tc_determinant_engine.estimate(cost, query, machine, NULL) == TC_OK)
        return tc_fail(error, TC_UNSUPPORTED, "it leaves plain dominoes to its shortcut");
    const tc_pfaffian_size guess = guess_size(task);
    tc_price_size(cost, &guess, query->modulus, machine);
    cost->first_look = 1e-5 + 3e-7 * guess.vertices;
    cost->seconds += 2e-5 + 5e-7 * guess.vertices;
    cost->rough = true;
    return TC_OK;
}

/* Propagation needs the order of a good sweep. To find one for a graph costs more than it saves. */
static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    job *own = survey->prepared = tc_budget_alloc(&survey->budget, 1, sizeof *own);
    if (!own)
        return TC_LIMIT;
    *own = (job){.budget.run = survey->budget.run, .pfaffian.query = *query};
    if (query->task->board.lattice == TC_LATTICE_NONE) {
        TC_TRY(lower(own));
    } else {
        TC_TRY(tc_survey_lower(survey, false));
        TC_TRY(tc_pair_graph_of_cover(&own->pfaffian.graph, survey->cover, query->task,
                                      &survey->budget));
    }
    TC_TRY(tc_plan_pfaffian(&own->pfaffian));
    tc_price_pfaffian(cost, &own->pfaffian);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    (void)run;
    const job *own = query->survey->prepared;
    return tc_evaluate_pfaffian(values, &own->pfaffian, tc_planar_engine.name);
}

static tc_status match(job *own)
{
    bool found = false;
    TC_TRY(accept_tiles(own->pfaffian.query.task, false, own->budget.run->error));
    TC_TRY(lower(own));
    TC_TRY(tc_match_vertices(&found, &own->pfaffian.graph));
    if (!found)
        return tc_fail(own->budget.run->error, TC_INVALID, "it has no tiling");
    return TC_BUDGET_RESERVE(&own->budget, own->placements, own->cover.stops / 2) &&
                   TC_BUDGET_RESERVE(&own->budget, own->pieces, own->cover.stops / 2)
               ? TC_OK
               : TC_LIMIT;
}

static tc_status give_tiling(const job *own)
{
    const size_t count = tc_cover_pieces(own->pieces, &own->cover, &own->pfaffian.query.task->board,
                                         own->placements, own->cover.stops / 2);
    return own->receive(own->context, own->pieces, count);
}

static tc_status find(const tc_task *task, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context)
{
    (void)briefly;
    job own = {
        .budget.run = run, .pfaffian.query.task = task, .receive = receive, .context = context};
    const tc_pair_graph *graph = &own.pfaffian.graph;
    const tc_status status = match(&own);
    for (uint32_t v = 0, laid = 0; status == TC_OK && v < graph->vertices; v++)
        if (v < graph->partner[v])
            own.placements[laid++] = graph->edges[tc_matched_dart(graph, v) / 2].placement;
    return finish(&own, status == TC_OK ? give_tiling(&own) : status);
}

static tc_status give_samples(job *own, const tc_task *grid, tc_random *random, uint64_t samples)
{
    tc_twists twists;
    TC_TRY(match(own));
    TC_TRY(tc_twists_init(&twists, &own->pfaffian.graph, &own->cover, grid));
    for (uint64_t i = 0; i < samples; i++) {
        TC_TRY(tc_twists_draw(own->placements, &twists, random));
        TC_TRY(give_tiling(own));
    }
    return TC_OK;
}

/* On a narrow board a sweep is quicker, unless many squares can be twisted at once. */
static tc_status sample(const tc_task *task, tc_random *random, uint64_t samples, const tc_run *run,
                        tc_placements_fn receive, void *context)
{
    const tc_features features = tc_task_features(task);
    const bool is_grid = tc_task_is_within(task, TC_HOLES | TC_DIAMOND);
    if (features & TC_WEIGHTS)
        return tc_fail(run->error, TC_UNSUPPORTED, "it samples only without weights");
    if (!is_grid && (!(features & (TC_STAGGERED | TC_GRAPH)) ||
                     tc_guess_sweep(task, tc_sweep_axis(task)).across <= WIDEST_LEFT_TO_A_SWEEP))
        return tc_fail(run->error, TC_UNSUPPORTED, "a sweep suits it better");
    job own = {
        .budget.run = run, .pfaffian.query.task = task, .receive = receive, .context = context};
    return finish(&own, give_samples(&own, is_grid ? task : NULL, random, samples));
}

static tc_status give_uses(mpz_t total, tc_integers *sums, job *own, tc_use_fn receive,
                           void *context)
{
    TC_TRY(lower(own));
    TC_TRY(tc_plan_pfaffian(&own->pfaffian));
    TC_TRY(tc_integers_init(sums, own->pfaffian.width, own->budget.run->error));
    TC_TRY(tc_evaluate_pfaffian(sums->values, &own->pfaffian, NULL));
    mpz_swap(total, sums->values);
    for (uint32_t p = 0; own->pfaffian.exists && p < own->cover.placement_count; p++) {
        tc_placement piece;
        tc_cover_pieces(&piece, &own->cover, &own->pfaffian.query.task->board, &p, 1);
        TC_TRY(receive(context, &piece, sums->values + 1 + p));
    }
    return TC_OK;
}

static tc_status uses(mpz_t total, const tc_task *task, const tc_run *run, tc_use_fn receive,
                      void *context)
{
    TC_TRY(accept_tiles(task, false, run->error));
    tc_pfaffian_size guess = guess_size(task);
    tc_cost cost;
    guess.width = 1.5 * guess.vertices;
    tc_price_size(&cost, &guess, NULL, &run->machine);
    if (cost.bytes > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT,
                       "the probabilities of %s need %s and the limit is %s; raise --memory, or "
                       "estimate them with the sample command",
                       tc_task_name(task).text, tc_show_bytes(cost.bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    job own = {.budget.run = run, .pfaffian = {.query.task = task, .finds_uses = true}};
    tc_integers sums = {0};
    const tc_status status = give_uses(total, &sums, &own, receive, context);
    tc_integers_clear(&sums);
    return finish(&own, status);
}

const tc_engine tc_planar_engine = {.method = "determinant",
                                    .name = "determinant-planar",
                                    .kin = "determinant",
                                    .supports = DRAWN | TC_TALLIES | TC_INVARIANT,
                                    .draws = DRAWN,
                                    .estimate = estimate,
                                    .survey_cover = survey_cover,
                                    .release = release,
                                    .count = count,
                                    .sample = sample,
                                    .find = find,
                                    .uses = uses};
