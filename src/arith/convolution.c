/* Finds a product over the integers, by transforms or as one of GMP's, and then reduces it. */
#include "arith/arith.h"

/* Below this length, GMP's product beats the shortest transform. */
enum { SHORTEST_TRANSFORMED = 96, LONGEST_TRANSFORMED = 1 << (TC_CYCLIC_ROOT_BITS - 2) };

void tc_convolver_clear(tc_convolver *convolver)
{
    tc_pages_free(convolver->scratch, convolver->capacity * sizeof(uint64_t));
    convolver->scratch = NULL;
    convolver->capacity = 0;
}

/* A long transform strides through its scratch, and so gains from huge pages. */
static bool reserve(tc_convolver *convolver, size_t words)
{
    if (convolver->capacity < words) {
        tc_convolver_clear(convolver);
        convolver->scratch = tc_pages_alloc(words * sizeof(uint64_t));
        convolver->capacity = convolver->scratch ? words : 0;
    }
    return convolver->scratch;
}

static bool by_transforms(uint64_t *product, tc_cyclic_job job, tc_convolver *convolver)
{
    const size_t length = job.a.size + job.b.size - 1;
    job.n = tc_cyclic_length(length);
    if (!reserve(convolver, tc_cyclic_scratch_words(&job)))
        return false;
    job.scratch = convolver->scratch;
    tc_cyclic_kernel(convolver->simd)(&job);
    const uint64_t modulus = convolver->modulus;
    tc_multiplier radix[TC_CYCLIC_PRIMES] = {tc_multiplier_of(1 % modulus, modulus)};
    for (size_t k = 1; k < job.primes; k++)
        radix[k] = tc_multiplier_of(tc_mul_by(tc_cyclic_primes[k - 1].prime, radix[k - 1], modulus),
                                    modulus);
    for (size_t i = 0; i < length; i++) {
        const uint64_t *digits = convolver->scratch + (job.palindromes ? i : -i & (job.n - 1));
        uint64_t sum = tc_mul_by(*digits, radix[0], modulus);
        for (size_t k = 1; k < job.primes; k++)
            sum = tc_add_mod(sum, tc_mul_by(digits[k * job.n], radix[k], modulus), modulus);
        product[i] = sum;
    }
    return true;
}

/* Gives each coefficient a slot of some limbs, after `below` mirrored ones. Returns the limbs. */
static mp_size_t pack(mp_limb_t *limbs, tc_limbs x, size_t below, size_t slot)
{
    memset(limbs, 0, (below + x.size) * slot * sizeof *limbs);
    for (size_t i = 0; i < below + x.size; i++)
        limbs[i * slot] = x.limbs[i < below ? below - i : i - below];
    return (mp_size_t)((below + x.size) * slot);
}

/* Kronecker's substitution. `a` is the longer factor. */
static bool by_integers(uint64_t *product, const tc_cyclic_job *job, size_t slot,
                        tc_convolver *convolver)
{
    const size_t length = job->a.size + job->b.size - 1;
    const size_t below_a = job->palindromes ? job->a.size - 1 : 0;
    const size_t below_b = job->palindromes ? job->b.size - 1 : 0;
    if (!reserve(convolver, 2 * (below_a + below_b + length + 1) * slot))
        return false;
    mp_limb_t *a = convolver->scratch;
    const mp_size_t size_a = pack(a, job->a, below_a, slot);
    const mp_size_t size_b = pack(a + size_a, job->b, below_b, slot);
    mp_limb_t *packed = a + size_a + size_b;
    mpn_mul(packed, a, size_a, a + size_a, size_b);
    packed += (below_a + below_b) * slot;
    for (size_t i = 0; i < length; i++)
        product[i] = mpn_mod_1(packed + i * slot, (mp_size_t)slot, convolver->modulus);
    return true;
}

static bool suits_transforms(double length, double bits, double primes, tc_simd simd)
{
    return tc_cyclic_kernel(simd) && bits <= TC_CONVOLUTION_BITS && primes <= TC_CYCLIC_PRIMES &&
           length >= SHORTEST_TRANSFORMED && length <= LONGEST_TRANSFORMED;
}

static bool multiply(uint64_t *product, tc_limbs a, tc_limbs b, bool palindromes,
                     tc_convolver *convolver)
{
    const bool in_order = a.size >= b.size;
    tc_cyclic_job job = {.palindromes = palindromes, .a = in_order ? a : b, .b = in_order ? b : a};
    /* A coefficient sums a product for each term of the shorter factor, and so is below 2^bits. */
    const size_t bits =
        2 * tc_bit_length(convolver->modulus) + tc_bit_length(job.b.size) + palindromes;
    job.primes = bits / 50 + 1;
    return suits_transforms((double)(a.size + b.size), (double)tc_bit_length(convolver->modulus),
                            (double)job.primes, convolver->simd)
               ? by_transforms(product, job, convolver)
               : by_integers(product, &job, (bits + 63) / 64, convolver);
}

bool tc_convolve(uint64_t *product, tc_limbs a, tc_limbs b, tc_convolver *convolver)
{
    return multiply(product, a, b, false, convolver);
}

bool tc_convolve_palindromes(uint64_t *product, tc_limbs a, tc_limbs b, tc_convolver *convolver)
{
    return multiply(product, a, b, true, convolver);
}

uint64_t tc_dot_product(const uint64_t *a, const uint64_t *b, size_t length, uint64_t modulus)
{
    tc_uint128 sum = 0;
    uint64_t overflows = 0;
    for (size_t i = 0; i < length; i++)
        overflows += __builtin_add_overflow(sum, (tc_uint128)a[i] * b[i], &sum);
    const tc_uint128 high = ((tc_uint128)overflows << 64 | sum >> 64) % modulus;
    return (uint64_t)((high << 64 | (uint64_t)sum) % modulus);
}

static double primes_for(double length, double bits)
{
    return floor((2 * bits + log2(length + 1) + 1) / 50) + 1;
}

static double transform_length(double length)
{
    return fmax(TC_CYCLIC_SHORTEST, exp2(ceil(log2(length))));
}

double tc_convolve_seconds(double length, double bits, tc_simd simd)
{
    const double primes = primes_for(length, bits), n = transform_length(length);
    if (suits_transforms(length, bits, primes, simd))
        return 1e-6 + primes * n * log2(n) * (simd == TC_SIMD_AVX512 ? 6e-10 : 9e-10);
    return 2e-8 * length + tc_multiply_seconds(2 * length * (2 * bits + 64), TC_SIMD_NONE);
}

double tc_convolve_bytes(double length, double bits, tc_simd simd)
{
    const double primes = primes_for(length, bits);
    return suits_transforms(length, bits, primes, simd)
               ? 8 * (primes + 2.5) * transform_length(length)
               : 80 * primes * length;
}
