/* The dense kernels, with AVX-512. */
#include "arith/lanes_avx512.h"

typedef double number;
#define exact_mul_add _mm512_fmadd_pd

#include "engine/dense/kernels_body.h"
