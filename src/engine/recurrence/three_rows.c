/* Dominoes on 3 x N by the two-state recurrence. Two more columns take the numbers of tilings with
 * a full end and with an open end from (full, open) to (3 full + open, 2 full + open).
 *
 * That matrix is 2 + R with R = [1 1; 2 -1] and R^2 = 3, so its powers are x + y R, and its
 * determinant of 1 gives x^2 - 3 y^2 = 1. */
#include <math.h>

#include "arith/multiply.h"
#include "engine/engine.h"

typedef struct strip {
    mpz_t full, open; /* the state */
    mpz_t x, y;       /* the power that moves it */
    mpz_t spare, zero;
    mpz_srcptr modulus;
    const tc_run *run;
} strip;

/* One board is a series of one. */
static tc_status find_lengths(tc_series *lengths, const tc_query *query, tc_error *error)
{
    const uint64_t *size = query->task->board.size;
    const unsigned axis = size[TC_ROW] == 3 ? TC_COL : TC_ROW;
    *lengths = query->series ? *query->series : (tc_series){axis, size[axis], 0, 1};
    if (!tc_task_is_domino_rectangle(query->task) || lengths->axis == TC_LAYER ||
        size[lengths->axis == TC_COL ? TC_ROW : TC_COL] != 3)
        return tc_fail(error, TC_UNSUPPORTED, "it counts only plain dominoes on 3 x N or N x 3");
    return TC_OK;
}

static tc_cost cost_of(const tc_series *lengths, mpz_srcptr modulus, tc_simd simd)
{
    const double bits_per_column = 0.95; /* log2(2 + sqrt 3) / 2 */
    const double terms = (double)lengths->terms, step = (double)lengths->step;
    const double last = (double)lengths->first + (terms - 1) * step;
    const double bits = lengths->first & 1 && (terms == 1 || lengths->step % 2 == 0)
                            ? 1
                            : bits_per_column * last + 1;
    if (modulus) {
        const double size = fmin(bits, (double)mpz_sizeinbase(modulus, 2));
        return (tc_cost){.seconds = 3e-7 + (4 * log2(last + 2) + 6 * terms) *
                                               tc_multiply_seconds(2 * size, TC_SIMD_NONE),
                         .bytes = 3 * size,
                         .bits = bits};
    }
    const double jump = bits_per_column * step + 64;
    const double each =
        6e-8 + bits / jump * (tc_multiply_seconds(2 * jump, TC_SIMD_NONE) - 3e-8) / 2;
    return (tc_cost){.seconds = 3e-7 +
                                (simd == TC_SIMD_NONE ? 3.2 : 5) * tc_multiply_seconds(bits, simd) +
                                (terms - 1) * each,
                     .bytes = bits,
                     .bits = bits};
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    tc_series lengths;
    TC_TRY(find_lengths(&lengths, query, error));
    *cost = cost_of(&lengths, query->modulus, machine->simd);
    return TC_OK;
}

static void reduce(const strip *s, mpz_t a, mpz_t b)
{
    if (s->modulus) {
        mpz_mod(a, a, s->modulus);
        mpz_mod(b, b, s->modulus);
    }
}

/* x + y R = (2 + R)^pairs. */
static tc_status find_power(strip *s, uint64_t pairs)
{
    mpz_set_ui(s->x, 1);
    mpz_set_ui(s->y, 0);
    for (int bit = pairs ? 63 - __builtin_clzll(pairs) : -1; bit >= 0; bit--) {
        tc_multiply(s->y, s->x, s->y, s->run->machine.simd);
        mpz_mul_2exp(s->y, s->y, 1);
        tc_multiply(s->x, s->x, s->x, s->run->machine.simd);
        mpz_mul_2exp(s->x, s->x, 1);
        mpz_sub_ui(s->x, s->x, 1);
        if (pairs >> bit & 1) {
            mpz_set(s->spare, s->x);
            mpz_mul_2exp(s->x, s->x, 1);
            mpz_addmul_ui(s->x, s->y, 3);
            mpz_mul_2exp(s->y, s->y, 1);
            mpz_add(s->y, s->y, s->spare);
        }
        reduce(s, s->x, s->y);
        if (mpz_size(s->x) > 1000)
            TC_TRY(tc_run_tick(s->run, 0));
    }
    return TC_OK;
}

/* The power applied to (1, 0). */
static tc_status start_at(strip *s, uint64_t pairs)
{
    TC_TRY(find_power(s, pairs));
    mpz_add(s->full, s->x, s->y);
    mpz_mul_2exp(s->open, s->y, 1);
    reduce(s, s->full, s->open);
    return TC_OK;
}

static void apply_power(strip *s)
{
    mpz_add(s->spare, s->full, s->open);
    mpz_mul(s->spare, s->spare, s->y);
    mpz_addmul(s->spare, s->full, s->x);
    mpz_mul_2exp(s->full, s->full, 1);
    mpz_sub(s->full, s->full, s->open);
    mpz_mul(s->open, s->open, s->x);
    mpz_addmul(s->open, s->full, s->y);
    mpz_swap(s->full, s->spare);
    reduce(s, s->full, s->open);
}

static tc_status give_terms(strip *s, const tc_series *lengths, tc_term_fn receive, void *context)
{
    uint64_t boards = 0; /* of even length */
    size_t work = 0;
    for (uint64_t i = 0; i < lengths->terms; i++) {
        const uint64_t length = lengths->first + i * lengths->step;
        if (length % 2 == 0) {
            if (boards == 1)
                TC_TRY(find_power(s, lengths->step & 1 ? lengths->step : lengths->step / 2));
            if (boards++ == 0)
                TC_TRY(start_at(s, length / 2));
            else
                apply_power(s);
        }
        TC_TRY(receive(context, length % 2 == 0 ? s->full : s->zero));
        work += 16 + mpz_size(s->full);
        if (work > 1 << 19) {
            work = 0;
            TC_TRY(tc_run_tick(s->run, (double)i / (double)lengths->terms));
        }
    }
    return TC_OK;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    tc_series lengths;
    TC_TRY(find_lengths(&lengths, query, run->error));
    strip s = {.modulus = query->modulus, .run = run};
    mpz_inits(s.full, s.open, s.x, s.y, s.spare, s.zero, NULL);
    const tc_status status = give_terms(&s, &lengths, receive, context);
    mpz_clears(s.full, s.open, s.x, s.y, s.spare, s.zero, NULL);
    return status;
}

static tc_status keep(void *context, mpz_srcptr term)
{
    mpz_set(context, term);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const tc_query board = {.task = query->task, .modulus = query->modulus};
    return series(&board, run, keep, values);
}

const tc_engine tc_recurrence_engine = {.method = "recurrence",
                                        .name = "recurrence",
                                        .kin = "recurrence",
                                        .estimate = estimate,
                                        .count = count,
                                        .series = series};
