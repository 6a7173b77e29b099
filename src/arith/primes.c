/* Finding the primes of a window: a sieve on the progression, then proofs in batches. */
#include "arith/arith.h"

enum { SEGMENT = 16384 };

static uint64_t top_of(const tc_prime_family *family)
{
    return (((uint64_t)1 << family->bits) - 2) / family->step;
}

/* The largest k whose candidate is too small. */
static uint64_t bottom_of(const tc_prime_family *family)
{
    const uint64_t sixteenths = tc_primes_are_sparse(family) ? 8 : 15;
    return ((sixteenths << (family->bits - 4)) - 1) / family->step;
}

static uint64_t span_of(const tc_prime_family *family)
{
    return (family->bits + 1) / 2 * family->per_window + 2048;
}

uint64_t tc_prime_windows(const tc_prime_family *family)
{
    return (top_of(family) - bottom_of(family)) / span_of(family);
}

/* Sets open[i] unless a small prime divides the candidate of k - i, which exceeds them all. Such a
 * prime pays once it strikes out about one candidate that would be tested. */
static void sieve(bool *open, size_t length, uint64_t k, uint64_t step)
{
    const size_t limit = 16 + length / 4;
    bool composite[16 + SEGMENT / 4];
    memset(composite, false, limit);
    memset(open, true, length);
    for (size_t prime = 3; prime < limit; prime += 2) {
        if (composite[prime])
            continue;
        for (size_t multiple = prime * prime; multiple < limit; multiple += 2 * prime)
            composite[multiple] = true;
        const uint64_t inverse = tc_inverse_mod(step % prime, prime);
        for (size_t i = (k + inverse) % prime; inverse && i < length; i += prime)
            open[i] = false;
    }
}

/* Finds up to `wanted` primes among the candidates of k, k - 1, ..., k - length + 1. */
static size_t search_segment(uint64_t *primes, size_t wanted, uint64_t k, size_t length,
                             uint64_t step, tc_simd simd)
{
    bool open[SEGMENT];
    sieve(open, length, k, step);
    size_t found = 0;
    for (size_t i = 0; i < length && found < wanted;) {
        uint64_t batch[TC_POWERS_BATCH];
        const size_t left = wanted - found, enough = left < 8 ? 8 * left : TC_POWERS_BATCH;
        size_t count = 0;
        for (; i < length && count < enough; i++) {
            batch[count] = (k - i) * step + 1;
            count += open[i];
        }
        count = tc_keep_primes(batch, count, simd);
        for (size_t j = 0; j < count && found < wanted; j++)
            primes[found++] = batch[j];
    }
    return found;
}

static size_t find_short_primes(uint64_t *primes, size_t count, uint64_t window,
                                const tc_prime_family *family)
{
    uint64_t earlier = window * family->per_window;
    size_t found = 0;
    for (uint64_t k = top_of(family);
         k > bottom_of(family) && found < count && found < family->per_window; k--) {
        if (!tc_is_prime(k * family->step + 1))
            continue;
        if (earlier)
            earlier--;
        else
            primes[found++] = k * family->step + 1;
    }
    return found;
}

tc_status tc_primes_in_window(const tc_prime_family *family, uint64_t window, size_t count,
                              uint64_t *primes, tc_simd simd, tc_error *error)
{
    size_t found = 0;
    if (family->bits < TC_LONG_PRIME_BITS) {
        found = find_short_primes(primes, count, window, family);
    } else if (window <= tc_prime_windows(family)) {
        const uint64_t span = span_of(family), bottom = bottom_of(family);
        uint64_t k = top_of(family) - window * span;
        const uint64_t end = k - bottom > span ? k - span : bottom;
        while (k > end && found < count) {
            uint64_t length = 64 + (count - found) * family->bits / 3;
            length = length < SEGMENT ? length : SEGMENT;
            length = length < k - end ? length : k - end;
            found += search_segment(primes + found, count - found, k, length, family->step, simd);
            k -= length;
        }
    }
    if (found < count)
        return tc_fail(error, TC_LIMIT,
                       "the job needs more %u-bit primes that are 1 modulo %" PRIu64 " than exist",
                       family->bits, family->step);
    return TC_OK;
}
