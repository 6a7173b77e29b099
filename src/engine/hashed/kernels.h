/* The two inner loops that have vector forms. */
#ifndef TC_HASHED_KERNELS_H
#define TC_HASHED_KERNELS_H

#include "base/machine.h"

enum { TC_STENCIL_CELLS = 8, TC_SIEVE_BLOCK = 32, TC_GATHER_AHEAD = 24 };

/* Pieces that look alike in a one-word key: the cells after the first, and the bits of the window
 * at which one starts. */
typedef struct tc_stencil {
    uint64_t starts;
    unsigned size;
    uint8_t offsets[TC_STENCIL_CELLS];
} tc_stencil;

typedef struct tc_sieve {
    uint64_t window;  /* the bits of the window */
    uint64_t wanted;  /* those that only the stencils can cover */
    uint64_t offsets; /* every offset in a stencil, as bits */
    size_t count;
    tc_stencil *stencils;
} tc_sieve;

/* Sets stranded[i] to the open, wanted bits of keys[i] that no stencil can still cover. Both
 * arrays extend to a whole number of TC_SIEVE_BLOCK. */
typedef void (*tc_sieve_fn)(uint64_t *stranded, const uint64_t *keys, size_t count,
                            const tc_sieve *sieve);

/* One number for each node, `stride` words apart, of which `lanes` are in use. */
typedef struct tc_node_numbers {
    uint64_t *words;
    size_t stride, lanes;
    unsigned radix;          /* for exact sums: lane i weighs 2^(radix * i) */
    const uint64_t *modulus; /* or else, of one lane: below 2^63 */
} tc_node_numbers;

/* Writes `count` rows at `out`, each the sum of the `degree` rows that `edges` names next. An exact
 * sum passes each lane's excess on to the next lane, once. Returns the OR of their top lanes.
 * It prefetches the rows of TC_GATHER_AHEAD more edges, which must be there. */
typedef uint64_t (*tc_gather_fn)(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                                 size_t count, size_t degree);

void tc_hashed_sieve_portable(uint64_t *stranded, const uint64_t *keys, size_t count,
                              const tc_sieve *sieve);
void tc_hashed_sieve_avx2(uint64_t *stranded, const uint64_t *keys, size_t count,
                          const tc_sieve *sieve);
void tc_hashed_sieve_avx512(uint64_t *stranded, const uint64_t *keys, size_t count,
                            const tc_sieve *sieve);

/* These need a multiple of 1, 4 and 8 lanes. */
uint64_t tc_hashed_gather_portable(uint64_t *out, const tc_node_numbers *rows,
                                   const uint32_t *edges, size_t count, size_t degree);
uint64_t tc_hashed_gather_avx2(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                               size_t count, size_t degree);
uint64_t tc_hashed_gather_avx512(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                                 size_t count, size_t degree);

tc_sieve_fn tc_hashed_sieve_for(tc_simd simd);
tc_gather_fn tc_hashed_gather_for(tc_simd simd, size_t lanes);

#endif
