/* The search's inner loops, with AVX2. */
#define KERNELS tc_search_kernels_avx2
#include "engine/puzzle/kernels_body.h"
