/* Many modular powers at once, with AVX2. */
#include "arith/lanes_avx2.h"

#include "arith/powers_kernel.h"
