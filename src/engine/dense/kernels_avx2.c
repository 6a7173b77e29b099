/* The dense kernels, with AVX2. */
#include "arith/lanes_avx2.h"

typedef double number;
#define exact_mul_add _mm256_fmadd_pd

#include "engine/dense/kernels_body.h"
