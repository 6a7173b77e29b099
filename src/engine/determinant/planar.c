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
#include "cover/guess.h"
#include "engine/determinant/determinant.h"

enum {
    WIDEST_LEFT_TO_A_SWEEP = 8,
    DRAWN = TC_FLAT_REGIONS | TC_SOLID | TC_OTHER_TILES | TC_WEIGHTS | TC_BY_PLACE | TC_NAMES |
            TC_STAGGERED | TC_GRAPH
};

/* A task's graph, from a cover of its own if it needs one. */
typedef struct job {
    tc_budget *budget;
    tc_cover cover;
    tc_pfaffian pfaffian;

    /* To give tilings. */
    tc_placements_fn receive;
    void *context;
    tc_placement *pieces;
} job;

static tc_status make_graph(job *own, const tc_task *task)
{
    tc_pfaffian *pfaffian = &own->pfaffian;
    pfaffian->graph = (tc_pair_graph){task, own->budget};
    if (tc_task_is_within(task, TC_FLAT_REGIONS))
        return tc_pair_graph_of_squares(&pfaffian->graph, &pfaffian->factor.bits);
    const tc_lowering how = {.order = TC_SWEEP_LISTING, .whole_pieces = true};
    TC_TRY(tc_cover_lower(&own->cover, task, how, own->budget));
    return tc_pair_graph_of_cover(&pfaffian->graph, &own->cover);
}

/* Single cells must all lie on one face, which on a board takes weights that ban the others. */
static tc_status accept_tiles(const tc_task *task, bool or_single_cells, tc_error *error)
{
    for (size_t t = 0; t < task->tiles.count; t++)
        if (task->tiles.tiles[t].area != 2 && (task->tiles.tiles[t].area != 1 || !or_single_cells))
            return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes");
    return TC_OK;
}

static tc_pfaffian_size guess_size(double *cells, const tc_task *task)
{
    const tc_sweep_guess sweep = tc_guess_sweep(task, tc_sweep_axis(task));
    const double width = (double)tc_task_width(task);
    *cells = sweep.cells;
    return (tc_pfaffian_size){
        .pass = tc_guess_fronts(*cells, fmin(sweep.across, sqrt(*cells)), true),
        .terms = tc_pfaffians_needed(task->board.join[TC_ROW], task->board.join[TC_COL]),
        .points = task->tally == TC_TALLY_SPLIT ? ceil(width / 4) : 1,
        .width = width,
        .bits = 0.4 * *cells,
        .per_window = TC_MAX_LANES,
        .shared_bytes = 400 * *cells};
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    const uint64_t *size = task->board.size;
    TC_TRY(accept_tiles(task, tc_task_features(task) & (TC_GRAPH | TC_BY_PLACE), error));
    if (task->board.solid && size[0] > 1 && size[1] > 1 && size[2] > 1)
        return tc_fail(error, TC_UNSUPPORTED, "it counts only flat boards and planar graphs");
#ifndef HAVE_PLANARITY
    if (!tc_can_draw_edges(task))
        return tc_fail(error, TC_UNSUPPORTED, "this build has no planarity library");
#endif
    TC_TRY(tc_accept_pfaffian_query(query, error));
    /* Stored residues of such a task are known by the shortcut's name and bound. */
    if (tc_task_is_within(task, tc_determinant_engine.supports))
        return tc_fail(error, TC_UNSUPPORTED, "it leaves plain dominoes to its shortcut");
    double cells;
    const tc_pfaffian_size guess = guess_size(&cells, task);
    tc_price_size(cost, &guess, query->modulus, machine);
    cost->first_look = 1e-5 + 3e-7 * cells;
    cost->seconds += 2e-5 + 5e-7 * cells;
    cost->rough = true;
    return TC_OK;
}

/* Propagation needs the order of a good sweep. To find one for a graph costs more than it saves. */
static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    TC_TRY_ARRAY(&survey->budget, job, own, 1);
    survey->prepared = own;
    *own = (job){&survey->budget, .pfaffian.query = *query};
    if (query->task->board.lattice == TC_LATTICE_NONE) {
        TC_TRY(make_graph(own, query->task));
    } else {
        TC_TRY(tc_survey_lower(survey, false));
        own->pfaffian.graph = (tc_pair_graph){query->task, own->budget};
        TC_TRY(tc_pair_graph_of_cover(&own->pfaffian.graph, survey->cover));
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

static tc_status match(job *own, const tc_task *task)
{
    bool exists;
    TC_TRY(accept_tiles(task, false, own->budget->run->error));
    TC_TRY(make_graph(own, task));
    TC_TRY(tc_match_vertices(&exists, &own->pfaffian.graph));
    if (!exists)
        return tc_fail(own->budget->run->error, TC_INVALID, "it has no tiling");
    TC_TRY_RESERVE(own->budget, own->pieces, own->pfaffian.graph.vertices / 2);
    return TC_OK;
}

static tc_status give_matching(void *context)
{
    const job *own = context;
    const tc_pair_graph *graph = &own->pfaffian.graph;
    size_t count = 0;
    for (size_t v = 0; v < graph->vertices; v++)
        if (graph->mates[v] % 2 == 0)
            own->pieces[count++] = tc_edge_piece(graph, graph->mates[v] / 2);
    return own->receive(own->context, own->pieces, count);
}

static tc_status find(const tc_task *task, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context)
{
    (void)briefly;
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = run};
    job own = {&budget, .receive = receive, .context = context};
    TC_TRY(match(&own, task));
    return give_matching(&own);
}

/* On a narrow board a sweep is quicker, unless many squares can be twisted at once. */
static tc_status sample(const tc_task *task, tc_random *random, uint64_t samples, const tc_run *run,
                        tc_placements_fn receive, void *context)
{
    const tc_features features = tc_task_features(task);
    if (features & TC_WEIGHTS)
        return tc_fail(run->error, TC_UNSUPPORTED, "it samples only without weights");
    if (!tc_task_is_within(task, TC_HOLES | TC_DIAMOND) &&
        (!(features & (TC_STAGGERED | TC_GRAPH)) ||
         tc_guess_sweep(task, tc_sweep_axis(task)).across <= WIDEST_LEFT_TO_A_SWEEP))
        return tc_fail(run->error, TC_UNSUPPORTED, "a sweep suits it better");
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = run};
    job own = {&budget, .receive = receive, .context = context};
    TC_TRY(match(&own, task));
    return tc_sample_by_twists(&own.pfaffian.graph, random, samples, give_matching, &own);
}

static tc_status uses(mpz_t total, const tc_task *task, const tc_run *run, tc_use_fn receive,
                      void *context)
{
    TC_TRY(accept_tiles(task, false, run->error));
    double cells;
    tc_pfaffian_size guess = guess_size(&cells, task);
    guess.width = 1.5 * cells;
    tc_cost cost;
    tc_price_size(&cost, &guess, NULL, &run->machine);
    if (cost.bytes > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT,
                       "the probabilities of %s need %s and the limit is %s; raise --memory, or "
                       "estimate them with the sample command",
                       tc_task_name(task).text, tc_show_bytes(cost.bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = run};
    job own = {&budget, .pfaffian.finds_uses = true};
    TC_SCOPED(tc_integers_clear) tc_integers sums = {0};
    TC_TRY(make_graph(&own, task));
    TC_TRY(tc_plan_pfaffian(&own.pfaffian));
    TC_TRY(tc_integers_init(&sums, own.pfaffian.width, run->error));
    TC_TRY(tc_evaluate_pfaffian(sums.values, &own.pfaffian, NULL));
    mpz_swap(total, sums.values);
    for (uint32_t edge = 0; own.pfaffian.exists && edge + 1 < sums.length; edge++) {
        const tc_placement piece = tc_edge_piece(&own.pfaffian.graph, edge);
        TC_TRY(receive(context, &piece, sums.values + 1 + edge));
    }
    return TC_OK;
}

const tc_engine tc_planar_engine = {.method = "determinant",
                                    .name = "determinant-planar",
                                    .kin = "determinant",
                                    .supports = DRAWN | TC_TALLIES | TC_INVARIANT,
                                    .draws = DRAWN,
                                    .estimate = estimate,
                                    .survey_cover = survey_cover,
                                    .count = count,
                                    .sample = sample,
                                    .find = find,
                                    .uses = uses};
