/* Dominoes on 3 x N by the two-state recurrence. Two more columns take the numbers of tilings with
 * a full end and with an open end from (full, open) to (3 full + open, 2 full + open).
 *
 * That matrix is 2 + R with R = [1 1; 2 -1] and R^2 = 3, so its powers are x + y R, and take (1, 0)
 * to a full end of x + y. Its determinant of 1 gives x^2 - 3 y^2 = 1. */
#include "engine/engine.h"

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

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    tc_series lengths;
    TC_TRY(find_lengths(&lengths, query, error));
    const double per_column = 0.95; /* log2(2 + sqrt 3) / 2 bits */
    const double terms = (double)lengths.terms, step = (double)lengths.step;
    const double last = (double)lengths.first + (terms - 1) * step;
    const bool all_odd = lengths.first & 1 && (terms == 1 || lengths.step % 2 == 0);
    const double bits = all_odd ? 1 : per_column * last + 1;
    *cost = (tc_cost){.seconds = 3e-7, .bytes = bits, .bits = bits};
    if (query->modulus) {
        const double size = fmin(bits, (double)mpz_sizeinbase(query->modulus, 2));
        cost->seconds +=
            (4 * log2(last + 2) + 6 * terms) * tc_multiply_seconds(2 * size, TC_SIMD_NONE);
        cost->bytes = 3 * size;
    } else {
        const double jump = per_column * step + 64;
        const double each = bits / jump * (tc_multiply_seconds(2 * jump, TC_SIMD_NONE) - 3e-8) / 2;
        cost->seconds += 4 * tc_multiply_seconds(bits, machine->simd) + (terms - 1) * (6e-8 + each);
    }
    return TC_OK;
}

/* x + y R. */
typedef struct power {
    mpz_t x, y;
} power;

static void clear_power(power *p)
{
    mpz_clears(p->x, p->y, NULL);
}

static void reduce(power *p, mpz_srcptr modulus)
{
    if (modulus) {
        mpz_mod(p->x, p->x, modulus);
        mpz_mod(p->y, p->y, modulus);
    }
}

/* Multiplies by u + v R. */
static void multiply(power *p, mpz_srcptr u, mpz_srcptr v, mpz_t spare)
{
    mpz_mul(spare, p->y, v);
    mpz_mul(p->y, p->y, u);
    mpz_addmul(p->y, p->x, v);
    mpz_mul(p->x, p->x, u);
    mpz_addmul_ui(p->x, spare, 3);
}

/* (2 + R)^pairs. The square of x + y R is 2 x^2 - 1 + 2 x y R. */
static tc_status find_power(power *p, uint64_t pairs, mpz_srcptr modulus, const tc_run *run)
{
    mp_limb_t limbs[] = {2, 1};
    const mpz_t two = MPZ_ROINIT_N(limbs, 1), one = MPZ_ROINIT_N(limbs + 1, 1);
    TC_INTEGER(spare);
    mpz_set_ui(p->x, 1);
    for (int bit = 63 - __builtin_clzll(pairs | 1); bit >= 0; bit--) {
        tc_multiply(p->y, p->x, p->y, run->machine.simd);
        mpz_mul_2exp(p->y, p->y, 1);
        tc_multiply(p->x, p->x, p->x, run->machine.simd);
        mpz_mul_2exp(p->x, p->x, 1);
        mpz_sub_ui(p->x, p->x, 1);
        if (pairs >> bit & 1)
            multiply(p, two, one, spare);
        reduce(p, modulus);
        if (mpz_size(p->x) > 1000)
            TC_TRY(tc_run_tick(run, 0));
    }
    return TC_OK;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    tc_series lengths;
    TC_TRY(find_lengths(&lengths, query, run->error));
    TC_SCOPED(clear_power) power now = {0}, step = {0};
    mpz_inits(now.x, now.y, step.x, step.y, NULL);
    TC_INTEGER(term);
    tc_meter meter = {0};
    for (uint64_t i = 0, boards = 0; i < lengths.terms; i++) {
        const uint64_t length = lengths.first + i * lengths.step;
        mpz_set_ui(term, 0);
        if (length % 2 == 0) {
            if (boards == 1) /* an odd step passes over every other length */
                TC_TRY(
                    find_power(&step, lengths.step / (2 - lengths.step % 2), query->modulus, run));
            if (boards++ == 0)
                TC_TRY(find_power(&now, length / 2, query->modulus, run));
            else
                multiply(&now, step.x, step.y, term);
            reduce(&now, query->modulus);
            mpz_add(term, now.x, now.y);
            if (query->modulus)
                mpz_mod(term, term, query->modulus);
        }
        TC_TRY(receive(context, term));
        TC_TRY(
            tc_meter_add(&meter, run, 32 + 2 * mpz_size(term), (double)i / (double)lengths.terms));
    }
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    return series(query, run, tc_store_term, (void *)&values);
}

const tc_engine tc_recurrence_engine = {.method = "recurrence",
                                        .name = "recurrence",
                                        .kin = "recurrence",
                                        .estimate = estimate,
                                        .count = count,
                                        .series = series};
