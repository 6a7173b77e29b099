/* The kernels, written once for any width. The including file defines KERNEL(name), LANES, the
 * type `vector`, and these operations on it:
 *
 *   top_lane(v)            its last lane
 *   shift_in(below, v)     v moved up one lane, with the last lane of `below` first
 *   shift_up, shift_down   each lane by the same number of bits */
#include <string.h>

#include "engine/hashed/hashed.h"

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
            reached[i] |= shift_up(fits[i], stencil->offsets[cell]);
}

void KERNEL(sieve)(uint64_t *stranded, const uint64_t *keys, size_t count, const tc_sieve *sieve)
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
                views[offset].open[i] = ~shift_down(reached[i], offset);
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

ALWAYS_INLINE vector load_child(const uint64_t *lane, const uint32_t *edge, size_t stride)
{
    __builtin_prefetch(lane + edge[TC_GATHER_AHEAD] * stride);
    return load(lane + *edge * stride);
}

ALWAYS_INLINE uint64_t gather_exact(uint64_t *out, const tc_node_numbers *rows,
                                    const uint32_t *edges, size_t count, size_t degree,
                                    size_t lanes, size_t stride)
{
    const uint64_t *words = rows->words;
    const unsigned radix = rows->radix;
    const uint64_t digit = ((uint64_t)1 << radix) - 1;
    vector tops = {0};
    for (size_t row = 0; row < count; row++, edges += degree, out += stride) {
        vector below = {0}, result = {0};
        for (size_t lane = 0; lane < lanes; lane += LANES) {
            vector sum = {0};
            for (size_t i = 0; i < degree; i++)
                sum += load_child(words + lane, edges + i, stride);
            const vector excess = shift_down(sum, radix);
            result = (sum & digit) + shift_in(below, excess);
            below = excess;
            store(out + lane, result);
        }
        tops |= result;
    }
    return top_lane(tops);
}

ALWAYS_INLINE void gather_residues(uint64_t *out, const tc_node_numbers *rows,
                                   const uint32_t *edges, size_t count, size_t degree)
{
    const uint64_t *words = rows->words, modulus = *rows->modulus;
    for (size_t row = 0; row < count; row++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < degree; i++, edges++) {
            __builtin_prefetch(words + edges[TC_GATHER_AHEAD]);
            sum += words[*edges];
            sum = sum - modulus < sum ? sum - modulus : sum;
        }
        out[row] = sum;
    }
}

ALWAYS_INLINE uint64_t gather(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                              size_t count, size_t degree, size_t lanes, size_t stride)
{
    if (LANES > 1 || !rows->modulus)
        return gather_exact(out, rows, edges, count, degree, lanes, stride);
    gather_residues(out, rows, edges, count, degree);
    return 0;
}

/* The commonest sizes become constants, so that their loops unroll. */
ALWAYS_INLINE uint64_t gather_by_degree(uint64_t *out, const tc_node_numbers *rows,
                                        const uint32_t *edges, size_t count, size_t degree,
                                        size_t lanes, size_t stride)
{
    switch (degree) {
    case 2:
        return gather(out, rows, edges, count, 2, lanes, stride);
    case 3:
        return gather(out, rows, edges, count, 3, lanes, stride);
    default:
        return gather(out, rows, edges, count, degree, lanes, stride);
    }
}

uint64_t KERNEL(gather)(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                        size_t count, size_t degree)
{
    const size_t one = LANES, two = 2 * one;
    if (rows->stride == one)
        return gather_by_degree(out, rows, edges, count, degree, one, one);
    if (rows->stride == two && rows->lanes == two)
        return gather_by_degree(out, rows, edges, count, degree, two, two);
    return gather_by_degree(out, rows, edges, count, degree, rows->lanes, rows->stride);
}
