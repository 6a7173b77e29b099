/* Many modular powers at once, with AVX-512. */
#include "arith/lanes_avx512.h"

#include "arith/powers_kernel.h"
