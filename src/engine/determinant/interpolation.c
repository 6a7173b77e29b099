/* Newton's interpolation at the points 0, 1, 2, ... */
#include "engine/determinant/interpolation.h"

#include "arith/montgomery.h"

void tc_interpolate(uint64_t *values, size_t length, uint64_t prime)
{
    uint64_t factorial = 1;
    for (size_t order = 1; order < length; order++) {
        for (size_t i = length - 1; i >= order; i--)
            values[i] = tc_sub_mod(values[i], values[i - 1], prime);
        factorial = tc_mul_mod(factorial, order, prime);
    }
    /* Horner's rule: difference k, over k!, is the coefficient of z (z - 1) ... (z - k + 1). */
    const tc_montgomery ring = tc_montgomery_of(prime);
    uint64_t inverse = tc_inverse_mod(factorial, prime);
    for (size_t k = length - 1; k > 0; k--) {
        values[k] = tc_mul_mod(values[k], inverse, prime);
        inverse = tc_mul_mod(inverse, k, prime);
        const uint64_t point = tc_montgomery_enter(k, &ring);
        for (size_t i = k; i + 1 < length; i++)
            values[i] =
                tc_sub_mod(values[i], tc_montgomery_mul(values[i + 1], point, &ring), prime);
    }
}
