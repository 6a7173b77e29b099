/* The kernel of digits.c for AVX-512. */
#define VECTOR_BYTES 64
#define SHIFT_IN(below, v) (below)[7], (v)[0], (v)[1], (v)[2], (v)[3], (v)[4], (v)[5], (v)[6]
#define KERNEL tc_run_block_avx512
#include "reduce/strip/digits_body.h"
