/* Takes the results of count, seq, table, batch and merge: prints them or a shard file, explains
 * failures on standard error, and keeps the exit status. */
#ifndef TC_CLI_REPORT_H
#define TC_CLI_REPORT_H

#include "cli/cli.h"

#define MAX_WITNESSES 16

/* A method that took part in --check, and in how many results. */
typedef struct tc_witness {
    char name[160];
    uint64_t results;
} tc_witness;

/* Starts zeroed but for `invocation` and `layout`. */
typedef struct tc_report {
    tc_invocation *invocation;
    tc_layout layout;
    tc_batch *batch; /* names the lines of a batch's jobs; may be NULL */
    tc_writer *writer;
    tc_shard *shard;
    tc_status verdict; /* the gravest status of any job */
    tc_status stopped; /* what the report stopped the run with */
    tc_error failure;  /* and why; empty if that has been said */
    bool printed;      /* the writer has had a result */
    uint64_t results, confirmed;
    tc_witness witnesses[MAX_WITNESSES];
} tc_report;

tc_status tc_report_open(tc_report *report);

/* A tc_result_fn. It opens the report if need be, since a merge learns its layout late. */
tc_status tc_report_result(void *context, const tc_result *result);

/* Takes the status of the run, releases the report, and returns the status of the command. */
tc_status tc_report_close(tc_report *report, tc_status status);

/* Prints one count that is already known, as the count command would. */
tc_status tc_report_count(tc_invocation *invocation, const char *label, mpz_srcptr count);

#endif
