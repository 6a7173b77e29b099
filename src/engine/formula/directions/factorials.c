/* Binomials modulo a large prime. */
#include "arith/convolution.h"
#include "arith/modular.h"
#include "base/memory.h"
#include "engine/formula/directions/directions.h"

bool tc_factorials_exist(const tc_classes *classes)
{
    const uint64_t prime = mpz_get_ui(classes->modulus);
    return mpz_sizeinbase(classes->modulus, 2) <= TC_CONVOLUTION_BITS &&
           mpz_cmp_ui(classes->last, prime / 2) < 0 && tc_is_prime(prime);
}

bool tc_factorials_init(tc_factorials *factorials, const tc_classes *classes, uint64_t prime)
{
    const size_t top = 2 * mpz_get_ui(classes->last) + 1;
    uint64_t *of = tc_alloc(2 * (top + 1), sizeof *of);
    if (!of)
        return false;
    uint64_t *inverse = of + top + 1;
    of[0] = 1;
    for (size_t k = 1; k <= top; k++)
        of[k] = tc_mul_mod(of[k - 1], k, prime);
    inverse[top] = tc_inverse_mod(of[top], prime);
    for (size_t k = top; k > 0; k--)
        inverse[k - 1] = tc_mul_mod(inverse[k], k, prime);
    *factorials = (tc_factorials){prime, of, inverse};
    return true;
}

uint64_t tc_binomial(const tc_factorials *factorials, size_t n, size_t k)
{
    const uint64_t *inverse = factorials->inverse, prime = factorials->prime;
    return tc_mul_mod(factorials->of[n], tc_mul_mod(inverse[k], inverse[n - k], prime), prime);
}
