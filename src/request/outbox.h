/* Where results leave a request: to the caller, to a shard file, and to their twins in a table. */
#ifndef TC_REQUEST_OUTBOX_H
#define TC_REQUEST_OUTBOX_H

#include "request/agenda.h"

/* A result that owns its values and strings, all but the label. */
typedef struct tc_kept {
    tc_result result;
    tc_integers values;
    struct tc_kept *next;
    char strings[];
} tc_kept;

/* NULL when memory ran out. Freeing takes the whole list. */
tc_kept *tc_keep(const tc_result *result);
void tc_kept_free(tc_kept *kept);

/* Calls the caller back. If it stops the run, any reason that it left in `error` stands. */
tc_status tc_deliver(tc_result_fn receive, void *context, const tc_result *result, tc_error *error);

typedef struct tc_outbox {
    const tc_agenda *agenda;
    tc_shard *shard;
    tc_result_fn receive;
    void *context;
    tc_error *error;
    tc_kept **twins; /* by the job that will want each */
} tc_outbox;

/* A tc_result_fn on a tc_outbox. */
tc_status tc_outbox_send(void *outbox, const tc_result *result);

/* Sends a job whose twin has been sent. */
tc_status tc_outbox_send_twin(tc_outbox *outbox, uint64_t index);

void tc_outbox_clear(tc_outbox *outbox);

#endif
