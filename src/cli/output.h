/* Standard output, which only ever holds whole lines, and messages on standard error. */
#ifndef TC_CLI_OUTPUT_H
#define TC_CLI_OUTPUT_H

#include "tilecount.h"

/* Makes SIGINT and SIGTERM wait for a write that is under way. */
void tc_cli_guard_output(void);

/* Two tc_write_fn for whole lines: one writes at once, the other when its buffer fills. */
tc_status tc_cli_write(void *context, const char *bytes, size_t length);
tc_status tc_cli_write_buffered(void *context, const char *bytes, size_t length);

/* Buffered, for short text. A failure shows in tc_cli_flush(). */
void tc_cli_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

tc_status tc_cli_flush(void);

/* Between these, lines share calls to write(), which cost as much as a small job. None waits over a
 * hundredth of a second of computing, or past a message or a signal that ends the command. */
void tc_cli_begin_gathering(void);
tc_status tc_cli_end_gathering(void);

/* The errno of the first write that failed, or 0. */
int tc_cli_output_error(void);

/* Whether standard output is a terminal on which colour is welcome. */
bool tc_cli_wants_colour(void);

/* One line on standard error. */
void tc_cli_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
