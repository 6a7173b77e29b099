/* Recounts the terms that a file claims and says what it finds, or finds them in a family. */
#ifndef TC_REQUEST_VERIFY_H
#define TC_REQUEST_VERIFY_H

#include "base/error.h"
#include "plan/options.h"
#include "request/verify/terms.h"

typedef enum tc_finding_kind {
    TC_FOUND_WRONG,     /* `term` should be `expected`; `cause` may say why it is not */
    TC_FOUND_MISSING,   /* the file lacks `term`, which is not 0 */
    TC_FOUND_UNCHECKED, /* for the reason in `cause` */
    TC_FOUND_GAP,       /* the file has no terms from `index` to `last` */
    TC_FOUND_REPEAT,    /* `term` has the same place as the one on `earlier_line` */
    TC_FOUND_DIAGNOSIS, /* `cause` explains all the wrong terms */
    TC_FOUND_READING    /* `cause` tells how the terms were read */
} tc_finding_kind;

typedef struct tc_finding {
    tc_finding_kind kind;
    int64_t index, last;
    const tc_term *term, *expected;
    const char *cause;
    uint64_t earlier_line;
    bool has_row;      /* the m of `term` is a part of its place, */
    size_t statistics; /* and so are this many of its k */
} tc_finding;

typedef tc_status (*tc_finding_fn)(void *context, const tc_finding *finding);

typedef struct tc_audit_totals {
    int64_t first, last; /* the file's least and greatest index */
    uint64_t right, wrong, unchecked;
} tc_audit_totals;

typedef struct tc_judge {
    const tc_problem *family;
    const tc_options *options;
    tc_audit_totals *totals;
    tc_finding_fn take;
    void *context;
    tc_error *error;
} tc_judge;

/* Passes each finding to `take`, in order. Wrong terms are findings, not failures. */
tc_status tc_audit(tc_judge judge, const tc_terms *terms);

/* Tallies the term of a finding that lacks only its verdict, and reports it unless it is right.
 * With nothing `expected`, the finding's cause says why. */
tc_status tc_judge_term(const tc_judge *judge, tc_finding finding);

/* Terms with one index each: a sequence, or a table or triangle in its reading order. */
tc_status tc_judge_sequence(const tc_judge *judge, const tc_terms *terms);

/* Terms that each give their n, and their m or k or both. */
tc_status tc_judge_cells(const tc_judge *judge, const tc_terms *terms, bool has_rows,
                         size_t statistics);

/* ---- The true terms of a family, counted when they are first asked for and then kept ---- */

typedef struct tc_true_term {
    tc_term term;
    char *excuse; /* why it could not be counted; or NULL */
} tc_true_term;

typedef struct tc_recount {
    const tc_problem *family;
    tc_options options;
    int64_t first;       /* the least index that has a term */
    tc_true_term *terms; /* by index */
    size_t length, capacity;
    tc_entry reading;    /* the order of the terms of a family in m and n */
    uint64_t next_row;   /* of a split family, whose terms are its triangle read by rows */
    const tc_k_range *k; /* of those rows; or NULL */
    bool rows_ended, has_noted;
    double spent, dearest; /* predicted seconds, for all the counts so far and for the costliest */
    int64_t next;          /* the index of the next result */
    double latest;         /* when the last one came */
    bool paused;
    tc_error *error;
} tc_recount;

/* The options, less those that would keep a result from having its values. */
tc_options tc_recount_options(const tc_options *options);

void tc_recount_init(tc_recount *recount, const tc_problem *family, const tc_options *options,
                     tc_error *error);

/* Before any term is counted: numbers a table or triangle from `first`, at which its rows start,
 * and a table's columns too. */
void tc_recount_start_at(tc_recount *recount, int64_t first, tc_order order);

/* Whether a result has used up the time limit, which is then cut for those that follow. They must
 * be asked for anew. `latest` is when the result before it came. */
bool tc_recount_times_out(tc_options *options, const tc_result *result, double *latest);

/* Counts a run of indices together, which shares work. None of them may be counted already. */
tc_status tc_recount_run(tc_recount *recount, int64_t first, int64_t last);

/* The term, valid until more are counted; or NULL, with the reason in any `excuse`. */
const tc_term *tc_recount_find(const tc_recount *recount, int64_t index, const char **excuse);

/* The same, but it counts the term if need be. */
tc_status tc_recount_term(tc_recount *recount, int64_t index, const tc_term **term);

/* Whether a file's term is the true one, under a modulus unless that is NULL. */
bool tc_term_agrees(const tc_term *found, const tc_term *expected, mpz_srcptr modulus);

void tc_recount_clear(tc_recount *recount);

/* ---- Innocent causes of wrong terms ---- */

/* Whether the term is the true one after a trip through a double or a spreadsheet. */
bool tc_is_rounded(const tc_term *found, mpz_srcptr expected);

/* The audit of terms that have one index each. */
typedef struct tc_sequence_audit {
    const tc_judge *judge;
    const tc_terms *terms;
    int64_t base; /* added to each index */
    tc_recount recount;
    size_t first_wrong;
} tc_sequence_audit;

static inline int64_t tc_index_at(const tc_sequence_audit *audit, size_t position)
{
    return audit->base + audit->terms->items[position].index;
}

/* Looks for one cause of all the wrong terms: a shift, zeros left out or put in, or antidiagonals
 * that run the other way. The cause is empty if none is found. */
tc_status tc_diagnose(tc_error *cause, tc_sequence_audit *audit);

/* ---- Where some terms lie in a family ---- */

typedef struct tc_match {
    size_t matched;  /* leading terms; the others were too costly to count. 0 if any differs. */
    int64_t start;   /* the family's index of the first */
    unsigned stride; /* 0: every term but the zeros */
} tc_match;

/* `seconds` bounds the search by the counts' predicted times, so that no clock decides it. */
tc_status tc_match_terms(tc_match *match, const tc_terms *terms, const tc_problem *family,
                         const tc_options *options, double seconds, tc_error *error);

#endif
