/* The options on one line of a batch: those of its problem, and those of how it is counted. */
#ifndef TC_TEXT_READ_JOB_OPTIONS_H
#define TC_TEXT_READ_JOB_OPTIONS_H

#include "plan/options.h"

/* Applies --method, --check, --memory, --time-limit and --alternate-sweep to `options`, sets
 * `changed` if there were any, and blanks them out of `line`, which keeps the problem's. */
tc_status tc_take_job_options(tc_options *options, bool *changed, char *line, tc_error *error);

#endif
