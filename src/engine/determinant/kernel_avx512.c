/* The eliminations modulo eight primes at once, by AVX-512 IFMA. */
#include <string.h>

#include "arith/modular.h"
#include "arith/modular_avx512.h"
#include "engine/determinant/pfaffian.h"

/* Every value is a Montgomery form of at most 2p, so every product is below 2p. */
enum { LANES = 8 };
typedef __m512i vector;
typedef __mmask8 sign;
typedef struct moduli {
    tc_avx512_moduli ring;
    __m512i twice, four_times;
} moduli;

static inline moduli moduli_of(const uint64_t *primes)
{
    const __m512i p = _mm512_loadu_si512(primes);
    return (moduli){tc_avx512_moduli_of(p), _mm512_slli_epi64(p, 1), _mm512_slli_epi64(p, 2)};
}

static inline vector enter(const uint64_t *words, const moduli *m)
{
    return tc_avx512_enter(_mm512_loadu_si512(words), &m->ring);
}

static inline void leave(uint64_t *words, vector x, const moduli *m)
{
    _mm512_storeu_si512(words, tc_avx512_leave(x, &m->ring));
}

static inline vector zero(void)
{
    return _mm512_setzero_si512();
}

static inline sign sign_of(bool negative)
{
    return (sign)(0U - negative);
}

static inline vector apply_sign(vector x, sign negative, const moduli *m)
{
    return _mm512_mask_sub_epi64(x, negative, m->twice, x);
}

static inline vector sum_of_three(vector a, vector b, vector c, const moduli *m)
{
    const __m512i sum = _mm512_add_epi64(_mm512_add_epi64(a, b), c);
    return tc_avx512_fold(tc_avx512_fold(sum, m->four_times), m->twice);
}

static inline vector mul(vector a, vector b, const moduli *m)
{
    return tc_avx512_mul(a, b, &m->ring);
}

/* Before the fold it is below c + 2p. */
static inline vector mul_add(vector a, vector b, vector c, const moduli *m)
{
    return tc_avx512_fold(tc_avx512_mul_add(a, b, _mm512_add_epi64(c, m->ring.p), &m->ring),
                          m->twice);
}

static inline unsigned zero_lanes(vector x, const moduli *m)
{
    return _mm512_cmpeq_epi64_mask(tc_avx512_fold(tc_avx512_fold(x, m->twice), m->ring.p), zero());
}

static inline vector choose(unsigned lanes, vector chosen, vector otherwise)
{
    return _mm512_mask_blend_epi64((__mmask8)lanes, otherwise, chosen);
}

/* The sum is high 2^52 + low. Tightened values are at most p, so 16 products are below 4p 2^52. */
enum { PANEL = 16 };
typedef struct wide {
    __m512i high, low;
} wide;

static inline vector tighten(vector x, const moduli *m)
{
    return tc_avx512_fold(x, m->ring.p);
}

static inline wide wide_zero(void)
{
    return (wide){zero(), zero()};
}

static inline wide wide_mul_add(wide sum, vector a, vector b, const moduli *m)
{
    (void)m;
    return (wide){_mm512_madd52hi_epu64(sum.high, a, b), _mm512_madd52lo_epu64(sum.low, a, b)};
}

/* As in tc_avx512_mul_add(). Before the folds it is below 7p. */
static inline vector wide_reduce(wide sum, vector c, const moduli *m)
{
    const __m512i excess = tc_avx512_high(tc_avx512_low(sum.low, m->ring.inverse), m->ring.p);
    const __m512i high = _mm512_add_epi64(sum.high, _mm512_srli_epi64(sum.low, 52));
    return sum_of_three(high, _mm512_sub_epi64(m->ring.p, excess), c, m);
}

#include "engine/determinant/field_body.h"
#include "engine/determinant/fronts_body.h"
#include "engine/determinant/propagation_body.h"

tc_status tc_run_pass_avx512(tc_pass *pass)
{
    return pass->pfaffian->propagation.steps ? propagate(pass) : eliminate_fronts(pass);
}
