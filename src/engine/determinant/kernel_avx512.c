/* The eliminations in eight lanes, by AVX-512. */
#include "arith/lanes_avx512.h"

static inline unsigned zero_lanes(lanes x)
{
    return _mm512_cmp_pd_mask(x, lanes_spread(0), _CMP_EQ_OQ);
}

#include "engine/determinant/kernel_body.h"
