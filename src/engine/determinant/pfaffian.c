/* Plans the Pfaffian of a graph: its scores, its signs, its bound and its elimination. */
#include "engine/determinant/determinant.h"

/* From this many points on, one prime fills the lanes, and is a window of work by itself. */
enum { POINTS_WORTH_A_WINDOW = 64 };

static bool suits_one_elimination(mpz_srcptr modulus, const tc_task *task)
{
    if (tc_tally_is_extreme(task->tally) || !mpz_fits_ulong_p(modulus) ||
        !tc_is_prime(mpz_get_ui(modulus)))
        return false;
    const uint64_t prime = mpz_get_ui(modulus);
    /* Interpolation needs enough distinct points. */
    if (task->tally == TC_TALLY_SPLIT && (prime - 1) / 2 <= tc_task_width(task))
        return false;
    const tc_join *join = task->board.join;
    if (join[TC_ROW] == TC_JOIN_TWISTED || join[TC_COL] == TC_JOIN_TWISTED)
        return prime % 4 == 1;
    return tc_pfaffians_needed(join[TC_ROW], join[TC_COL]) == 1 || prime > 2;
}

tc_status tc_accept_pfaffian_query(const tc_query *query, tc_error *error)
{
    if (query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it counts one board at a time");
    if (query->modulus && !suits_one_elimination(query->modulus, query->task))
        return tc_fail(error, TC_UNSUPPORTED, "it cannot eliminate under this modulus");
    return TC_OK;
}

/* log2 of the length of a row, where repeated edges add up. `sizes` is zeros, and is left so. */
static double row_bits(const tc_pair_graph *graph, uint32_t v, const double *bits, double *sizes)
{
    const uint32_t *first = graph->darts + graph->first[v],
                   *end = graph->darts + graph->first[v + 1];
    double most = 0, squares = 0;
    for (const uint32_t *dart = first; dart < end; dart++)
        most = fmax(most, bits[tc_dart_kind(graph, *dart)->weight]);
    for (const uint32_t *dart = first; dart < end; dart++)
        sizes[tc_dart_head(graph, *dart)] += exp2(bits[tc_dart_kind(graph, *dart)->weight] - most);
    for (const uint32_t *dart = first; dart < end; dart++) {
        double *size = &sizes[tc_dart_head(graph, *dart)];
        squares += *size * *size;
        *size = 0;
    }
    return most + log2(squares) / 2;
}

/* With every weight made positive, a Pfaffian's square is a determinant, which Hadamard bounds by
 * the lengths of the rows. The coefficients of several add up to at most 2 in size. That count
 * bounds every part of the true one. The margin is far above any rounding. */
static tc_status find_bound(tc_pfaffian *pfaffian)
{
    const tc_pair_graph *graph = &pfaffian->graph;
    double *bits = NULL, *sizes = NULL, sum = 0, score = 1;
    TC_TRY_RESERVE(graph->budget, bits, graph->weight_count);
    TC_TRY_RESERVE(graph->budget, sizes, graph->vertices);
    for (size_t w = 0; w < graph->weight_count; w++) {
        bits[w] = tc_log2(graph->weights + w);
        pfaffian->factor.is_signed |= mpz_sgn(graph->weights + w) < 0;
    }
    for (uint32_t v = 0; v < graph->vertices; v++)
        sum += row_bits(graph, v, bits, sizes) / 2;
    for (size_t k = 0; k < graph->kind_count; k++) {
        score = fmax(score, (double)llabs(graph->kinds[k].score) * (double)graph->vertices);
        pfaffian->factor.is_signed |= graph->kinds[k].score < 0;
    }
    if (graph->task->tally == TC_TALLY_TOTAL)
        sum += log2(score);
    pfaffian->factor.bits = (uint64_t)(sum * (1 + 1e-6)) + 3;
    if (pfaffian->range.count >= POINTS_WORTH_A_WINDOW)
        pfaffian->factor.primes.per_window = 1;
    tc_budget_free(graph->budget, sizes);
    return TC_OK;
}

/* Propagation divides by the weights, so none may be 0 modulo a prime. */
static bool can_propagate(const tc_pfaffian *pfaffian)
{
    const tc_pair_graph *graph = &pfaffian->graph;
    mpz_srcptr modulus = pfaffian->query.modulus;
    for (mpz_srcptr w = graph->weights; w < graph->weights + graph->weight_count; w++)
        if (modulus ? mpz_divisible_p(w, modulus) : mpz_sizeinbase(w, 2) >= TC_LANE_BITS)
            return false;
    for (uint32_t v = 0; v < graph->vertices; v++)
        if (!graph->is_white[v] && tc_vertex_degree(graph, v) > TC_STEP_SOURCES)
            return false;
    return graph->is_bipartite && !pfaffian->needs_gradient &&
           pfaffian->query.route != TC_ROUTE_FRONTS;
}

/* To plan the fronts costs as much as several passes, so propagation is held against a guess. */
static tc_status choose_elimination(tc_pfaffian *pfaffian)
{
    const tc_pair_graph *graph = &pfaffian->graph;
    const double vertices = (double)graph->vertices;
    if (can_propagate(pfaffian)) {
        TC_TRY(tc_plan_propagation(&pfaffian->propagation, &pfaffian->pass, graph));
        if (pfaffian->pass.seconds <= 2 * tc_guess_fronts(vertices, sqrt(vertices), true).seconds)
            return TC_OK;
        tc_budget_free(graph->budget, pfaffian->propagation.steps);
        pfaffian->propagation.steps = NULL;
    }
    return tc_plan_fronts(&pfaffian->fronts, &pfaffian->pass, graph);
}

/* Finds the scores to evaluate. The count at an extreme is that of the least new score. */
static tc_status weigh_scores(tc_pfaffian *pfaffian, tc_tally tally)
{
    tc_pair_graph *graph = &pfaffian->graph;
    pfaffian->range = (tc_score_range){.step = 1, .count = 1};
    if (tc_tally_is_extreme(tally)) {
        TC_TRY(tc_keep_best_edges(&pfaffian->exists, &pfaffian->best, graph,
                                  tc_tally_seeks_most(tally)));
        pfaffian->width = tally == TC_TALLY_AT_MIN || tally == TC_TALLY_AT_MAX;
        pfaffian->range.count = pfaffian->exists && pfaffian->width;
    }
    if (tc_tally_is_linear(tally) || !pfaffian->range.count)
        return TC_OK;
    return tc_find_score_range(&pfaffian->range, graph);
}

tc_status tc_plan_pfaffian(tc_pfaffian *pfaffian)
{
    tc_pair_graph *graph = &pfaffian->graph;
    const tc_task *task = graph->task;
    pfaffian->width = pfaffian->finds_uses ? 1 + graph->edge_count : tc_task_width(task);
    pfaffian->needs_gradient = pfaffian->finds_uses || task->tally == TC_TALLY_TOTAL;
    /* These primes suit every kernel, and have a square root of -1. Stored residues rely on them.
     */
    pfaffian->factor = (tc_factor){.bits = graph->cover ? 1 : pfaffian->factor.bits,
                                   .columns = 1,
                                   .primes = {TC_LANE_BITS, 4, TC_MAX_LANES}};
    TC_TRY(weigh_scores(pfaffian, task->tally));
    if (!pfaffian->range.count)
        return TC_OK;
    TC_TRY(tc_replace_loops(graph));
    TC_TRY(tc_match_vertices(&pfaffian->exists, graph));
    if (!pfaffian->exists)
        return TC_OK;
    if (graph->cover)
        TC_TRY(find_bound(pfaffian));
    if (!tc_can_draw_edges(task))
        TC_TRY(tc_orient_edges(graph));
    TC_TRY(tc_find_common_sign(&pfaffian->negative, graph));
    return choose_elimination(pfaffian);
}
