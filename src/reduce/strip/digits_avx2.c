/* The kernel of digits.c for AVX2. */
#define VECTOR_BYTES 32
#define KERNEL tc_step_digits_avx2
#include "reduce/strip/digits_body.h"
