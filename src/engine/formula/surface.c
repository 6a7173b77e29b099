/* Dominoes on whole cylinders, tori, Moebius strips and Klein bottles.
 *
 * Round a joined side the angles of Kasteleyn's product become multiples of 2 pi / n, shifted by
 * half a step or not, as the signs on the joining edges decide. A cylinder needs one choice of
 * signs, and a torus half the sum of several. So each count is a short sum of products over two
 * sets of angles, which are the roots of two Chebyshev polynomials. See doc/algorithms/surfaces.md.
 */
#include "engine/formula/formula.h"

/* Some angles strictly between 0 and pi, as the roots of a polynomial. A set that goes round the
 * circle has each of them twice, and may have pi too. */
typedef struct angle_set {
    tc_chebyshev roots;
    unsigned copies;
    bool has_pi;
} angle_set;

/* The even multiples of pi / n, and the odd ones. */
static angle_set even_angles(uint64_t n)
{
    return (angle_set){{n & 1 ? TC_CHEBYSHEV_FOURTH : TC_CHEBYSHEV_SECOND, (n - 1) / 2}, 1};
}

static angle_set odd_angles(uint64_t n)
{
    return (angle_set){{n & 1 ? TC_CHEBYSHEV_THIRD : TC_CHEBYSHEV_FIRST, n / 2}, 1};
}

/* The same round the circle, but for the angle 0. */
static angle_set even_circle(uint64_t n)
{
    return (angle_set){even_angles(n).roots, 2, n % 2 == 0};
}

static angle_set odd_circle(uint64_t n)
{
    return (angle_set){odd_angles(n).roots, 2, n % 2 == 1};
}

/* 2^shift times up to three products, each raised to the power 1, 2 or 4. */
typedef struct surface_term {
    unsigned shift;
    size_t count;
    tc_chebyshev_row factors[3];
    unsigned powers[3];
} surface_term;

/* The sum of its terms, or half of it where there are three. */
typedef struct surface_formula {
    size_t count;
    surface_term terms[3];
} surface_formula;

static void add_factor(surface_term *term, angle_set s, angle_set t, tc_chebyshev_goal goal)
{
    term->factors[term->count] = tc_chebyshev_pair(s.roots, t.roots, goal, NULL);
    term->powers[term->count++] = s.copies * t.copies;
}

/* The product with t = pi alone: 6 - 2 cos s, which is 5 - 2 cos s - 2 cos(2 pi / 3). */
static void times_at_pi(surface_term *term, angle_set s)
{
    add_factor(term, s, even_angles(3), TC_GOAL_SHIFTED);
}

/* Adds 2^shift times the product of 4 - 2 cos s - 2 cos t over two sets. */
static void add_term(surface_formula *formula, unsigned shift, angle_set s, angle_set t)
{
    surface_term *term = &formula->terms[formula->count++];
    term->shift = shift + (s.has_pi && t.has_pi ? 3 : 0);
    add_factor(term, s, t, TC_GOAL_PRODUCT);
    if (t.has_pi)
        times_at_pi(term, s);
    if (s.has_pi)
        times_at_pi(term, t);
}

/* In these, `around` is the side whose ends a cylinder joins, or a twisted join. The area is even,
 * and `closed` says that the other side is joined too. On an even torus, an angle 0 gives 4. */
static void straight_formula(surface_formula *formula, uint64_t across, uint64_t around,
                             bool closed)
{
    const uint64_t m = across / 2, n = around / 2;
    if (!closed) {
        add_term(formula, across % 2, (angle_set){tc_chebyshev_of_side(across, NULL), 1},
                 around % 2 ? even_angles(around) : odd_circle(n));
    } else if (around % 2) {
        add_term(formula, 1, even_angles(around), odd_circle(m));
    } else if (across % 2) {
        add_term(formula, 1, even_angles(across), odd_circle(n));
    } else {
        add_term(formula, 0, odd_circle(m), odd_circle(n));
        add_term(formula, 2, odd_circle(m), even_circle(n));
        add_term(formula, 2, even_circle(m), odd_circle(n));
    }
}

/* A Klein bottle that is odd around is bipartite, and has one term for the odd angles across and
 * one for the even. The twist fixes the angles 0 and pi, which give 2 and the Lucas polynomial of
 * degree `around` at 2. */
static void twisted_formula(surface_formula *formula, uint64_t across, uint64_t around, bool closed)
{
    const uint64_t m = across / 2;
    const angle_set path = {tc_chebyshev_of_side(across, NULL), 1};
    if (!closed && around % 2) {
        add_factor(&formula->terms[formula->count++], path, even_angles(around), TC_GOAL_MOBIUS);
    } else if (!closed) {
        add_term(formula, across % 2, path, odd_angles(around));
    } else if (around % 2) {
        add_term(formula, m % 2, odd_angles(m), odd_circle(around));
        add_term(formula, 2 - m % 2, even_angles(m), odd_circle(around));
        times_at_pi(&formula->terms[1 - m % 2], even_angles(around));
    } else if (across % 2) {
        add_term(formula, 1, even_angles(across), odd_angles(around));
    } else {
        add_term(formula, 0, odd_angles(around), odd_circle(m));
    }
}

static tc_status find_formula(surface_formula *formula, const tc_query *query, tc_error *error)
{
    const tc_board *board = &query->task->board;
    if (!tc_board_is_wrapped(board) || !tc_task_has_plain_dominoes(query->task) ||
        !tc_task_is_within(query->task, TC_GRID_TILINGS) || !tc_board_is_full(board))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only plain dominoes on a whole board");
    if (query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it counts wrapped boards one at a time");
    const unsigned axis = board->join[TC_ROW] > board->join[TC_COL] ? TC_ROW : TC_COL;
    *formula = (surface_formula){0};
    const uint64_t across = board->size[!axis], around = board->size[axis];
    const bool closed = board->join[!axis] != TC_JOIN_NONE;
    if (across & around & 1) /* an empty sum */
        return TC_OK;
    if (board->join[axis] == TC_JOIN_TWISTED)
        twisted_formula(formula, across, around, closed);
    else
        straight_formula(formula, across, around, closed);
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    surface_formula formula;
    TC_TRY(find_formula(&formula, query, error));
    *cost = (tc_cost){.seconds = 1e-6, .bits = 1};
    for (surface_term *term = formula.terms; term < formula.terms + formula.count; term++) {
        double bits = term->shift;
        for (size_t i = 0; i < term->count; i++) {
            term->factors[i].modulus = query->modulus;
            const tc_cost part = tc_chebyshev_cost(&term->factors[i], TC_ROUTE_ANY, machine);
            bits += term->powers[i] * part.bits;
            cost->seconds += part.seconds;
            cost->bytes = fmax(cost->bytes, fmax(part.bytes, query->modulus ? 0 : bits));
            cost->vectorised |= part.vectorised;
        }
        cost->bits = fmax(cost->bits, bits);
        cost->seconds += query->modulus ? 0 : 2 * tc_multiply_seconds(bits, machine->simd);
    }
    return TC_OK;
}

/* A sum that is to be halved is found under twice the modulus. */
static tc_status count(mpz_ptr sum, const tc_query *query, const tc_run *run)
{
    surface_formula formula;
    TC_TRY(find_formula(&formula, query, run->error));
    const bool halved = formula.count == 3;
    TC_INTEGER(modulus);
    TC_INTEGER(product);
    TC_INTEGER(factor);
    if (query->modulus)
        mpz_mul_2exp(modulus, query->modulus, halved);

    for (surface_term *term = formula.terms; term < formula.terms + formula.count; term++) {
        mpz_ui_pow_ui(product, 2, term->shift);
        tc_run stage = tc_run_turn(*run, (size_t)(term - formula.terms), formula.count);
        for (size_t i = 0; i < term->count; i++) {
            term->factors[i].modulus = query->modulus ? modulus : NULL;
            TC_TRY(tc_chebyshev_values(factor, &term->factors[i], &stage));
            for (unsigned power = 1; power < term->powers[i]; power *= 2)
                tc_multiply(factor, factor, factor, run->machine.simd);
            tc_multiply(product, product, factor, run->machine.simd);
            stage = tc_run_stage(stage, 1, 1); /* the first factor is nearly all the work */
        }
        mpz_add(sum, sum, product);
    }
    mpz_tdiv_q_2exp(sum, sum, halved);
    if (query->modulus)
        mpz_mod(sum, sum, query->modulus);
    return TC_OK;
}

const tc_engine tc_formula_surface_engine = {.method = "formula",
                                             .name = "formula-surface",
                                             .kin = "formula",
                                             .supports = TC_WRAP,
                                             .estimate = estimate,
                                             .count = count};
