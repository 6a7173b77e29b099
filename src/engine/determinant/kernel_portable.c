/* The eliminations modulo one prime of any size up to a word, in portable code. */
#include "arith/lanes_portable.h"

static inline unsigned zero_lanes(lanes x)
{
    return x == 0;
}

#include "engine/determinant/kernel_body.h"
