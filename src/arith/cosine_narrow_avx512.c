/* The narrow cosine ring, by AVX-512. */
#include <immintrin.h>

#define LANES 8
#define MULTIPLY_ADD(a, b, c) _mm512_fmadd_pd(a, b, c)
#define METHODS tc_narrow_avx512
#include "arith/cosine_narrow_kernel.h"
