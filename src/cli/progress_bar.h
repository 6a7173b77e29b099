/* The progress bar, on standard error. */
#ifndef TC_CLI_PROGRESS_BAR_H
#define TC_CLI_PROGRESS_BAR_H

#include "tilecount.h"

/* Unless forced, it shows only on a terminal, after a second. Off a terminal it prints lines. */
void tc_bar_attach(tc_options *options, bool forced);

/* Says that fractions now measure a new stage, described by `title`. */
void tc_bar_begin_stage(const char *title);

/* Clears the bar off the terminal, if it is there. Safe in a signal handler. */
void tc_bar_erase(void);

/* A forced bar ends by showing that the work is done. */
void tc_bar_finish(bool done);

#endif
