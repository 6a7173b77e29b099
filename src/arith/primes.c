/* Proving words prime, and finding the primes of a window. */
#include "arith/primes.h"

#include "arith/montgomery.h"
#include "base/error.h"
#include "base/memory.h"

struct tc_prime_source {
    tc_prime_family family;
};

static bool is_strong_probable_prime(uint64_t base, const tc_montgomery *ring)
{
    const int twos = __builtin_ctzll(ring->modulus - 1);
    const uint64_t minus_one = ring->modulus - ring->one;
    uint64_t x = tc_montgomery_pow(tc_montgomery_enter(base, ring), ring->modulus >> twos, ring);
    if (x == ring->one)
        return true;
    for (int i = 1; i < twos && x != minus_one; i++)
        x = tc_montgomery_mul(x, x, ring);
    return x == minus_one;
}

/* No composite below 3 * 10^23 passes for the first twelve primes (Sorenson and Webster). */
bool tc_is_prime(uint64_t n)
{
    static const uint8_t bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    if (n < 2)
        return false;
    for (size_t i = 0; i < sizeof bases; i++)
        if (n % bases[i] == 0)
            return n == bases[i];
    const tc_montgomery ring = tc_montgomery_of(n);
    for (size_t i = 0; i < sizeof bases; i++)
        if (!is_strong_probable_prime(bases[i], &ring))
            return false;
    return true;
}

tc_status tc_prime_source_new(tc_prime_source **source, const tc_prime_family *family, tc_simd simd,
                              tc_error *error)
{
    (void)simd;
    *source = tc_alloc(1, sizeof **source);
    if (!*source)
        return tc_out_of_memory(error);
    (*source)->family = *family;
    return TC_OK;
}

void tc_prime_source_free(tc_prime_source *source)
{
    tc_free(source);
}

tc_status tc_primes_in_window(const tc_prime_source *source, uint64_t window, size_t count,
                              uint64_t *primes, tc_error *error)
{
    const tc_prime_family *family = &source->family;
    const uint64_t limit = (uint64_t)1 << family->bits, top = (limit - 2) / family->step;
    const uint64_t span = 128 * family->per_window + 2048;
    size_t found = 0;
    for (uint64_t i = 0; window <= top / span && i < span && found < count; i++) {
        const uint64_t candidate = (top - window * span - i) * family->step + 1;
        if (candidate <= limit / 16 * 15)
            break;
        if (tc_is_prime(candidate))
            primes[found++] = candidate;
    }
    return found == count ? TC_OK : tc_fail(error, TC_LIMIT, "too few suitable primes exist");
}
