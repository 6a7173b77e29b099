/* The narrow cosine ring, by AVX2. */
#include <immintrin.h>

#define LANES 4
#define MULTIPLY_ADD(a, b, c) _mm256_fmadd_pd(a, b, c)
#define REVERSE(x) _mm256_permute4x64_pd(x, 0x1b)
#define METHODS tc_narrow_avx2
#include "engine/formula/chebyshev/cosine_narrow_kernel.h"
