/* The portable leaf kernel, and the choice of kernel. */
#define KERNEL tc_indexed_leaf_portable
enum { LANES = 2 };
#include "engine/indexed/kernel_body.h"

tc_leaf_fn tc_indexed_leaf_for(tc_simd simd)
{
#ifdef TC_HAVE_AVX2
    if (simd >= TC_SIMD_AVX2)
        return tc_indexed_leaf_avx2;
#endif
    (void)simd;
    return tc_indexed_leaf_portable;
}
