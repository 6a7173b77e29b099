/* Linear operations on the elements of the ring, in words or integers; and products of words. */
#include "engine/formula/chebyshev/chebyshev.h"

/* No higher order is multiplied by one sum for each coefficient. */
enum { LONGEST_SUMMED = 1024 };

tc_status tc_ring_allocate(tc_cosine_ring *ring)
{
    if (tc_ring_has_words(ring->modulus)) {
        ring->convolver = (tc_convolver){mpz_get_ui(ring->modulus), ring->run->machine.simd};
        ring->words = tc_alloc(TC_RING_ELEMENTS * ring->places, sizeof *ring->words);
        return ring->words ? TC_OK : tc_out_of_memory(ring->run->error);
    }
    TC_TRY(tc_integers_init(&ring->integers, TC_RING_ELEMENTS * ring->places, ring->run->error));
    ring->orbits = tc_alloc(2 * ring->places, sizeof *ring->orbits);
    return ring->orbits ? TC_OK : tc_out_of_memory(ring->run->error);
}

void tc_ring_clear(tc_cosine_ring *ring)
{
    tc_free(ring->words);
    tc_free(ring->orbits);
    tc_integers_clear(&ring->integers);
    tc_convolver_clear(&ring->convolver);
}

/* ---- Coefficients, by their index among those of all the elements ---- */

static inline void copy(const tc_cosine_ring *ring, size_t to, size_t from)
{
    if (ring->words)
        ring->words[to] = ring->words[from];
    else
        mpz_set(ring->integers.values + to, ring->integers.values + from);
}

static inline void add(const tc_cosine_ring *ring, size_t to, size_t from, bool subtracts)
{
    uint64_t *words = ring->words;
    mpz_ptr integers = ring->integers.values;
    if (words && subtracts)
        words[to] = tc_sub_mod(words[to], words[from], ring->convolver.modulus);
    else if (words)
        words[to] = tc_add_mod(words[to], words[from], ring->convolver.modulus);
    else
        (subtracts ? mpz_sub : mpz_add)(integers + to, integers + to, integers + from);
}

/* times * value, as a coefficient of each type. */
static uint64_t as_word(long times, mpz_srcptr value, uint64_t modulus)
{
    const uint64_t size =
        tc_mul_mod((uint64_t)labs(times), value ? mpz_fdiv_ui(value, modulus) : 1, modulus);
    return times < 0 ? tc_sub_mod(0, size, modulus) : size;
}

static void as_integer(mpz_t product, long times, mpz_srcptr value)
{
    mpz_set_si(product, times);
    if (value)
        mpz_mul(product, product, value);
}

/* ---- Linear operations ---- */

void tc_ring_set_zero(tc_cosine_ring *ring, unsigned x)
{
    for (size_t i = x * ring->places; i < (x + 1) * ring->places; i++)
        if (ring->words)
            ring->words[i] = 0;
        else
            mpz_set_ui(ring->integers.values + i, 0);
}

void tc_ring_add_term(tc_cosine_ring *ring, unsigned x, size_t place, long times, mpz_srcptr value)
{
    const size_t spare = TC_RING_SCRATCH * ring->places;
    if (ring->words)
        ring->words[spare] = as_word(times, value, ring->convolver.modulus);
    else
        as_integer(ring->integers.values + spare, times, value);
    add(ring, x * ring->places + place, spare, false);
}

void tc_ring_combine(tc_cosine_ring *ring, unsigned out, unsigned a, long times, mpz_srcptr value,
                     unsigned b, uint32_t order)
{
    const size_t places = ring->places;
    if (ring->words) {
        const uint64_t modulus = ring->convolver.modulus;
        const tc_multiplier by = tc_multiplier_of(as_word(times, value, modulus), modulus);
        for (uint64_t *c = ring->words; c <= ring->words + order / 2; c++)
            c[out * places] =
                tc_add_mod(c[a * places], tc_mul_by(c[b * places], by, modulus), modulus);
        return;
    }
    TC_INTEGER(by);
    TC_INTEGER(term);
    as_integer(by, times, value);
    for (mpz_ptr c = ring->integers.values; c <= ring->integers.values + order / 2; c++) {
        mpz_mul(term, c + b * places, by);
        mpz_add(c + out * places, c + a * places, term);
        if (ring->modulus)
            mpz_mod(c + out * places, c + out * places, ring->modulus);
    }
}

void tc_ring_conjugate(tc_cosine_ring *ring, unsigned out, unsigned x, uint32_t unit,
                       uint32_t order)
{
    const size_t to = out * ring->places, start = x * ring->places;
    for (uint32_t i = 0, from = 0; i <= order / 2; i++) {
        copy(ring, to + i, start + tc_ring_place(from, order));
        from += unit - (from + unit >= order ? order : 0);
    }
}

void tc_ring_fold(tc_cosine_ring *ring, unsigned out, unsigned x, uint32_t order, uint32_t divisor)
{
    tc_ring_conjugate(ring, out, x, 1, divisor);
    for (uint32_t r = 0; r <= divisor / 2; r++)
        for (uint32_t i = r + divisor; i < order; i += divisor)
            add(ring, out * ring->places + r, x * ring->places + tc_ring_place(i, order), false);
}

/* The powers of z that are not powers of z^q fall into sets of conjugates with one coefficient.
 * Each sums to 0 if q divides `lower`. If not, that of z^(qj + lower) sums to -z^qj. */
void tc_ring_lower(tc_cosine_ring *ring, unsigned x, uint32_t order, uint32_t lower)
{
    const uint32_t q = order / lower;
    const size_t from = x * ring->places, to = TC_RING_SCRATCH * ring->places;
    for (uint32_t j = 0, power = 0; j <= lower / 2; j++, power += q) {
        copy(ring, to + j, from + power);
        if (lower % q)
            add(ring, to + j, from + tc_ring_place(power + lower, order), true);
    }
    tc_ring_conjugate(ring, x, TC_RING_SCRATCH, 1, lower);
}

mpz_srcptr tc_ring_constant(mpz_t view, const tc_cosine_ring *ring, unsigned x)
{
    const size_t first = x * ring->places;
    return ring->words ? mpz_roinit_n(view, ring->words + first, 1) : ring->integers.values + first;
}

/* ---- Products of words ---- */

static void multiply_by_sums(uint64_t *out, const uint64_t *left, const uint64_t *right,
                             uint32_t order, uint64_t modulus)
{
    uint64_t a[LONGEST_SUMMED], b[2 * LONGEST_SUMMED];
    for (uint32_t i = 0; i < order; i++) {
        a[i] = left[tc_ring_place(i, order)];
        b[i] = b[i + order] = right[tc_ring_place(i, order)];
    }
    for (uint32_t r = 0; r <= order / 2; r++)
        out[r] = tc_dot_product(a, b + r, order, modulus);
}

/* An even order has c(order / 2) only once, which no palindrome has. But adding a constant to all
 * the coefficients can make that one 0. */
static tc_limbs as_palindrome(uint64_t *x, uint32_t order, uint64_t modulus)
{
    size_t last = order / 2;
    for (size_t i = 0; order % 2 == 0 && x[last]; i++)
        x[i] = tc_sub_mod(x[i], x[last], modulus);
    while (last && x[last] == 0)
        last--;
    return (tc_limbs){x, last + 1};
}

/* The terms d(r) and d(r - order) of the product fall on one power of z. */
static tc_status multiply_palindromes(tc_cosine_ring *ring, uint64_t *out, uint64_t *left,
                                      uint64_t *right, uint32_t order)
{
    const uint64_t modulus = ring->convolver.modulus;
    const tc_limbs a = as_palindrome(left, order, modulus),
                   b = as_palindrome(right, order, modulus);
    uint64_t *d = ring->words + TC_RING_SCRATCH * ring->places;
    if (!tc_convolve_palindromes(d, a, b, &ring->convolver))
        return tc_out_of_memory(ring->run->error);
    const size_t length = a.size + b.size - 1;
    for (size_t r = 0; r <= order / 2; r++)
        out[r] = tc_add_mod(r < length ? d[r] : 0, order - r < length ? d[order - r] : 0, modulus);
    return TC_OK;
}

tc_product_cost tc_word_product_cost(double order, mpz_srcptr modulus, tc_simd simd)
{
    static const double per_pair[] = {1.2e-10, 5e-11, 3e-11};
    if (tc_ring_is_narrow(order, modulus, simd))
        return (tc_product_cost){3e-8 + order * order * per_pair[simd], 0, TC_IN_DOUBLES};
    const double bits = (double)mpz_sizeinbase(modulus, 2);
    const double by_sums = order * (1e-8 + 3e-10 * order);
    const double whole = 6e-9 * order + tc_convolve_seconds(order, bits, simd);
    if (by_sums < whole && order <= LONGEST_SUMMED)
        return (tc_product_cost){5e-8 + by_sums, 0, TC_BY_SUMS};
    return (tc_product_cost){whole, tc_convolve_bytes(order, bits, simd), TC_AS_PALINDROMES};
}

tc_status tc_ring_multiply(tc_cosine_ring *ring, unsigned out, unsigned left, unsigned right,
                           uint32_t order, tc_fixing_units fixing)
{
    const size_t x = out * ring->places, a = left * ring->places, b = right * ring->places;
    tc_product_cost cost;
    if (ring->words) {
        const tc_simd simd = ring->run->machine.simd;
        const uint64_t modulus = ring->convolver.modulus;
        uint64_t *words = ring->words;
        cost = tc_word_product_cost(order, ring->modulus, simd);
        if (cost.way == TC_IN_DOUBLES)
            TC_KERNEL(simd, tc_narrow_multiply)(words + x, words + a, words + b, order, modulus);
        else if (cost.way == TC_BY_SUMS)
            multiply_by_sums(words + x, words + a, words + b, order, modulus);
        else
            TC_TRY(multiply_palindromes(ring, words + x, words + a, words + b, order));
    } else {
        mpz_ptr integers = ring->integers.values;
        cost = tc_integer_product(ring, integers + x, integers + a, integers + b, order, fixing);
    }
    const double work = 5e8 * cost.seconds;
    return tc_meter_spend(&ring->meter, ring->run,
                          work < TC_WORK_PER_TICK ? (uint64_t)work : TC_WORK_PER_TICK,
                          cost.seconds);
}
