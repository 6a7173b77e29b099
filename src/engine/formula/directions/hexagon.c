/* Lozenges on a hexagon with sides a, b and c, by MacMahon's product. Every tiling is a pile of
 * cubes in a box, so it shows bc, ca and ab faces of the three directions, and there is one class.
 *
 * With H(n) = 0! 1! ... (n - 1)!, the count is H(a) H(b) H(c) H(a + b + c) over H(b + c) H(a + c)
 * H(a + b). It is found prime by prime, so nothing is divided and any modulus will do. */
#include "engine/formula/directions/directions.h"

/* The logarithm of H(n), but for terms that cancel in the product. */
static double log_hyperfactorial(int64_t n)
{
    return (double)n * (double)n / 2 * log2(fmax(1, (double)n));
}

double tc_hexagon_bits(const int64_t sides[3])
{
    const int64_t sum = sides[0] + sides[1] + sides[2];
    double bits = log_hyperfactorial(sum);
    for (unsigned i = 0; i < 3; i++)
        bits += log_hyperfactorial(sides[i]) - log_hyperfactorial(sum - sides[i]);
    return 1 + fmax(0, bits);
}

/* The sum of floor(k / q) over k < n. */
static uint64_t sum_of_quotients(int64_t n, uint64_t q)
{
    const uint64_t most = (uint64_t)n / q;
    return most * (uint64_t)n - most * (most + 1) / 2 * q;
}

/* By Legendre's formula. The sum of the sides is below 2^32, so the exponent fits a word. */
static uint64_t exponent_of(uint64_t prime, const int64_t sides[3])
{
    const int64_t sum = sides[0] + sides[1] + sides[2];
    uint64_t exponent = 0;
    for (uint64_t power = prime; power < (uint64_t)sum; power *= prime) {
        exponent += sum_of_quotients(sum, power);
        for (unsigned i = 0; i < 3; i++)
            exponent += sum_of_quotients(sides[i], power) - sum_of_quotients(sum - sides[i], power);
    }
    return exponent;
}

/* Multiplies each prime into by_bit[i] for the bits i of its exponent, and then raises them all by
 * one chain of squarings. */
tc_status tc_count_hexagon(mpz_t count, const int64_t sides[3], mpz_srcptr modulus,
                           const tc_run *run)
{
    const uint64_t sum = (uint64_t)(sides[0] + sides[1] + sides[2]);
    TC_TRY_INTEGERS(by_bit, 64, run->error);
    for (size_t bit = 0; bit < by_bit.length; bit++)
        mpz_set_ui(by_bit.values + bit, 1);
    tc_meter meter = {0};
    for (uint64_t k = 2; k < sum; k = (k + 1) | 1) {
        for (uint64_t bits = tc_is_prime(k) ? exponent_of(k, sides) : 0; bits; bits &= bits - 1) {
            mpz_ptr product = by_bit.values + __builtin_ctzll(bits);
            mpz_mul_ui(product, product, k);
            if (modulus && mpz_size(product) > 4 * mpz_size(modulus))
                mpz_mod(product, product, modulus);
        }
        TC_TRY(tc_meter_add(&meter, run, 32, (double)k / (double)sum));
    }
    mpz_set_ui(count, 1);
    for (size_t bit = by_bit.length; bit-- > 0;) {
        tc_multiply(count, count, count, run->machine.simd);
        tc_multiply(count, count, by_bit.values + bit, run->machine.simd);
        if (modulus)
            mpz_mod(count, count, modulus);
        TC_TRY(tc_meter_add(&meter, run, 1000 * mpz_size(count), 1));
    }
    return TC_OK;
}
