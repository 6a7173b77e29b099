/* Products of large integers. */
#include "arith/multiply.h"

#include <math.h>

void tc_multiply(mpz_ptr product, mpz_srcptr a, mpz_srcptr b, const tc_machine *machine)
{
    (void)machine;
    mpz_mul(product, a, b);
}

void tc_multiply_all(mpz_ptr product, mpz_ptr factors, size_t count, const tc_machine *machine)
{
    for (size_t gap = 1; gap < count; gap *= 2)
        for (size_t i = 0; i + gap < count; i += 2 * gap)
            tc_multiply(factors + i, factors + i, factors + i + gap, machine);
    if (count)
        mpz_swap(product, factors);
    else
        mpz_set_ui(product, 1);
}

double tc_multiply_seconds(double bits, const tc_machine *machine)
{
    (void)machine;
    return bits * 2e-10 * log2(bits + 2);
}
