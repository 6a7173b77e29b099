/* A rectangle, by Kasteleyn's product with a weight x for flat dominoes and y for upright ones.
 *
 * Let a run over 4 cos^2(k pi / (n + 1)) for k <= n / 2, with n columns, and b likewise for the m
 * rows. Each pair gives a factor x^2 a + y^2 b, and the middle of an odd side a power of one
 * weight. So the classes are the coefficients of the product of b + t a. That has a simple
 * logarithm: up to sign, its coefficients are the power sums of the a times those of the 1 / b. */
#include <math.h>
#include <string.h>

#include "arith/convolution.h"
#include "arith/crt.h"
#include "arith/modular.h"
#include "base/memory.h"
#include "engine/formula/directions/directions.h"

enum { PRIME_BITS = 62, WORDS_PER_CLASS = 10 };

/* Terms that lie within this distance are summed one by one, and others by convolution. */
enum { NEAR_TERMS = 256 };

/* The board along its longer side. */
static tc_row row_of(const tc_classes *classes, bool weighted)
{
    const uint64_t *size = classes->board->size;
    const unsigned axis = size[TC_ROW] > size[TC_COL] ? TC_ROW : TC_COL;
    return (tc_row){size[!axis],
                    size[axis],
                    0,
                    1,
                    weighted ? tc_weight_or_one(classes->shapes[axis]) : NULL,
                    weighted ? tc_weight_or_one(classes->shapes[!axis]) : NULL};
}

static double outline(tc_classes *classes)
{
    const uint64_t rows = classes->board->size[TC_ROW], cols = classes->board->size[TC_COL];
    mpz_set_ui(classes->last, rows / 2);
    mpz_mul_ui(classes->last, classes->last, cols / 2);
    mpz_set_ui(classes->pieces[TC_ROW], rows / 2);
    mpz_mul_ui(classes->pieces[TC_ROW], classes->pieces[TC_ROW], cols);
    mpz_set_ui(classes->pieces[TC_COL], rows % 2 ? cols / 2 : 0);
    const tc_row row = row_of(classes, false);
    return tc_row_bits(&row, (double)row.first);
}

/* The product of the a or the b of a side. */
static uint64_t product_of_roots(uint64_t side)
{
    return side % 2 ? side / 2 + 1 : 1;
}

static tc_status end(mpz_t size, const tc_classes *classes, bool last, const tc_run *run)
{
    (void)run;
    const unsigned axis = last ? TC_COL : TC_ROW;
    mpz_t base, exponent;
    mpz_init_set_ui(base, product_of_roots(classes->board->size[axis]));
    mpz_init_set_ui(exponent, classes->board->size[!axis] / 2);
    mpz_set_ui(size, 1);
    tc_times_power(size, base, exponent, classes->modulus);
    mpz_clears(base, exponent, NULL);
    return TC_OK;
}

static tc_status sum(mpz_t sum, mpz_ptr moment, const tc_classes *classes, const tc_run *run)
{
    const tc_row row = row_of(classes, true);
    TC_TRY(tc_rectangle_count(sum, moment, &row, classes->modulus, run));
    if (moment && row.width != classes->board->size[TC_ROW]) { /* it was that of the flat ones */
        mpz_neg(moment, moment);
        mpz_addmul(moment, sum, classes->pieces[TC_ROW]);
        mpz_addmul(moment, sum, classes->pieces[TC_COL]);
    }
    return TC_OK;
}

static tc_cost sum_cost(const tc_classes *classes, bool moment, const tc_machine *machine)
{
    const tc_row row = row_of(classes, true);
    return tc_rectangle_cost(&row, moment && mpz_sgn(classes->last), classes->modulus, machine);
}

/* ---- Every class, modulo a prime ---- */

/* The recurrence f(r) = g(r) + the sum of k(i) f(r - i) for 0 < i < reach, perhaps over r. */
typedef struct recurrence {
    uint64_t *f; /* starts as g */
    uint64_t *k, *product;
    size_t reach;
    bool divides;
    uint64_t reversed[NEAR_TERMS]; /* k(i) is i from the end */
    tc_factorials factorials;
    tc_convolver convolver;
    const tc_run *run;
} recurrence;

/* Finishes f(low) .. f(high - 1), which already have the terms from before `low`. */
static tc_status solve_range(recurrence *c, size_t low, size_t high)
{
    const uint64_t prime = c->factorials.prime;
    uint64_t *f = c->f;
    if (high - low <= NEAR_TERMS || c->reach <= NEAR_TERMS) {
        for (size_t r = low ? low : 1; r < high; r++) {
            const size_t terms = r - low < c->reach ? r - low : c->reach - 1;
            const uint64_t *k = c->reversed + NEAR_TERMS - terms;
            f[r] = tc_add_mod(f[r], tc_dot_product(k, f + r - terms, terms, prime), prime);
            if (c->divides)
                f[r] = tc_mul_mod(tc_mul_mod(f[r], c->factorials.of[r - 1], prime),
                                  c->factorials.inverse[r], prime);
        }
        return TC_OK;
    }
    const size_t middle = (low + high) / 2,
                 from = middle - low < c->reach ? low : middle - c->reach;
    const tc_limbs known = {f + from, middle - from};
    const tc_limbs k = {c->k, high - low < c->reach ? high - low : c->reach};
    TC_TRY(solve_range(c, low, middle));
    if (!tc_convolve(c->product, known, k, &c->convolver))
        return tc_out_of_memory(c->run->error);
    for (size_t r = middle; r < high && r - from < known.size + k.size - 1; r++)
        f[r] = tc_add_mod(f[r], c->product[r - from], prime);
    if (high - low > 1 << 14)
        TC_TRY(tc_run_tick(c->run, 0));
    return solve_range(c, middle, high);
}

static tc_status solve(recurrence *c, uint64_t *f, size_t length, size_t reach, bool divides)
{
    c->f = f, c->reach = reach, c->divides = divides;
    for (size_t i = 1; i < reach && i <= NEAR_TERMS; i++)
        c->reversed[NEAR_TERMS - i] = c->k[i];
    return solve_range(c, 0, length);
}

/* The series t P' / P, by Newton's identities. P is the product of 1 + a t over the a of a side,
 * and has the coefficients C(side - i, i); or else that of 1 + t / a, which has them reversed. */
static tc_status log_derivative(uint64_t *series, size_t length, uint64_t side, bool reciprocals,
                                recurrence *c)
{
    const uint64_t prime = c->factorials.prime, degree = side / 2;
    const uint64_t scale = reciprocals ? tc_inverse_mod(product_of_roots(side), prime) : 1;
    memset(series, 0, length * sizeof *series);
    for (size_t i = 1; i <= degree; i++) {
        const size_t j = reciprocals ? degree - i : i;
        const uint64_t term = tc_mul_mod(tc_binomial(&c->factorials, side - j, j), scale, prime);
        series[i] = tc_mul_mod(i, term, prime);
        c->k[i] = tc_sub_mod(0, term, prime);
    }
    return solve(c, series, length, degree + 1, false);
}

static tc_status expand(uint64_t *out, const tc_classes *classes, uint64_t *room, recurrence *c)
{
    const uint64_t rows = classes->board->size[TC_ROW], cols = classes->board->size[TC_COL];
    const uint64_t prime = c->factorials.prime;
    const size_t length = mpz_get_ui(classes->last) + 1;
    c->k = room + length, c->product = room + 2 * length;
    TC_TRY(log_derivative(out, length, cols, false, c));
    TC_TRY(log_derivative(room, length, rows, true, c));
    for (size_t r = 1; r < length; r++) {
        const uint64_t term = tc_mul_mod(out[r], room[r], prime);
        c->k[r] = r % 2 ? term : tc_sub_mod(0, term, prime);
        out[r] = 0;
    }
    out[0] = tc_pow_mod(product_of_roots(rows), cols / 2, prime);
    return solve(c, out, length, length, true);
}

static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    const tc_classes *classes = context;
    const size_t length = mpz_get_ui(classes->last) + 1;
    uint64_t *room = tc_alloc_zero(4 * length, sizeof *room);
    recurrence c = {.convolver.simd = run->machine.simd, .run = run};
    tc_status status = TC_OK;
    for (size_t i = 0; i < count && status == TC_OK; i++) {
        c.convolver.modulus = primes[i];
        c.factorials.of = NULL;
        status = room && tc_factorials_init(&c.factorials, classes, primes[i])
                     ? expand(out + i * length, classes, room, &c)
                     : tc_out_of_memory(run->error);
        tc_free(c.factorials.of);
    }
    tc_convolver_clear(&c.convolver);
    tc_free(room);
    return status;
}

/* No class is larger than the count. */
static tc_status sizes(mpz_ptr sizes, const tc_classes *classes, const tc_run *run)
{
    const size_t length = mpz_get_ui(classes->last) + 1;
    tc_classes context = *classes;
    if (!classes->modulus) {
        const tc_row row = row_of(classes, false);
        const tc_factor factor = {.bits = (uint64_t)(tc_row_growth(&row) * (double)row.first) + 2,
                                  .columns = 1,
                                  .primes = {PRIME_BITS, 2, 4}};
        const tc_factoring factoring = {length,        1,        &factor,
                                        find_residues, &context, run->machine.threads};
        return tc_count_by_residues(sizes, &factoring, run);
    }
    const uint64_t prime = mpz_get_ui(classes->modulus);
    uint64_t *residues = tc_alloc(length, sizeof *residues);
    const tc_status status = residues ? find_residues(residues, &context, 0, &prime, 1, run)
                                      : tc_out_of_memory(run->error);
    for (size_t i = 0; i < length && status == TC_OK; i++)
        mpz_set_ui(sizes + i, residues[i]);
    tc_free(residues);
    return status;
}

static tc_cost sizes_cost(const tc_classes *classes, const tc_machine *machine)
{
    const tc_row row = row_of(classes, false);
    const double length = mpz_get_d(classes->last) + 1;
    const double primes =
        classes->modulus ? 1 : tc_row_bits(&row, (double)row.first) / PRIME_BITS + 2;
    const double threads = fmin(machine->threads, ceil(primes / 4));
    const double each = 3e-7 * length + log2(1 + length / NEAR_TERMS) *
                                            tc_convolve_seconds(length, PRIME_BITS, machine->simd);
    const double room =
        8 * WORDS_PER_CLASS * length + tc_convolve_bytes(1.5 * length, PRIME_BITS, machine->simd);
    return (tc_cost){.seconds = primes * each / threads +
                                (classes->modulus ? 0 : tc_crt_seconds(primes, length, machine)),
                     .bytes = threads * room + (classes->modulus ? 0 : 8 * primes * length),
                     .vectorised = machine->simd != TC_SIMD_NONE};
}

const tc_closed_form tc_rectangle_form = {outline, end, sum, sizes, sum_cost, sizes_cost};
