/* Dominoes on whole cylinders, tori, Moebius strips and Klein bottles.
 *
 * Round a joined side the angles of Kasteleyn's product become multiples of 2 pi / n, shifted by
 * half a step or not, as the signs on the joining edges decide. A cylinder needs one choice of
 * signs, and a torus half the sum of several. So each count is a short sum of products over two
 * sets of angles, which are the roots of two Chebyshev polynomials. See doc/algorithms/surfaces.md.
 */
#include <math.h>

#include "arith/multiply.h"
#include "engine/engine.h"
#include "engine/formula/surface/surface_formula.h"

typedef enum surface_route { ROUTE_REAL, ROUTE_COMPLEX } surface_route;

typedef struct surface_plan {
    surface_route route;
    uint64_t across, around;
    tc_surface_formula formula;
} surface_plan;

static tc_status make_plan(surface_plan *plan, const tc_query *query, tc_error *error)
{
    const tc_board *board = &query->task->board;
    if (!tc_task_has_plain_dominoes(query->task) || !tc_task_is_unrestricted(query->task) ||
        !tc_board_is_wrapped(board) || !tc_board_is_full(board))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only plain dominoes on a whole board");
    if (query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it counts wrapped boards one at a time");

    const unsigned axis = board->join[TC_ROW] > board->join[TC_COL] ? TC_ROW : TC_COL;
    const unsigned other = axis == TC_ROW ? TC_COL : TC_ROW;
    const bool closed = board->join[other] != TC_JOIN_NONE;
    const tc_surface surface = board->join[axis] == TC_JOIN_TWISTED
                                   ? (closed ? TC_KLEIN : TC_MOBIUS)
                                   : (closed ? TC_TORUS : TC_CYLINDER);
    *plan = (surface_plan){
        .route = ROUTE_REAL, .across = board->size[other], .around = board->size[axis]};
    if (surface == TC_MOBIUS && plan->across % 2 == 0 && plan->around % 2 == 1)
        plan->route = ROUTE_COMPLEX;
    else
        plan->formula = tc_surface_formula_of(surface, plan->across, plan->around);
    return TC_OK;
}

static void add_cost(tc_cost *cost, tc_chebyshev_cost part)
{
    cost->seconds += part.seconds;
    cost->bytes = fmax(cost->bytes, part.bytes);
    cost->vectorised |= part.vectorised;
}

/* Each pair of roots adds about 1.683 bits, and a root taken with the angle pi about 2.543. */
static double term_bits(const tc_surface_term *term)
{
    double bits = 1 + term->shift;
    for (size_t i = 0; i < term->count; i++) {
        const tc_surface_factor *f = &term->factors[i];
        bits +=
            (f->centre == 4 ? 1.683 : 2.543) * f->power * (double)f->p.degree * (double)f->q.degree;
    }
    return bits;
}

static tc_cost plan_cost(const surface_plan *plan, mpz_srcptr modulus, tc_simd simd)
{
    tc_cost cost = {.seconds = 1e-6, .bits = 1};
    if (plan->route == ROUTE_COMPLEX) {
        add_cost(&cost,
                 tc_chebyshev_gaussian_cost(plan->across / 2, plan->around / 2, modulus, simd));
        cost.bits += 0.4206 * (double)plan->across * ((double)plan->around + 1);
    }
    for (size_t i = 0; i < plan->formula.count; i++) {
        const tc_surface_term *term = &plan->formula.terms[i];
        cost.bits = fmax(cost.bits, term_bits(term));
        for (const tc_surface_factor *f = term->factors; f < term->factors + term->count; f++)
            add_cost(&cost, tc_chebyshev_product_cost(f->p, f->q, f->centre, modulus, simd));
    }
    if (!modulus) {
        cost.seconds += (double)plan->formula.count * tc_multiply_seconds(cost.bits, TC_SIMD_NONE);
        cost.bytes = fmax(cost.bytes, cost.bits);
    }
    return cost;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    surface_plan plan;
    TC_TRY(make_plan(&plan, query, error));
    *cost = plan_cost(&plan, query->modulus, machine->simd);
    return TC_OK;
}

static tc_status count_odd_mobius(mpz_t value, const surface_plan *plan,
                                  tc_chebyshev_setting *setting)
{
    mpz_t imaginary;
    mpz_init(imaginary);
    const tc_status status =
        tc_chebyshev_gaussian(value, imaginary, plan->across / 2, plan->around / 2, setting);
    if (plan->across / 2 % 2 == 1)
        mpz_add(value, value, imaginary);
    else
        mpz_sub(value, value, imaginary);
    mpz_clear(imaginary);
    return status;
}

static tc_status add_term(mpz_t sum, const tc_surface_term *term, tc_chebyshev_setting *setting)
{
    tc_status status = TC_OK;
    mpz_t product, factor;
    mpz_inits(product, factor, NULL);
    mpz_setbit(product, term->shift);
    for (size_t i = 0; i < term->count && status == TC_OK; i++) {
        const tc_surface_factor *f = &term->factors[i];
        status = tc_chebyshev_product(factor, f->p, f->q, f->centre, setting);
        mpz_pow_ui(factor, factor, f->power);
        mpz_mul(product, product, factor);
    }
    mpz_add(sum, sum, product);
    mpz_clears(product, factor, NULL);
    return status;
}

/* A sum that is to be halved is found under twice the modulus. */
static tc_status add_terms(mpz_t sum, const tc_surface_formula *formula,
                           tc_chebyshev_setting setting)
{
    tc_status status = TC_OK;
    mpz_t modulus;
    mpz_init(modulus);
    if (setting.modulus) {
        mpz_mul_2exp(modulus, setting.modulus, formula->halved);
        setting.modulus = modulus;
    }
    mpz_set_ui(sum, 0);
    for (size_t i = 0; i < formula->count && status == TC_OK; i++)
        status = add_term(sum, &formula->terms[i], &setting);
    mpz_tdiv_q_2exp(sum, sum, formula->halved);
    mpz_clear(modulus);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    surface_plan plan;
    TC_TRY(make_plan(&plan, query, run->error));
    const tc_cost cost = plan_cost(&plan, query->modulus, run->machine.simd);
    TC_TRY(tc_chebyshev_admit(cost.seconds, cost.bytes, &run->machine, run->error));
    tc_chebyshev_setting inner = {query->modulus, run, {.expected = cost.seconds}};
    if (plan.route == ROUTE_COMPLEX)
        TC_TRY(count_odd_mobius(values, &plan, &inner));
    else
        TC_TRY(add_terms(values, &plan.formula, inner));
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return TC_OK;
}

const tc_engine tc_formula_surface_engine = {.method = "formula",
                                             .name = "formula-surface",
                                             .kin = "formula",
                                             .supports = TC_WRAP,
                                             .estimate = estimate,
                                             .count = count};
