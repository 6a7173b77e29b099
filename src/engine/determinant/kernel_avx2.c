/* The eliminations in four lanes, by AVX2. */
#include "arith/lanes_avx2.h"

static inline unsigned zero_lanes(lanes x)
{
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(x, lanes_spread(0), _CMP_EQ_OQ));
}

#include "engine/determinant/kernel_body.h"
