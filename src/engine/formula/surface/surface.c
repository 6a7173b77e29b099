/* Dominoes on whole cylinders, tori, Moebius strips and Klein bottles.
 *
 * Round a joined side the angles of Kasteleyn's product become multiples of 2 pi / n, shifted by
 * half a step or not, as the signs on the joining edges decide. A cylinder needs one choice of
 * signs, and a torus half the sum of several. So each count is a short sum of products over two
 * sets of angles, which are the roots of two Chebyshev polynomials. See doc/algorithms/surfaces.md.
 */
#include <math.h>

#include "arith/multiply.h"
#include "engine/formula/formula.h"

/* ---- The formulas. Each factor is a product of 4 - 2 cos s - 2 cos t over two sets of angles ----
 */

/* A power of tc_chebyshev_product(). */
typedef struct surface_factor {
    tc_chebyshev p, q;
    int centre;
    unsigned power;
} surface_factor;

/* 2^shift times the factors. */
typedef struct surface_term {
    unsigned shift;
    size_t count;
    surface_factor factors[3];
} surface_term;

typedef struct surface_formula {
    size_t count;
    surface_term terms[3];
    bool halved; /* the count is half the sum of the terms */
} surface_formula;

typedef enum surface_kind { CYLINDER, TORUS, MOBIUS, KLEIN } surface_kind;

/* The angles strictly between 0 and pi that are even multiples of pi / n. */
static tc_chebyshev even_angles(uint64_t n)
{
    return (tc_chebyshev){n & 1 ? TC_CHEBYSHEV_FOURTH : TC_CHEBYSHEV_SECOND, (n - 1) / 2};
}

/* The same for odd multiples. */
static tc_chebyshev odd_angles(uint64_t n)
{
    return (tc_chebyshev){n & 1 ? TC_CHEBYSHEV_THIRD : TC_CHEBYSHEV_FIRST, n / 2};
}

static surface_term *add_term(surface_formula *formula, unsigned shift)
{
    surface_term *term = &formula->terms[formula->count++];
    *term = (surface_term){.shift = shift};
    return term;
}

static void times_grid(surface_term *term, tc_chebyshev s, tc_chebyshev t, unsigned power)
{
    term->factors[term->count++] = (surface_factor){s, t, 4, power};
}

/* The product with t = pi alone: 6 - 2 cos s, which is 5 - 2 cos s - 2 cos(2 pi / 3). */
static void times_at_pi(surface_term *term, tc_chebyshev s, unsigned power)
{
    term->factors[term->count++] = (surface_factor){s, even_angles(3), 5, power};
}

/* The product with t over all n odd multiples of pi / n round the circle. */
static void times_odd_circle(surface_term *term, tc_chebyshev s, uint64_t n, unsigned power)
{
    times_grid(term, s, odd_angles(n), 2 * power);
    if (n & 1)
        times_at_pi(term, s, power);
}

/* The product with s over the odd multiples of pi / m round the circle and t = pi. */
static void times_odd_circle_at_pi(surface_term *term, uint64_t m)
{
    times_at_pi(term, odd_angles(m), 2);
    term->shift += m & 1 ? 3 : 0;
}

/* Half the sum of three Pfaffians, for a torus of 2m x 2n. */
static void add_even_torus(surface_formula *formula, uint64_t m, uint64_t n)
{
    formula->halved = true;
    surface_term *term = add_term(formula, 0);
    times_odd_circle(term, odd_angles(m), n, 2);
    if (m & 1)
        times_odd_circle_at_pi(term, n);
    for (unsigned i = 0; i < 2; i++) {
        const uint64_t odd_way = i ? m : n, even_way = i ? n : m;
        term = add_term(formula, 2); /* the angle 0 of the even way gives 4 */
        times_odd_circle(term, even_angles(even_way), odd_way, 2);
        if (even_way % 2 == 0)
            times_odd_circle_at_pi(term, odd_way);
    }
}

/* A Klein bottle of 2m across and odd around is bipartite, and has one term for the odd angles
 * across and one for the even. The twist fixes the angles 0 and pi, which give 2 and the Lucas
 * polynomial of degree `around` at 2. */
static void add_bipartite_klein(surface_formula *formula, uint64_t m, uint64_t around)
{
    for (unsigned even = 0; even < 2; even++) {
        surface_term *term = add_term(formula, even);
        times_odd_circle(term, even ? even_angles(m) : odd_angles(m), around, 1);
        if (m % 2 != even) {
            times_at_pi(term, even_angles(around), 1);
            term->shift++;
        }
    }
}

/* `around` is the side whose ends a cylinder joins, or a twisted join; neither side is 0. Not for
 * a Moebius strip of even area that is odd around, whose product is complex. */
static surface_formula formula_of(surface_kind surface, uint64_t across, uint64_t around)
{
    surface_formula formula = {0};
    const unsigned odd_across = across & 1, odd_around = around & 1;
    const tc_chebyshev path = tc_chebyshev_of_path(across);
    if (odd_across && odd_around)
        return formula;
    switch (surface) {
    case CYLINDER:
        if (odd_around)
            times_grid(add_term(&formula, 0), path, even_angles(around), 1);
        else
            times_odd_circle(add_term(&formula, odd_across), path, around / 2, 1);
        break;
    case TORUS:
        if (odd_around)
            times_odd_circle(add_term(&formula, 1), even_angles(around), across / 2, 1);
        else if (odd_across)
            times_odd_circle(add_term(&formula, 1), even_angles(across), around / 2, 1);
        else
            add_even_torus(&formula, across / 2, around / 2);
        break;
    case MOBIUS:
        times_grid(add_term(&formula, odd_across), path, odd_angles(around), 1);
        break;
    case KLEIN:
        if (odd_around)
            add_bipartite_klein(&formula, across / 2, around);
        else if (odd_across)
            times_grid(add_term(&formula, 1), even_angles(across), odd_angles(around), 1);
        else
            times_odd_circle(add_term(&formula, 0), odd_angles(around), across / 2, 1);
        break;
    }
    return formula;
}

/* ---- The engine ---- */

typedef struct surface_plan {
    bool is_complex; /* then it has no such formula */
    uint64_t across, around;
    surface_formula formula;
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
    const surface_kind surface = board->join[axis] == TC_JOIN_TWISTED ? (closed ? KLEIN : MOBIUS)
                                                                      : (closed ? TORUS : CYLINDER);
    *plan = (surface_plan){.across = board->size[other], .around = board->size[axis]};
    if (surface == MOBIUS && plan->across % 2 == 0 && plan->around % 2 == 1)
        plan->is_complex = true;
    else
        plan->formula = formula_of(surface, plan->across, plan->around);
    return TC_OK;
}

static void add_cost(tc_cost *cost, tc_chebyshev_cost part)
{
    cost->seconds += part.seconds;
    cost->bytes = fmax(cost->bytes, part.bytes);
    cost->vectorised |= part.vectorised;
}

/* Each pair of roots adds about 1.683 bits, and a root taken with the angle pi about 2.543. */
static double term_bits(const surface_term *term)
{
    double bits = 1 + term->shift;
    for (size_t i = 0; i < term->count; i++) {
        const surface_factor *f = &term->factors[i];
        bits +=
            (f->centre == 4 ? 1.683 : 2.543) * f->power * (double)f->p.degree * (double)f->q.degree;
    }
    return bits;
}

static tc_cost plan_cost(const surface_plan *plan, mpz_srcptr modulus, tc_simd simd)
{
    tc_cost cost = {.seconds = 1e-6, .bits = 1};
    if (plan->is_complex) {
        add_cost(&cost,
                 tc_chebyshev_gaussian_cost(plan->across / 2, plan->around / 2, modulus, simd));
        cost.bits += 0.4206 * (double)plan->across * ((double)plan->around + 1);
    }
    for (size_t i = 0; i < plan->formula.count; i++) {
        const surface_term *term = &plan->formula.terms[i];
        cost.bits = fmax(cost.bits, term_bits(term));
        for (const surface_factor *f = term->factors; f < term->factors + term->count; f++)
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

static tc_status evaluate_term(mpz_t sum, const surface_term *term, tc_chebyshev_setting *setting)
{
    tc_status status = TC_OK;
    mpz_t product, factor;
    mpz_inits(product, factor, NULL);
    mpz_setbit(product, term->shift);
    for (size_t i = 0; i < term->count && status == TC_OK; i++) {
        const surface_factor *f = &term->factors[i];
        status = tc_chebyshev_product(factor, f->p, f->q, f->centre, setting);
        mpz_pow_ui(factor, factor, f->power);
        mpz_mul(product, product, factor);
    }
    mpz_add(sum, sum, product);
    mpz_clears(product, factor, NULL);
    return status;
}

/* A sum that is to be halved is found under twice the modulus. */
static tc_status add_terms(mpz_t sum, const surface_formula *formula, tc_chebyshev_setting setting)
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
        status = evaluate_term(sum, &formula->terms[i], &setting);
    mpz_tdiv_q_2exp(sum, sum, formula->halved);
    mpz_clear(modulus);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    surface_plan plan;
    TC_TRY(make_plan(&plan, query, run->error));
    const tc_cost cost = plan_cost(&plan, query->modulus, run->machine.simd);
    tc_chebyshev_setting inner = {query->modulus, run, {.expected = cost.seconds}};
    if (plan.is_complex)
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
