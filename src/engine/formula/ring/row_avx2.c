/* Rows modulo primes, with AVX2. */
#include "arith/lanes_avx2.h"

#include "engine/formula/ring/row_kernel.h"
