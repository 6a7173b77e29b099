/* The kernels of transforms and of modular powers, with AVX2. */
#include "arith/lanes_avx2.h"

#include "arith/cyclic_kernel.h"
#include "arith/powers_kernel.h"
