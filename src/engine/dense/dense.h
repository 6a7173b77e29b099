/* What the files of the dense engine share. */
#ifndef TC_ENGINE_DENSE_DENSE_H
#define TC_ENGINE_DENSE_DENSE_H

#include "cover/cover.h"

enum {
    TC_DENSE_LEAST_ORDER = 12, /* vertices, so that there are signs for every lane */
    TC_DENSE_MOST_ORDER = 64,  /* rows of a permanent, or vertices of a hafnian */
    TC_DENSE_INNER_ROWS = 5,   /* a permanent takes all the signs of its last rows at once */
    TC_DENSE_MOST_MODULI = 4,
    TC_DENSE_SMALL_BITS = 24, /* below this a hafnian adds its products before it reduces */
    TC_DENSE_WIDE_BITS = 44   /* every modulus is below this, odd, and at least 5 */
};

/* A graph as a square of weights. A hafnian's is symmetric, and its diagonal holds the weights of
 * staying unmatched. A bipartite graph has one side as rows and the other as columns. */
typedef struct tc_dense_matrix {
    bool is_bipartite, has_loops;
    size_t order; /* 0 if it is plain that there is no matching */
    size_t vertices;
    tc_integers weights; /* between every two vertices */
    uint8_t rows[TC_DENSE_MOST_ORDER], columns[TC_DENSE_MOST_ORDER]; /* as vertices */
} tc_dense_matrix;

static inline mpz_srcptr tc_dense_entry(const tc_dense_matrix *matrix, size_t row, size_t column)
{
    return matrix->weights.values + matrix->rows[row] * matrix->vertices + matrix->columns[column];
}

/* TC_UNSUPPORTED unless the cover is the matchings of a small graph. A modulus reduces the weights.
 * The matrix starts zeroed, and its weights need clearing even after a failure. */
tc_status tc_dense_matrix_of(tc_dense_matrix *matrix, const tc_cover *cover, mpz_srcptr modulus,
                             tc_budget *budget);

/* Proved: the sum over the matchings of their weights' sizes is below 2^bits. */
uint64_t tc_dense_bound(const tc_dense_matrix *matrix);

/* One sum over signs. Its shares differ in their first `shared_signs` signs. */
typedef struct tc_sign_sum {
    const tc_dense_matrix *matrix;
    const int64_t *entries; /* below 2^43 in size; a hafnian's are within half its modulus */
    const uint64_t *moduli;
    size_t modulus_count; /* a hafnian has one */
    size_t shared_signs;
} tc_sign_sum;

/* Each adds one share of the sum to `totals`, which stay reduced. A hafnian's lanes take the first
 * shared signs, so its shares are fewer by that factor. Its scratch starts zeroed. */
typedef struct tc_dense_kernels {
    void (*permanent)(uint64_t *totals, const tc_sign_sum *sum, uint64_t share);
    void (*hafnian)(uint64_t *totals, const tc_sign_sum *sum, uint64_t share, void *scratch);
} tc_dense_kernels;
extern const tc_dense_kernels tc_dense_kernels_portable, tc_dense_kernels_avx2,
    tc_dense_kernels_avx512;

/* The coefficients of each polynomial in a hafnian that has lost so many pairs of vertices: its
 * degree is rounded up to whole blocks. */
enum { TC_DENSE_BLOCK = 4 };
static inline size_t tc_hafnian_terms(size_t pairs_gone)
{
    return (pairs_gone / TC_DENSE_BLOCK + 1) * TC_DENSE_BLOCK + 1;
}

/* The coefficients of all its polynomials: one for each edge and loop, and a common factor. */
static inline size_t tc_hafnian_level_size(size_t order, size_t pairs_gone)
{
    const size_t left = order - 2 * pairs_gone;
    return (1 + left * (left + 1) / 2) * tc_hafnian_terms(pairs_gone);
}

#endif
