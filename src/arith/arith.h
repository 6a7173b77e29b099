/* Arithmetic on words, long integers and polynomials. The driver of the CRT is in residues.h. */
#ifndef TC_ARITH_ARITH_H
#define TC_ARITH_ARITH_H

#include "arith/cyclic.h"
#include "arith/lanes.h"

/* ---- Arithmetic modulo one word. Arguments are already reduced ---- */

__extension__ typedef unsigned __int128 tc_uint128;
__extension__ typedef __int128 tc_int128;

/* A prime that checks long products and their digits: 10^18 is 11 modulo it. */
#define TC_SPARE_MODULUS UINT64_C(999999999999999989)

/* By a mask, since a branch on residues is a guess. */
static inline uint64_t tc_sub_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return a - b + (modulus & (0 - (uint64_t)(a < b)));
}

static inline uint64_t tc_add_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return tc_sub_mod(a, modulus - b, modulus);
}

static inline uint64_t tc_mul_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((tc_uint128)a * b % modulus);
}

static inline uint64_t tc_pow_mod(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t power = 1 % modulus;
    for (; exponent; exponent >>= 1, base = tc_mul_mod(base, base, modulus))
        if (exponent & 1)
            power = tc_mul_mod(power, base, modulus);
    return power;
}

/* A factor that is used many times, with Shoup's quotient. The modulus is below 2^63. */
typedef struct tc_multiplier {
    uint64_t value, quotient;
} tc_multiplier;

static inline tc_multiplier tc_multiplier_of(uint64_t value, uint64_t modulus)
{
    return (tc_multiplier){value, (uint64_t)(((tc_uint128)value << 64) / modulus)};
}

/* For any word x. The estimate of x value / modulus is short by at most 1. */
static inline uint64_t tc_mul_by(uint64_t x, tc_multiplier by, uint64_t modulus)
{
    const uint64_t rest = x * by.value - (uint64_t)((tc_uint128)x * by.quotient >> 64) * modulus;
    return rest < rest - modulus ? rest : rest - modulus;
}

/* 0 when `a` has no inverse. */
uint64_t tc_inverse_mod(uint64_t a, uint64_t modulus);

uint64_t tc_gcd(uint64_t a, uint64_t b);

/* ---- Word-sized primes, proved, and the same on every machine ---- */

/* Deterministic for every 64-bit number. */
bool tc_is_prime(uint64_t n);

/* Primes just under 2^bits that are 1 modulo `step`, in disjoint windows, so that a thread or a
 * shard finds its own primes without finding anyone else's. Stored checkpoints and shards rely
 * on this rule: with top = floor((2^bits - 2) / step) and span = ceil(bits / 2) * per_window +
 * 2048, window w holds the `per_window` largest primes k * step + 1 with top - (w + 1) * span < k
 * <= top - w * span. A span can expect at least 1.44 * per_window + 93 primes.
 *
 * Primes of fewer than TC_LONG_PRIME_BITS are too few to leave such gaps, so their windows take
 * them in turn from the largest. */
enum { TC_LONG_PRIME_BITS = 26 };
typedef struct tc_prime_family {
    unsigned bits;     /* 14 to 63 */
    uint64_t step;     /* even */
    size_t per_window; /* at least 1 */
} tc_prime_family;

/* Every prime of a family exceeds 2^bits * 15/16, so it carries over bits - 0.1 bits. A sparse
 * family would soon run out, and goes down to 2^(bits - 1). */
static inline bool tc_primes_are_sparse(const tc_prime_family *family)
{
    return family->step > 1 << 15;
}

static inline uint64_t tc_primes_for_bits(const tc_prime_family *family, uint64_t bits)
{
    return bits * 10 / (family->bits * 10 - (tc_primes_are_sparse(family) ? 10 : 1)) + 1;
}

/* How many whole windows lie above that floor. */
uint64_t tc_prime_windows(const tc_prime_family *family);

/* The first `count` primes of a window, descending. Only a window of long primes has more than
 * per_window. TC_LIMIT if it has too few, or they are too small. */
tc_status tc_primes_in_window(const tc_prime_family *family, uint64_t window, size_t count,
                              uint64_t *primes, tc_simd simd, tc_error *error);

/* ---- Many modular powers at once, each with its own modulus ---- */

enum { TC_POWERS_BATCH = 64 };

/* Entries from `count` on are scratch. */
typedef struct tc_powers {
    size_t count;
    uint64_t values[TC_POWERS_BATCH]; /* reduced */
    uint64_t exponents[TC_POWERS_BATCH];
    uint64_t moduli[TC_POWERS_BATCH]; /* odd, and at least 5 */
} tc_powers;

static inline void tc_powers_add(tc_powers *batch, uint64_t base, uint64_t exponent,
                                 uint64_t modulus)
{
    batch->values[batch->count] = base;
    batch->exponents[batch->count] = exponent;
    batch->moduli[batch->count++] = modulus;
}

/* Raises each value to its exponent. */
void tc_powers_raise(tc_powers *batch, tc_simd simd);

/* Its kernels, for a batch padded to whole vectors, and exponents whose union is `bits`. */
TC_DECLARE_KERNEL(tc_powers, tc_powers *batch, uint64_t bits);

/* Moves the primes among at most TC_POWERS_BATCH odd numbers >= 5 to the front, in order, and
 * returns how many they are. */
size_t tc_keep_primes(uint64_t *numbers, size_t count, tc_simd simd);

/* ---- Multiply ---- */

/* Products of large integers, quicker than GMP's where there are vector instructions. Each turns
 * to GMP for short factors, and when memory for a transform cannot be had. */

/* Makes a call, with a team standing by for its tasks if there are several threads. */
#define TC_WITH_TEAM(threads, call)                                                                \
    do {                                                                                           \
        if ((threads) > 1) {                                                                       \
            TC_OMP(parallel num_threads(threads))                                                  \
            TC_OMP(single)                                                                         \
            (call);                                                                                \
        } else {                                                                                   \
            (call);                                                                                \
        }                                                                                          \
    } while (0)

/* As mpz_mul(). */
void tc_multiply(mpz_ptr product, mpz_srcptr a, mpz_srcptr b, tc_simd simd);

/* Sets the n limbs of `product`, which overlaps neither factor, to a b modulo 2^(64 n) - 1; all
 * ones may stand for 0. The factors have at most n limbs, the length of a transform. False, with
 * nothing done, if the level has no kernel or memory runs out. */
bool tc_cyclic_product(mp_limb_t *product, size_t n, tc_limbs a, tc_limbs b, tc_simd simd);

/* The limbs of a b from `low` up to `high`, perhaps plus 1 modulo their range, for 0 <= a < B^high
 * and 0 <= b < B^low. This takes a shorter transform than the whole product. */
void tc_multiply_middle(mpz_ptr middle, mpz_srcptr a, mpz_srcptr b, size_t low, size_t high,
                        tc_simd simd);

/* The product of `count` integers, which it spoils; 1 if there are none. */
void tc_multiply_all(mpz_ptr product, mpz_ptr factors, size_t count, const tc_machine *machine);

/* Within 2 of 2^(length + bits) / divisor, for a positive divisor of `length` bits. */
void tc_reciprocal(mpz_ptr reciprocal, mpz_srcptr divisor, size_t bits, tc_simd simd);

/* Predictions for one product of this many bits, and for a balanced tree of them. */
double tc_multiply_seconds(double bits, tc_simd simd);
double tc_multiply_all_seconds(double bits, double count, tc_simd simd);

/* ---- Large integers in decimal ---- */

/* Appends `value`, on up to `threads` threads where it is long enough to pay. */
void tc_buffer_add_integer(tc_buffer *buffer, mpz_srcptr value, unsigned threads);

/* ---- A polynomial with integer coefficients as one integer: its value at 2^bits ---- */

/* There is at least one coefficient. */
void tc_pack_polynomial(mpz_t packed, mpz_srcptr coefficients, size_t count, size_t bits);

/* The reverse, where each coefficient is below 2^(bits - 2) in size. It uses `packed` up. */
void tc_unpack_polynomial(mpz_ptr coefficients, mpz_t packed, size_t count, size_t bits);

/* ---- The Chinese remainder theorem over word-sized moduli ---- */

/* For each j < width, sets values + j to the least non-negative integer that is
 * residues[i * width + j] modulo moduli[i] for every i < count, and `product` to the product of
 * the moduli. Residues are reduced, moduli lie in [2, 2^63), and count >= 1. TC_INVALID if two
 * moduli share a factor. */
tc_status tc_crt(mpz_ptr values, mpz_t product, size_t width, const uint64_t *moduli,
                 const uint64_t *residues, size_t count, const tc_machine *machine,
                 tc_error *error);

/* Predictions for tc_crt(), with the moduli and residues themselves among the bytes. */
double tc_crt_seconds(double count, double width, const tc_machine *machine);
double tc_crt_bytes(double count, double width);

/* ---- Products of polynomials modulo any word. Coefficients are reduced, lowest first ---- */

/* Only a modulus of up to so many bits goes by transforms. */
enum { TC_CONVOLUTION_BITS = 63 };

/* Starts zeroed but for the first two fields. It keeps its scratch from one product to the next. */
typedef struct tc_convolver {
    uint64_t modulus;
    tc_simd simd;
    uint64_t *scratch;
    size_t capacity;
} tc_convolver;

void tc_convolver_clear(tc_convolver *convolver);

/* Writes the a.size + b.size - 1 coefficients of a product, over a factor if need be. No factor is
 * empty. False if memory runs out. */
bool tc_convolve(uint64_t *product, tc_limbs a, tc_limbs b, tc_convolver *convolver);

/* The same for sums of c(i) z^i with c(-i) = c(i), each given from c(0) on. */
bool tc_convolve_palindromes(uint64_t *product, tc_limbs a, tc_limbs b, tc_convolver *convolver);

/* The sum of a[i] b[i], for any modulus. */
uint64_t tc_dot_product(const uint64_t *a, const uint64_t *b, size_t length, uint64_t modulus);

/* Predictions for a product of this length, under a modulus of so many bits. They hold for
 * palindromes, and are a little high for others. */
double tc_convolve_seconds(double length, double bits, tc_simd simd);
double tc_convolve_bytes(double length, double bits, tc_simd simd);

/* ---- Periods ---- */

/* The real field of degree f inside that of the l-th roots of unity, for a prime l and a divisor f
 * of (l - 1) / 2. Its integral basis is the Gauss periods: e(i) is the sum of the roots whose
 * exponent has the logarithm i modulo f, to the least generator. Shards rely on that order. */

enum { TC_MAX_COSETS = 16, TC_MAX_CONDUCTOR = 1 << 20 };

bool tc_period_field_exists(uint64_t conductor, uint64_t degree);

/* Each unit's logarithm modulo the degree, for tc_free(); NULL when memory ran out. */
uint8_t *tc_period_cosets(uint32_t conductor, uint32_t degree);

/* The norm of an element, from l times its coordinates, which it spoils. */
tc_status tc_period_norm(mpz_t norm, mpz_ptr coordinates, uint32_t conductor, uint32_t degree,
                         const tc_machine *machine, tc_error *error);

/* The cost of that, in products as long as the norm. */
double tc_period_norm_products(uint32_t degree);

/* ---- Linear recurrence ---- */

/* Sequences with a(n) = c1 a(n-1) + ... + cd a(n-d): finding the c, and jumping far ahead. The list
 * of the c is the signature. */

/* `count` polynomials in y, of `width` coefficients each. With a width of 1 they are integers. */
typedef struct tc_polynomials {
    tc_integers all;
    size_t count, width;
} tc_polynomials;

/* All 0. Clearing is safe on a zeroed or already cleared list. */
tc_status tc_polynomials_init(tc_polynomials *list, size_t count, size_t width, tc_error *error);
void tc_polynomials_clear(tc_polynomials *list);

static inline mpz_ptr tc_coefficient(const tc_polynomials *list, size_t index, size_t power)
{
    return list->all.values + index * list->width + power;
}

/* How many there are up to the last that is not 0. */
size_t tc_trimmed_count(const tc_polynomials *list);

/* The length of the longest. */
size_t tc_most_bits(const tc_integers *integers);

/* The shortest signature of a sequence that is known to have one of at most `bound` entries, from
 * its first 2 * bound + 2 terms. The last c may be 0. With a prime, below 2^62, all is modulo that.
 * The signature starts zeroed, and needs clearing even on failure. */
tc_status tc_recurrence_fit(tc_polynomials *signature, const tc_polynomials *terms, size_t bound,
                            mpz_srcptr prime, const tc_run *run);

/* For each term, a(n) - c1 a(n-1) - ... over the c that have a term: the coefficient of x^n in the
 * numerator of the generating function. */
tc_status tc_recurrence_residuals(tc_polynomials *residuals, const tc_polynomials *signature,
                                  const tc_polynomials *terms, const tc_run *run);

/* Term n of the sequence, of which `initial` has twice as many terms as the signature has entries.
 * The modulus may be anything, or NULL. */
tc_status tc_recurrence_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                             mpz_srcptr n, mpz_srcptr modulus, const tc_run *run);

/* Predictions. `bits` is the size of the last term; for a fit modulo a prime it is 0. */
double tc_recurrence_fit_seconds(double bound, double bits);
double tc_recurrence_term_seconds(double order, double n, double bits, bool is_modular,
                                  tc_simd simd);

/* ---- What can be told of a sequence from its rational generating function ---- */

/* Sets floor(growth * scale), from the shortest recurrence of a sequence with no negative term. */
tc_status tc_growth_constant(mpz_t scaled, const tc_integers *signature, uint64_t scale,
                             tc_error *error);

/* The denominator's factors that only the even terms need, that only the odd ones need, the rest
 * that is a polynomial in x^2, and the rest that is not. */
enum { TC_PARITY_FACTORS = 4 };

/* Gives those that are not 1, in ascending powers; or none, if it is just one. Their product is
 * proved to be the denominator, which starts with 1. All need clearing, even after a failure. */
tc_status tc_parity_factors(tc_integers factors[TC_PARITY_FACTORS], size_t *count,
                            const tc_integers *numerator, const tc_integers *denominator,
                            tc_error *error);

#endif
