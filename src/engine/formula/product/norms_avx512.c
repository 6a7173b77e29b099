/* Norms modulo primes, with AVX-512. */
#include "arith/lanes_avx512.h"

#include "engine/formula/product/norms_kernel.h"
