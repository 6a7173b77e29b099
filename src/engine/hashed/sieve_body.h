/* The sieve's kernel, built for each instruction set by a file that defines VECTOR_BYTES and
 * KERNEL. Each lane holds a key, and shifts and masks try a stencil at every place in its window at
 * once. */

#include "engine/hashed/hashed.h"

typedef uint64_t key_vector __attribute__((vector_size(VECTOR_BYTES)));

/* So many vectors share each stencil's loads and branches. */
enum { ABREAST = 4 };

void KERNEL(uint64_t *stranded, const uint64_t *keys, size_t count, const tc_sieve *sieve)
{
    for (size_t at = 0; at < count; at += ABREAST * VECTOR_BYTES / sizeof *keys) {
        key_vector covered[ABREAST], reached[ABREAST];
        memcpy(covered, keys + at, sizeof covered);
        for (size_t i = 0; i < ABREAST; i++)
            reached[i] = covered[i] &= sieve->window;
        for (const tc_stencil *stencil = sieve->stencils; stencil < sieve->stencils + sieve->count;
             stencil++) {
            key_vector fits[ABREAST];
#pragma GCC unroll 4
            for (size_t i = 0; i < ABREAST; i++)
                fits[i] = ~covered[i] & stencil->starts;
            for (uint64_t rest = stencil->cells - 1; rest; rest &= rest - 1)
#pragma GCC unroll 4
                for (size_t i = 0; i < ABREAST; i++)
                    fits[i] &= ~(covered[i] >> __builtin_ctzll(rest));
            for (uint64_t rest = stencil->cells; rest; rest &= rest - 1)
#pragma GCC unroll 4
                for (size_t i = 0; i < ABREAST; i++)
                    reached[i] |= fits[i] << __builtin_ctzll(rest);
        }
        for (size_t i = 0; i < ABREAST; i++)
            reached[i] = ~reached[i] & sieve->wanted;
        memcpy(stranded + at, reached, sizeof reached);
    }
}
