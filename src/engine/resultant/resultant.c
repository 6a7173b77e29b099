/* The domino count of a rectangle modulo a prime, as the resultant of two polynomials. It confirms
 * the formula engines, so it uses no root of unity, and shares only arithmetic with them.
 *
 * Let g(n) be the sum of C(n - k, k) x^(floor(n / 2) - k), which counts matchings of a path. For
 * even area the count is the product of g(n) over the roots of g(m) at -x. For 2x4, g(2) = x + 1
 * and g(4) = x^2 + 3x + 1, which is 5 at x = 1. Euclid's algorithm finds such a product without the
 * roots. Its first steps depend only on the upper halves of the polynomials, which makes it
 * quasi-linear. */
#include "engine/engine.h"

/* Up to these lengths, products go term by term, and Euclid's steps one by one. */
enum { SHORT_FACTOR = 2, SHORTEST_HALVED = 48 };

/* Starts zeroed, as the polynomial 0. The last of its `size` coefficients is never 0. */
typedef struct polynomial {
    uint64_t *terms;
    size_t size;
} polynomial;

/* The budget owns every polynomial. The convolver's modulus is the prime. */
typedef struct euclid {
    tc_convolver convolver;
    tc_budget budget;
    uint64_t *product, *series; /* scratch */
    polynomial one, x, quotient;
    size_t degree_before, degree; /* of the last dividend and divisor, as if nothing were cut off */
    uint64_t lead;                /* of that divisor */
    uint64_t resultant;           /* its factors so far */
    size_t first_degree;
} euclid;

/* ---- Products and quotients ---- */

/* Leaves the product in e->product. */
static tc_status convolve(tc_limbs a, tc_limbs b, euclid *e)
{
    TC_TRY_RESERVE(&e->budget, e->product, a.size + b.size);
    if (!tc_convolve(e->product, a, b, &e->convolver))
        return tc_out_of_memory(e->budget.run->error);
    return tc_budget_tick(&e->budget, 8 * (a.size + b.size), -1);
}

/* sum += a b, or sum -= a b. The sum is neither factor. */
static tc_status add_product(polynomial *sum, bool subtracts, polynomial a, polynomial b, euclid *e)
{
    if (!a.size || !b.size)
        return TC_OK;
    const uint64_t prime = e->convolver.modulus;
    const size_t size = a.size + b.size - 1;
    TC_TRY_RESERVE(&e->budget, sum->terms, size);
    uint64_t *terms = sum->terms;
    for (; sum->size < size; sum->size++)
        terms[sum->size] = 0;
    if (a.size <= SHORT_FACTOR) {
        for (size_t i = 0; i < a.size; i++) {
            const uint64_t factor = subtracts ? tc_sub_mod(0, a.terms[i], prime) : a.terms[i];
            for (size_t j = 0; factor && j < b.size; j++)
                terms[i + j] =
                    tc_add_mod(terms[i + j], tc_mul_mod(factor, b.terms[j], prime), prime);
        }
    } else {
        TC_TRY(convolve((tc_limbs){a.terms, a.size}, (tc_limbs){b.terms, b.size}, e));
        for (size_t i = 0; i < size; i++)
            terms[i] = subtracts ? tc_sub_mod(terms[i], e->product[i], prime)
                                 : tc_add_mod(terms[i], e->product[i], prime);
    }
    while (sum->size && terms[sum->size - 1] == 0)
        sum->size--;
    return TC_OK;
}

static tc_status add(polynomial *sum, polynomial a, polynomial b, euclid *e)
{
    return add_product(sum, false, a, b, e);
}

/* Writes the first coefficients from the top, with zeros after the last. */
static void write_reversed(uint64_t *out, size_t length, polynomial a)
{
    for (size_t i = 0; i < length; i++)
        out[i] = i < a.size ? a.terms[a.size - 1 - i] : 0;
}

/* Read from the top, a quotient is the start of a quotient of power series. This divides the first
 * series by the second, each of `length` terms. Newton's step doubles the known part of an inverse.
 */
static tc_status divide_series(uint64_t *a, const uint64_t *b, uint64_t *inverse, size_t length,
                               euclid *e)
{
    const uint64_t prime = e->convolver.modulus;
    inverse[0] = tc_inverse_mod(b[0], prime);
    for (size_t known = 1; known < length; known *= 2) {
        const size_t more = length - known < known ? length - known : known;
        TC_TRY(convolve((tc_limbs){b, known + more}, (tc_limbs){inverse, known}, e));
        for (size_t i = known; i < known + more; i++)
            inverse[i] = tc_sub_mod(0, e->product[i], prime);
        TC_TRY(convolve((tc_limbs){inverse + known, more}, (tc_limbs){inverse, more}, e));
        memcpy(inverse + known, e->product, more * sizeof *inverse);
    }
    TC_TRY(convolve((tc_limbs){a, length}, (tc_limbs){inverse, length}, e));
    memcpy(a, e->product, length * sizeof *a);
    return TC_OK;
}

/* Leaves the remainder in `a`, and sets e->quotient. The divisor is not 0. */
static tc_status divide(polynomial *a, polynomial b, euclid *e)
{
    e->quotient.size = 0;
    if (a->size < b.size)
        return TC_OK;
    const size_t length = a->size - b.size + 1;
    TC_TRY_RESERVE(&e->budget, e->series, 3 * length);
    TC_TRY_RESERVE(&e->budget, e->quotient.terms, length);
    uint64_t *series = e->series;
    write_reversed(series, length, *a);
    write_reversed(series + length, length, b);
    TC_TRY(divide_series(series, series + length, series + 2 * length, length, e));
    write_reversed(e->quotient.terms, length, (polynomial){series, length});
    e->quotient.size = length;
    return add_product(a, true, e->quotient, b, e);
}

/* ---- The resultant ---- */

static void exchange(polynomial pair[2])
{
    const polynomial first = pair[0];
    pair[0] = pair[1], pair[1] = first;
}

static void clear(polynomial *items, size_t count, euclid *e)
{
    for (size_t i = 0; i < count; i++)
        tc_budget_free(&e->budget, items[i].terms);
}

/* From g(n) and g(n - 1) to 2n, by cutting paths in the middle. With A = g(n)^2 and B = g(n - 1)^2,
 * where the one of odd length has a factor x, g(2n) = A + B and g(2n - 1) = 2 g(n) g(n - 1) - B. */
static tc_status double_path(polynomial g[2], bool odd, euclid *e)
{
    polynomial work[3] = {{0}};
    TC_TRY(add(work, g[0], g[0], e));
    TC_TRY(add(work + 1, g[1], g[1], e));
    TC_TRY(add(work + 2, g[0], g[1], e));
    g[0].size = g[1].size = 0;
    TC_TRY(add(g, odd ? e->x : e->one, work[0], e));
    TC_TRY(add(g, odd ? e->one : e->x, work[1], e));
    TC_TRY(add(g + 1, e->one, work[2], e));
    TC_TRY(add(g + 1, e->one, work[2], e));
    TC_TRY(add_product(g + 1, true, odd ? e->one : e->x, work[1], e));
    clear(work, 3, e);
    return TC_OK;
}

/* Sets g(n) for n >= 1, modulo the divisor unless that is 0. */
static tc_status find_path(polynomial *path, uint64_t n, polynomial divisor, euclid *e)
{
    polynomial g[2] = {{0}};
    TC_TRY(add(g, e->one, e->one, e));
    TC_TRY(add(g + 1, e->one, e->one, e));
    for (int bit = 62 - __builtin_clzll(n); bit >= 0; bit--) {
        TC_TRY(double_path(g, n >> bit & 2, e));
        if (n >> bit & 1) { /* the last point is single or matched */
            TC_TRY(add(g + 1, e->one, g[0], e));
            exchange(g);
        }
        for (size_t i = 0; i < 2 && divisor.size; i++)
            TC_TRY(divide(g + i, divisor, e));
    }
    *path = g[0];
    clear(g + 1, 1, e);
    return TC_OK;
}

/* Takes (a, b) to (b, r), and does the same to each column of a matrix if there is one. As
 * Res(a, b) = (-1)^(deg a deg b) lead(b)^(deg a - deg r) Res(b, r), each lead waits for the next
 * step. */
static tc_status step(polynomial pair[2], polynomial *matrix, euclid *e)
{
    const uint64_t prime = e->convolver.modulus;
    const size_t degree = e->degree - (pair[0].size - pair[1].size);
    e->resultant =
        tc_mul_mod(e->resultant, tc_pow_mod(e->lead, e->degree_before - degree, prime), prime);
    if (e->degree & degree & 1)
        e->resultant = tc_sub_mod(0, e->resultant, prime);
    e->degree_before = e->degree, e->degree = degree;
    e->lead = pair[1].terms[pair[1].size - 1];
    TC_TRY(divide(pair, pair[1], e));
    exchange(pair);
    for (size_t i = 0; matrix && i < 4; i += 2) {
        TC_TRY(add_product(matrix + i, true, e->quotient, matrix[i + 1], e));
        exchange(matrix + i);
    }
    return tc_budget_tick(&e->budget, 500, 1 - (double)degree / (double)e->first_degree);
}

/* A matrix is its two columns, one after the other. */
static tc_status apply(const polynomial matrix[4], polynomial column[2], euclid *e)
{
    polynomial old[2] = {column[0], column[1]};
    column[0] = column[1] = (polynomial){0};
    for (size_t i = 0; i < 4; i++)
        TC_TRY(add(column + i % 2, matrix[i], old[i / 2], e));
    clear(old, 2, e);
    return TC_OK;
}

static tc_status halve(polynomial pair[2], polynomial *matrix, euclid *e);

/* Takes the steps that the coefficients from `cut` on decide. */
static tc_status halve_upper_parts(polynomial pair[2], polynomial *matrix, size_t cut, euclid *e)
{
    polynomial upper[2] = {{0}}, steps[4] = {{0}};
    TC_TRY(add(steps, e->one, e->one, e));
    TC_TRY(add(steps + 3, e->one, e->one, e));
    for (size_t i = 0; i < 2; i++)
        TC_TRY(add(upper + i, e->one, (polynomial){pair[i].terms + cut, pair[i].size - cut}, e));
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
static tc_status halve(polynomial pair[2], polynomial *matrix, euclid *e)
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

static void clear_euclid(euclid *e)
{
    tc_budget_clear(&e->budget);
    tc_convolver_clear(&e->convolver);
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
    const uint64_t rows = query->task->board.size[TC_ROW], cols = query->task->board.size[TC_COL];
    const uint64_t m = rows < cols ? rows : cols, n = rows < cols ? cols : rows;
    if (m & n & 1 || m < 2) {
        mpz_set_ui(values, !(m & n & 1));
        return TC_OK;
    }
    uint64_t terms[] = {0, 1};
    const uint64_t prime = mpz_get_ui(query->modulus);
    TC_SCOPED(clear_euclid)
    euclid e = {.convolver = {prime, run->machine.simd},
                .budget = {.run = run},
                .one = {terms + 1, 1},
                .x = {terms, 2},
                .lead = 1,
                .resultant = 1};
    polynomial pair[2] = {{0}};
    TC_TRY(find_path(pair, m, pair[1], &e));
    for (size_t i = pair[0].size % 2; i < pair[0].size; i += 2)
        pair[0].terms[i] = tc_sub_mod(0, pair[0].terms[i], prime);
    TC_TRY(find_path(pair + 1, n, pair[0], &e));
    e.first_degree = e.degree_before = e.degree = pair[0].size - 1;
    while (pair[1].size) {
        TC_TRY(step(pair, NULL, &e));
        TC_TRY(halve(pair, NULL, &e));
    }
    /* The last divisor is a common factor, unless it is a constant. */
    const uint64_t last = e.degree ? 0 : tc_pow_mod(e.lead, e.degree_before, prime);
    mpz_set_ui(values, tc_mul_mod(e.resultant, last, prime));
    return TC_OK;
}

const tc_engine tc_resultant_engine = {.method = "resultant",
                                       .name = "resultant",
                                       .kin = "resultant",
                                       .role = TC_ROLE_HELPER,
                                       .estimate = estimate,
                                       .count = count};
