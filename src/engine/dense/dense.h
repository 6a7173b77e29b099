/* What the dense engine gives its kernels. */
#ifndef TC_ENGINE_DENSE_DENSE_H
#define TC_ENGINE_DENSE_DENSE_H

#include "tilecount.h"

enum {
    TC_DENSE_LEAST_ORDER = 12, /* so that there are signs for every lane and table */
    TC_DENSE_MOST_ORDER = 64,  /* columns of a permanent, or vertices of a hafnian */
    TC_DENSE_MOST_MODULI = 4,
    TC_DENSE_SMALL_BITS = 24, /* below this a hafnian adds its products before it reduces */
    TC_DENSE_WIDE_BITS = 44   /* every modulus is below this, odd, and at least 5 */
};

/* One sum over signs. A bipartite graph has one side as rows and the other as columns. A hafnian's
 * matrix is symmetric, and its diagonal holds the weights of staying unmatched. */
typedef struct tc_sign_sum {
    bool is_bipartite, has_loops;
    size_t order; /* 0 if it is plain that there is no matching */
    int64_t entries[TC_DENSE_MOST_ORDER][TC_DENSE_MOST_ORDER]; /* within half of each modulus */
    const uint64_t *moduli;
    size_t modulus_count; /* a hafnian has one */
    size_t shared_signs;  /* the first so many tell its shares apart */
} tc_sign_sum;

typedef struct tc_dense_kernel {
    /* A whole number of vectors, so that each thread's scratch is aligned like the first. */
    size_t (*scratch_bytes)(const tc_sign_sum *sum);

    /* Adds one share of the sum to `totals`, which stay reduced. A hafnian's lanes take the first
     * shared signs, so its shares are fewer by that factor. The scratch starts zeroed, and serves
     * one sum. */
    void (*add_share)(uint64_t *totals, const tc_sign_sum *sum, uint64_t share, void *scratch);
} tc_dense_kernel;
extern const tc_dense_kernel tc_dense_kernel_portable, tc_dense_kernel_avx2, tc_dense_kernel_avx512;

#endif
