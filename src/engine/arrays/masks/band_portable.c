/* The band kernel on pairs of words, which the compiler maps to any processor. */
#include "engine/arrays/masks/masks.h"

enum { WIDTH = 2 };
typedef uint64_t vector __attribute__((vector_size(16)));

/* The modulus is at most 2^63, so the top bit of the excess is its sign. */
static inline vector add_modulo(vector a, vector b, vector modulus)
{
    const vector excess = a + b - modulus;
    return excess + (modulus & -(excess >> 63));
}

static inline void transpose(vector square[WIDTH])
{
    const vector top = square[0], bottom = square[1];
    square[0] = (vector){top[0], bottom[0]};
    square[1] = (vector){top[1], bottom[1]};
}

#include "engine/arrays/masks/band_body.h"

bool tc_band_run_portable(const tc_band *band)
{
    return run_band(band);
}
