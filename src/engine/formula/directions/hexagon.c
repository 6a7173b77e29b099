/* Lozenges on a hexagon with sides a, b and c, by MacMahon's product. Every tiling is a pile of
 * cubes in a box, so it shows bc, ca and ab faces of the three directions, and there is one class.
 *
 * With H(n) = 0! 1! ... (n - 1)!, the count is H(a) H(b) H(c) H(a + b + c) over H(b + c) H(a + c)
 * H(a + b). It is found prime by prime, so nothing is divided and any modulus will do. */
#include <math.h>

#include "arith/multiply.h"
#include "base/memory.h"
#include "engine/formula/directions/directions.h"

/* The logarithm of H(n), but for terms that cancel in the product. */
static double log_hyperfactorial(int64_t n)
{
    return (double)n * (double)n / 2 * log2(fmax(1, (double)n));
}

static double outline(tc_classes *classes)
{
    const int64_t *sides = classes->sides, sum = sides[0] + sides[1] + sides[2];
    double bits = log_hyperfactorial(sum);
    for (unsigned i = 0; i < TC_DIRECTIONS; i++) {
        mpz_set_si(classes->pieces[i], sides[(i + 1) % 3] * sides[(i + 2) % 3]);
        bits += log_hyperfactorial(sides[i]) - log_hyperfactorial(sum - sides[i]);
    }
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

/* Multiplies each prime into by_bit[i] for the bits i of its exponent. */
static tc_status sort_primes(mpz_ptr by_bit, const tc_classes *classes, const tc_run *run)
{
    const int64_t *sides = classes->sides;
    const uint64_t sum = (uint64_t)(sides[0] + sides[1] + sides[2]);
    tc_meter meter = {0};
    for (uint64_t k = 2; k<sum; k += k> 2 ? 2 : 1) {
        for (uint64_t bits = tc_is_prime(k) ? exponent_of(k, sides) : 0; bits; bits &= bits - 1) {
            mpz_ptr product = by_bit + __builtin_ctzll(bits);
            mpz_mul_ui(product, product, k);
            if (classes->modulus && mpz_size(product) > 4 * mpz_size(classes->modulus))
                mpz_mod(product, product, classes->modulus);
        }
        TC_TRY(tc_meter_add(&meter, run, 32, (double)k / (double)sum));
    }
    return TC_OK;
}

static tc_status end(mpz_t size, const tc_classes *classes, bool last, const tc_run *run)
{
    (void)last;
    tc_integers by_bit;
    TC_TRY(tc_integers_init(&by_bit, 64, run->error));
    for (size_t bit = 0; bit < by_bit.length; bit++)
        mpz_set_ui(by_bit.values + bit, 1);
    tc_status status = sort_primes(by_bit.values, classes, run);
    mpz_set_ui(size, 1);
    for (size_t bit = by_bit.length; status == TC_OK && bit-- > 0;) {
        tc_multiply(size, size, size, run->machine.simd);
        tc_multiply(size, size, by_bit.values + bit, run->machine.simd);
        if (classes->modulus)
            mpz_mod(size, size, classes->modulus);
        status = mpz_size(size) > 1000 ? tc_run_tick(run, 1) : TC_OK;
    }
    tc_integers_clear(&by_bit);
    return status;
}

static tc_cost sum_cost(const tc_classes *classes, bool moment, const tc_machine *machine)
{
    (void)moment, (void)machine;
    const int64_t *sides = classes->sides;
    return (tc_cost){.seconds = 3e-6 + 5e-8 * (double)(sides[0] + sides[1] + sides[2])};
}

const tc_closed_form tc_hexagon_form = {.outline = outline, .end = end, .sum_cost = sum_cost};
