/* Failing with a status and a message. */
#ifndef TC_BASE_ERROR_H
#define TC_BASE_ERROR_H

#include "tilecount.h"

/* `error` may be NULL. The arguments may include error->message, to add a place to it. */
void tc_set_message(tc_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define TC_OUT_OF_MEMORY "out of memory"

/* Whether the message is of a failed allocation, which unlike other limits may not recur. */
bool tc_ran_out_of_memory(const tc_error *error);

/* Whether a job with this status was counted, so that its values hold. */
static inline bool tc_was_counted(tc_status status)
{
    return status == TC_OK || status == TC_UNCHECKED;
}

/* Macros, so that static analysis sees which status comes back. */
#define tc_fail(error, status, ...) (tc_set_message((error), __VA_ARGS__), (tc_status)(status))
#define tc_out_of_memory(error) tc_fail((error), TC_LIMIT, TC_OUT_OF_MEMORY)

/* Returns a failure to the caller; what must be released is declared TC_SCOPED. */
#define TC_TRY(call)                                                                               \
    do {                                                                                           \
        const tc_status tried_ = (call);                                                           \
        if (tried_ != TC_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

/* A figure for a message, returned by value: tc_show_bytes(n).text. */
typedef struct tc_figure {
    char text[48];
} tc_figure;

tc_figure tc_show_bytes(double bytes);     /* "15.3 TiB" */
tc_figure tc_show_seconds(double seconds); /* "4.2 hours" */

#endif
