/* Works through a request: small jobs side by side, large ones alone, results in order. */
#ifndef TC_REQUEST_SCHEDULE_H
#define TC_REQUEST_SCHEDULE_H

#include "plan/plan.h"
#include "request/outbox.h"

/* With a shard in the outbox, does only the jobs that are dealt to it. */
tc_status tc_schedule(const tc_agenda *agenda, const tc_work *work, tc_outbox *outbox);

#endif
