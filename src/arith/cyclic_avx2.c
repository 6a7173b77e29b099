/* Cyclic convolution with AVX2. */
#include "arith/lanes_avx2.h"

#include "arith/cyclic_kernel.h"
