/* What stores the work of a request. */
#ifndef TC_REQUEST_STORES_H
#define TC_REQUEST_STORES_H

#include "plan/plan.h"
#include "request/agenda.h"

/* Gives the work the checkpoint that its options name, and starts the shard's file. */
tc_status tc_open_stores(const tc_agenda *agenda, tc_work *work, tc_shard *shard);

/* Does the shard's part of a single count, if that count can be split by moduli. */
tc_status tc_split_count(bool *split, const tc_agenda *agenda, const tc_work *work,
                         tc_shard *shard);

#endif
