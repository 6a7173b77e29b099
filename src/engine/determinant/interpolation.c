/* A polynomial from its values at q, q^2, q^3, ..., by two products (after Bostan and Schost).
 *
 * With x_i = q^i and M = (x - x_0) ... (x - x_(n-1)), Lagrange's formula is M times the sum of the
 * w_i / (x - x_i), where w_i is the value over M'(x_i). In powers of 1/x that sum has the
 * coefficients s_k, the sum of the w_i q^(i k); and i k = C(i + k, 2) - C(i, 2) - C(k, 2) makes
 * those one product. M and M' have closed forms in t_k = q^C(k, 2) and
 * u_k = (q - 1) ... (q^k - 1). */
#include "engine/determinant/determinant.h"

uint64_t tc_interpolation_ratio(uint64_t step, size_t length, uint64_t prime)
{
    for (uint64_t ratio = 2;; ratio++) {
        const uint64_t q = tc_pow_mod(ratio, step, prime);
        size_t order = 1;
        for (uint64_t power = q; power != 1 && order <= length; order++)
            power = tc_mul_mod(power, q, prime);
        if (order > length)
            return ratio;
    }
}

static void list_triangular_powers(uint64_t *t, size_t count, uint64_t q, uint64_t prime)
{
    t[0] = 1;
    for (uint64_t k = 1, power = 1; k < count; k++, power = tc_mul_mod(power, q, prime))
        t[k] = tc_mul_mod(t[k - 1], power, prime);
}

static uint64_t signed_product(bool negative, uint64_t a, uint64_t b, uint64_t c, uint64_t prime)
{
    const uint64_t product = tc_mul_mod(tc_mul_mod(a, b, prime), c, prime);
    return negative ? tc_sub_mod(0, product, prime) : product;
}

tc_status tc_interpolate(uint64_t *values, size_t n, uint64_t q, uint64_t prime, tc_budget *budget)
{
    TC_TRY_ARRAY(budget, uint64_t, t, 7 * n + 1);
    uint64_t *over_t = t + 2 * n, *sums = t + 3 * n, *over_u = t + 6 * n, u = 1, power = 1;
    tc_convolver convolver = {prime, budget->run->machine.simd};
    const uint64_t over_q = tc_inverse_mod(q, prime);
    list_triangular_powers(t, 2 * n, q, prime);
    list_triangular_powers(over_t, n, over_q, prime);
    for (size_t k = 0; k < n; k++) {
        power = tc_mul_mod(power, q, prime);
        u = tc_mul_mod(u, power - 1, prime);
    }
    over_u[n] = tc_inverse_mod(u, prime);
    for (size_t k = n; k > 0; k--, power = tc_mul_mod(power, over_q, prime))
        over_u[k - 1] = tc_mul_mod(over_u[k], power - 1, prime);
    /* M'(x_i) = (-1)^m u_i u_m t_(n-1) / t_m, where m = n - 1 - i. */
    for (size_t i = 0, m = n - 1; i < n; i++, m--)
        sums[m] = signed_product(m % 2, signed_product(false, values[i], over_t[i], t[m], prime),
                                 over_u[i], over_u[m], prime);
    bool done = tc_convolve(sums, (tc_limbs){sums, n}, (tc_limbs){t, 2 * n - 1}, &convolver);
    /* M has (-1)^k t_k u_n / (u_k u_(n-k)) at x^(n-k). */
    for (size_t k = 0; k < n; k++) {
        sums[k] = tc_mul_mod(sums[n - 1 + k], over_t[k], prime);
        values[k] = signed_product(k % 2, t[k], over_u[k], over_u[n - k], prime);
    }
    done = done && tc_convolve(sums, (tc_limbs){sums, n}, (tc_limbs){values, n}, &convolver);
    /* The factors left out above; and the points began at q, not 1. */
    power = tc_mul_mod(u, over_t[n - 1], prime);
    for (size_t k = 0; k < n; k++, power = tc_mul_mod(power, over_q, prime))
        values[k] = tc_mul_mod(sums[n - 1 - k], power, prime);
    tc_budget_free(budget, t);
    tc_convolver_clear(&convolver);
    return done ? tc_budget_tick(budget, 100 * n, -1) : tc_out_of_memory(budget->run->error);
}
