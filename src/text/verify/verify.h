/* Sets the terms that a file claims against the true ones of a family: verify and identify. */
#ifndef TC_TEXT_VERIFY_H
#define TC_TEXT_VERIFY_H

#include "problem/problem.h"
#include "request/request.h"
#include "text/read/record_reader.h"
#include "text/write/records.h"

/* Its place is its row, its index and its k, in that order. */
typedef struct tc_term {
    int64_t index, row;           /* n, and in a table m */
    int64_t k[TC_MAX_STATISTICS]; /* what it is the count of, under --by */
    uint64_t line;
    int64_t split_n; /* of a true term of a triangle that is read by rows: the n of its row */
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

    /* The first term that lacks m, and each k; empty if none does. A family that has no use for the
     * column takes the file all the same. */
    tc_error faults[1 + TC_MAX_STATISTICS];

    /* Of the stripped file of all OEIS: its number of entries, and those that are catalogued, each
     * with a NUL after it. */
    uint64_t entries;
    tc_buffer catalogued;
};

/* Whether a line is one of that file's, as "A000045 ,0,1,1,2," is. */
static inline bool tc_is_stripped_entry(const char *line)
{
    return *line == 'A' && strspn(line + 1, TC_DIGITS) == 6 && !strncmp(line + 7, " ,", 2);
}

/* ---- recount.c: the true terms, counted when they are first asked for and then kept ---- */

typedef struct tc_true_term {
    tc_term term;
    char *excuse; /* why it could not be counted; or NULL */
    bool is_due;  /* a file of a split count must have it */
} tc_true_term;

/* Starts with tc_recount_of(). By default a term's place is its index alone, and a split family is
 * its triangle read by rows. */
typedef struct tc_recount {
    const tc_problem *family;
    tc_options options;
    tc_error *error;
    int64_t first;       /* the least index that has a term */
    bool by_cells;       /* a place is m, n and each k instead */
    tc_entry reading;    /* or else the order of the terms of a family in m and n */
    const tc_k_range *k; /* or NULL */

    tc_true_term *terms; /* by place */
    size_t length, capacity;
    uint64_t rows; /* of the triangle, so far */
    bool rows_ended, has_noted, paused;
    tc_term next;     /* the place of the next result */
    int64_t step;     /* from that to the one after it */
    double latest;    /* when the last one came */
    double predicted; /* seconds, for the counts so far */
} tc_recount;

tc_recount tc_recount_of(const tc_problem *family, const tc_options *options, tc_error *error);
void tc_recount_clear(tc_recount *recount);

int tc_compare_places(const tc_term *a, const tc_term *b);

/* Counts a run of indices in one row together, which shares work. None may be counted already. */
tc_status tc_recount_run(tc_recount *recount, int64_t row, int64_t first, int64_t last,
                         int64_t step);

/* The term at a place, valid until more are counted; or NULL, with the reason in any `excuse`. */
const tc_term *tc_recount_find(const tc_recount *recount, const tc_term *place,
                               const char **excuse);

/* The same for an index, but it counts the term if need be. */
tc_status tc_recount_term(tc_recount *recount, int64_t index, const tc_term **term);

/* Whether a file's term is the true one, under any modulus of the family. */
bool tc_term_agrees(const tc_recount *recount, const tc_term *found, const tc_term *expected);

/* ---- audit.c: the verdict on each term of a file ---- */

typedef struct tc_tally_of_terms {
    uint64_t right, wrong, unchecked;
} tc_tally_of_terms;

typedef struct tc_audit {
    tc_records *out;
    bool hides_unchecked;
    tc_recount recount;
    tc_term *terms; /* by place, in which what the family lacks is 0; they borrow their values */
    size_t length, first_wrong;
    bool has_rows;       /* a place has an m, */
    size_t statistics;   /* and this many k */
    int64_t first, last; /* the least and greatest index */
    tc_tally_of_terms tally;
} tc_audit;

/* For an audit that is zeroed after its first two fields. Wrong terms are findings, not failures.
 */
tc_status tc_audit_terms(tc_audit *audit, const tc_terms *terms, const tc_problem *family,
                         const tc_options *options);

/* ---- report.c: a line for each finding ---- */

tc_status tc_report_wrong(tc_audit *audit, const tc_term *found, const tc_term *expected);
tc_status tc_report_missing(tc_audit *audit, const tc_term *expected);
tc_status tc_report_unchecked(tc_audit *audit, const tc_term *term, const char *cause);
tc_status tc_report_repeat(tc_audit *audit, const tc_term *term, uint64_t earlier_line);
tc_status tc_report_gap(tc_audit *audit, int64_t first, int64_t last);
tc_status tc_report_remark(tc_audit *audit, const char *kind, const char *remark);

/* ---- diagnose.c: innocent causes of wrong terms ---- */

/* Whether the term is the true one after a trip through a double or a spreadsheet. */
bool tc_is_rounded(const tc_term *found, mpz_srcptr expected);

/* Looks for one cause of all the wrong terms of a sequence, and reports it: a shift, zeros left out
 * or put in, or antidiagonals that run the other way. */
tc_status tc_diagnose(tc_audit *audit);

/* ---- identify.c: where some terms lie in a family ---- */

typedef struct tc_match {
    size_t matched;  /* leading terms; the others were too costly to count. 0 if any differs. */
    int64_t start;   /* the family's index of the first */
    unsigned stride; /* 0: every term but the zeros */
} tc_match;

/* `seconds` bounds the search by the counts' predicted times, so that no clock decides it. */
tc_status tc_match_terms(tc_match *match, const tc_terms *terms, const tc_problem *family,
                         const tc_options *options, double seconds, tc_error *error);

#endif
