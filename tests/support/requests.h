/* For tests that use the library as a program would. */
#ifndef TESTS_SUPPORT_REQUESTS_H
#define TESTS_SUPPORT_REQUESTS_H

#include "base/base.h"
#include "plan/plan.h"
#include "support/support.h"

tc_problem *make_problem(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A tc_result_fn that adds the status and the values to a tc_buffer, as one line. */
tc_status record_result(void *buffer, const tc_result *result);

/* A tc_write_fn on a tc_buffer. */
tc_status record_bytes(void *buffer, const char *bytes, size_t length);

/* Adds the line of one count, by one method or NULL for auto; frees the problem. */
void record_count(tc_buffer *buffer, const char *method, tc_problem *problem);

/* Compares two records, and clears both. */
void assert_same_record(tc_buffer *found, tc_buffer *expected, const char *subject);

#endif
