/* Domino rectangles by Kasteleyn's product, under any modulus, with a weight for each direction,
 * and for whole rows of a table.
 *
 * Take the product over the angles of the length first. That leaves a Chebyshev polynomial, which
 * repeated doubling evaluates at a root of the width: for 2 x n the root is 1, and the values are
 * Fibonacci's numbers. The count is the product over all such roots. It is either a norm from the
 * ring that they generate, which needs no division and so suits any modulus, or is found modulo
 * primes that hold them. See doc/algorithms/strips.md. */
#include "engine/formula/ring/row.h"

#include <math.h>

#include "problem/directions.h"

typedef enum ring_route {
    ROUTE_SINGLY = 1, /* each board apart, in the ring of its shorter side */
    ROUTE_STEPPING,   /* from one length to the next, in the ring of the width */
    ROUTE_PRIMES      /* exact, by row.h */
} ring_route;

/* A series is its boards of even area, with zeros around them. */
typedef struct ring_plan {
    tc_row row;
    uint64_t terms;       /* with the zeros */
    uint64_t first, step; /* where the row's boards stand among them */
    ring_route route;
    tc_cost cost;
} ring_plan;

/* Sets the row's width and weights, for a strip that grows along `axis`. */
static tc_status accept(tc_row *row, const tc_task *task, unsigned axis, tc_error *error)
{
    const tc_shape *shapes[TC_DIRECTIONS];
    if (axis == TC_LAYER || !tc_task_is_within(task, tc_formula_ring_engine.supports) ||
        tc_task_directions(shapes, task) != 2)
        return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes on a whole board");
    const tc_shape *along = shapes[axis], *across = shapes[!axis];
    *row = (tc_row){.width = task->board.size[!axis]};
    if (along->weight || across->weight)
        row->along = tc_weight_or_one(along), row->across = tc_weight_or_one(across);
    return TC_OK;
}

static ring_plan even_boards(const tc_row *strip, const tc_series *series)
{
    const uint64_t width = strip->width;
    ring_plan plan = {.row = *strip, .terms = series->terms, .step = 1};
    if (width & 1 && series->step & 1) {
        plan.first = series->first & 1;
        plan.step = 2;
    } else if (width & series->first & 1) {
        plan.first = series->terms;
    }
    const uint64_t terms =
        plan.first < plan.terms ? (plan.terms - plan.first - 1) / plan.step + 1 : 0;
    plan.row.first = series->first + plan.first * series->step;
    plan.row.step = terms > 1 ? plan.step * series->step : 0;
    plan.row.terms = terms;
    return plan;
}

static tc_chebyshev side_of(uint64_t cells, mpz_srcptr weight)
{
    tc_chebyshev polynomial = tc_chebyshev_of_path(cells);
    polynomial.weight = weight;
    return polynomial;
}

/* Every other length has the same parity, and a degree that is higher by the step. */
static tc_chebyshev_row as_products(const tc_row *row)
{
    return (tc_chebyshev_row){
        .fixed = side_of(row->width, row->across),
        .centre = 4,
        .start = {side_of(row->first, row->along), side_of(tc_row_length(row, 1), row->along)},
        .stride = row->step,
        .terms = row->terms};
}

static tc_cost as_cost(tc_chebyshev_cost cost, double times)
{
    return (tc_cost){
        .seconds = cost.seconds * times, .bytes = cost.bytes, .vectorised = cost.vectorised};
}

/* The route that is asked for; or the quickest that fits, or else the leanest. */
static void consider(ring_plan *plan, ring_route route, tc_cost cost, unsigned asked,
                     const tc_machine *machine)
{
    const double memory = (double)machine->memory;
    const bool better = plan->cost.bytes > memory
                            ? cost.bytes < plan->cost.bytes && isfinite(cost.seconds)
                            : cost.bytes <= memory && cost.seconds <= plan->cost.seconds;
    if (asked ? route == asked : better) {
        plan->route = route;
        plan->cost = cost;
    }
}

/* One board without weights is left to formula-product, which needs fewer primes. */
static void choose_route(ring_plan *plan, mpz_srcptr modulus, unsigned asked,
                         const tc_machine *machine)
{
    const tc_row *row = &plan->row;
    plan->route = ROUTE_SINGLY;
    if (row->terms == 0)
        return;
    const uint64_t last = tc_row_length(row, row->terms - 1);
    plan->cost =
        as_cost(tc_chebyshev_product_cost(side_of(row->width, row->across),
                                          side_of(last, row->along), 4, modulus, machine->simd),
                (double)row->terms);
    if (row->terms > 1) {
        const tc_chebyshev_row products = as_products(row);
        consider(plan, ROUTE_STEPPING,
                 as_cost(tc_chebyshev_products_cost(&products, modulus, machine->simd), 1), asked,
                 machine);
    }
    if (!modulus && (row->terms > 1 || row->along))
        consider(plan, ROUTE_PRIMES, tc_row_cost(row, false, machine), asked, machine);
    plan->cost.bits = tc_row_bits(row, (double)last);
    if (!modulus && plan->cost.bits > 0x1p36) /* GMP holds no integer of 2^37 bits */
        plan->cost.seconds = INFINITY;
}

/* One board is a series of one, along its longer side. */
static tc_status make_plan(ring_plan *plan, const tc_query *query, const tc_machine *machine,
                           tc_error *error)
{
    const uint64_t *size = query->task->board.size;
    const unsigned longer = size[TC_ROW] > size[TC_COL] ? TC_ROW : TC_COL;
    const tc_series one = {longer, size[longer], 0, 1};
    const tc_series *series = query->series ? query->series : &one;
    tc_row strip;
    TC_TRY(accept(&strip, query->task, series->axis, error));
    *plan = even_boards(&strip, series);
    choose_route(plan, query->modulus, query->route, machine);
    plan->cost.residues = plan->route == ROUTE_PRIMES && !query->series;
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    ring_plan plan;
    TC_TRY(make_plan(&plan, query, machine, error));
    *cost = plan.cost;
    cost->seconds += 2e-8 * (double)plan.terms;
    cost->route = query->series ? 0 : plan.route; /* so that all shards go one way */
    return TC_OK;
}

typedef struct relay {
    const ring_plan *plan;
    const tc_run *run;
    mpz_srcptr modulus;
    mpz_t count;
    uint64_t given, boards; /* terms so far, and how many of them had even area */
    tc_term_fn receive;
    void *context;
} relay;

static tc_status give_zeros(relay *out, uint64_t until)
{
    mp_limb_t none = 0;
    const mpz_t zero = MPZ_ROINIT_N(&none, 0);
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

/* A product over pairs of roots leaves out the middle of an odd side, where dominoes lie end to
 * end. */
static tc_status give_product(void *context, mpz_srcptr product)
{
    relay *out = context;
    const tc_row *row = &out->plan->row;
    const uint64_t length = tc_row_length(row, out->boards);
    if (!row->along || (row->width % 2 == 0 && length % 2 == 0))
        return give_board(out, product);
    mp_limb_t dominoes = (length % 2 ? row->width : length) / 2;
    mpz_t exponent;
    mpz_set(out->count, product);
    tc_times_power(out->count, length % 2 ? row->across : row->along,
                   mpz_roinit_n(exponent, &dominoes, 1), out->modulus);
    return give_board(out, out->count);
}

static tc_status give_boards(relay *out)
{
    const ring_plan *plan = out->plan;
    const tc_row *row = &plan->row;
    tc_chebyshev_setting setting = {out->modulus, out->run, {.expected = plan->cost.seconds}};
    if (plan->route == ROUTE_PRIMES)
        return tc_row_count(row, false, plan->cost.residues ? tc_formula_ring_engine.name : NULL,
                            out->run, give_board, out);
    if (plan->route == ROUTE_STEPPING) {
        const tc_chebyshev_row products = as_products(row);
        return tc_chebyshev_products(&products, &setting, give_product, out);
    }
    for (uint64_t i = 0; i < row->terms; i++) {
        TC_TRY(tc_chebyshev_product(out->count, side_of(row->width, row->across),
                                    side_of(tc_row_length(row, i), row->along), 4, &setting));
        TC_TRY(give_product(out, out->count));
    }
    return TC_OK;
}

static tc_status follow_plan(const ring_plan *plan, mpz_srcptr modulus, const tc_run *run,
                             tc_term_fn receive, void *context)
{
    relay out = {
        .plan = plan, .run = run, .modulus = modulus, .receive = receive, .context = context};
    mpz_init(out.count);
    const tc_status status = give_boards(&out);
    mpz_clear(out.count);
    return status == TC_OK ? give_zeros(&out, plan->terms) : status;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    ring_plan plan;
    TC_TRY(make_plan(&plan, query, &run->machine, run->error));
    return follow_plan(&plan, query->modulus, run, receive, context);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    return series(query, run, tc_keep_term, values);
}

/* ---- One board, for formula-directions ---- */

static tc_status count_one(mpz_t value, const tc_row *board, mpz_srcptr modulus, const tc_run *run)
{
    ring_plan plan = {.row = *board, .terms = 1, .step = 1};
    choose_route(&plan, modulus, 0, &run->machine);
    return follow_plan(&plan, modulus, run, tc_keep_term, value);
}

static tc_status keep_next(void *context, mpz_srcptr term)
{
    mpz_ptr **next = context;
    mpz_set(*(*next)++, term);
    return TC_OK;
}

/* Modulo M^2, a weight that grows by the factor 1 + M adds M times the moment to the count. */
tc_status tc_rectangle_count(mpz_t count, mpz_ptr moment, const tc_row *board, mpz_srcptr modulus,
                             const tc_run *run)
{
    if (!moment)
        return count_one(count, board, modulus, run);
    mpz_ptr both[] = {count, moment}, *next = both;
    if (!modulus)
        return tc_row_count(board, true, NULL, run, keep_next, (void *)&next);
    mpz_t square, grown;
    mpz_init(square);
    mpz_mul(square, modulus, modulus);
    mpz_init_set(grown, board->across);
    mpz_addmul(grown, board->across, modulus);
    tc_row heavier = *board;
    heavier.across = grown;
    tc_status status = count_one(count, board, square, run);
    if (status == TC_OK)
        status = count_one(moment, &heavier, square, run);
    mpz_sub(moment, moment, count);
    mpz_fdiv_q(moment, moment, modulus);
    mpz_clears(square, grown, NULL);
    return status;
}

tc_cost tc_rectangle_cost(const tc_row *board, bool moment, mpz_srcptr modulus,
                          const tc_machine *machine)
{
    ring_plan plan = {.row = *board};
    mpz_t square;
    mpz_init(square);
    if (moment && modulus)
        mpz_mul(square, modulus, modulus);
    choose_route(&plan, moment && modulus ? square : modulus, 0, machine);
    mpz_clear(square);
    const double bits = plan.cost.bits;
    if (moment && modulus)
        plan.cost.seconds *= 2;
    else if (moment)
        plan.cost = tc_row_cost(board, true, machine);
    plan.cost.bits = bits;
    return plan.cost;
}

const tc_engine tc_formula_ring_engine = {.method = "formula",
                                          .name = "formula-ring",
                                          .kin = "formula",
                                          .supports = TC_WEIGHTS | TC_OTHER_TILES | TC_NAMES,
                                          .estimate = estimate,
                                          .count = count,
                                          .series = series};
