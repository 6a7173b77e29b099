/* The narrow cosine ring, on any processor. */
#define LANES 2
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#define REVERSE(x) ((lanes){(x)[1], (x)[0]})
#define METHODS tc_narrow_portable
#include "engine/formula/chebyshev/cosine_narrow_kernel.h"
