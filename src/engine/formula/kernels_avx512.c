/* The kernels of the formulas, with AVX-512. */
#include "arith/lanes_avx512.h"

#include "engine/formula/chebyshev/narrow_kernel.h"
#include "engine/formula/chebyshev/primes_kernel.h"
#include "engine/formula/product/norms_kernel.h"
