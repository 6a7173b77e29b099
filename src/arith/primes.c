/* Finding the primes of a window: a sieve on the progression, then proofs in batches. */
#include "arith/primes.h"

#include <inttypes.h>
#include <string.h>

#include "arith/modular.h"
#include "base/error.h"
#include "base/memory.h"

enum { LARGEST_SIEVER = 4096, SEGMENT = 16384 };

/* `prime` divides k * step + 1 when k is `root` modulo it. */
typedef struct siever {
    uint32_t prime, root;
} siever;

struct tc_prime_source {
    tc_prime_family family;
    tc_simd simd;
    size_t siever_count;
    siever sievers[];
};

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

tc_status tc_prime_source_new(tc_prime_source **source, const tc_prime_family *family, tc_simd simd,
                              tc_error *error)
{
    /* A siever pays once it strikes out about one candidate that would be tested. */
    const size_t limit =
        family->per_window < LARGEST_SIEVER / 4 - 4 ? 16 + 4 * family->per_window : LARGEST_SIEVER;
    tc_prime_source *made = tc_alloc(1, sizeof *made + limit / 2 * sizeof(siever));
    *source = made;
    if (!made)
        return tc_out_of_memory(error);
    *made = (tc_prime_source){.family = *family, .simd = simd};
    bool composite[LARGEST_SIEVER];
    memset(composite, 0, limit);
    for (uint32_t prime = 3; prime < limit; prime += 2) {
        if (composite[prime])
            continue;
        for (uint32_t multiple = prime * prime; multiple < limit; multiple += 2 * prime)
            composite[multiple] = true;
        const uint32_t inverse = (uint32_t)tc_inverse_mod(family->step % prime, prime);
        if (inverse)
            made->sievers[made->siever_count++] = (siever){prime, prime - inverse};
    }
    return TC_OK;
}

void tc_prime_source_free(tc_prime_source *source)
{
    tc_free(source);
}

/* Sets open[i] unless a siever divides the candidate of k - i, which exceeds every siever. */
static void sieve(bool *open, size_t length, uint64_t k, const tc_prime_source *source)
{
    memset(open, true, length);
    for (size_t s = 0; s < source->siever_count; s++) {
        const siever by = source->sievers[s];
        for (size_t i = (k + by.prime - by.root) % by.prime; i < length; i += by.prime)
            open[i] = false;
    }
}

/* Finds up to `wanted` primes among the candidates of k, k - 1, ..., k - length + 1. */
static size_t search_segment(uint64_t *primes, size_t wanted, uint64_t k, size_t length,
                             const tc_prime_source *source)
{
    bool open[SEGMENT];
    sieve(open, length, k, source);
    size_t found = 0;
    for (size_t i = 0; i < length && found < wanted;) {
        uint64_t batch[TC_POWERS_BATCH];
        const size_t left = wanted - found, enough = left < 8 ? 8 * left : TC_POWERS_BATCH;
        size_t count = 0;
        for (; i < length && count < enough; i++) {
            batch[count] = (k - i) * source->family.step + 1;
            count += open[i];
        }
        count = tc_keep_primes(batch, count, left, source->simd);
        memcpy(primes + found, batch, count * sizeof *batch);
        found += count;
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

tc_status tc_primes_in_window(const tc_prime_source *source, uint64_t window, size_t count,
                              uint64_t *primes, tc_error *error)
{
    const tc_prime_family *family = &source->family;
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
            found += search_segment(primes + found, count - found, k, length, source);
            k -= length;
        }
    }
    if (found < count)
        return tc_fail(error, TC_LIMIT,
                       "the job needs more %u-bit primes that are 1 modulo %" PRIu64 " than exist",
                       family->bits, family->step);
    return TC_OK;
}
