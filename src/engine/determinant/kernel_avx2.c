/* The eliminations modulo four primes at once, by AVX2. */
#include <string.h>

#include "arith/modular.h"
#include "arith/modular_avx2.h"
#include "engine/determinant/pfaffian.h"

/* Every value is an integer of size under p, so a sum of three is exact, and only 0 is zero. */
enum { LANES = 4 };
typedef __m256d vector;
typedef tc_avx2_moduli moduli;
typedef __m256d sign;

static inline moduli moduli_of(const uint64_t *primes)
{
    return tc_avx2_moduli_of(_mm256_loadu_si256((const __m256i *)primes));
}

static inline vector enter(const uint64_t *words, const moduli *m)
{
    (void)m;
    return tc_avx2_from_words(_mm256_loadu_si256((const __m256i *)words));
}

static inline vector zero(void)
{
    return _mm256_setzero_pd();
}

static inline void leave(uint64_t *words, vector x, const moduli *m)
{
    _mm256_storeu_si256((__m256i *)words, tc_avx2_to_words(tc_avx2_canonical(x, m)));
}

static inline sign sign_of(bool negative)
{
    return _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_set1_epi64x(negative), 63));
}

static inline vector apply_sign(vector x, sign bit, const moduli *m)
{
    (void)m;
    return _mm256_xor_pd(x, bit);
}

static inline vector sum_of_three(vector a, vector b, vector c, const moduli *m)
{
    return tc_avx2_reduce(_mm256_add_pd(_mm256_add_pd(a, b), c), m);
}

static inline vector mul(vector a, vector b, const moduli *m)
{
    return tc_avx2_mul(a, b, m);
}

static inline vector mul_add(vector a, vector b, vector c, const moduli *m)
{
    return tc_avx2_reduce(_mm256_add_pd(mul(a, b, m), c), m);
}

static inline unsigned zero_lanes(vector x, const moduli *m)
{
    (void)m;
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(x, zero(), _CMP_EQ_OQ));
}

static inline vector choose(unsigned lanes, vector chosen, vector otherwise)
{
    const __m256i top_bits =
        _mm256_sllv_epi64(_mm256_set1_epi64x(lanes), _mm256_setr_epi64x(63, 62, 61, 60));
    return _mm256_blendv_pd(otherwise, chosen, _mm256_castsi256_pd(top_bits));
}

/* The sum is high - OFFSET + low. A tightened value is at most p / 2 + 1 <= 2^49 - 12 in size, as
 * no prime lies within 26 of 2^50. So 8 products, each with a rounding error of at most 2^49, keep
 * `high` between 2^102 and 2^103. There its differences are exact, and so are the errors, which
 * `low` collects: at most 2^52. */
enum { PANEL = 8 };
#define OFFSET _mm256_set1_pd(0x1.8p102)
typedef struct wide {
    __m256d high, low;
} wide;

static inline vector tighten(vector x, const moduli *m)
{
    return tc_avx2_reduce(x, m);
}

static inline wide wide_zero(void)
{
    return (wide){OFFSET, zero()};
}

static inline wide wide_mul_add(wide sum, vector a, vector b, const moduli *m)
{
    (void)m;
    const __m256d high = _mm256_fmadd_pd(a, b, sum.high);
    return (wide){high,
                  _mm256_add_pd(sum.low, _mm256_fmsub_pd(a, b, _mm256_sub_pd(high, sum.high)))};
}

/* high - OFFSET is within the range of tc_avx2_quotient(), and leaves less than 2^50. */
static inline vector wide_reduce(wide sum, vector c, const moduli *m)
{
    return sum_of_three(tc_avx2_reduce(_mm256_sub_pd(sum.high, OFFSET), m), sum.low, c, m);
}

#include "engine/determinant/field_body.h"
#include "engine/determinant/fronts_body.h"
#include "engine/determinant/propagation_body.h"

tc_status tc_run_pass_avx2(tc_pass *pass)
{
    return pass->pfaffian->propagation.steps ? propagate(pass) : eliminate_fronts(pass);
}
