/* The band kernel on pairs of words, which the compiler maps to any processor. */
#define KERNEL tc_band_run_portable
enum { WIDTH = 2 };
#include "engine/arrays/band_body.h"

TC_EXPANDED void interleave(vector *first, vector *second, size_t gap)
{
    (void)gap;
    const vector a = *first, b = *second;
    *first = (vector){a[0], b[0]};
    *second = (vector){a[1], b[1]};
}
