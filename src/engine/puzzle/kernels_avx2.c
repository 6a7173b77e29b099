/* The search's inner loops, where one instruction counts a word's bits. */
#define KERNELS tc_search_kernels_avx2
#include "engine/puzzle/kernels_body.h"
