/* Norms modulo primes, with AVX2. */
#include "arith/lanes_avx2.h"

#include "engine/formula/product/norms_kernel.h"
