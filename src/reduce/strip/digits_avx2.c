/* The kernel of digits.c for AVX2. */
#define VECTOR_BYTES 32
#define SHIFT_IN(below, v) (below)[3], (v)[0], (v)[1], (v)[2]
#define KERNEL tc_run_block_avx2
#include "reduce/strip/digits_body.h"
