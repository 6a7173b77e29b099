/* The sieve, for a file that has defined its name, SIEVE, and LANES, the words in a vector. */
#include <string.h>

#include "engine/hashed/hashed.h"

typedef uint64_t vector __attribute__((vector_size(8 * LANES)));

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Independent vectors that share each stencil's loads and branches. */
enum { ABREAST = 4 };

ALWAYS_INLINE vector load(const uint64_t *words)
{
    vector loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

ALWAYS_INLINE void store(uint64_t *words, vector stored)
{
    memcpy(words, &stored, sizeof stored);
}

/* The open cells of several windows, moved down by one offset. */
typedef struct view {
    vector open[ABREAST];
} view;

/* Adds to `reached` every cell of every place where the stencil fits. */
ALWAYS_INLINE void reach(vector reached[ABREAST], const view *views, const tc_stencil *stencil,
                         unsigned size)
{
    vector fits[ABREAST];
#pragma GCC unroll 4
    for (size_t i = 0; i < ABREAST; i++)
        fits[i] = views[0].open[i] & stencil->starts;
#pragma GCC unroll 4
    for (unsigned cell = 0; cell < size; cell++)
#pragma GCC unroll 4
        for (size_t i = 0; i < ABREAST; i++)
            fits[i] &= views[stencil->offsets[cell]].open[i];
#pragma GCC unroll 4
    for (size_t i = 0; i < ABREAST; i++)
        reached[i] |= fits[i];
#pragma GCC unroll 4
    for (unsigned cell = 0; cell < size; cell++)
#pragma GCC unroll 4
        for (size_t i = 0; i < ABREAST; i++)
            reached[i] |= fits[i] << stencil->offsets[cell];
}

void SIEVE(uint64_t *stranded, const uint64_t *keys, size_t count, const tc_sieve *sieve)
{
    view views[64];
    for (size_t at = 0; at < count; at += (size_t)ABREAST * LANES) {
        vector reached[ABREAST];
#pragma GCC unroll 4
        for (size_t i = 0; i < ABREAST; i++) {
            reached[i] = load(keys + at + i * LANES) & sieve->window;
            views[0].open[i] = ~reached[i];
        }
        for (uint64_t rest = sieve->offsets; rest; rest &= rest - 1) {
            const unsigned offset = (unsigned)__builtin_ctzll(rest);
#pragma GCC unroll 4
            for (size_t i = 0; i < ABREAST; i++)
                views[offset].open[i] = ~(reached[i] >> offset);
        }
        for (const tc_stencil *next = sieve->stencils; next < sieve->stencils + sieve->count;
             next++)
            if (next->size == 4)
                reach(reached, views, next, 4);
            else if (next->size == 3)
                reach(reached, views, next, 3);
            else
                reach(reached, views, next, next->size);
#pragma GCC unroll 4
        for (size_t i = 0; i < ABREAST; i++)
            store(stranded + at + i * LANES, ~reached[i] & sieve->wanted);
    }
}
