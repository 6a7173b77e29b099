/* The terms that a file claims. */
#ifndef TC_REQUEST_VERIFY_TERMS_H
#define TC_REQUEST_VERIFY_TERMS_H

#include "base/lines.h"
#include "problem/task.h"
#include "request/k_range.h"

/* Leaves room to add a shift or a position to any index. */
#define TC_MAX_INDEX ((int64_t)9000000000000000000)

typedef struct tc_term {
    int64_t index, row;           /* n, and in a table m */
    int64_t k[TC_MAX_STATISTICS]; /* what it is the count of, under --by */
    uint64_t line;
    bool known;      /* not written as ? or as error */
    bool failed;     /* written as error */
    bool none;       /* a least or greatest value where there is no tiling; `value` is then 0 */
    unsigned padded; /* the zeros that an exponent supplied, as 12 in 5.3061E+16 */
    mpz_t value;
} tc_term;

struct tc_terms {
    char id[8];     /* or empty */
    bool relative;  /* a list with no first index: its indices are positions from 0 */
    tc_term *items; /* by index, and then by line */
    size_t length, capacity;
    bool may_be_array; /* a list whose lines could be the rows of a table */
    tc_k_range k;      /* --k; its ends are NULL without that */
    bool has_rows;     /* the file has a column m */
    size_t statistics; /* its columns k */
    bool is_triangle;  /* n <= m; with no column m, it is read by rows and not by antidiagonals */

    /* The first term that lacks m, or each k; empty if none does. A family that has no use for the
     * column takes the file all the same. */
    tc_error row_fault, statistic_faults[TC_MAX_STATISTICS];

    /* Of the stripped file of all OEIS, which is read only as it is verified: its first two
     * entries, and the rest. */
    char *entries[2];
    tc_lines *rest;
};

#endif
