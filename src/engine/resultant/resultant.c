/* The domino count of a rectangle modulo a prime, as the resultant of two polynomials. It confirms
 * the formula engines, so it uses no root of unity, and shares only arithmetic with them.
 *
 * Let g(n) be the sum of C(n - k, k) x^(floor(n / 2) - k), which counts matchings of a path. For
 * even area the count is the product of g(n) over the roots of g(m) at -x. For 2x4, g(2) = x + 1
 * and g(4) = x^2 + 3x + 1, which is 5 at x = 1. Euclid's algorithm finds such a product without the
 * roots. Its first steps depend only on the upper halves of the polynomials, which makes it
 * quasi-linear. */
#include <math.h>

#include "arith/modular.h"
#include "base/memory.h"
#include "engine/engine.h"
#include "engine/resultant/polynomial.h"

/* Shorter polynomials take Euclid's steps one by one. */
enum { SHORTEST_HALVED = 48 };

typedef struct euclid {
    tc_prime_field field;
    tc_polynomial one, x, quotient;
    size_t degree_before, degree; /* of the last dividend and divisor, as if nothing were cut off */
    uint64_t lead;                /* of that divisor */
    uint64_t product;             /* the resultant's factors so far */
    size_t first_degree;
} euclid;

static tc_status add(tc_polynomial *sum, tc_polynomial a, tc_polynomial b, euclid *e)
{
    return tc_polynomial_add_product(sum, false, a, b, &e->field);
}

static void exchange(tc_polynomial pair[2])
{
    const tc_polynomial first = pair[0];
    pair[0] = pair[1], pair[1] = first;
}

static void clear(tc_polynomial *items, size_t count, euclid *e)
{
    for (size_t i = 0; i < count; i++)
        tc_polynomial_clear(items + i, &e->field);
}

/* From g(n) and g(n - 1) to 2n, by cutting paths in the middle. With A = g(n)^2 and B = g(n - 1)^2,
 * where the one of odd length has a factor x, g(2n) = A + B and g(2n - 1) = 2 g(n) g(n - 1) - B. */
static tc_status double_path(tc_polynomial g[2], bool odd, euclid *e)
{
    tc_polynomial work[3] = {{0}};
    TC_TRY(add(work, g[0], g[0], e));
    TC_TRY(add(work + 1, g[1], g[1], e));
    TC_TRY(add(work + 2, g[0], g[1], e));
    g[0].size = g[1].size = 0;
    TC_TRY(add(g, odd ? e->x : e->one, work[0], e));
    TC_TRY(add(g, odd ? e->one : e->x, work[1], e));
    TC_TRY(add(g + 1, e->one, work[2], e));
    TC_TRY(add(g + 1, e->one, work[2], e));
    TC_TRY(tc_polynomial_add_product(g + 1, true, odd ? e->one : e->x, work[1], &e->field));
    clear(work, 3, e);
    return TC_OK;
}

/* Sets g(n) for n >= 1, modulo the divisor unless that is 0. */
static tc_status find_path(tc_polynomial *path, uint64_t n, tc_polynomial divisor, euclid *e)
{
    tc_polynomial g[2] = {{0}};
    TC_TRY(add(g, e->one, e->one, e));
    TC_TRY(add(g + 1, e->one, e->one, e));
    for (int bit = 62 - __builtin_clzll(n); bit >= 0; bit--) {
        TC_TRY(double_path(g, n >> bit & 2, e));
        if (n >> bit & 1) { /* the last point is single or matched */
            TC_TRY(add(g + 1, e->one, g[0], e));
            exchange(g);
        }
        for (size_t i = 0; i < 2 && divisor.size; i++) {
            e->quotient.size = 0;
            TC_TRY(tc_polynomial_divide(&e->quotient, g + i, divisor, &e->field));
        }
    }
    *path = g[0];
    clear(g + 1, 1, e);
    return TC_OK;
}

/* Takes (a, b) to (b, r), and does the same to each column of a matrix if there is one. As Res(a,
 * b) =
 * (-1)^(deg a deg b) lead(b)^(deg a - deg r) Res(b, r), each lead waits for the next step. */
static tc_status step(tc_polynomial pair[2], tc_polynomial *matrix, euclid *e)
{
    const uint64_t prime = e->field.convolver.modulus;
    const size_t degree = e->degree - (pair[0].size - pair[1].size);
    e->product =
        tc_mul_mod(e->product, tc_pow_mod(e->lead, e->degree_before - degree, prime), prime);
    if (e->degree & degree & 1)
        e->product = tc_sub_mod(0, e->product, prime);
    e->degree_before = e->degree, e->degree = degree;
    e->lead = pair[1].terms[pair[1].size - 1];
    TC_TRY(tc_polynomial_divide(&e->quotient, pair, pair[1], &e->field));
    exchange(pair);
    for (size_t i = 0; matrix && i < 4; i += 2) {
        TC_TRY(tc_polynomial_add_product(matrix + i, true, e->quotient, matrix[i + 1], &e->field));
        exchange(matrix + i);
    }
    return tc_budget_tick(&e->field.budget, 500, 1 - (double)degree / (double)e->first_degree);
}

/* A matrix is its two columns, one after the other. */
static tc_status apply(const tc_polynomial matrix[4], tc_polynomial column[2], euclid *e)
{
    tc_polynomial old[2] = {column[0], column[1]};
    column[0] = column[1] = (tc_polynomial){0};
    for (size_t i = 0; i < 4; i++)
        TC_TRY(add(column + i % 2, matrix[i], old[i / 2], e));
    clear(old, 2, e);
    return TC_OK;
}

static tc_status halve(tc_polynomial pair[2], tc_polynomial *matrix, euclid *e);

/* Takes the steps that the coefficients from `cut` on decide. */
static tc_status halve_upper_parts(tc_polynomial pair[2], tc_polynomial *matrix, size_t cut,
                                   euclid *e)
{
    tc_polynomial upper[2] = {{0}}, steps[4] = {{0}};
    TC_TRY(add(steps, e->one, e->one, e));
    TC_TRY(add(steps + 3, e->one, e->one, e));
    for (size_t i = 0; i < 2; i++)
        TC_TRY(add(upper + i, e->one, (tc_polynomial){pair[i].terms + cut, pair[i].size - cut}, e));
    TC_TRY(halve(upper, steps, e));
    TC_TRY(apply(steps, pair, e));
    for (size_t i = 0; matrix && i < 4; i += 2)
        TC_TRY(apply(steps, matrix + i, e));
    clear(upper, 2, e);
    clear(steps, 4, e);
    return TC_OK;
}

/* Takes steps until the second polynomial has under half the degree that the first had, after Thull
 * and Yap. */
static tc_status halve(tc_polynomial pair[2], tc_polynomial *matrix, euclid *e)
{
    const size_t half = pair[0].size / 2;
    const bool recurses = pair[0].size >= SHORTEST_HALVED;
    if (recurses && pair[1].size > half)
        TC_TRY(halve_upper_parts(pair, matrix, half, e));
    while (pair[1].size > half) {
        TC_TRY(step(pair, matrix, e));
        if (recurses && pair[1].size > half)
            TC_TRY(halve_upper_parts(pair, matrix, 2 * half + 1 - pair[0].size, e));
    }
    return TC_OK;
}

static tc_status find_resultant(mpz_t count, uint64_t m, uint64_t n, euclid *e)
{
    const uint64_t prime = e->field.convolver.modulus;
    tc_polynomial pair[2] = {{0}};
    TC_TRY(find_path(pair, m, pair[1], e));
    for (size_t i = pair[0].size % 2; i < pair[0].size; i += 2)
        pair[0].terms[i] = tc_sub_mod(0, pair[0].terms[i], prime);
    TC_TRY(find_path(pair + 1, n, pair[0], e));
    e->first_degree = e->degree_before = e->degree = pair[0].size - 1;
    while (pair[1].size) {
        TC_TRY(step(pair, NULL, e));
        TC_TRY(halve(pair, NULL, e));
    }
    /* The last divisor is a common factor, unless it is a constant. */
    const uint64_t last = e->degree ? 0 : tc_pow_mod(e->lead, e->degree_before, prime);
    mpz_set_ui(count, tc_mul_mod(e->product, last, prime));
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    if (!tc_task_is_domino_rectangle(query->task) || query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it counts only plain dominoes on one rectangle");
    if (!query->modulus || !mpz_fits_ulong_p(query->modulus) ||
        !tc_is_prime(mpz_get_ui(query->modulus)))
        return tc_fail(error, TC_UNSUPPORTED, "it needs a prime modulus below 2^64");
    const double rows = (double)query->task->board.size[TC_ROW];
    const double cols = (double)query->task->board.size[TC_COL];
    const double m = fmin(rows, cols) + 1, n = fmax(rows, cols) + 1;
    const double bits = (double)mpz_sizeinbase(query->modulus, 2);
    const double products = 7 * log2(1 + m / SHORTEST_HALVED) + 16 * log2(2 * n / m);
    *cost = (tc_cost){.seconds =
                          1e-5 + 1e-6 * m + products * tc_convolve_seconds(m, bits, machine->simd),
                      .bytes = 1e4 + 120 * m + tc_convolve_bytes(m, bits, machine->simd),
                      .bits = 0.42 * m * n};
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    tc_cost cost;
    TC_TRY(estimate(&cost, query, &run->machine, run->error));
    const uint64_t rows = query->task->board.size[TC_ROW], cols = query->task->board.size[TC_COL];
    const uint64_t m = rows < cols ? rows : cols, n = rows < cols ? cols : rows;
    if (m & n & 1 || m < 2) {
        mpz_set_ui(values, !(m & n & 1));
        return TC_OK;
    }
    uint64_t terms[] = {0, 1};
    euclid e = {.field = {{mpz_get_ui(query->modulus), run->machine.simd}, {.run = run}},
                .one = {terms + 1, 1},
                .x = {terms, 2},
                .lead = 1,
                .product = 1};
    const tc_status status = find_resultant(values, m, n, &e);
    tc_budget_clear(&e.field.budget);
    tc_convolver_clear(&e.field.convolver);
    return status;
}

const tc_engine tc_resultant_engine = {.method = "resultant",
                                       .name = "resultant",
                                       .kin = "resultant",
                                       .role = TC_ROLE_HELPER,
                                       .estimate = estimate,
                                       .count = count};
