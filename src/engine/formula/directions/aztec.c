/* An Aztec diamond of order n, by Elkies, Kuperberg, Larsen and Propp. With weights x and y for
 * flat and upright dominoes, its tilings sum to (x^2 + y^2)^T, where T = n (n + 1) / 2. */
#include "base/memory.h"
#include "engine/formula/directions/directions.h"

static double outline(tc_classes *classes)
{
    const uint64_t order = classes->board->size[TC_ROW] / 2;
    mpz_set_ui(classes->pieces[TC_ROW], order);
    mpz_mul_ui(classes->pieces[TC_ROW], classes->pieces[TC_ROW], order + 1);
    mpz_tdiv_q_2exp(classes->last, classes->pieces[TC_ROW], 1);
    return mpz_get_d(classes->last) + 1;
}

static tc_status end(mpz_t size, const tc_classes *classes, bool last, const tc_run *run)
{
    (void)classes, (void)last, (void)run;
    mpz_set_ui(size, 1);
    return TC_OK;
}

/* The moment is y times the derivative: 2 T y^2 (x^2 + y^2)^(T - 1). */
static tc_status sum(mpz_t sum, mpz_ptr moment, const tc_classes *classes, const tc_run *run)
{
    (void)run;
    mpz_srcptr x = tc_weight_or_one(classes->shapes[TC_COL]);
    mpz_srcptr y = tc_weight_or_one(classes->shapes[TC_ROW]);
    mpz_t base, exponent;
    mpz_inits(base, exponent, NULL);
    mpz_mul(base, x, x);
    mpz_addmul(base, y, y);
    mpz_sub_ui(exponent, classes->last, 1);
    mpz_set_ui(sum, 1);
    tc_times_power(sum, base, exponent, classes->modulus);
    if (moment) {
        mpz_mul(moment, y, y);
        mpz_mul(moment, moment, classes->pieces[TC_ROW]);
        mpz_mul(moment, moment, sum);
    }
    mpz_mul(sum, sum, base);
    mpz_clears(base, exponent, NULL);
    return TC_OK;
}

static tc_status sizes(mpz_ptr sizes, const tc_classes *classes, const tc_run *run)
{
    const size_t last = mpz_get_ui(classes->last);
    tc_factorials factorials = {0};
    if (classes->modulus && !tc_factorials_init(&factorials, classes, mpz_get_ui(classes->modulus)))
        return tc_out_of_memory(run->error);
    mpz_set_ui(sizes, 1);
    for (size_t i = 1; i <= last; i++) {
        if (classes->modulus) {
            mpz_set_ui(sizes + i, tc_binomial(&factorials, last, i));
        } else {
            mpz_mul_ui(sizes + i, sizes + i - 1, last + 1 - i);
            mpz_divexact_ui(sizes + i, sizes + i, i);
        }
    }
    tc_free(factorials.of);
    return TC_OK;
}

const tc_closed_form tc_aztec_form = {outline, end, sum, sizes};
