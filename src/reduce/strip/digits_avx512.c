/* The kernel of digits.c for AVX-512. */
#define VECTOR_BYTES 64
#define KERNEL tc_step_digits_avx512
#include "reduce/strip/digits_body.h"
