/* The portable sieve, and the choice of sieve. */
#define SIEVE tc_hashed_sieve_portable
enum { LANES = 2 };
#include "engine/hashed/sieve_body.h"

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
