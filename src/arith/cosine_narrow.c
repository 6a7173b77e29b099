/* The narrow cosine ring, on any processor. */
#define LANES 2
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#define METHODS tc_narrow_portable
#include "arith/cosine_narrow_kernel.h"
