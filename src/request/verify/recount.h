/* The true terms of a family, counted when they are first asked for and then kept. */
#ifndef TC_REQUEST_VERIFY_RECOUNT_H
#define TC_REQUEST_VERIFY_RECOUNT_H

#include "plan/options.h"

typedef struct tc_true_term {
    int64_t index;
    char *excuse; /* why it could not be counted; or NULL */
    mpz_t value;
} tc_true_term;

typedef struct tc_recount {
    const tc_problem *family;
    tc_options options;
    int64_t first;       /* the least index that has a term */
    tc_true_term *terms; /* by index */
    size_t length, capacity;
    uint64_t next_row; /* of a split family, whose terms are its triangle read by rows */
    bool rows_ended;
    tc_error *error; /* of the call in hand */
} tc_recount;

void tc_recount_init(tc_recount *recount, const tc_problem *family, const tc_options *options);

/* Counts a run of indices together, which shares work. None of them may be counted already. */
tc_status tc_recount_run(tc_recount *recount, int64_t first, int64_t last, tc_error *error);

/* The term, valid until more are counted; or NULL, with the reason in `excuse`. */
mpz_srcptr tc_recount_find(const tc_recount *recount, int64_t index, const char **excuse);

/* The same, but it counts the term if need be. */
tc_status tc_recount_term(tc_recount *recount, int64_t index, mpz_srcptr *value, tc_error *error);

/* Whether a file's term is the true one, under the family's modulus if it has one. */
bool tc_recount_agrees(const tc_recount *recount, mpz_srcptr found, mpz_srcptr expected);

void tc_recount_clear(tc_recount *recount);

#endif
