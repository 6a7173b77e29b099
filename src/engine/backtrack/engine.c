/* The backtrack engine's place in the table. It declines every task until it is written. */
#include "engine/engine.h"

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)cost, (void)query, (void)machine;
    return tc_fail(error, TC_UNSUPPORTED, "it is not written yet");
}

const tc_engine tc_backtrack_engine = {
    .method = "backtrack", .name = "backtrack", .estimate = estimate};
