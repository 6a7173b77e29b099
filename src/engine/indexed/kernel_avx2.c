/* The leaf kernel on AVX2. A quad is one vector. */
#define KERNEL tc_indexed_leaf_avx2
enum { LANES = 4 };
#include "engine/indexed/kernel_body.h"
