/* The kernels of the formulas, with AVX2. */
#include "arith/lanes_avx2.h"

#include "engine/formula/chebyshev/narrow_kernel.h"
#include "engine/formula/chebyshev/primes_kernel.h"
#include "engine/formula/product/norms_kernel.h"
