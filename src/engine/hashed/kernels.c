/* The portable kernels, and the choice among all of them. */
#include <stdint.h>

#define KERNEL(name) tc_hashed_##name##_portable
enum { LANES = 1 };
typedef uint64_t vector;

static inline uint64_t top_lane(vector v)
{
    return v;
}

static inline vector shift_in(vector below, vector v)
{
    (void)v;
    return below;
}

static inline vector shift_up(vector v, unsigned bits)
{
    return v << bits;
}

static inline vector shift_down(vector v, unsigned bits)
{
    return v >> bits;
}

#include "engine/hashed/kernel_body.h"

tc_sieve_fn tc_hashed_sieve_for(tc_simd simd)
{
#ifdef TC_HAVE_AVX512
    if (simd >= TC_SIMD_AVX512)
        return tc_hashed_sieve_avx512;
#endif
#ifdef TC_HAVE_AVX2
    if (simd >= TC_SIMD_AVX2)
        return tc_hashed_sieve_avx2;
#endif
    (void)simd;
    return tc_hashed_sieve_portable;
}

tc_gather_fn tc_hashed_gather_for(tc_simd simd, size_t lanes)
{
#ifdef TC_HAVE_AVX512
    if (simd >= TC_SIMD_AVX512 && lanes % 8 == 0)
        return tc_hashed_gather_avx512;
#endif
#ifdef TC_HAVE_AVX2
    if (simd >= TC_SIMD_AVX2 && lanes % 4 == 0)
        return tc_hashed_gather_avx2;
#endif
    (void)simd, (void)lanes;
    return tc_hashed_gather_portable;
}
