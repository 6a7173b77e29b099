/* The kernels of the formulas, for any processor. */
#include "arith/lanes_portable.h"

#include "engine/formula/chebyshev/narrow_kernel.h"
#include "engine/formula/chebyshev/primes_kernel.h"
#include "engine/formula/product/norms_kernel.h"
