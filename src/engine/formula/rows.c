/* The engine formula-ring: domino rectangles by Kasteleyn's product, under any modulus, with a
 * weight for each direction, and for whole rows of a table.
 *
 * Take the product over the angles of the length first. That leaves a Chebyshev polynomial, which
 * repeated doubling evaluates at a root of the width: for 2 x n the root is 1, and the values are
 * Fibonacci's numbers. The count is the product over all such roots, which chebyshev/ finds. See
 * doc/algorithms/strips.md. */
#include "engine/formula/formula.h"
#include "problem/task.h"

/* A series is a row of boards of even area, with zeros around them. */
typedef struct strip_plan {
    tc_chebyshev_row row;
    uint64_t terms;       /* with the zeros */
    uint64_t first, step; /* where the row's boards stand among them */
    tc_cost cost;
} strip_plan;

static void find_even_boards(strip_plan *plan, uint64_t width, const tc_series *series)
{
    *plan = (strip_plan){.terms = series->terms, .step = 1};
    if (width & 1 && series->step & 1) {
        plan->first = series->first & 1;
        plan->step = 2;
    } else if (width & series->first & 1) {
        plan->first = series->terms;
    }
    if (plan->first < plan->terms)
        plan->row.terms = (plan->terms - plan->first - 1) / plan->step + 1;
    plan->row.stride = plan->row.terms > 1 ? plan->step * series->step : 0;
}

/* One board is a series of one, along its longer side. */
static tc_status make_plan(strip_plan *plan, const tc_query *query, const tc_machine *machine,
                           tc_error *error)
{
    const uint64_t *size = query->task->board.size;
    const unsigned longer = size[TC_ROW] > size[TC_COL] ? TC_ROW : TC_COL;
    const tc_series series =
        query->series ? *query->series : (tc_series){longer, size[longer], 0, 1};
    const tc_shape *shapes[TC_DIRECTIONS];
    if (series.axis == TC_LAYER || tc_task_directions(shapes, query->task) != 2 ||
        !tc_task_is_within(query->task, tc_formula_ring_engine.supports))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes on a whole board");
    const bool weighted = shapes[TC_ROW]->weight || shapes[TC_COL]->weight;
    mpz_srcptr along = weighted ? tc_weight_or_one(shapes[series.axis]) : NULL;
    mpz_srcptr across = weighted ? tc_weight_or_one(shapes[!series.axis]) : NULL;
    find_even_boards(plan, size[!series.axis], &series);
    tc_chebyshev_row *row = &plan->row;
    const uint64_t length = series.first + plan->first * series.step;
    row->fixed = tc_chebyshev_of_side(size[!series.axis], across);
    row->start[0] = tc_chebyshev_of_side(length, along);
    row->start[1] = tc_chebyshev_of_side(length + row->stride, along);
    row->modulus = query->modulus;
    if (row->terms == 1)
        *row = tc_chebyshev_pair(row->fixed, row->start[0], TC_GOAL_PRODUCT, row->modulus);
    /* One board without weights is left to formula-product, which needs fewer primes. */
    const unsigned route = query->series || weighted ? query->route : TC_ROUTE_RING;
    if (row->terms)
        plan->cost = tc_chebyshev_cost(row, (tc_chebyshev_route)route, machine);
    plan->cost.residues = plan->cost.route == TC_ROUTE_PRIMES && !query->series;
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    strip_plan plan;
    TC_TRY(make_plan(&plan, query, machine, error));
    *cost = plan.cost;
    cost->seconds += 2e-8 * (double)plan.terms;
    cost->route = query->series ? 0 : cost->route; /* so that all shards go one way */
    return TC_OK;
}

/* Passes the row's terms on, with the zeros between them. */
typedef struct relay {
    const strip_plan *plan;
    const tc_run *run;
    uint64_t given, boards; /* terms so far, and how many of them had even area */
    tc_term_fn receive;
    void *context;
} relay;

static tc_status give_zeros(relay *out, uint64_t until)
{
    TC_INTEGER(zero);
    for (; out->given < until; out->given++) {
        TC_TRY(out->receive(out->context, zero));
        if (out->plan->row.terms == 0 && out->given % 65536 == 65535)
            TC_TRY(tc_run_tick(out->run, (double)out->given / (double)until));
    }
    return TC_OK;
}

static tc_status give_board(void *context, mpz_srcptr count)
{
    relay *out = context;
    TC_TRY(give_zeros(out, out->plan->first + out->boards++ * out->plan->step));
    out->given++;
    return out->receive(out->context, count);
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    strip_plan plan;
    TC_TRY(make_plan(&plan, query, &run->machine, run->error));
    relay out = {.plan = &plan, .run = run, .receive = receive, .context = context};
    const char *name = plan.cost.residues ? tc_formula_ring_engine.name : NULL;
    if (plan.row.terms)
        TC_TRY(tc_chebyshev_products(&plan.row, &plan.cost, name, run, give_board, &out));
    return give_zeros(&out, plan.terms);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    return series(query, run, tc_store_term, (void *)&values);
}

const tc_engine tc_formula_ring_engine = {.method = "formula",
                                          .name = "formula-ring",
                                          .kin = "formula",
                                          .supports = TC_WEIGHTS | TC_OTHER_TILES | TC_NAMES,
                                          .estimate = estimate,
                                          .count = count,
                                          .series = series};
