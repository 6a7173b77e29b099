/* What the planner's tests share. They use the library as a program would. */
#ifndef TESTS_PLAN_TESTS_H
#define TESTS_PLAN_TESTS_H

#include "base/memory.h"
#include "plan/options.h"
#include "support/support.h"

void add_listing_tests(TCase *tests);
void add_reduction_tests(TCase *tests);
void add_request_tests(TCase *tests);
void add_shard_tests(TCase *tests);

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
