/* Rows modulo primes, with AVX-512. */
#include "arith/lanes_avx512.h"

#include "engine/formula/ring/row_kernel.h"
