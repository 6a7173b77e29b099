/* Cyclic convolution with AVX-512. */
#include "arith/lanes_avx512.h"

#include "arith/cyclic_kernel.h"
