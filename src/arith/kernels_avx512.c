/* The kernels of transforms and of modular powers, with AVX-512. */
#include "arith/lanes_avx512.h"

#include "arith/cyclic_kernel.h"
#include "arith/powers_kernel.h"
